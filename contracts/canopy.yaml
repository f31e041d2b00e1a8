openapi: 3.1.0
info:
  title: Conifer canopy
  version: 1.0.0
  description: >-
    What the canopy plane's envelopes hold in `data`, the rows of hostHarnesses, and the one route that the frozen
    contract lacks. Money is in integer nanodollars, and times are milliseconds since the Unix epoch.
paths:
  /control/v1/canopy/tasks/{id}/kill:
    post:
      operationId: killTask
      summary: Ends a task's leg, and waits until it has settled. Needs the operator credential.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The task as it ended.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Task'}
        '404': {description: There is no such task.}
        '409': {description: The task had already ended.}
components:
  schemas:
    HarnessId: {type: string, enum: [conifer, codex, claude-code]}
    Harness:
      type: object
      description: A row of hostHarnesses.
      properties:
        id: {$ref: '#/components/schemas/HarnessId'}
        name: {type: string}
        program: {type: string, description: The command that is looked up in the Host's PATH.}
        dialect: {type: string, enum: [anthropic, openai-chat, openai-responses]}
        installed: {type: boolean}
        install: {type: string, description: The command that installs it.}
      required: [id, name, program, dialect, installed]

    Instance:
      type: object
      description: A harness, tied to an upstream and its prices. It holds no secret.
      properties:
        name: {type: string, pattern: '^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$'}
        harness: {$ref: '#/components/schemas/HarnessId'}
        upstream: {type: string, minLength: 1, maxLength: 2000, description: 'Without it, the Host''s own model.'}
        credential: {$ref: 'proxy.yaml#/components/schemas/Credential'}
        model: {type: string, minLength: 1, maxLength: 200, description: The one model that its calls go to.}
        prices: {$ref: 'proxy.yaml#/components/schemas/Prices'}
        max_output_tokens: {$ref: 'proxy.yaml#/components/schemas/OutputBound'}
        capacity: {type: integer, minimum: 1, maximum: 64, description: How many legs may run at once.}
        enabled: {type: boolean, description: 'If it is false, the instance is not routable.'}
        network: {type: boolean, description: Lets its legs reach more than the proxy.}
        program: {type: string, pattern: '^/[^\x00]*$', description: 'The harness''s program, if not the one in PATH.'}
        rack_id: {$ref: 'proxy.yaml#/components/schemas/RackId'}
      required: [name, harness, prices, capacity]
      additionalProperties: false
    Registry:
      type: object
      description: canopy.json in the home, and the `data` of canopyInstances.
      properties:
        version: {const: 1}
        instances: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/Instance'}}
      required: [version, instances]
      additionalProperties: false

    Refusal:
      type: string
      description: The `error.code` of a refusal, in the order of the ladder.
      enum: [budget_missing, instance_unknown, not_routable, credential_missing, capability_missing, at_capacity,
             proxy_unreachable]
    Admission:
      type: object
      description: The `data` of canopyPlan.
      properties:
        admitted: {const: true}
        instance: {type: string}
        harness: {$ref: '#/components/schemas/HarnessId'}
        port: {type: integer}
        budget_nanousd: {type: integer}
      required: [admitted, instance, harness, port, budget_nanousd]
    Placement:
      type: object
      description: The `data` of canopyRun.
      properties:
        task: {type: string}
        disposition: {const: running}
        instance: {type: string}
      required: [task, disposition, instance]

    Disposition:
      type: string
      description: >-
        `settled`: the leg ended by itself. `killed`: a limit, the operator or the Host's stop ended it. `orphaned`: the
        Host died under it.
      enum: [running, settled, killed, orphaned]
    Outcome:
      type: string
      enum: [answered, failed, budget, turns, wall_clock, operator, host_stopped, host_crashed]
    Task:
      type: object
      description: A TaskRecord. The `data` of canopyTasks is an array of them, newest first.
      properties:
        task: {type: string, description: Its id.}
        instance: {type: string}
        harness: {$ref: '#/components/schemas/HarnessId'}
        actor: {const: agent}
        goal: {type: string}
        cwd: {type: string}
        disposition: {$ref: '#/components/schemas/Disposition'}
        started_ms: {type: integer}
        budget_nanousd: {type: integer}
        wall_clock_secs: {type: integer}
        max_turns: {type: integer}
        account: {type: string, description: The id of its token at the proxy.}
        rack_id: {type: string, description: 'The rack that has its turns, with `task` as their session key.'}
        cost_nanousd: {type: integer, description: 'So far, while it runs.'}
        unreported_nanousd:
          type: integer
          description: The part of the cost that was held for calls that ended without their usage. Absent if none did.
        provisional: {type: boolean, description: 'The proxy was away when it ended, so the cost may yet rise.'}
        turns: {type: integer, description: Its model calls.}
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        ended_ms: {type: integer}
        outcome: {$ref: '#/components/schemas/Outcome'}
        answer: {type: string}
        reason: {type: string, description: Why it ended without an answer.}
      required: [task, instance, harness, actor, goal, cwd, disposition, started_ms, budget_nanousd, wall_clock_secs,
                 max_turns, account, cost_nanousd, turns, input_tokens, output_tokens]
    Tasks: {type: array, items: {$ref: '#/components/schemas/Task'}}
    Event:
      type: object
      description: A CanopyEvent. Which of the optional members it has follows from `type`.
      properties:
        type: {type: string, enum: [task_started, leg_event, leg_settled, task_settled]}
        seq: {type: integer, description: 'Its place in the task, from 1.'}
        ts_ms: {type: integer}
        instance: {type: string, description: Of task_started.}
        goal: {type: string, description: Of task_started.}
        event: {description: 'Of leg_event: a TurnEvent.'}
        outcome: {$ref: '#/components/schemas/Outcome', description: Of leg_settled.}
        exit_status: {type: integer, description: Of leg_settled.}
        turns: {type: integer, description: Of leg_settled.}
        cost_nanousd: {type: integer, description: Of leg_settled and task_settled.}
        disposition: {$ref: '#/components/schemas/Disposition', description: Of task_settled.}
      required: [type, seq, ts_ms]
    Replay:
      type: object
      description: The `data` of canopyTaskEvents. With `?after=SEQ` it holds only the later events.
      properties:
        task: {type: string}
        events: {type: array, items: {$ref: '#/components/schemas/Event'}}
      required: [task, events]
