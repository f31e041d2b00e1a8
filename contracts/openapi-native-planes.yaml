# The Conifer Host's native API. The wire is frozen: add to it, but never change or remove what is here.
# The generator reads this file and fixtures/, and its descriptions become the C doc comments and the API reference.
openapi: 3.1.0
x-status: final

info:
  title: Conifer native planes
  version: 1.4.0
  description: |-
    The native API of the Conifer Host, in six planes. `/agent/v1` has tasks, approvals, tools, agents, workflows and
    sessions. `/lab/v1` has the model's graph, kernels and Configs. `/host/v1` has identity, health and peers.
    `/observe/v1` has read-only queries, and `/recorder/v1` captures the transcripts that those queries read.
    `/canopy/v1` places tasks on other agent harnesses.

    Every route of these planes is in this contract, and clients are generated from it. The routes that follow OpenAI
    (`/v1`), Ollama (`/api`) and llama.cpp (`/infill`) are specified by those projects, and are left out.

    The contract is frozen: it grows only by additions. Its prose is normative, and so are the golden fixtures, whose
    property names and enum values are exact.

    The observe, canopy and recorder planes need the bearer token even on loopback and even to read, because not every
    local process should see their data. They are closed on a Host that has no token. The observe plane cannot write:
    its store is opened read-only, and repositories are enrolled in `observe-roots.json`, not over HTTP. Its queries
    answer at once; asynchronous ones (202, poll, cancel) are reserved and not served. The recorder plane has no route
    that reads a transcript; query the observe surface `transcript`.

# The client that is generated from this file. The excluded routes follow other projects, whose clients already work.
x-generated-client:
  package: '@conifer/client'
  source: contracts/openapi-native-planes.yaml
  excludes: [/v1, /api, /infill]

# Routes of Conifer's own that the Host serves outside this contract, unversioned. Each one must be listed here.
x-facade-routes: [/health]

servers:
  - url: http://127.0.0.1:8080
    description: >-
      The local Host, which listens on loopback by default. `conifer serve --port` moves it. Port 8402 belongs to the
      proxy, a separate process.

# The empty alternative is a Host on loopback with no token. See bearerAuth.
security:
  - {}
  - { bearerAuth: [] }

