openapi: 3.1.0
info:
  title: Conifer control
  version: 1.0.0
  description: >-
    What the Host defines for itself: its error shape, its settings, the files in its home that describe it, and the
    routes that no frozen contract has. Routes under /control/v1 answer on loopback only, and need the operator
    credential in `x-conifer-operator`.
paths:
  /control/v1/undo:
    post:
      operationId: undoChange
      summary: Puts back what an approved change replaced, if its file has not changed since.
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UndoRequest'}
      responses:
        '200':
          description: The file is as it was before the change.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UndoneChange'}
        '404': {description: 'There is no such change, or none is left to undo.'}
        '409':
          description: >-
            Nothing was written. The file has changed since, or the change is not approved, was a command or an MCP
            call, or is too old.
  /health:
    get:
      operationId: health
      summary: Says that the Host is alive. Needs no bearer token.
      responses:
        '200':
          description: The Host is alive.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Liveness'}
  /control/v1/workflows/sweep:
    post:
      operationId: sweepGates
      summary: Opens the time gates that are due, and the value gates whose tools now give a match.
      responses:
        '200':
          description: The gates that opened.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OpenedGates'}
  /control/v1/workflows/events:
    post:
      operationId: deliverEvent
      summary: Opens every gate that waits for this event. An event that nothing waits for is not kept.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WorkflowEvent'}
      responses:
        '200':
          description: The gates that opened.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OpenedGates'}
  /control/v1/runs/{id}/cancel:
    post:
      operationId: cancelRun
      summary: Ends a parked run at once, and a live one, resumed or not, at its next step boundary.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The run has ended, or will.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RunCancellation'}
        '404': {description: There is no such run.}
        '409': {description: The run had already ended.}
