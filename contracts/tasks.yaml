openapi: 3.1.0
info:
  title: Tasks
  version: 1.0.0
  description: What the journal keeps of a task, and the shapes that fill the free-form parts of an AgentSpec.
components:
  schemas:
    Turn:
      type: object
      description: A task's turn in brief. While the task runs, it has only `task`.
      properties:
        task: {type: string, description: What was asked.}
        answer: {type: string, description: Present when the turn ended with one.}
        reason: {type: string, description: Present when the turn was aborted.}
        model_calls: {type: integer}
        tool_calls: {type: integer}
        denied: {type: integer, description: How many of the tool calls lacked a grant.}
        staged:
          type: array
          description: The ids of the changes that the turn staged.
          items: {type: string}
        trimmed: {type: integer, description: How many tool results were shortened to fit the model's context.}
      required: [task]
    Detail:
      type: object
      description: What getTask adds to the task's Session.
      properties:
        turn: {$ref: '#/components/schemas/Turn'}
      required: [turn]

    ModelRequest:
      type: object
      description: An AgentSpec's `model`. It is advice, because a Host serves its one model.
      properties:
        model: {$ref: '#/components/schemas/ModelChoice'}
        masks: {$ref: '#/components/schemas/Masks'}
    ModelChoice:
      type: object
      properties:
        kind: {type: string, enum: [named, routed]}
        name: {type: string, minLength: 1, description: 'For `named`: a catalog identity, never a path.'}
        content_hash: {type: string}
        capability: {type: string, description: For `routed`.}
      required: [kind]
    Masks:
      type: object
      properties:
        cloud: {type: string, enum: ['off', tainted-only, permitted]}
        quality: {type: integer, minimum: 0, maximum: 10}
        keep_sensitive_local: {type: boolean}
        endpoint: {$ref: '#/components/schemas/EndpointHint'}
    EndpointHint:
      type: object
      properties:
        kind: {type: string, enum: [id, kind]}
        value: {type: string}
      required: [kind, value]
