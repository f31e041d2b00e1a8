openapi: 3.1.0
info:
  title: Workflow runs
  version: 1.0.0
  description: What the journal keeps of a run, and what getRun and listWorkflowRuns add to their frozen shapes.
components:
  schemas:
    Start:
      type: object
      description: What a run was started with, beside the snapshot of its Ensemble.
      properties:
        input: {type: string}
        inputs: {type: object, description: With defaults applied.}
        retried_from: {type: string}
      required: [inputs]
    Checkpoint:
      type: object
      description: >-
        What happened since the previous checkpoint, and nothing else. Replaying a run's checkpoints in order gives its
        state.
      properties:
        results: {type: array, items: {$ref: '#/components/schemas/StepResult'}}
        intent: {$ref: '#/components/schemas/Intent'}
        barrier: {type: boolean, description: 'The super-step is whole, and its results take effect.'}
    StepResult:
      type: object
      properties:
        id: {type: string}
        ok: {type: boolean}
        ms: {type: integer}
        retries: {type: integer}
        output: {type: string, description: "An input gate's is JSON. A switch's is the value that chose the arm."}
        error: {type: string}
        model: {type: string, description: The model that served a task.}
        reused: {type: boolean, description: The work was done by the run that this one retries.}
      required: [id, ok, ms, retries]
    Intent:
      type: object
      description: Changes that a step has staged. It is stored before the run approves or waits for any of them.
      properties:
        step: {type: string}
        run: {type: string, description: The run that staged them.}
        changes: {type: array, items: {type: string}}
        output: {type: string, description: A task's answer.}
        unfinished: {type: boolean, description: 'The turn that staged them is still going, so they are never adopted.'}
        needs_approval: {type: boolean, description: 'They may repeat an effect, so a person must approve them.'}
      required: [step, run, changes]

    GateKind:
      type: string
      enum: [input, time, event, value]
    Exhibit:
      type: object
      properties:
        step: {type: string}
        output: {type: string}
        truncated: {type: boolean, description: A gate shows 16 KiB in all.}
      required: [step, output]
    Gate:
      type: object
      description: A gate that a run has reached, and what will open it.
      properties:
        step: {type: string}
        kind: {$ref: '#/components/schemas/GateKind'}
        description: {type: string}
        entry: {type: boolean, description: It is the perpetual entry gate.}
        input_schema: {type: object, description: 'input: the form, as a JSON Schema.'}
        shows:
          type: array
          description: 'input: what there is to judge, which is the outputs of the steps that the gate needs.'
          items: {$ref: '#/components/schemas/Exhibit'}
        due_ms: {type: integer, description: 'time: milliseconds since the Unix epoch.'}
        event: {type: string, description: 'event: its name.'}
        tool: {type: string, description: 'value: the tool that is asked.'}
        args: {type: object}
        matches: {type: string}
        output: {type: string, description: 'Present once the gate is open, until the run has passed it.'}
      required: [step, kind]

    Outcome:
      type: string
      enum: [completed, failed, cancelled]
    StepRecord:
      type: object
      properties:
        id: {type: string}
        ok: {type: boolean}
        ms: {type: integer}
        retries: {type: integer}
        error: {type: string}
        reused: {type: boolean, description: The work was done by the run that this one retries.}
      required: [id, ok, ms, retries]
    Record:
      type: object
      description: A finished run, as listWorkflowRuns gives it.
      properties:
        run_id: {type: string}
        workflow: {type: string}
        outcome: {$ref: '#/components/schemas/Outcome'}
        ok: {type: boolean}
        ended_ts: {type: integer, description: Seconds since the Unix epoch.}
        ms: {type: integer, description: From its start to its end. Absent when the Host died under it.}
        steps: {type: array, items: {$ref: '#/components/schemas/StepRecord'}}
        error: {type: string, description: Why it failed.}
        retried_from: {type: string}
      required: [run_id, workflow, outcome, ok, ended_ts, steps]
    Progress:
      type: object
      properties:
        superstep: {type: integer}
        steps_done: {type: integer}
        step: {type: string, description: The step that is under way.}
        pending: {type: array, items: {type: string}, description: The staged changes that the step waits for.}
        resumes_at_ms: {type: integer, description: 'Once a pause has landed, when it ends by itself.'}
      required: [superstep, steps_done]
    Detail:
      type: object
      description: What getRun adds to RunDetail.
      properties:
        input: {type: string}
        retried_from: {type: string}
        outcome:
          $ref: '#/components/schemas/Outcome'
          description: Once it has ended. Unlike `state`, it always tells cancelled from failed.
        error: {type: string, description: Why the run failed.}
        progress: {$ref: '#/components/schemas/Progress'}
        gates: {type: array, items: {$ref: '#/components/schemas/Gate'}, description: Where the run is parked.}
        input_schema: {type: object, description: The form that resumeRun takes now.}
        needs_root: {type: string, description: "The folder that a parked run began in, if it is not this Host's."}
        last_result: {type: string, description: The result of a perpetual run's latest cycle.}
    Dispatched:
      type: object
      description: The reply to resumeRun and runNow.
      properties:
        id: {type: string}
        state: {const: running}
      required: [id, state]