paths:
  # -- Agent plane: tasks, approvals, tools and agents -----------------------------------------------------------------
  /agent/v1/tasks:
    post:
      operationId: runTask
      summary: Run a task and stream its turn.
      description: Runs one agent turn on the task's text and reports each event as it happens.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/TaskRequest' }
      responses:
        '200':
          description: >-
            NDJSON, one TurnEvent to a line. The first is `start`, which the Host makes itself to give the task's id and
            the name of the agent it resolved. The last is `answer` or `aborted`.
          content:
            application/x-ndjson:
              schema: { $ref: '#/components/schemas/TurnEvent' }

  /agent/v1/tasks/{id}:
    get:
      operationId: getTask
      summary: Read a finished task.
      description: Reads a task's durable record from the journal. It takes task ids (`t<n>`) only; getRun serves runs.
      parameters:
        - $ref: '#/components/parameters/TaskId'
      responses:
        '200':
          description: The task in the shape of a Session, with a summary of its turn and `ok`.
        '404':
          description: No task has this id.

  /agent/v1/pending:
    get:
      operationId: listPending
      summary: List the changes that await approval.
      description: >-
        Lists each destructive change that an agent has staged and nobody has settled. All sessions share this one
        queue.
      responses:
        '200':
          description: The staged changes.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/PendingChange' } }

  /agent/v1/pending/{id}/approve:
    post:
      operationId: approvePending
      summary: Approve a staged change.
      description: Applies the change and takes it off the queue.
      parameters:
        - $ref: '#/components/parameters/PendingId'
      responses:
        '200':
          description: The change is applied.

  /agent/v1/pending/{id}/discard:
    post:
      operationId: discardPending
      summary: Discard a staged change.
      description: >-
        Takes the change off the queue without applying it. A change that a workflow run staged is discarded like any
        other.
      parameters:
        - $ref: '#/components/parameters/PendingId'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                note:
                  type: string
                  maxLength: 2000
                  description: >-
                    Why the change was turned down. The journal keeps it with the discard, but no agent ever receives
                    it, so a client must not present it as a request for changes.
      responses:
        '200':
          description: The change is discarded.
        '400':
          description: >-
            The body is not an object, or `note` is not a string of at most 2000 characters. The body is checked first,
            so the change stays staged.

  /agent/v1/tools:
    get:
      operationId: toolCatalog
      summary: List the tools and their states.
      description: Lists every tool that the Host knows as available, locked or disabled.
      responses:
        '200':
          description: One entry for each tool.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/ToolCatalogEntry' } }

  /agent/v1/agents:
    get:
      operationId: listProfiles
      summary: List the stored agents.
      description: Lists every AgentSpec in the Host's one agent store.
      responses:
        '200':
          description: The stored agents.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/AgentSpec' } }
    post:
      operationId: createProfile
      summary: Store a new agent.
      description: Adds an AgentSpec under its name. It never replaces one; updateProfile does.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/AgentSpec' }
      responses:
        '201':
          description: The agent as stored.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/AgentSpec' }
        '400':
          description: The body, its grants or its name is invalid.
        '409':
          description: The name is taken.

  /agent/v1/agents/{name}:
    get:
      operationId: getProfile
      summary: Read a stored agent.
      description: Reads the AgentSpec stored under this name.
      parameters:
        - $ref: '#/components/parameters/AgentName'
      responses:
        '200':
          description: The agent.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/AgentSpec' }
        '404':
          description: No agent has this name.
    put:
      operationId: updateProfile
      summary: Replace or create an agent.
      description: Stores the AgentSpec under this name, whether or not one is there already.
      parameters:
        - $ref: '#/components/parameters/AgentName'
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/AgentSpec' }
      responses:
        '200':
          description: The agent as stored.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/AgentSpec' }
        '400':
          description: The spec is invalid, or its `name` differs from the one in the path.
    delete:
      operationId: deleteProfile
      summary: Delete a stored agent.
      description: Removes the AgentSpec stored under this name.
      parameters:
        - $ref: '#/components/parameters/AgentName'
      responses:
        '204':
          description: The agent is deleted.
        '404':
          description: No agent has this name.

  # -- Agent plane: workflows ------------------------------------------------------------------------------------------
  /agent/v1/workflows:
    get:
      operationId: listWorkflows
      summary: List the stored workflows.
      description: Lists every Ensemble in the Host's workflow store.
      responses:
        '200':
          description: The stored Ensembles.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Ensemble' } }
    post:
      operationId: createWorkflow
      summary: Store a new workflow.
      description: >-
        Validates an Ensemble and adds it under the name that it declares. It never replaces one; updateWorkflow does.
        The names `runs`, `builtins` and `fork` are reserved for routes.
      requestBody:
        required: true
        content:
          text/plain:
            schema:
              type: string
              description: The Ensemble's TOML, which is stored byte for byte.
      responses:
        '201':
          description: The Ensemble as stored.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Ensemble' }
        '400':
          description: The TOML is malformed, fails validation or takes a reserved name. The report says which.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/LintReport' }
        '409':
          description: The name is taken.

  /agent/v1/workflows/runs:
    get:
      operationId: listWorkflowRuns
      summary: List recent runs.
      description: >-
        Reads the records of recent workflow runs from the journal. No Ensemble may be named `runs`, so none can hide
        this route.
      responses:
        '200':
          description: The recent runs.
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/RunRecord' } }

  /agent/v1/workflows/{name}:
    get:
      operationId: getWorkflow
      summary: Read a stored workflow.
      description: Reads the Ensemble stored under this name, as JSON.
      parameters:
        - $ref: '#/components/parameters/WorkflowName'
      responses:
        '200':
          description: The Ensemble.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Ensemble' }
        '404':
          description: No Ensemble has this name.
    put:
      operationId: updateWorkflow
      summary: Replace or create a workflow.
      description: Validates an Ensemble and stores it under this name, whether or not one is there already.
      parameters:
        - $ref: '#/components/parameters/WorkflowName'
      requestBody:
        required: true
        content:
          text/plain:
            schema:
              type: string
              description: The Ensemble's TOML, which is stored byte for byte.
      responses:
        '200':
          description: The Ensemble as stored.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Ensemble' }
        '400':
          description: The Ensemble is invalid, or its name differs from the one in the path. The report says which.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/LintReport' }
    delete:
      operationId: deleteWorkflow
      summary: Delete a stored workflow.
      description: Removes the Ensemble stored under this name.
      parameters:
        - $ref: '#/components/parameters/WorkflowName'
      responses:
        '204':
          description: The Ensemble is deleted.
        '404':
          description: No Ensemble has this name.

  /agent/v1/workflows/{name}/lint:
    post:
      operationId: lintWorkflow
      summary: Check a workflow without running it.
      description: >-
        Validates the Ensemble in the body or, with no body, the one stored under this name. It also works out the
        consent summary.
      parameters:
        - $ref: '#/components/parameters/WorkflowName'
      requestBody:
        required: false
        content:
          text/plain:
            schema:
              type: string
              description: The TOML of an Ensemble to check in place of the stored one.
      responses:
        '200':
          description: The findings and the consent summary.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/LintReport' }
        '404':
          description: There is no body, and no Ensemble has this name.

  /agent/v1/workflows/{name}/fork:
    post:
      operationId: forkWorkflow
      summary: Copy a built-in workflow into the store.
      description: >-
        Copies the named built-in to `ensembles/<target>.toml` and sets the copy's `[ensemble].origin` to
        `builtin:<name>@<version>`. The origin records which version was copied; the copy never follows later changes to
        the built-in. From then on it is an ordinary Ensemble, to lint, run and replace. No Ensemble may be named
        `fork`, so none can hide this route.
      parameters:
        - $ref: '#/components/parameters/WorkflowName'
      requestBody:
        required: false
        content:
          application/json:
            schema: { $ref: '#/components/schemas/ForkRequest' }
      responses:
        '201':
          description: The stored copy, whose TOML includes the origin.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Ensemble' }
        '404':
          description: No built-in has this name.
        '409':
          description: The target name is taken, and a fork never overwrites. Choose another with `as`.

  /agent/v1/workflows/builtins:
    get:
      operationId: listBuiltinWorkflows
      summary: List the built-in workflows.
      description: >-
        Lists the read-only Ensembles that are compiled into the Host. Each has an origin tag, and defines its agents
        inline, so it needs nothing from the agent store. No Ensemble may be named `builtins`, so none can hide this
        route.
      responses:
        '200':
          description: The name and metadata of each built-in.
          content:
            application/json:
              schema:
                type: object
                properties:
                  builtins: { type: array, items: { $ref: '#/components/schemas/BuiltinWorkflow' } }
                required: [builtins]

  /agent/v1/workflows/{name}/runs:
    post:
      operationId: runWorkflow
      summary: Run a workflow and stream its events.
      description: |-
        Runs a stored Ensemble on the inputs in the body. A Host runs one workflow at a time.

        A workflow can be run by name only if the operator enabled it, with `conifer serve --enable <name>` or with
        `--enable-all`, which is off by default and announces itself. A name that is not enabled gets the same 404 as an
        unknown one, so a caller cannot learn what the store holds.
      parameters:
        - $ref: '#/components/parameters/WorkflowName'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              description: What to run the workflow on. Unknown members are ignored.
              additionalProperties: true
              properties:
                input:
                  type: string
                  description: The text that `{{input}}` stands for. It may be sent together with `inputs`.
                inputs:
                  type: object
                  description: >-
                    Values for the Ensemble's declared inputs, by name. They are journaled when the run starts and come
                    back as `RunDetail.inputs`, which is what makes a retry possible.
                  additionalProperties: true
                retried_from:
                  type: string
                  description: >-
                    The id of the failed run (`r<n>`) that this one retries. The Host checks in the journal that the run
                    exists and ended as failed, then writes the link into the new run's record itself. A retry is a new
                    run, and the old run's record never changes.
      responses:
        '200':
          description: >-
            NDJSON, one RunEvent to a line, from `run_start` to `run_end`. Each step lies between a `step_start` and a
            `step_end`, with a `step_waiting` if it waits for approval. Each TurnEvent of its agent arrives unchanged in
            a `step_event`.
          content:
            application/x-ndjson:
              schema: { $ref: '#/components/schemas/RunEvent' }
        '404':
          description: The name is unknown or not enabled. Both cases get the same bytes, which do not include the name.
        '409':
          description: >-
            Another run is in progress, or `retried_from` names a run that is not in the journal or did not end as
            failed. The message says which.

  # -- Agent plane: sessions and runs ----------------------------------------------------------------------------------
  /agent/v1/sessions:
    get:
      operationId: listSessions
      summary: List live and finished sessions.
      description: |-
        The one feed of all the work that this Host knows of; a board shows exactly this. Live tasks and workflow runs
        come first, with the external sessions that have neither ended nor lost their heartbeat. Then comes the
        journal's history of the Host's own runs and tasks. A task is journaled when its turn ends, as `completed` or
        `failed`. Each part is ordered newest first.

        Two things never appear. A run made outside the Host has no Host id and is not a session. A closed external
        session lives on only as its receipt (getWorkReceipt).
      responses:
        '200':
          description: The live sessions, then the history.
          content:
            application/json:
              schema:
                type: object
                properties:
                  sessions: { type: array, items: { $ref: '#/components/schemas/Session' } }
                required: [sessions]
        '500':
          description: The journal could not be read. The Host fails rather than list the live half alone.
    post:
      operationId: registerSession
      summary: Register work that runs elsewhere.
      description: |-
        Adds an external session to the feed. The Host only records the claim: it neither runs nor mediates the work,
        and registering confers no grants and no tools. The Host chooses the id and the heartbeat deadline. A session
        that stops sending heartbeats turns stale, and is later closed with the reason `heartbeat_lost`.

        This operation, heartbeatSession and endSession all require `Content-Type: application/json`. A browser must
        therefore preflight a cross-origin call, and the Host does not allow it.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/ExternalSessionRegistration' }
      responses:
        '201':
          description: The session is registered.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                    description: >-
                      The session's id. It starts with `x`, never with `t` or `r`. Receipts are stored under it, so it
                      is random: it cannot be guessed, and does not repeat after a restart.
                  secret:
                    type: string
                    description: >-
                      The random credential that heartbeatSession and endSession require; without it they answer 401. It
                      is shown this once. It ties the session's writes to whoever registered it, and opens nothing else.
                  heartbeat_secs:
                    type: integer
                    description: The seconds within which each heartbeat is due. The Host decides it.
                required: [id, secret, heartbeat_secs]
        '400':
          description: The body is malformed or invalid. Every fault is listed, and nothing is registered.
        '429':
          description: The Host has reached its limit of live external sessions, 64 by default.

  /agent/v1/sessions/{id}/heartbeat:
    post:
      operationId: heartbeatSession
      summary: Keep an external session alive.
      description: >-
        Renews the session's deadline, and records its state and the usage that it claims. Send the secret from
        registration in `x-conifer-session-secret`; loopback is open and the bearer token is shared, so nothing else
        identifies the registrant. It takes external ids only, since the Host watches its own tasks and runs itself.
      parameters:
        - $ref: '#/components/parameters/ExternalSessionId'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                status:
                  type: string
                  enum: [running, waiting]
                  description: >-
                    Becomes the session's `state`, and is the only source of the state `waiting`. A board shows
                    `waiting` as at rest, never as needing attention, because nobody can act on it here. A session
                    cannot claim to be in review, and reports its end through endSession.
                tokens:
                  type: object
                  description: >-
                    The session's running totals, as it claims them. They go to `Session.tokens_claimed` alone, never to
                    the measured `Session.tokens`.
                  properties:
                    prompt: { type: integer }
                    completion: { type: integer }
                last_event:
                  type: string
                  maxLength: 200
                  description: A short note on what the session did last.
      responses:
        '200':
          description: The deadline is renewed.
        '401':
          description: The session's secret is missing or wrong.
        '404':
          description: The session is unknown or closed.
        '409':
          description: The id belongs to one of the Host's own sessions.

  /agent/v1/sessions/{id}/end:
    post:
      operationId: endSession
      summary: End an external session.
      description: >-
        Closes the session and journals its outcome as a durable receipt. The receipt is permanent, so the call needs
        the session's secret in `x-conifer-session-secret`.
      parameters:
        - $ref: '#/components/parameters/ExternalSessionId'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                outcome:
                  type: string
                  enum: [completed, failed, cancelled]
                  description: How the work ended, in the words that a run's outcome uses.
                exit_code:
                  type: integer
                  description: The exit status of the work's process.
                summary:
                  type: string
                  maxLength: 500
                  description: A short account of the work.
              required: [outcome]
      responses:
        '200':
          description: The session is closed and its receipt is journaled.
        '401':
          description: The session's secret is missing or wrong.
        '404':
          description: The session is unknown.

  /agent/v1/sessions/{id}/revoke:
    post:
      operationId: revokeSession
      summary: Revoke a store session's credential.
      description: |-
        Takes the id of a store session (`<prefix><8 hex digits>-<seq>`). Tasks, runs and external sessions have no row
        in the store, and get 404. The caller presents the session's own secret in `x-conifer-session-secret`, which is
        compared in constant time, or, on loopback, the operator credential in `x-conifer-operator`.

        The secret stops working at once, and later inference requests that use it get 403. Its hash stays on a deny
        list across restarts. The session's history remains readable. Every attempt is journaled, whether it is applied
        or refused.
      parameters:
        - $ref: '#/components/parameters/SessionId'
      responses:
        '200':
          description: The control act, applied or refused.
          content:
            application/json:
              schema:
                type: object
                properties:
                  verb: { const: revoke }
                  target:
                    type: string
                    description: The session's id.
                  by:
                    type: string
                    description: '`operator` or `session:<id>`, according to the credential that was accepted.'
                  outcome: { type: string, enum: [applied, refused] }
                  reason:
                    type: string
                    description: A code that says why the act was refused.
                required: [verb, target, by, outcome]
        '401':
          description: >-
            The credential is missing, wrong or another session's; all three get the same answer. It names the header
            and never the secret.
        '404':
          description: No store session has this id.

  /agent/v1/sessions/{id}/receipt:
    get:
      operationId: getWorkReceipt
      summary: Read a session's receipt.
      description: >-
        Reads the durable record of a session that has ended. An absent field is undisclosed, not zero. Receipts only
        ever gain fields and values, and a client treats a value that it does not know as opaque.
      parameters:
        - $ref: '#/components/parameters/SessionId'
      responses:
        '200':
          description: The receipt.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/WorkReceipt' }
        '404':
          description: The session has not ended, or was never journaled. The message says which.

  /agent/v1/sessions/{id}/cancel:
    post:
      operationId: cancelSession
      summary: Cancel a live workflow run.
      description: >-
        Asks a run to stop. The run checks between steps, so no step is cut short, and its stream ends with a `run_end`
        whose outcome is `cancelled`. A session that cannot be cancelled is refused, never accepted and ignored.
      parameters:
        - $ref: '#/components/parameters/SessionId'
      responses:
        '202':
          description: The run will stop at its next step boundary.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: { type: string }
                  cancel: { const: requested }
                required: [id, cancel]
        '404':
          description: No live session has this id. It is unknown or has finished.
        '409':
          description: >-
            The session cannot be cancelled. It is a task, whose one turn is atomic; or a segment that a resume started;
            or the host row, in which case the message says to interrupt the turn or stop the Host.

  /agent/v1/runs/{id}:
    get:
      operationId: getRun
      summary: Read a workflow run.
      description: >-
        A live run is read from memory: it is `running` or `paused`, with `cancellable` and `route`. A suspended run is
        read from its checkpoint, with `waiting_on`. A finished run is read from the journal, with `step_records` and,
        if it succeeded, its `result`. It takes run ids (`r<n>`) only. To control a run, see pauseRun, resumeRun and
        runNow.
      parameters:
        - $ref: '#/components/parameters/RunId'
      responses:
        '200':
          description: The run.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/RunDetail' }
        '404':
          description: >-
            No run has this id. For a task's id, the message explains that and points to `GET /agent/v1/tasks/{id}`.

  /agent/v1/runs/{id}/pause:
    post:
      operationId: pauseRun
      summary: Pause a live run.
      description: |-
        Parks a run (`r<n>`) at its next step boundary, never within a step. A pause lasts at most 300 seconds, so that
        the run's staged changes do not reach their one-hour expiry. The run then goes on by itself, and its
        `last_event` reads `auto-resumed after 300s`.

        A paused run still holds the Host's one run slot. Until it finishes, new runs, retries and runNow get 409.
      parameters:
        - $ref: '#/components/parameters/RunId'
      responses:
        '202':
          description: The run will pause at its next step boundary.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: { type: string }
                  pause: { const: requested }
                required: [id, pause]
        '404':
          description: No live run has this id.
        '409':
          description: >-
            The run is already parked or finished, or the id is a task's or an external session's, which have no steps.

  /agent/v1/runs/{id}/resume:
    post:
      operationId: resumeRun
      summary: Resume a paused or suspended run.
      description: |-
        With no body, it resumes a paused run. A pause asks for nothing, so sending `inputs` to one is a 409.

        With `inputs`, it releases a run that is suspended at an input gate. Their types and required members are
        checked against the gate's input schema before anything changes. `{}` accepts the declared defaults.

        A time or value gate opens only when its condition holds, so resuming one is a 409. So is resuming a scheduled
        entry gate, which runNow fires early.
      parameters:
        - $ref: '#/components/parameters/RunId'
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                inputs:
                  type: object
                  description: Values for the inputs that the gate declares, by name.
                  additionalProperties: true
      responses:
        '200':
          description: The run goes on in a new segment, from `run_start` to `run_end`. Poll getRun to follow it.
        '400':
          description: The inputs do not fit the gate's schema. Every violation is listed, and the run is unchanged.
        '404':
          description: No paused or suspended run has this id.
        '409':
          description: The run cannot be resumed from its state, which the message names.

  /agent/v1/runs/{id}/run-now:
    post:
      operationId: runNow
      summary: Fire a scheduled run early.
      description: >-
        Starts the next cycle of a run that is parked at an armed entry time gate, and applies to no other run. `conifer
        serve` fires no gates by itself unless it has `--sweep`; without that, a scheduled run starts only through this
        operation or `conifer flow sweep`.
      parameters:
        - $ref: '#/components/parameters/RunId'
      responses:
        '200':
          description: The cycle has started.
        '404':
          description: No run has this id.
        '409':
          description: The run is not at an armed entry gate. An interior gate opens on its condition or on input.

  # -- Lab plane -------------------------------------------------------------------------------------------------------
  /lab/v1/graph:
    get:
      operationId: getGraph
      summary: Read the model's execution graph.
      description: >-
        Gives the nodes, edges and fused spans of the resident model, in the shape that `conifer lab graph --json`
        prints.
      responses:
        '200':
          description: The graph.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Graph' }

  /lab/v1/parts:
    get:
      operationId: listParts
      summary: List what a kernel can be bound to.
      description: >-
        Lists the resident model's components, one for each bindable op, and its slots, one for each bindable site. A
        slot says whether it has an oracle, whether it can be swapped, and what is compatible with it. Nothing changes.
      responses:
        '200':
          description: The components and the slots.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Parts' }
        '503':
          description: >-
            No model is resident, because none is loaded yet or this build cannot run one. The lab reads the model's
            structure from the engine.

  /lab/v1/kernels:
    get:
      operationId: listKernels
      summary: List the parts, under the lab's name for them.
      description: An alias of listParts for looking up registered kernels. It returns the same components and slots.
      responses:
        '200':
          description: The components and the slots.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Parts' }
        '503':
          description: No model is resident.
    post:
      operationId: registerKernel
      summary: Register a kernel's source.
      description: Registers a kernel from local source, so that bindComponents can use it.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/KernelRegistration' }
      responses:
        '201':
          description: The kernel is registered. The report gives the verdict of the parity check.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/KernelRegistrationReport' }
        '503':
          description: No model is resident, or there is no sandbox in which to compile the source.

  /lab/v1/ops:
    get:
      operationId: describeOps
      summary: Describe the bindable ops.
      description: >-
        Gives the signature of each op of the resident model that takes a kernel: the calling convention, which is the
        same on every back end. Nothing changes.
      responses:
        '200':
          description: The signatures, under `ops`.
          content:
            application/json:
              schema:
                type: object
                properties:
                  ops:
                    type: array
                    items:
                      type: object
                      description: One op's signature, exactly as the engine describes it.
                      additionalProperties: true
                required: [ops]
        '503':
          description: No model is resident.

  /lab/v1/ops/{op}/stub:
    get:
      operationId: getKernelStub
      summary: Get a starting kernel for an op.
      description: >-
        Gives C source from which to write a kernel for this op. It comes as a JSON string, ready to print as it is.
        Nothing changes.
      parameters:
        - $ref: '#/components/parameters/OpName'
      responses:
        '200':
          description: The source, with its op and target.
          content:
            application/json:
              schema:
                type: object
                properties:
                  op: { type: string }
                  target:
                    type: string
                    description: What the source is written for, which is `cpu-c` on this Host.
                  source: { type: string }
                required: [op, target, source]
        '404':
          description: The resident model has no bindable op of this name.
        '503':
          description: No model is resident.

  /lab/v1/bindings:
    post:
      operationId: bindComponents
      summary: Bind a kernel.
      description: Puts a registered kernel in place of the built-in one, for some components or for a fused span.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/BindRequest' }
      responses:
        '200':
          description: The kernel is bound.
          content:
            application/json:
              schema:
                type: object
                properties:
                  bound: { const: true }
                required: [bound]
        '503':
          description: No model is resident.
    delete:
      operationId: clearBindings
      summary: Clear all bindings.
      description: Returns every component to its built-in kernel.
      responses:
        '200':
          description: The bindings are cleared.
          content:
            application/json:
              schema:
                type: object
                properties:
                  cleared: { const: true }
                required: [cleared]
        '503':
          description: No model is resident.

  /lab/v1/parity:
    get:
      operationId: getParityMode
      summary: Read the parity mode.
      description: Tells how strictly the lab holds a kernel to its oracle.
      responses:
        '200':
          description: The mode in force.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ParityMode' }
        '503':
          description: No model is resident.
    put:
      operationId: setParityMode
      summary: Set the parity mode.
      description: The mode applies to kernels registered from now on. POST does the same as PUT.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/ParityMode' }
      responses:
        '200':
          description: The new mode.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ParityMode' }
        '503':
          description: No model is resident.
    post:
      operationId: setParityModeAlias
      summary: Set the parity mode, by POST.
      description: Does the same as setParityMode.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/ParityMode' }
      responses:
        '200':
          description: The new mode.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ParityMode' }
        '503':
          description: No model is resident.

  /lab/v1/parity/run:
    post:
      operationId: runParity
      summary: Check the bound kernels against their oracles.
      description: >-
        Compares each bound kernel with its oracle, and suits a CI gate. It runs a forward pass on the one resident
        model, so it takes its turn with completions and agent turns.
      responses:
        '200':
          description: The outcome for each component.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ParityRunResult' }
        '503':
          description: No model is resident.

  /lab/v1/validate:
    post:
      operationId: validateConfig
      summary: Validate a Config file.
      description: >-
        Checks a Config on disk against its GGUF, apart from what is bound now. The stages are signature, safety and
        parity, in that order. The check is static, and decodes no tokens.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/ValidateRequest' }
      responses:
        '200':
          description: The findings of each stage.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ValidationReport' }
        '503':
          description: No model is resident.

  /lab/v1/bench:
    post:
      operationId: benchKernel
      summary: Time the bound kernels.
      description: >-
        Measures tokens per second with the bound kernels and with the stock ones. It runs forward passes on the one
        resident model, so it takes its turn with completions and agent turns.
      requestBody:
        required: false
        content:
          application/json:
            schema: { $ref: '#/components/schemas/BenchRequest' }
      responses:
        '200':
          description: The difference in speed.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/BenchResult' }
        '503':
          description: No model is resident.

  /lab/v1/configs:
    get:
      operationId: listConfigs
      summary: List the saved Configs.
      description: Lists the name of each Config that saveConfig has stored.
      responses:
        '200':
          description: The names.
          content:
            application/json:
              schema: { type: array, items: { type: string } }
    post:
      operationId: saveConfig
      summary: Save the current bindings as a Config.
      description: >-
        Writes `configs/{name}.json`, which holds the bindings, the model's architecture, and a reference to the weights
        with the GGUF's hash.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/SaveConfigRequest' }
      responses:
        '201':
          description: The Config is saved.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name: { type: string }
                  saved: { const: true }
                required: [name, saved]
        '400':
          description: The name is empty, has a slash or would leave the folder.
        '503':
          description: No model is resident.

  /lab/v1/configs/{name}:
    get:
      operationId: getConfig
      summary: Read a saved Config.
      description: Gives the Config as canonical JSON.
      parameters:
        - $ref: '#/components/parameters/ConfigName'
      responses:
        '200':
          description: The Config, in a shape that the engine defines.
          content:
            application/json:
              schema: { type: object, additionalProperties: true }
        '400':
          description: The name is not a safe file name.
        '404':
          description: No Config has this name.
        '503':
          description: No model is resident.

  # -- Host plane ------------------------------------------------------------------------------------------------------
  /host/v1/info:
    get:
      operationId: hostInfo
      summary: Identify the Host.
      description: >-
        Tells the Host's protocol version, capabilities, level of enforcement, model and planner, and how many
        completions it has served to all clients together. `substrate-info.fixtures.json` pins the shape.
      responses:
        '200':
          description: The Host's identity.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/SubstrateInfo' }

  /host/v1/health:
    get:
      operationId: hostHealth
      summary: Check that the Host is up.
      description: A cheap probe that needs no bearer token. It discloses only the id of the served model.
      responses:
        '200':
          description: The Host is up.
          content:
            application/json:
              schema:
                type: object
                properties:
                  model:
                    type: string
                    description: The id of the served model.
                required: [model]
                additionalProperties: true

  /host/v1/telemetry:
    get:
      operationId: hostTelemetry
      summary: Read the totals since start-up.
      description: >-
        Counts the completions, tasks and workflow runs served, and sums the tokens that were measured. Work whose usage
        the `tokens` block does not measure, such as streamed completions and agent turns, counts under `served` and
        adds nothing to that block. There is no cost, because the Host settles no money.
      responses:
        '200':
          description: The totals.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/HostTelemetry' }

  /host/v1/sessions:
    get:
      operationId: hostSessions
      summary: List the store sessions and their turns.
      description: >-
        Gives this Host's open store sessions, and the turns that are live or ended in the last 10 minutes, for a board
        that gathers several Hosts. Turns are ordered newest first, up to 200. Rows have the store's own shapes, and a
        client ignores members that it does not know. The operation needs the bearer token and only reads; the verbs are
        the POSTs under `/agent/v1/sessions/{id}`.
      responses:
        '200':
          description: The sessions and turns, in version 1 of this shape.
          content:
            application/json:
              schema:
                type: object
                properties:
                  contract: { const: 1 }
                  endpoint_id: { type: string }
                  sessions: { type: array, items: { type: object, additionalProperties: true } }
                  turns: { type: array, items: { type: object, additionalProperties: true } }
                required: [contract, endpoint_id, sessions, turns]
                additionalProperties: true
        '401':
          description: The bearer token is missing or wrong.

  /host/v1/served:
    get:
      operationId: hostServed
      summary: Describe what the Host serves.
      description: >-
        Gives a client what it needs to adopt this Host and to say what it offers. The operation needs the bearer token
        and only reads. `wire_v1/served_descriptor.json` pins the shape.
      responses:
        '200':
          description: The descriptor, in version 1 of this shape.
          content:
            application/json:
              schema:
                type: object
                properties:
                  contract: { const: 1 }
                  endpoint_id: { type: string }
                  sessions_plane: { type: boolean }
                  verbs:
                    type: array
                    description: The control verbs that this Host accepts over HTTP.
                    items: { type: string }
                  bind:
                    type: string
                    enum: [loopback, lan]
                    description: Whether the Host listens on loopback alone or on the network.
                  control_port:
                    type: integer
                    description: The port that serves the control planes.
                  operator_credential:
                    type: boolean
                    description: Whether an operator credential exists. The credential itself is never shown.
                  offering:
                    type: object
                    properties:
                      models:
                        type: array
                        description: The models on offer, each with its kind.
                        items:
                          type: object
                          properties:
                            id: { type: string }
                            kind: { type: string }
                          required: [id, kind]
                    required: [models]
                required:
                  [contract, endpoint_id, sessions_plane, verbs, bind, control_port, operator_credential, offering]
                additionalProperties: true
        '401':
          description: The bearer token is missing or wrong.

  /host/v1/harnesses:
    get:
      operationId: hostHarnesses
      summary: List the known harnesses.
      description: >-
        Gives one row for each entry in the Host's harness registry. The registry is the authority, and a client's own
        copy is only a fallback. The operation needs the bearer token and only reads. `wire_v1/harnesses.json` pins the
        shape.
      responses:
        '200':
          description: The registry, in version 1 of this shape.
          content:
            application/json:
              schema:
                type: object
                properties:
                  contract: { const: 1 }
                  harnesses: { type: array, items: { type: object, additionalProperties: true } }
                required: [contract, harnesses]
                additionalProperties: true
        '401':
          description: The bearer token is missing or wrong.

  /host/v1/peers:
    get:
      operationId: hostPeersList
      summary: List the peer tokens.
      description: >-
        Gives each peer's name, when its token was minted and whether it is revoked, but never the token. Even the names
        are sensitive, so it needs the operator credential and is served on loopback only.
      responses:
        '200':
          description: The peers, without their tokens.
          content:
            application/json:
              schema:
                type: object
                properties:
                  peers: { type: array, items: { type: object, additionalProperties: true } }
                required: [peers]
                additionalProperties: true
        '401':
          description: The bearer token or the operator credential is missing or wrong.
    post:
      operationId: hostPeerMint
      summary: Mint a token for a peer.
      description: >-
        Makes a named token for one peer, a tier below the operator credential. The token is shown once and cannot be
        read again. The operation needs the operator credential and is served on loopback only.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: { type: string }
              required: [name]
      responses:
        '200':
          description: The peer's name and its token.
          content:
            application/json:
              schema:
                type: object
                properties:
                  name: { type: string }
                  token: { type: string }
                required: [name, token]
                additionalProperties: true
        '400':
          description: The name is empty, or this Host has nowhere durable to keep the token.
        '409':
          description: This name already has a live token.
        '401':
          description: The bearer token or the operator credential is missing or wrong.

  /host/v1/peers/{name}/revoke:
    post:
      operationId: hostPeerRevoke
      summary: Revoke a peer's token.
      description: >-
        Puts the hash of every token minted under this name on the durable deny list, and journals the act. Other peers
        are unaffected. From then on the token gets 403 before it is bound to any session. The operation needs the
        operator credential and is served on loopback only.
      parameters:
        - name: name
          in: path
          required: true
          description: The peer's name.
          schema: { type: string }
      responses:
        '200':
          description: The control act.
          content:
            application/json:
              schema:
                type: object
                properties:
                  verb: { type: string }
                  target: { type: string }
                  by: { type: string }
                  outcome: { type: string }
                  reason: { type: string }
                required: [verb, target, by, outcome]
                additionalProperties: true
        '404':
          description: No peer has this name.
        '409':
          description: The act was refused, and nothing was revoked.
        '401':
          description: The bearer token or the operator credential is missing or wrong.

  # -- Observe plane ---------------------------------------------------------------------------------------------------
  # Read-only, and closed without a bearer token. Every reply is an ObserveEnvelope.
  /observe/v1/surfaces:
    get:
      operationId: observeSurfaces
      summary: List the surfaces that can be queried.
      description: >-
        Gives each surface's title, description and verified questions. The surfaces are `git` and the recorder's
        `transcript`; the names `host`, `router` and `chat` are reserved.
      responses:
        '200':
          description: The surfaces, in `data`.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ObserveEnvelope' }
        '401':
          description: The bearer token is missing or wrong, or the Host has none.
        '403':
          description: The Host has no token, and this plane stays closed without one.

  /observe/v1/surfaces/{surface}/schema:
    get:
      operationId: observeSchema
      summary: Describe a surface.
      description: >-
        Lists a surface's verified questions, and its measures and dimensions, each with a description, a type and a
        trust label. The label `external` marks text that an attacker could have written. The document is under 4 KB and
        written for a model. Read it before querying, because accurate queries depend on it.
      parameters:
        - name: surface
          in: path
          required: true
          description: The surface's name.
          schema: { type: string }
      responses:
        '200':
          description: The surface's description, in `data`.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ObserveEnvelope' }
        '404':
          description: '`UNKNOWN_SURFACE`, with `did_you_mean`.'
        '401':
          description: The bearer token is missing or wrong, or the Host has none.

  /observe/v1/query:
    post:
      operationId: observeQuery
      summary: Query a surface.
      description: >-
        Runs a typed query. A query is always JSON, never text in a query language, and its filters form a typed tree
        that can be inspected before it runs. It compiles to SQL with bound parameters, which comes back in
        `meta.compiled_query`. An unknown field or measure is refused, with `did_you_mean`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                surface:
                  type: string
                  description: The surface to query; `git` if absent.
                query:
                  type: object
                  description: >-
                    The query's `measures`, `dimensions`, `filters`, `time_range`, `bucket`, `order` and `limit`.
                  additionalProperties: true
              required: [query]
      responses:
        '200':
          description: The rows, in `data`.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ObserveEnvelope' }
        '400':
          description: >-
            `UNKNOWN_FIELD`, `UNKNOWN_MEASURE`, `INVALID_FILTER` or `RANGE_TOO_LARGE`, with `did_you_mean` where it
            helps.
        '404':
          description: '`UNKNOWN_SURFACE`: no surface has this name.'
        '503':
          description: '`NOT_SYNCED`: the surface has yet to finish its first sweep.'
        '401':
          description: The bearer token is missing or wrong, or the Host has none.

  /observe/v1/questions/{name}:
    post:
      operationId: observeQuestion
      summary: Ask a verified question.
      description: >-
        Runs a named, vetted query with parameters. People's views and the agents' `observe_question` tool both use it,
        so they see the same data. The questions of `git` are `team_activity`, `whats_merged_since` and
        `contributor_summary`.
      parameters:
        - name: name
          in: path
          required: true
          description: The question's name.
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                surface:
                  type: string
                  description: The surface that has the question; `git` if absent.
                params:
                  type: object
                  description: The question's typed parameters, such as `since`, `repo` and `identity`.
                  additionalProperties: true
      responses:
        '200':
          description: The answer, in `data`, with `meta.verified` set to true.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/ObserveEnvelope' }
        '400':
          description: '`INVALID_FILTER`: a parameter is missing or has the wrong type.'
        '404':
          description: >-
            `UNKNOWN_SURFACE` or `UNKNOWN_QUESTION`. `did_you_mean` names the questions that the surface has.
        '503':
          description: '`NOT_SYNCED`: the surface has yet to finish its first sweep.'
        '401':
          description: The bearer token is missing or wrong, or the Host has none.

  # -- Canopy plane ----------------------------------------------------------------------------------------------------
  # The same state and decisions as the `conifer canopy` verbs. Loopback only, and closed without a bearer token. Every
  # reply is a CanopyEnvelope.
  /canopy/v1/instances:
    get:
      operationId: canopyInstances
      summary: List the harness instances.
      description: >-
        Lists the named instances on which work can be placed, as `conifer canopy instances --json` does. Each is tied
        to a credential by a reference that starts with a scheme, so no row can hold a secret.
      responses:
        '200':
          description: '`data` holds `version` and `instances`.'
          content:
            application/json:
              schema: { $ref: '#/components/schemas/CanopyEnvelope' }
        '401':
          description: The bearer token is missing or wrong.
        '500':
          description: The registry is corrupt. This is a fault, not a refusal.

  /canopy/v1/tasks:
    get:
      operationId: canopyTasks
      summary: List the placed tasks.
      description: >-
        Lists the durable record of each leg, as `conifer canopy tasks --json` does. A leg is `running`, `settled`,
        `killed` or `orphaned`. Its record is written when it is spawned, so it is listed even if its supervisor
        crashed.
      responses:
        '200':
          description: '`data` is an array of task records.'
          content:
            application/json:
              schema: { $ref: '#/components/schemas/CanopyEnvelope' }
        '401':
          description: The bearer token is missing or wrong.

  /canopy/v1/tasks/{id}/events:
    get:
      operationId: canopyTaskEvents
      summary: Replay a task's events.
      description: >-
        Reads a task's events from the journal, exactly as `conifer canopy events <id>` does. They are `task_started`,
        any number of `leg_event`, `leg_settled` and `task_settled`, in that order. Each `leg_event` wraps an unchanged
        TurnEvent.
      parameters:
        - name: id
          in: path
          required: true
          description: The id that canopyRun returned.
          schema: { type: string }
      responses:
        '200':
          description: '`data` holds `task` and `events`.'
          content:
            application/json:
              schema: { $ref: '#/components/schemas/CanopyEnvelope' }
        '404':
          description: No task has this id.
        '401':
          description: The bearer token is missing or wrong.

  /canopy/v1/plan:
    post:
      operationId: canopyPlan
      summary: Ask whether a task would be admitted.
      description: >-
        Makes the placement decision and spawns and writes nothing; it waits only for a probe of the proxy on loopback.
        The checks are those of `conifer canopy run`, and the first that fails gives the refusal: budget, instance,
        routability, credential, capability, capacity, proxy.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/CanopyPlanRequest' }
      responses:
        '200':
          description: >-
            The decision. On admission, `data` holds `admitted: true`, `instance`, `harness` and `port`. On refusal,
            `data` is null, `meta.refusal` is true and `error` gives the code and message. A refusal is an answer, hence
            the 200; a client must not retry it as it would a transport error.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/CanopyEnvelope' }
        '400':
          description: The body is malformed.
        '401':
          description: The bearer token is missing or wrong.
        '500':
          description: >-
            Something is broken, such as a corrupt registry or a jail outside `$CONIFER_HOME`. A fault is never passed
            off as a refusal.

  /canopy/v1/run:
    post:
      operationId: canopyRun
      summary: Place a task and start its leg.
      description: |-
        Makes the checks of canopyPlan. On admission it spawns the leg, as the actor `agent`, and returns the task's id
        at once. The Host drives the leg until it settles; poll canopyTaskEvents to follow it.

        This starts a process with the caller's goal and folder. Like the whole plane, it therefore needs the bearer
        token, is closed without one, and is never served to the LAN. It allows nothing that `conifer canopy run` would
        not allow a local user.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/CanopyRunRequest' }
      responses:
        '200':
          description: >-
            On admission, `data` holds `task`, `disposition: "running"` and `instance`. The record exists by then, so
            the id works at once with canopyTasks and canopyTaskEvents. A refusal has the same form as canopyPlan's.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/CanopyEnvelope' }
        '400':
          description: >-
            The body is malformed or lacks `goal`, `instance` or `cwd`; or `cwd` does not exist; or the budget is
            negative.
        '401':
          description: The bearer token is missing or wrong.
        '500':
          description: >-
            Something is broken, such as a corrupt registry or a failed spawn. A fault is never passed off as a refusal.

  # -- Recorder plane --------------------------------------------------------------------------------------------------
  # Closed (403) without a bearer token, even to read. Every reply is a RecorderEnvelope. The fixtures recorder-acts,
  # recorder-events and recorder-states are normative.
  /recorder/v1/racks/{rack_id}:
    put:
      operationId: recorderArm
      summary: Arm or disarm a rack.
      description: >-
        Sets a rack's grant to record, and its retention. Each PUT that arms the rack mints a write token, which
        replaces any earlier one. The token is shown once, in `data.write_token`, and the Host keeps only its hash.
        Disarming keeps the rack's store and history; recorderPurge deletes them. A client must show
        `data.consent_line`, word for word, when the switch is flipped.
      parameters:
        - $ref: '#/components/parameters/RackId'
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/RecorderGrantPut' }
      responses:
        '200':
          description: A RecorderGrant, in `data`. It has `write_token` exactly when this call minted one.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/RecorderEnvelope' }
        '400':
          description: >-
            `INVALID_GRANT_LITERAL`: `armed` is not the string `"true"` or `"false"`. `INVALID_POLICY`: the policy is
            out of bounds, or came with a disarm. `INVALID_BODY`: a key is unknown (the message names it), a key at any
            depth looks like a credential, or `rack_id` is malformed. Every violation is listed, and the grant is
            unchanged.
        '503':
          description: >-
            `STORE_LOCKED`: another Host is the store's writer. `RECORDER_BROKEN`: the rack's key, its store or the
            redaction rules failed to load. A broken recorder is never armed in silence.
        '401':
          description: The bearer token is missing or wrong. It is compared in constant time, before any 404.
        '403':
          description: The Host has no token, and this plane stays closed without one.

  /recorder/v1/racks:
    get:
      operationId: recorderGrants
      summary: List the racks.
      description: >-
        Gives a row for each rack that has a grant or a store, so a disarmed rack stays in view until its data is
        purged. A row has the rack's grant, policy, health, size, counts of turns and gaps, and the times of its oldest
        event, newest event and last ingest. It never has the write token or its hash. With no racks, `data.racks` is
        empty and the status is still 200.
      responses:
        '200':
          description: A RecorderRackList, in `data`.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/RecorderEnvelope' }
        '401':
          description: The bearer token is missing or wrong. It is compared in constant time, before any 404.
        '403':
          description: The Host has no token, and this plane stays closed without one.

  /recorder/v1/ingest:
    post:
      operationId: recorderIngest
      summary: Record a batch of events.
      description: |-
        Takes up to 256 turns and gaps for one rack from the proxy. An `event_id` that is already stored is not stored
        again, so a batch is safe to resend.

        The Host checks the bearer token first. Next it compares the write token with the hash of every grant, in
        constant time. Only then does it read the body, up to 4 MiB. Last, it validates each event by itself: a bad one
        is listed in `data.refused` as `INVALID_EVENT`, and the rest go on.

        The Host redacts secrets before it writes anything. If redaction is not working, it stores a typed gap in place
        of each event, and lists those in `data.gapped`.
      parameters:
        - name: x-conifer-recorder-write
          in: header
          required: true
          description: >-
            The rack's write token from recorderArm: 256 bits, as 43 characters of base64url. One that is missing, wrong
            or replaced gets the same 403 `WRITE_TOKEN_INVALID` in the same time, and the body is not parsed.
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/RecorderIngestRequest' }
      responses:
        '200':
          description: A RecorderIngestResult, in `data`, which tells what became of each event.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/RecorderEnvelope' }
        '400':
          description: >-
            `INVALID_BODY`: the body is not an object, has an unknown key (the message names it) or too many events, or
            has a key at any depth that looks like a credential. Nothing is written.
        '403':
          description: >-
            `WRITE_TOKEN_INVALID`: the write token is missing, wrong or replaced, and the body was not read.
            `NOT_ARMED`: the token is right, but the rack has since been disarmed. Or the Host has no bearer token, and
            the plane is closed. Nothing is written.
        '413':
          description: >-
            `PAYLOAD_TOO_LARGE`: the declared or the actual size is over 4 MiB. The body is refused whole, never cut
            short.
        '503':
          description: '`STORE_LOCKED` or `RECORDER_BROKEN`. Nothing is written.'
        '401':
          description: The bearer token is missing or wrong. It is compared in constant time, before any 404.

  /recorder/v1/racks/{rack_id}/history:
    delete:
      operationId: recorderPurge
      summary: Destroy a rack's history.
      description: >-
        As one act, and in this order, the Host voids the write token, destroys the rack's key so that no copy of the
        data can be opened, removes the store with its WAL and SHM files, and journals the purge. The rack stays armed
        or disarmed as it was; recorderArm changes that. `data.by` is `operator` if the operator credential authorized
        the call, and otherwise `bearer`.
      parameters:
        - $ref: '#/components/parameters/RackId'
      responses:
        '200':
          description: >-
            A RecorderPurgeAct, in `data`. Its outcome is `ok`, with `bytes_freed` and `key_discarded`. A repeat is
            harmless: its outcome is `refused`, with the reason `empty`.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/RecorderEnvelope' }
        '404':
          description: >-
            `UNKNOWN_RACK`: the rack has neither a grant nor a store. `did_you_mean` has the nearest ids of racks with
            grants.
        '503':
          description: '`STORE_LOCKED`: another Host is the store''s writer.'
        '401':
          description: The bearer token is missing or wrong. It is compared in constant time, before any 404.
        '403':
          description: The Host has no token, and this plane stays closed without one.