components:
  schemas:
    ErrorReply:
      type: object
      description: The body of every refusal and failure for which no contract gives another shape.
      properties:
        error: {$ref: '#/components/schemas/Problem'}
      required: [error]
      additionalProperties: false
    Problem:
      type: object
      properties:
        code:
          type: string
          description: The name of the HTTP status, such as not_found.
        message:
          type: string
          minLength: 1
          description: A sentence for people. It names the cause and, where there is one, the fix.
        violations:
          type: array
          description: Each way in which the input broke its schema. Empty for other errors.
          items: {$ref: '#/components/schemas/Violation'}
      required: [code, message, violations]
      additionalProperties: false
    Violation:
      type: object
      properties:
        path: {type: string, description: A JSON pointer to the value at fault.}
        message: {type: string}
      required: [path, message]
      additionalProperties: false

    Liveness:
      type: object
      properties:
        status: {const: ok}
        planes:
          type: array
          description: The path prefixes that this listener serves, such as /agent/v1.
          items: {type: string}
      required: [status, planes]
      additionalProperties: false

    Address:
      type: object
      description: serve.json, which lies in the home while a Host listens.
      properties:
        pid: {type: integer}
        port: {type: integer}
        control_port: {type: integer}
        url: {type: string, description: Where this machine reaches the main listener.}
        control_url: {type: string}
      required: [pid, port, control_port, url, control_url]
    Token:
      type: object
      description: What `conifer token --json` prints.
      properties:
        token: {type: string}
        created: {type: boolean, description: False if the token was already stored.}
      required: [token, created]
      additionalProperties: false
    Version:
      type: object
      description: What `conifer --version --json` prints.
      properties:
        version: {type: string}
        contract_version: {type: string}
      required: [version, contract_version]
      additionalProperties: false

    RoutesReport:
      type: object
      description: What `conifer routes --json` prints.
      properties:
        routes: {type: array, items: {$ref: '#/components/schemas/Route'}}
      required: [routes]
      additionalProperties: false

    Route:
      type: object
      properties:
        method: {type: string}
        path: {type: string}
        operation_id: {type: string}
      required: [method, path, operation_id]
      additionalProperties: false
    WorkflowCatalog:
      type: object
      description: What `conifer flow list --json` prints.
      properties:
        workflows: {type: array, items: {type: object}, description: As listWorkflows gives them.}
        builtins: {type: array, items: {type: object}, description: As listBuiltinWorkflows gives them.}
      required: [workflows, builtins]
      additionalProperties: false

    Peer:
      type: object
      description: A row of hostPeersList. It never holds the token.
      properties:
        name: {type: string}
        minted_ts: {type: integer, description: Seconds since the Unix epoch.}
        revoked: {type: boolean}
      required: [name, minted_ts, revoked]
      additionalProperties: false
    Act:
      type: object
      description: A control verb and what came of it, as the journal records it.
      properties:
        verb: {type: string}
        target: {type: string}
        by: {type: string}
        outcome: {type: string, enum: [applied, refused]}
        reason: {type: string, description: 'Why it was refused, as a code.'}
      required: [verb, target, by, outcome]
      additionalProperties: false

    UndoRequest:
      type: object
      properties:
        id: {type: string, description: 'The change. Without it, the file change that was approved last and stands.'}
      additionalProperties: false
    UndoneChange:
      type: object
      properties:
        id: {type: string}
        summary: {type: string}
      required: [id, summary]
      additionalProperties: false
    WorkflowEvent:
      type: object
      properties:
        name: {type: string, minLength: 1}
        payload: {type: string, description: Becomes the output of each gate that opens.}
      required: [name]
      additionalProperties: false
    OpenedGates:
      type: object
      description: Each of these runs goes on as soon as no other is in flight.
      properties:
        opened: {type: array, items: {$ref: '#/components/schemas/OpenedGate'}}
      required: [opened]
    OpenedGate:
      type: object
      properties:
        run: {type: string}
        step: {type: string}
      required: [run, step]
    RunCancellation:
      type: object
      properties:
        id: {type: string}
        ended: {type: boolean, description: False while the run has yet to reach a step boundary.}
      required: [id, ended]

    Config:
      type: object
      description: config.toml.
      properties:
        serve: {$ref: '#/components/schemas/ServeSettings'}
        mcp: {$ref: '#/components/schemas/McpServers'}
        recorder: {$ref: '#/components/schemas/RecorderSettings'}
      additionalProperties: false
    RecorderSettings:
      type: object
      description: The [recorder] table.
      properties:
        min_free_bytes:
          type: integer
          minimum: 0
          description: With less than this free on the disk, turns are stored as gaps. 256 MiB if it is left out.
      additionalProperties: false
    McpServers:
      type: object
      description: The [mcp.NAME] tables. A name holds no double underscore, which parts it from a tool's.
      propertyNames: {pattern: '^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$', maxLength: 32}
      additionalProperties: {$ref: '#/components/schemas/McpServer'}
    McpServer:
      type: object
      description: A program that speaks MCP on its standard input and output.
      properties:
        command: {type: string, minLength: 1}
        args: {type: array, items: {type: string}}
        env: {type: object, additionalProperties: {type: string}}
        read_only:
          type: array
          description: The tools that run without approval, by the server's names for them. "*" is all of them.
          items: {type: string}
        timeout_secs:
          type: integer
          minimum: 1
          maximum: 86400
          default: 60
          description: How long it may take to start, and to answer one call.
      required: [command]
      additionalProperties: false
    ServeSettings:
      type: object
      x-embed: true
      description: The [serve] table. A flag of `conifer serve` is its key with dashes, and beats the file.
      properties:
        model: {type: string, minLength: 1, description: 'A GGUF file, or the name of a pulled model.'}
        upstream:
          type: string
          minLength: 1
          description: The base URL of an OpenAI-compatible server, in place of `model`.
        config: {type: string, minLength: 1, description: 'A Config of the lab, whose kernels are bound from the start.'}
        upstream_model: {type: string, minLength: 1, description: The model to ask the upstream for.}
        embedding_model: {type: string, minLength: 1, description: 'A second GGUF or pulled model, for embeddings.'}
        upstream_embedding_model:
          type: string
          minLength: 1
          description: The model to ask the upstream for embeddings, in place of `embedding_model`.
        queue_limit: {type: integer, minimum: 1, maximum: 100, default: 64, description: Requests that may wait.}
        context_size: {type: integer, minimum: 0, maximum: 16777216, default: 0, description: In tokens; 0 chooses.}
        threads: {type: integer, minimum: 0, maximum: 1024, default: 0, description: For the local model; 0 chooses.}
        tuned_kernels: {type: boolean, default: true, description: Bind them where llama.cpp lacks AVX2.}
        root: {type: string, minLength: 1, default: ., description: The folder that agents work in.}
        grant:
          type: array
          description: Each is KIND:SCOPE.
          items: {type: string}
        max_steps: {type: integer, minimum: 1, maximum: 1000, default: 32, description: Model calls in one turn.}
        port: {type: integer, minimum: 0, maximum: 65535, default: 8080}
        control_port: {type: integer, minimum: 0, maximum: 65535, default: 8765}
        bind: {type: string, enum: [loopback, lan]}
        host: {type: string, minLength: 1, description: The one IPv4 address to listen on.}
        auth_token: {type: string, minLength: 1}
        allowed_hosts:
          type: array
          description: Names that the Host header may hold, beside localhost and IP addresses.
          items: {type: string}
        allowed_origins:
          type: array
          description: Web origins whose pages may call the Host, such as http://localhost:3000.
          items: {type: string}
        enable:
          type: array
          description: The workflows that may be run by name.
          items: {type: string}
        enable_all: {type: boolean, default: false}
        sweep: {type: boolean, default: false, description: Fire workflow gates as they come due.}
        heartbeat_secs: {type: integer, minimum: 1, maximum: 86400, default: 30}
        emit_cancelled_state: {type: boolean, default: false}
        max_external_sessions: {type: integer, minimum: 0, maximum: 100000, default: 64}
        quiet: {type: boolean, default: false, description: Write no request log.}
      additionalProperties: false