components:
  securitySchemes:
    bearerAuth:
      type: http
      scheme: bearer
      description: |-
        Once a token is configured, every route needs it but two: `/host/v1/health` and, outside this contract,
        `/health`. Those disclose only the served model's id and the list of planes, and are still subject to the check
        of the `Host` header. A missing or wrong token gets 401 with `WWW-Authenticate` and no detail. Tokens are
        compared in constant time.

        With no token, a Host on loopback is open, but for the check of the `Host` header. A Host that listens anywhere
        else (`--bind lan` or `--host`) will not start without one.

        The token is a local secret, never a cloud credential. The Host takes it from `--auth-token`, else from
        `CONIFER_SERVE_AUTH_TOKEN`, else from its keychain, where `conifer token` stores one.

  parameters:
    PendingId:
      name: id
      in: path
      required: true
      description: The id of a staged change, from its `pending` event or from listPending.
      schema: { type: string }
    AgentName:
      name: name
      in: path
      required: true
      description: The agent's name.
      schema: { type: string }
    WorkflowName:
      name: name
      in: path
      required: true
      description: The workflow's name.
      schema: { type: string }
    ConfigName:
      name: name
      in: path
      required: true
      description: The Config's name.
      schema: { type: string }
    OpName:
      name: op
      in: path
      required: true
      description: The name of an op that describeOps lists for the resident model.
      schema: { type: string }
    SessionId:
      name: id
      in: path
      required: true
      description: >-
        A session's id. A task's (`t<n>`) is the `task_id` of its `start` event, and a run's (`r<n>`) is the `run_id` of
        its `run_start` event.
      schema: { type: string }
    RunId:
      name: id
      in: path
      required: true
      description: >-
        A workflow run's id (`r<n>`), which does not repeat after a restart. A task's id gets 404 here; getTask serves
        those.
      schema: { type: string }
    TaskId:
      name: id
      in: path
      required: true
      description: >-
        A task's id (`t<n>`), from its `start` event. It does not repeat after a restart. A run's id gets 404 here;
        getRun serves those.
      schema: { type: string }
    ExternalSessionId:
      name: id
      in: path
      required: true
      description: >-
        The id that registerSession returned. It starts with `x`, is random, and does not repeat after a restart. The
        ids of tasks and runs are refused, since the Host watches those itself.
      schema: { type: string }
    RackId:
      name: rack_id
      in: path
      required: true
      description: >-
        A rack's id. It has the prefix `rack_`, as turns have `trn_` and messages `msg_`. The id names the rack's file,
        so the pattern is enforced: any other id gets 400 `INVALID_BODY`, which names `rack_id`.
      schema: { type: string, pattern: '^rack_[a-z0-9-]{1,64}$' }

  schemas:
    # -- Observe -------------------------------------------------------------------------------------------------------
    ObserveEnvelope:
      type: object
      description: >-
        What every observe route returns. It grows by additions, so a client ignores members of `meta` that it does not
        know.
      properties:
        data:
          description: The list of surfaces, a surface's description or a query's rows. Null on failure.
        meta:
          type: object
          description: Facts about the answer.
          additionalProperties: true
          properties:
            surface: { type: string }
            row_count: { type: integer }
            truncated:
              type: boolean
              description: Whether rows were left out.
            verified:
              type: boolean
              description: Whether the rows answer a verified question.
            compiled_query:
              type: string
              description: The SQL that ran, for audit.
            query_echo:
              type: object
              description: The query that was asked.
              additionalProperties: true
            freshness:
              type: object
              description: When the surface was last synced, and the version of its schema.
              additionalProperties: true
              properties:
                synced_at: { type: [integer, 'null'] }
                schema_version: { type: integer }
        error:
          type: [object, 'null']
          description: Null on success.
          properties:
            code:
              type: string
              description: >-
                One of `CANCELLED`, `EGRESS_BLOCKED`, `INTERNAL`, `INVALID_CURSOR`, `INVALID_FILTER`, `LIMIT_EXCEEDED`,
                `NOT_SYNCED`, `NOT_WATCHED`, `RANGE_TOO_LARGE`, `TIMEOUT`, `UNKNOWN_FIELD`, `UNKNOWN_MEASURE`,
                `UNKNOWN_QUESTION` and `UNKNOWN_SURFACE`. There are no others.
            message: { type: string }
            hint: { type: string }
            did_you_mean:
              type: array
              description: Known names that are close to the unknown one.
              items: { type: string }
          required: [code, message]
      required: [data, meta, error]

    # -- Canopy --------------------------------------------------------------------------------------------------------
    CanopyEnvelope:
      type: object
      description: >-
        What every canopy route returns. The `conifer canopy` verbs and the operator's MCP tools use the same shape, so
        one reader serves them all. It grows by additions.
      properties:
        data:
          description: >-
            The instances, the task records, a task's events or a decision. A refusal has null here, and an error has no
            `data`.
        meta:
          type: object
          additionalProperties: true
          properties:
            refusal:
              type: boolean
              description: True when the answer is a refusal, whose fixed sentence is in `error`.
        error:
          type: [object, 'null']
          description: A stable code, and a message for people.
          properties:
            code: { type: string }
            message: { type: string }
          required: [code, message]
      required: [meta]

    CanopyPlanRequest:
      type: object
      description: >-
        A placement to try. Work is always metered, so a request with neither form of budget is refused as
        `budget_missing`.
      properties:
        instance:
          type: string
          description: The harness instance to place the task on.
        budget_usd:
          type: number
          description: The budget in dollars, converted as `conifer canopy run` converts it.
        budget_nanousd:
          type: integer
          format: int64
          description: The budget in nanodollars. It takes precedence over `budget_usd`.
        port:
          type: integer
          description: The proxy's port on loopback, which the last check probes; 8402 if absent.
      required: [instance]

    CanopyRunRequest:
      type: object
      description: A task to place and start. It needs a budget, by the same rules as a CanopyPlanRequest.
      properties:
        goal:
          type: string
          description: What the leg is to do.
        instance:
          type: string
          description: The harness instance to place the task on.
        cwd:
          type: string
          description: The folder that the agent works in. It must exist.
        budget_usd:
          type: number
          description: The budget in dollars.
        budget_nanousd:
          type: integer
          format: int64
          description: The budget in nanodollars. It takes precedence over `budget_usd`.
        wall_clock_secs:
          type: integer
          description: The longest that the leg may run; 1800 if absent.
        max_turns:
          type: integer
          description: The most turns that the leg may take; 12 if absent.
        port:
          type: integer
          description: The proxy's port on loopback; 8402 if absent.
      required: [goal, instance, cwd]

    # -- Recorder ------------------------------------------------------------------------------------------------------
    RecorderEnvelope:
      type: object
      description: >-
        What every recorder route returns, on the pattern of ObserveEnvelope. It grows by additions, so a client ignores
        members of `meta` that it does not know.
      properties:
        data:
          description: The operation's result. Null on failure.
        meta:
          type: object
          description: Facts about the answer.
          additionalProperties: true
          properties:
            rack_id: { type: string }
            schema_version: { type: integer }
        error:
          type: [object, 'null']
          description: Null on success.
          properties:
            code:
              type: string
              description: >-
                One of `INTERNAL`, `INVALID_BODY`, `INVALID_EVENT`, `INVALID_GRANT_LITERAL`, `INVALID_POLICY`,
                `NOT_ARMED`, `PAYLOAD_TOO_LARGE`, `RECORDER_BROKEN`, `STORE_LOCKED`, `UNKNOWN_RACK` and
                `WRITE_TOKEN_INVALID`. There are no others.
            message: { type: string }
            hint: { type: string }
            did_you_mean:
              type: array
              description: Known racks whose ids are close to the unknown one.
              items: { type: string }
          required: [code, message]
      required: [data, meta, error]

    RecorderGrantPut:
      type: object
      description: >-
        The grant to set on a rack. As in every recorder request, an unknown key, or a key at any depth that looks like
        a credential, refuses the whole request.
      additionalProperties: false
      properties:
        armed:
          type: string
          enum: ['true', 'false']
          description: >-
            Only the string `"true"` arms a rack. Any value but these two strings, such as `"yes"`, `true` or `1`, gets
            400 `INVALID_GRANT_LITERAL` and leaves the grant as it was. It is a stored grant, not a request, that counts
            as off when it cannot be read.
        policy:
          type: object
          description: >-
            How long and how much the rack keeps; 30 days and 2 GiB if absent. A policy belongs to an armed grant, so
            sending one with a disarm is 400 `INVALID_POLICY`.
          additionalProperties: false
          properties:
            days: { type: integer, minimum: 1, maximum: 365 }
            max_bytes: { type: integer, minimum: 67108864, maximum: 34359738368 }
        tool_io_full:
          type: string
          enum: ['true', 'false']
          description: >-
            A separate opt-in to keep tool results whole, as strict about its strings as `armed`. Without it, each such
            part is cut at 16 KiB and marked `truncated`.
      required: [armed]

    RecorderGrant:
      type: object
      description: A rack's grant, as recorderArm left it.
      properties:
        rack_id: { type: string }
        armed: { type: boolean }
        policy:
          type: object
          properties:
            days: { type: integer }
            max_bytes: { type: integer }
        write_token:
          type: string
          description: >-
            256 random bits, as 43 characters of base64url. Only the reply to a PUT that arms the rack has it. The Host
            keeps just the hash, so nothing can show it again.
        token_rotated:
          type: boolean
          description: Whether the new token replaced an earlier one.
        armed_ms:
          type: [integer, 'null']
          description: When the rack was armed, in Unix milliseconds. Null while it is disarmed.
        consent_line:
          type: string
          description: >-
            The sentence that a client must show, word for word, when the switch is flipped. The Host supplies it so
            that every client says the same.
      required: [rack_id, armed, policy]

    RecorderRackList:
      type: object
      description: Every rack that has a grant or a store.
      properties:
        racks:
          type: array
          items:
            type: object
            properties:
              rack_id: { type: string }
              armed: { type: boolean }
              policy:
                type: object
                properties:
                  days: { type: integer }
                  max_bytes: { type: integer }
              health:
                type: string
                enum: [recording, degraded, broken, 'off']
                description: >-
                  What a recording indicator must show. For `degraded`, the row's counts tell how much was lost. For
                  `broken`, see `broken_reason`.
              broken_reason:
                type: string
                enum: [redactor_unavailable, keychain_unavailable, store_locked, store_open_failed, disk_low]
                description: Why the rack cannot record. Present only when `health` is `broken`.
              size_bytes: { type: integer }
              turns: { type: integer }
              gaps: { type: integer }
              oldest_ts_ms: { type: [integer, 'null'] }
              newest_ts_ms: { type: [integer, 'null'] }
              last_ingest_ms: { type: [integer, 'null'] }
              armed_ms: { type: [integer, 'null'] }
            required: [rack_id, armed, policy, health, size_bytes]
      required: [racks]

    RecorderIngestRequest:
      type: object
      description: A batch of events from one session, for one rack.
      additionalProperties: false
      properties:
        rack_id: { type: string }
        session_key:
          type: string
          description: The id of the proxy's external session, given to it at launch.
        events: { type: array, maxItems: 256, items: { $ref: '#/components/schemas/RecorderEvent' } }
      required: [rack_id, session_key, events]

    RecorderEvent:
      description: A captured turn, or a gap where turns were not captured. `kind` tells which.
      oneOf:
        - $ref: '#/components/schemas/RecorderTurnEvent'
        - $ref: '#/components/schemas/RecorderGapEvent'
      discriminator: { propertyName: kind }

    RecorderGapEvent:
      type: object
      description: A marker for a stretch of a session that was not captured.
      additionalProperties: false
      properties:
        kind: { type: string, enum: [gap] }
        event_id:
          type: string
          description: >-
            The key that makes a resend harmless. The proxy mints it: `evt_`, the time in nanoseconds, then random
            characters.
        seq:
          type: integer
          description: The event's place in its session. It only goes up.
        ts_ms: { type: integer }
        gap:
          type: string
          enum: [dropped_queue_full, recording_off, proxy_restart, host_offline, prefix_reset]
          description: >-
            Why the proxy has a gap. The Host makes two more kinds itself, `evicted` and `redactor_unavailable`, which
            queries return and ingest never accepts.
        seq_from:
          type: integer
          description: The first `seq` that is missing.
        seq_to:
          type: integer
          description: The last `seq` that is missing.
      required: [kind, event_id, seq, ts_ms, gap]

    RecorderTurnEvent:
      type: object
      description: >-
        One captured turn, parsed from the dialect that it was spoken in. It has no place for a request header. A key at
        any depth that looks like a credential (`authorization`, `x-api-key`, `cookie` or `set-cookie`) gets the whole
        request refused as `INVALID_BODY`, with nothing written. The Host redacts secrets before the first write; if it
        cannot, it stores a gap and never the raw event.
      additionalProperties: false
      properties:
        kind: { type: string, enum: [turn] }
        event_id:
          type: string
          description: The key that makes a resend harmless.
        seq:
          type: integer
          description: The event's place in its session.
        ts_ms: { type: integer }
        operation:
          type: string
          description: OpenTelemetry's `gen_ai.operation.name`, such as `chat`.
        dialect: { type: string, enum: [anthropic, openai-chat, openai-responses] }
        provider:
          type: string
          description: OpenTelemetry's `gen_ai.provider.name`.
        model_requested: { type: string }
        model_effective: { type: [string, 'null'] }
        request_id: { type: [string, 'null'] }
        response_id:
          type: [string, 'null']
          description: OpenTelemetry's `gen_ai.response.id`, which joins this turn to other records of it.
        venue: { type: string, enum: [local, cloud] }
        endpoint_id: { type: [string, 'null'] }
        route_reason: { type: [string, 'null'] }
        status:
          type: string
          description: '`served` or `refused:<code>`. A refused turn is recorded like any other.'
        finish_reasons: { type: array, items: { type: string } }
        usage:
          type: object
          additionalProperties: false
          properties:
            input_tokens: { type: [integer, 'null'] }
            output_tokens: { type: [integer, 'null'] }
            measured:
              type: boolean
              description: True if the counts were measured, false if the provider claimed them.
        request_delta:
          type: object
          description: >-
            The messages that are new in this session, and a hash that links them to those before, so that a long
            conversation is not sent again with each turn. If the history has diverged, the proxy sends all of it with
            `full` set, and puts a `prefix_reset` gap in the same batch.
          additionalProperties: false
          properties:
            prefix_hash: { type: string }
            prev_prefix_hash: { type: [string, 'null'] }
            full: { type: boolean }
            new_messages: { type: array, items: { $ref: '#/components/schemas/RecorderMessage' } }
          required: [prefix_hash, full, new_messages]
        response_messages: { type: array, items: { $ref: '#/components/schemas/RecorderMessage' } }
        stream_timing:
          type: object
          description: >-
            When each chunk of a local stream arrived, for playback at its real pace. A cloud turn has none, and is
            played back in one block, labelled as such.
          additionalProperties: false
          properties:
            chunk_offsets_ms: { type: array, items: { type: integer } }
        first_byte_ms: { type: [integer, 'null'] }
        last_byte_ms: { type: [integer, 'null'] }
        estimated_bytes:
          type: integer
          description: The turn's approximate size, for accounting.
      required: [kind, event_id, seq, ts_ms, operation, dialect, venue, status, request_delta]

    RecorderMessage:
      type: object
      description: >-
        A message as a role and its parts, after OpenTelemetry's GenAI model. Anthropic's blocks and OpenAI's messages
        both map to it, and it maps to OTLP with no renaming.
      additionalProperties: false
      properties:
        role: { type: string, enum: [system, user, assistant, tool] }
        parts:
          type: array
          items:
            type: object
            additionalProperties: false
            properties:
              type: { type: string, enum: [text, tool_call, tool_call_response, thinking, uri, other] }
              text: { type: string }
              tool_call:
                type: object
                additionalProperties: false
                properties:
                  id: { type: string }
                  name: { type: string }
                  arguments: { type: string }
              uri:
                type: string
                description: A reference to binary or base64 content, which is never sent inline.
              hash: { type: string }
              other:
                type: object
                description: >-
                  The dialect's raw JSON for a block that fits no other type, so that nothing is silently dropped. It
                  has the same size cap as any part, and the trust label `external`.
                additionalProperties: true
              truncated:
                type: boolean
                description: Whether the part was cut at the size cap.
            required: [type]
      required: [role, parts]

    RecorderIngestResult:
      type: object
      description: What became of the events in a batch.
      properties:
        accepted:
          type: integer
          description: How many events were stored.
        deduped:
          type: integer
          description: How many had an `event_id` that was already stored. They are acknowledged and not written again.
        gapped:
          type: array
          description: >-
            The events stored as gaps, because redaction was not working or the disk was low. Their content is lost, so
            the caller should stop showing the recorder as healthy.
          items:
            type: object
            properties:
              event_id: { type: string }
              gap: { type: string, enum: [redactor_unavailable, disk_low] }
        refused:
          type: array
          description: The events that failed their schema. The proxy never resends one; it records a gap.
          items:
            type: object
            properties:
              event_id: { type: string }
              code: { type: string, enum: [INVALID_EVENT] }
              message: { type: string }
      required: [accepted, deduped, gapped, refused]

    RecorderPurgeAct:
      type: object
      description: The control act that a purge returns.
      properties:
        verb: { type: string, enum: [purge] }
        target:
          type: string
          description: The rack's id.
        by:
          type: string
          description: 'Who authorized it: `operator` or `bearer`.'
        outcome: { type: string, enum: [ok, refused] }
        reason:
          type: string
          enum: [empty]
          description: Present only when the outcome is `refused`.
        bytes_freed: { type: integer }
        key_discarded:
          type: boolean
          description: True exactly when the rack had a key and the purge destroyed it.
      required: [verb, target, by, outcome]

    # -- Sessions and telemetry ----------------------------------------------------------------------------------------
    # The fixtures session-states and skew are normative.
    Session:
      type: object
      description: |-
        One row of the session feed. Kinds, states and fields may be added, but are never renamed.

        The host row, with the id and kind `host`, stands for the Host itself. A live task or run is `running`, with
        `started_ts` and `cancellable`. A suspended run is a checkpoint in the journal, holds no thread and no model,
        and has `waiting_on`. Finished work comes from the journal, with `ok`, `ended_ts`, `ms` and `steps`.

        An external row is another program's claim, made through registerSession; the Host neither runs nor mediates
        that work. It has the `name`, `harness` and `cwd` that were declared, and a derived `client`. Its state is
        `running` or `waiting` and nothing else. Its usage is in `tokens_claimed`, never `tokens`. It is never
        cancellable, since the process is not the Host's.
      properties:
        id:
          type: string
          description: >-
            The id that the Host gave it, such as `t<n>` for a task and `r<n>` for a run. The host row's is `host`.
        kind: { type: string, enum: [task, workflow_run, host, external] }
        name:
          type: string
          description: A task's agent, a run's workflow or, on the host row, the resident model.
        state:
          type: string
          enum: [running, suspended, completed, failed, cancelled, paused, waiting]
          description: |-
            `cancelled` is a run that was stopped on purpose. Older clients fail on that value, so the feed shows it
            only with `emit_cancelled_state` under `[serve]` in `config.toml`, which is off by default; otherwise such a
            run shows as `failed`. It comes from the journaled outcome, and is never inferred for a record that has
            none.

            `paused` is a live run that pauseRun has parked, or will park at its next step boundary. Nothing else causes
            it. It ends with resumeRun or after 300 seconds, which `last_event` then reports.

            `waiting` is an external session whose heartbeat said so, and never one of the Host's own. A board shows it
            as at rest, not as needing attention.
        started_ts:
          type: integer
          description: >-
            When the Host accepted the work or, on the host row, when the Host started, in Unix seconds. Finished and
            suspended rows have none.
        cancellable:
          type: boolean
          description: >-
            Whether cancelSession would work, which it does only for a live workflow run. Only live rows have it.
        waiting_on:
          type: string
          enum: [input, time, value, event]
          description: >-
            The kind of gate at which a run is parked. Only a `suspended` row has it, and a kind of gate that is not
            listed here is left out rather than guessed.
        suspend_kind:
          type: string
          enum: [entry_time_gate, interior_gate]
          description: >-
            Why the run is parked, as in its `run_end`. Only a `suspended` row has it, and only if it was recorded when
            the run parked; it is never worked out later. Without it, a client goes by `waiting_on` and never assumes a
            schedule, as `skew.fixtures.json` shows.
        wrapper_cycle:
          type: integer
          description: >-
            How many cycles a perpetual run has completed; 0 when it is first armed. Present only when `suspend_kind` is
            `entry_time_gate`.
        last_event:
          type: string
          description: >-
            The latest note on the session's life, if it has one; this is not an activity feed. After a pause times out
            it is exactly `auto-resumed after 300s`.
        cwd:
          type: string
          description: >-
            The Host's root, under which the session's agent works. Only live rows and the host row have it; it is never
            filled in for history.
        tokens:
          type: object
          description: The tokens that the Host measured for this session. Absent, not zero, if it measured none.
          properties:
            prompt: { type: integer }
            completion: { type: integer }
          required: [prompt, completion]
        harness:
          type: string
          description: >-
            The harness that an external session declared, if any: an id from the registry, or any other string.
        client:
          type: string
          description: >-
            Taken from the `x-conifer-client` header of an external session's registration, if it had one. It is for
            telemetry, never for authorization, and a body that tries to set it gets 400.
        stale:
          type: boolean
          description: >-
            True once an external session has missed three heartbeats, and otherwise absent, never false. It is a fact
            about reporting and does not change `state`. `last_event` then reads `no heartbeat for Ns`.
        tokens_claimed:
          type: object
          description: >-
            The running totals that an external session reported in its heartbeats, if any. They are shown on that row
            alone, and never added to a measured total.
          properties:
            prompt: { type: integer }
            completion: { type: integer }
        route:
          type: object
          description: >-
            The model and endpoint that serve the session's turns. Only live rows and the host row have it; it is never
            filled in for history.
          properties:
            lane:
              type: string
              enum: [local]
              description: Always `local`, since the Host routes no session to a cloud.
            model:
              type: string
              description: The resident model, by its id in `/v1/models`.
            endpoint:
              type: string
              description: Always `host:local`, as `endpoints-residency.fixtures.json` pins.
          required: [lane, model, endpoint]
        ok:
          type: boolean
          description: Whether the work succeeded. Only finished rows have it.
        ended_ts:
          type: integer
          description: When the work ended, in Unix seconds. Only finished rows have it.
        ms:
          type: integer
          description: How long the work took by the clock, in milliseconds. Only finished rows have it.
        steps:
          type: integer
          description: How many steps ran. Only finished rows have it.
      required: [id, kind, name, state]

    RunDetail:
      type: object
      description: >-
        A workflow run's Session row, whether live, suspended or finished, with what the journal knows of its steps and
        result. It grows by added fields.
      allOf:
        - $ref: '#/components/schemas/Session'
      properties:
        step_records:
          type: array
          description: How each step ended, in the order that they ran. Only a finished run has them.
          items:
            type: object
            properties:
              id: { type: string }
              ok: { type: boolean }
              ms: { type: integer }
              retries: { type: integer }
            required: [id, ok, ms]
            additionalProperties: true
        result:
          type: string
          description: The text of the last step. Present only if the run succeeded and produced one.
        inputs:
          type: object
          description: The declared inputs that the run started with, if they were journaled. A retry needs them.
          additionalProperties: true

    ExternalSessionRegistration:
      type: object
      description: >-
        A claim to a row in the session feed, for work that runs elsewhere. All faults are reported together, and an
        invalid claim registers nothing. Members that the Host derives or observes, such as `client`, `route`, `stale`,
        `tokens` and `tokens_claimed`, get 400. In particular a session cannot declare a route, since the only lane is
        `local` and its work may not be.
      properties:
        kind:
          type: string
          const: external
          description: The only kind that a client may register. It has no default, so a missing or other kind gets 400.
        name:
          type: string
          description: The name to show, such as `claude-code`.
        harness:
          type: string
          description: An id from the harness registry, or any other string.
        cwd:
          type: string
          description: The folder in which the work runs.
      required: [kind, name]

    SessionRoute:
      type: object
      description: >-
        The model and endpoint that served a session, in the same shape as `Session.route`. It is never filled in for
        work that the Host did not serve.
      properties:
        lane:
          type: string
          enum: [local]
          description: Always `local`, since the Host routes no session to a cloud.
        model:
          type: string
          description: The resident model, by its id in `/v1/models`.
        endpoint:
          type: string
          description: Always `host:local`, as `endpoints-residency.fixtures.json` pins.
      required: [lane, model, endpoint]

    WorkReceipt:
      type: object
      description: >-
        The durable record of a session that has ended. An absent field is undisclosed, not zero. `route` tells what
        really served the session, and is never filled in afterwards.
      properties:
        session_id: { type: string }
        kind: { type: string, enum: [task, workflow_run, external, host] }
        name: { type: string }
        outcome:
          type: string
          enum: [completed, failed, cancelled]
          description: >-
            How the work ended, in the words that a run's outcome uses. Absent only if `end_reason` says why it is
            unknown.
        end_reason:
          type: string
          description: A fact about how reporting ended, such as `heartbeat_lost`.
        started_ts: { type: integer }
        ended_ts: { type: integer }
        route: { $ref: '#/components/schemas/SessionRoute' }
        tokens:
          type: object
          description: The usage, present only if something settled it.
          properties:
            prompt: { type: integer }
            completion: { type: integer }
        cost_nanousd:
          type: integer
          description: >-
            The settled cost in nanodollars, taken from a real execution report and never estimated. This is the only
            source for a session's cost.
        reporter:
          type: string
          enum: [host, client]
          description: >-
            Who measured the work: `host` for the Host itself, and `client` for a self-report, as every external
            session's is. Only a receipt says this. The value `proxy` is reserved until the Host can tell the proxy's
            reports from any other local process's.
        evidence:
          type: object
          description: What the Host itself saw of the session.
          properties:
            ops_approved:
              type: integer
              description: How many of its staged changes were approved.
            ops_discarded:
              type: integer
              description: How many of its staged changes were discarded.
            retried_from:
              type: string
              description: The run that this one retried. The Host writes it after checking that run.
          additionalProperties: true
      required: [session_id, kind, name, ended_ts, reporter]

    HostTelemetry:
      type: object
      description: >-
        Totals of work and tokens since start-up. `tokens` says what its sums cover; other work counts under `served`
        and adds nothing to them.
      properties:
        model:
          type: string
          description: The served model, by its id in `/v1/models`.
        served:
          type: object
          description: How much work the Host has taken on.
          properties:
            completions:
              type: integer
              description: Chat completions served.
            tasks:
              type: integer
              description: Agent tasks accepted.
            workflow_runs:
              type: integer
              description: Workflow runs accepted.
          required: [completions, tasks, workflow_runs]
        tokens:
          type: object
          description: >-
            Sums over the completions that `coverage` names. They stay zero on this Host, whose real counts are under
            `serve`.
          properties:
            prompt: { type: integer }
            completion: { type: integer }
            total: { type: integer }
            measured_completions:
              type: integer
              description: How many completions the sums cover.
            coverage:
              type: string
              enum: [chat_completions]
              description: >-
                What the sums measure. `chat_completions` is a separate, unstreamed chat path, which this Host does not
                have. A value is added only together with the code that emits it.
          required: [prompt, completion, total, measured_completions, coverage]
        serve:
          type: object
          description: >-
            Measured usage, in total and for each model. A Host that does not measure it leaves this out, rather than
            report zeros.
          properties:
            total: { $ref: '#/components/schemas/UsageCounters' }
            models:
              type: object
              description: The counters of each model, by its id.
              additionalProperties: { $ref: '#/components/schemas/UsageCounters' }
          required: [total, models]
      required: [model, served, tokens]

    UsageCounters:
      type: object
      description: Running totals of inference, for one model or for all.
      properties:
        requests: { type: integer }
        prompt_tokens: { type: integer }
        completion_tokens: { type: integer }
        reused_prefix_tokens:
          type: integer
          description: Prompt tokens that were served from the cached prefix.
        queue_wait_ms:
          type: number
          description: Time spent waiting for the model.
        ttft_ms:
          type: number
          description: Time spent before the first token.
        decode_ms:
          type: number
          description: Time spent generating.
      required: [requests, prompt_tokens, completion_tokens]
      additionalProperties: true

    # -- A turn's events -----------------------------------------------------------------------------------------------
    TurnEvent:
      description: >-
        One event of an agent's turn, wherever a turn is streamed. `type` tells the variant. Variants and fields may be
        added, but a tag is never renamed. `turn-event.fixtures.json` pins it.
      oneOf:
        - $ref: '#/components/schemas/TurnEventStart'
        - $ref: '#/components/schemas/TurnEventToolCall'
        - $ref: '#/components/schemas/TurnEventToolResult'
        - $ref: '#/components/schemas/TurnEventDenied'
        - $ref: '#/components/schemas/TurnEventPending'
        - $ref: '#/components/schemas/TurnEventAnswer'
        - $ref: '#/components/schemas/TurnEventAborted'
      discriminator:
        propertyName: type
        mapping:
          start: '#/components/schemas/TurnEventStart'
          tool_call: '#/components/schemas/TurnEventToolCall'
          tool_result: '#/components/schemas/TurnEventToolResult'
          denied: '#/components/schemas/TurnEventDenied'
          pending: '#/components/schemas/TurnEventPending'
          answer: '#/components/schemas/TurnEventAnswer'
          aborted: '#/components/schemas/TurnEventAborted'

    TurnEventStart:
      type: object
      description: >-
        The first event of every task's stream. The Host emits it on accepting the task; it does not come from the
        agent.
      properties:
        type: { const: start }
        task_id:
          type: string
          description: The id that the Host gave the task.
        agent:
          type: string
          description: The name of the agent that the task resolved to.
      required: [type, task_id, agent]

    TurnEventToolCall:
      type: object
      description: The agent called a tool.
      properties:
        type: { const: tool_call }
        name: { type: string }
        args:
          description: The call's arguments, which may be any JSON.
      required: [type, name, args]

    TurnEventToolResult:
      type: object
      description: A tool call finished.
      properties:
        type: { const: tool_result }
        name: { type: string }
        ok: { type: boolean }
        summary:
          type: string
          description: A line fit to show, never the whole result.
      required: [type, name, ok, summary]

    TurnEventDenied:
      type: object
      description: The agent tried something that its grants do not allow.
      properties:
        type: { const: denied }
        action:
          type: string
          description: What it tried.
        fix:
          type: [string, 'null']
          description: The very command that would allow it, or null if there is none.
      required: [type, action, fix]

    TurnEventPending:
      type: object
      description: The agent staged a change, which now awaits approval.
      properties:
        type: { const: pending }
        id:
          type: string
          description: The id by which to approve or discard it.
        summary: { type: string }
      required: [type, id, summary]

    TurnEventAnswer:
      type: object
      description: The turn ended with the agent's answer.
      properties:
        type: { const: answer }
        text: { type: string }
      required: [type, text]

    TurnEventAborted:
      type: object
      description: The turn ended without an answer.
      properties:
        type: { const: aborted }
        reason: { type: string }
      required: [type, reason]

    # -- A run's events ------------------------------------------------------------------------------------------------
    RunEvent:
      description: >-
        One line of a workflow run's stream. `type` tells the variant. A run lies between `run_start` and `run_end`, and
        a step between `step_start` and `step_end`, with `step_waiting` while it waits for approval. An agent's events
        are not redefined here: `step_event` carries a TurnEvent unchanged. Variants and fields may be added, but a tag
        is never renamed. `run-event.fixtures.json` pins it.
      oneOf:
        - $ref: '#/components/schemas/RunEventRunStart'
        - $ref: '#/components/schemas/RunEventStepStart'
        - $ref: '#/components/schemas/RunEventStepEvent'
        - $ref: '#/components/schemas/RunEventStepWaiting'
        - $ref: '#/components/schemas/RunEventStepModelLoading'
        - $ref: '#/components/schemas/RunEventStepPlaced'
        - $ref: '#/components/schemas/RunEventStepEnd'
        - $ref: '#/components/schemas/RunEventRunEnd'
        - $ref: '#/components/schemas/RunEventActiveSet'
        - $ref: '#/components/schemas/RunEventSuperstepEnd'
        - $ref: '#/components/schemas/RunEventNodeSkipped'
        - $ref: '#/components/schemas/RunEventChannelsUpdated'
      discriminator:
        propertyName: type
        mapping:
          run_start: '#/components/schemas/RunEventRunStart'
          step_start: '#/components/schemas/RunEventStepStart'
          step_event: '#/components/schemas/RunEventStepEvent'
          step_waiting: '#/components/schemas/RunEventStepWaiting'
          step_model_loading: '#/components/schemas/RunEventStepModelLoading'
          step_placed: '#/components/schemas/RunEventStepPlaced'
          step_end: '#/components/schemas/RunEventStepEnd'
          run_end: '#/components/schemas/RunEventRunEnd'
          active_set: '#/components/schemas/RunEventActiveSet'
          superstep_end: '#/components/schemas/RunEventSuperstepEnd'
          node_skipped: '#/components/schemas/RunEventNodeSkipped'
          channels_updated: '#/components/schemas/RunEventChannelsUpdated'

    RunEventRunStart:
      type: object
      description: The first event of every run's stream.
      properties:
        type: { const: run_start }
        run_id:
          type: string
          description: The id that the Host gave the run.
        workflow:
          type: string
          description: The name of the Ensemble.
        steps:
          type: array
          description: The ids of the steps, each after those that it needs.
          items: { type: string }
      required: [type, run_id, workflow, steps]

    RunEventStepStart:
      type: object
      description: A step began. Each retry emits it again.
      properties:
        type: { const: step_start }
        step: { type: string }
        agent:
          type: string
          description: The name of the agent that the step resolved to.
        attempt:
          type: integer
          description: Which attempt this is, counting from 1.
      required: [type, step, agent, attempt]

    RunEventStepEvent:
      type: object
      description: An event of a step's agent turn, unchanged, with the id of the step.
      properties:
        type: { const: step_event }
        step: { type: string }
        event: { $ref: '#/components/schemas/TurnEvent' }
      required: [type, step, event]

    RunEventStepWaiting:
      type: object
      description: >-
        A step waits for its staged changes under the `prompt` policy. The run frees the model meanwhile, and those
        changes do not expire. approvePending and discardPending settle them.
      properties:
        type: { const: step_waiting }
        step: { type: string }
        pending:
          type: array
          description: The ids of the changes that it waits for.
          items: { type: string }
      required: [type, step, pending]

    RunEventStepModelLoading:
      type: object
      description: >-
        A step's model is not resident, so the run waits for it to load before the step's first turn. This only reports
        progress.
      properties:
        type: { const: step_model_loading }
        step: { type: string }
        model:
          type: string
          description: The id of the model that is loading.
      required: [type, step, model]

    RunEventStepPlaced:
      type: object
      description: >-
        Tells where a step that uses a model is served. It comes once, when that is decided. `hint` and `hint_outcome`
        are both present if the step gave a hint, and otherwise both absent.
      properties:
        type: { const: step_placed }
        step: { type: string }
        model:
          type: string
          description: The model that the step resolved to.
        endpoint:
          type: string
          description: The id of the endpoint chosen for it.
        hint:
          type: object
          description: Where the step asked to run. It is a preference, not a demand.
          properties:
            kind: { type: string, enum: [id, kind] }
            value: { type: string }
          required: [kind, value]
        hint_outcome:
          type: string
          enum: [honored, unresolvable, masked, inapplicable]
          description: >-
            `honored`: the hint narrowed the choice, and the endpoint fits it. `unresolvable`: no live endpoint fits, so
            it was ignored. `masked`: one fits, but the masks overruled it. `inapplicable`: there was no choice to make,
            as for a pinned or plain local turn, or a runner that ignores hints.
      required: [type, step, model, endpoint]

    RunEventStepEnd:
      type: object
      description: A step finished, retries included.
      properties:
        type: { const: step_end }
        step: { type: string }
        ok: { type: boolean }
        ms:
          type: integer
          description: How long the step took by the clock, in milliseconds.
        retries:
          type: integer
          description: How many times it was retried; 0 if the first attempt succeeded.
        output:
          type: string
          description: >-
            The first 4 KiB of the step's text, which later steps can read and which, for the last step, is the run's
            result. Absent for a control step, a failed step and a step with no value.
      required: [type, step, ok, ms, retries]

    RunEventRunEnd:
      type: object
      description: >-
        The last event of a segment's stream. A run is a series of segments, each from `run_start` to `run_end`.
      properties:
        type: { const: run_end }
        ok: { type: boolean }
        ms:
          type: integer
          description: How long the whole run took by the clock, in milliseconds.
        outcome:
          type: string
          enum: [completed, failed, suspended, cancelled]
          description: >-
            How the segment ended. `completed`: a live path reached its end. `failed`: no end can be reached, or the run
            hit a structural error or its recursion limit. `suspended`: all remaining work is behind parked gates, and a
            checkpoint is stored. `cancelled`: it was asked to stop, which outranks the others. It is always sent; a
            client that meets an older stream without it goes by `ok`.
        suspend_kind:
          type: string
          enum: [entry_time_gate, interior_gate]
          description: >-
            Why the run parked, present only when it is `suspended`. `entry_time_gate` is a schedule: a first step's
            time gate, which arms again on each tick. `interior_gate` is a wait, within the run, for a person or
            something outside.
      required: [type, ok, ms, outcome]

    RunEventActiveSet:
      type: object
      description: A super-step began, with these steps. A linear run has one super-step for each step.
      properties:
        type: { const: active_set }
        superstep:
          type: integer
          description: Which super-step this is, counting from 1.
        steps:
          type: array
          description: The ids of its steps, in the order that they are declared.
          items: { type: string }
      required: [type, superstep, steps]

    RunEventSuperstepEnd:
      type: object
      description: >-
        A super-step reached its barrier. Each of its steps has finished or been skipped, writes to channels are
        committed, and the next branches are chosen.
      properties:
        type: { const: superstep_end }
        superstep:
          type: integer
          description: Which super-step this is, counting from 1.
      required: [type, superstep]

    RunEventNodeSkipped:
      type: object
      description: >-
        A step will not run and has no output, because a switch chose another branch or every step that leads to it was
        skipped.
      properties:
        type: { const: node_skipped }
        step: { type: string }
      required: [type, step]

    RunEventChannelsUpdated:
      type: object
      description: A barrier committed writes to channels.
      properties:
        type: { const: channels_updated }
        channels:
          type: array
          description: The names of the channels.
          items: { type: string }
        values:
          type: array
          description: 'A pair for each commit: the channel''s name, then its value as text.'
          items: { type: array, minItems: 2, maxItems: 2, items: { type: string } }
      required: [type, channels, values]

    # -- Workflows -----------------------------------------------------------------------------------------------------
    Ensemble:
      type: object
      description: >-
        A workflow of several steps; the routes say "workflow" and the file is an Ensemble. It is written as TOML, with
        `[[step]]` tables beside `[ensemble]`, `[inputs]` and `[policy]`, and stored in the Host's home as
        `ensembles/<name>.toml`. It is sent as `text/plain` and read back as this JSON, whose fields come from the
        `[ensemble]` table.
      properties:
        name:
          type: string
          description: The key in the workflow store, and the name of the file.
        version:
          type: integer
          description: The version of the format. The Host refuses one that is newer than it knows.
        description: { type: string }
        origin:
          type: string
          description: >-
            For a fork, `builtin:<name>@<version>`: the built-in that was copied, by name and not by hash. The fork does
            not follow later changes. A built-in derives this from its own name and version, and an Ensemble written
            from scratch has none. No other field records provenance.
      required: [name]
      additionalProperties: true

    BuiltinWorkflow:
      type: object
      description: >-
        What a gallery needs to show of a built-in Ensemble, without its source. Built-ins are self-contained and
        compiled in, so an entry is the same bytes on every call.
      properties:
        name:
          type: string
          description: Its `[ensemble].name`.
        description:
          type: string
          description: Its one-line `[ensemble].description`, or an empty string.
        steps:
          type: integer
          description: How many steps it has.
        origin:
          type: string
          description: 'The tag that a fork of it gets: `builtin:<name>@<version>`, from its own name and version.'
      required: [name, description, steps, origin]

    ForkRequest:
      type: object
      description: Where to store a fork. With no body or an empty one, the copy takes the built-in's name.
      properties:
        as:
          type: string
          description: Another name for the copy, as when the built-in's is taken. It must be one safe path segment.
      additionalProperties: false

    LintReport:
      type: object
      description: What a lint, or a save that was refused, found in an Ensemble.
      properties:
        ok: { type: boolean }
        findings:
          type: array
          description: One diagnostic for each finding.
          items: { type: object, additionalProperties: true }
        consent:
          type: object
          description: >-
            What running it would allow: the union of its steps' effective grants, as steps, agents, writes, network,
            exec and mcp. It is derived each time and never stored.
          additionalProperties: true
      required: [ok]
      additionalProperties: true

    RunRecord:
      type: object
      description: 'A run''s entry in the journal: its id, and how each step ended.'
      properties:
        run_id: { type: string }
      required: [run_id]
      additionalProperties: true

    # -- Identity ------------------------------------------------------------------------------------------------------
    SubstrateInfo:
      type: object
      description: >-
        Who a Host is and what it can do. Fields and values may only be added. `substrate-info.fixtures.json` pins it.
      properties:
        protocol: { type: integer }
        kind: { type: string, enum: [embedded, remote] }
        endpoint: { type: [string, 'null'] }
        chosen_because: { type: string }
        capabilities: { type: array, items: { type: string } }
        model: { type: [string, 'null'] }
        enforcement:
          type: string
          enum: [kernel, app_level]
          description: '`kernel` when the sandbox works, and otherwise `app_level`.'
        planner: { type: string, enum: [real, stub] }
        completions_served:
          type: integer
          description: >-
            How many completions the Host has answered, for all clients of its one resident model. hostInfo adds it to
            the pinned core, so it is optional.
        contract_version:
          type: string
          description: >-
            The version of this contract that the Host serves. Unknown request members are ignored, so a client checks
            this before it offers a newer feature such as retry. It is not part of the pinned core, and an older Host
            leaves it out.
      required: [protocol, kind, endpoint, chosen_because, capabilities, model, enforcement, planner]

    # -- Tasks, approvals, tools and agents ----------------------------------------------------------------------------
    TaskRequest:
      type: object
      description: >-
        A task for an agent. The reply is the turn's stream, whose `start` event gives the task's id and the agent that
        it resolved to.
      properties:
        task:
          type: string
          description: What the user asks for.
        agent:
          description: >-
            The name of a stored agent, or an AgentSpec for this task alone, which is not stored. An unknown name gets
            400; the task never runs without its persona. If absent, the Host's default agent runs: the stored spec with
            that name if there is one, and otherwise a plain built-in.
          oneOf:
            - { type: string }
            - $ref: '#/components/schemas/AgentSpec'
        grants:
          type: object
          description: Grants for this task, in place of the agent's. What they do not list is denied.
          additionalProperties: true
      required: [task]
      additionalProperties: true

    PendingChange:
      type: object
      description: >-
        A destructive change that is staged until someone approves or discards it. Its `id` and `summary` are those of
        the turn's `pending` event.
      properties:
        id:
          type: string
          description: The id by which to approve or discard it.
        summary:
          type: string
          description: A line fit to show, never the whole change.
        files:
          type: array
          description: The paths that it adds, modifies or removes. Absent if they are not disclosed, and never empty.
          items: { type: string }
        seq:
          type: integer
          description: The order in which its session staged it. The queue is ordered by this.
        diff:
          type: string
          description: >-
            The unified diff against the contents captured at staging, never a reconstruction, up to 256 KiB. Absent if
            the change has no diff as text.
        truncated:
          type: boolean
          description: True if `diff` was cut at 256 KiB.
        added_lines: { type: integer }
        removed_lines: { type: integer }
      required: [id, summary]
      additionalProperties: true

    ToolCatalogEntry:
      type: object
      description: >-
        A tool, and whether it can be used. The catalog covers every name that a `tool_call` or `tool_result` event can
        carry.
      properties:
        name:
          type: string
          description: The name that those events use.
        state: { type: string, enum: [available, locked, disabled] }
        missing:
          type: array
          description: What a locked tool lacks, such as a credential.
          items: { type: string }
        unlock_hint:
          type: string
          description: The very command that would unlock a locked tool.
        reason:
          type: string
          description: Why a disabled tool is disabled.
      required: [name, state]
      additionalProperties: true

    AgentSpec:
      type: object
      description: >-
        An agent: a persona and its grants. It is stored in the Host's home as `agents/<name>.toml`, in the same shape,
        and the command line uses the same files. How a client presents an agent, with folders or hooks, stays with that
        client, under the agent's name.
      properties:
        name:
          type: string
          description: >-
            The key in the agent store and the name of the file. `TaskRequest.agent` refers to it, and `start` events
            repeat it.
        description:
          type: string
          description: One line for lists of agents.
        persona:
          type: string
          description: The system prompt of the agent's turns. This is its name both in the file and on the wire.
        system:
          type: string
          description: A deprecated name for `persona`, which is read but never written.
        model:
          type: object
          description: >-
            The model that the agent would like. This is advice: a Host serves its one resident model in any case, and
            its replies and hostInfo name the model that answered.
          properties:
            model:
              type: object
              description: >-
                Which model. The kind `named` has a `name` from the catalog, never a path, and may have a
                `content_hash`. The kind `routed` lets the engine choose for each turn, and may have a `capability`.
              additionalProperties: true
            masks:
              type: object
              description: >-
                Where it may run. `cloud` is `off` (unless stated), `tainted-only` or `permitted`. `quality` goes from 0
                to 10, with stops at 2, 5 and 8. `keep_sensitive_local` keeps sensitive work on this machine. `endpoint`
                is an optional hint, with a `kind` (`id` or `kind`) and a `value`.
              additionalProperties: true
          additionalProperties: true
        grants:
          type: object
          description: >-
            What the agent may do; the rest is denied. A Host's own grants are fixed when it starts, and an agent can
            use those. A task whose agent asks for more gets 400; the excess is never silently dropped.
          additionalProperties: true
        approvals:
          description: >-
            How the changes that the agent stages are settled after a turn. The Host accepts the bare string or an
            object with `policy`, and always writes the string, as the TOML does.
          oneOf:
            - { type: string, enum: [prompt, auto, deny] }
            - type: object
              properties:
                policy: { type: string, enum: [prompt, auto, deny] }
              additionalProperties: true
      required: [name]
      additionalProperties: true

    # -- Lab -----------------------------------------------------------------------------------------------------------
    Graph:
      type: object
      description: >-
        How the resident model computes: its operations, the data that flows between them, and the spans that are fused.
      properties:
        nodes: { type: array, items: { $ref: '#/components/schemas/GraphNode' } }
        edges: { type: array, items: { $ref: '#/components/schemas/GraphEdge' } }
        spans: { type: array, items: { $ref: '#/components/schemas/GraphSpan' } }
      required: [nodes, edges, spans]

    GraphNode:
      type: object
      description: One operation in the model's graph.
      properties:
        id: { type: string }
        op_kind: { type: string }
        role: { type: string }
        layer: { type: [integer, 'null'] }
        phase: { type: string }
        binding:
          type: [string, 'null']
          description: The custom kernel bound to it, or null.
        fused_span:
          type: [string, 'null']
          description: The fused span that it belongs to, or null.
        oracle:
          type: boolean
          description: Whether there is a reference to check a kernel against.
        swappable: { type: boolean }
      required: [id, op_kind]
      additionalProperties: true

    GraphEdge:
      type: object
      description: The flow of one node's output into a slot of another.
      properties:
        from: { type: string }
        to: { type: string }
        slot: { type: string }
      required: [from, to, slot]
      additionalProperties: true

    GraphSpan:
      type: object
      description: Nodes that one fused kernel can compute together.
      properties:
        members: { type: array, items: { type: string } }
        fused_component: { type: [string, 'null'] }
      required: [members]
      additionalProperties: true

    Parts:
      type: object
      description: >-
        Where the resident model can take a kernel. Only the two top-level members are fixed; the engine defines their
        items.
      properties:
        components:
          type: array
          description: A summary of each bindable op.
          items: { type: object, additionalProperties: true }
        slots:
          type: array
          description: >-
            A summary of each bindable site: whether it has an oracle, whether it can be swapped, and what is compatible
            with it.
          items: { type: object, additionalProperties: true }
      required: [components, slots]
      additionalProperties: true

    KernelRegistration:
      type: object
      description: A kernel to register.
      properties:
        name: { type: string }
        source:
          type: string
          description: The kernel's C source.
      required: [name, source]
      additionalProperties: true

    KernelRegistrationReport:
      type: object
      description: >-
        The result of registering a kernel, with the verdict of its parity check. The engine defines the members.
      additionalProperties: true

    BindRequest:
      type: object
      description: A registered kernel, and where to bind it.
      properties:
        kernel: { type: string }
        components:
          type: array
          description: Op names, each meaning all of its sites, or slot ids.
          items: { type: string }
        span:
          type: array
          description: The members of a span that the kernel computes as one fused operation.
          items: { type: string }
      required: [kernel]
      additionalProperties: true

    ParityMode:
      type: object
      description: How strictly the lab holds a kernel to its oracle. The engine defines the modes.
      properties:
        mode:
          type: string
          description: '`strict` (the default: a failing kernel cannot be bound), `warn` or `off`.'
      required: [mode]
      additionalProperties: true

    ParityRunResult:
      type: object
      description: Whether the bound kernels agree with their oracles, and what was found for each component.
      properties:
        passed: { type: boolean }
        findings: { type: array, items: { type: object, additionalProperties: true } }
      required: [passed]
      additionalProperties: true

    ValidationReport:
      type: object
      description: The result of validating a Config, stage by stage, in the order in which to show them.
      properties:
        stages:
          type: array
          items:
            type: object
            properties:
              stage: { type: string, enum: [signature, safety, parity] }
              passed: { type: boolean }
              findings: { type: array, items: { type: object, additionalProperties: true } }
            required: [stage, passed]
            additionalProperties: true
        passed: { type: boolean }
      required: [stages, passed]
      additionalProperties: true

    ValidateRequest:
      type: object
      description: >-
        A Config and its weights, as paths on the Host's own machine; the lab is served on loopback only. Unknown
        members are ignored.
      properties:
        envelope_path:
          type: string
          description: The Config's JSON file.
        weights_path:
          type: string
          description: The GGUF that the Config pins.
      required: [envelope_path, weights_path]
      additionalProperties: true

    SaveConfigRequest:
      type: object
      description: The name for a Config, and the weights that it pins. Unknown members are ignored.
      properties:
        name: { type: string }
        weights_path:
          type: string
          description: The GGUF to pin, as a path on the Host's own machine.
        weights_ref_path:
          type: string
          description: The path that the Config records for its weights; `weights_path` if absent.
      required: [name, weights_path]
      additionalProperties: true

    BenchRequest:
      type: object
      description: Options for a benchmark.
      properties:
        context_length:
          type: integer
          description: The context length to measure at. If absent, the engine chooses; no length is pinned unasked.
      additionalProperties: true

    BenchResult:
      type: object
      description: The speed of the bound kernels beside that of the stock ones. The engine defines the members.
      additionalProperties: true
