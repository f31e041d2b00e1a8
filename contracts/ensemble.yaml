openapi: 3.1.0
info:
  title: Ensembles
  version: 1.0.0
  description: >-
    The tables of an Ensemble's TOML file, and the shapes that fill the free-form parts of the Host's Ensemble and
    LintReport.
components:
  schemas:
    Document:
      type: object
      description: The top level of the file. Each table is checked by itself, so that one fault hides no other.
      properties:
        ensemble: { type: object, description: A HeaderTable. }
        inputs: { type: object, description: An InputTable for each input that a run takes. }
        policy: { type: object, description: A PolicyTable. }
        channels: { type: object, description: A ChannelTable for each channel. }
        step: { type: array, items: {}, minItems: 1, description: The StepTables. }
      required: [ensemble, step]
      additionalProperties: false
    HeaderTable:
      type: object
      properties:
        name: { type: string, description: "The name in the store, and the file's." }
        version: { type: integer, minimum: 1, description: The version of this format; 1 when absent. }
        description: { type: string }
        origin: { type: string, description: '`builtin:NAME@VERSION`, stamped by a fork.' }
      required: [name]
      additionalProperties: false
    InputType:
      type: string
      enum: [string, integer, number, boolean]
    InputTable:
      type: object
      description: One typed input of a run or of an input gate. Without a default it is required.
      properties:
        type: { $ref: '#/components/schemas/InputType' }
        description: { type: string }
        enum: { type: array, items: {}, minItems: 1, maxItems: 1000, description: The only values allowed. }
        default: { description: The value when none is given. }
      required: [type]
      additionalProperties: false
    PolicyTable:
      type: object
      properties:
        approvals:
          type: string
          enum: [prompt, auto, deny]
          description: How the changes that steps stage are settled.
        retries: { type: integer, minimum: 0, maximum: 10, description: Further attempts for a step that fails. }
        max_supersteps: { type: integer, minimum: 1, maximum: 1000000, description: The bound on a run's loops. }
      additionalProperties: false
    Reducer:
      type: string
      description: How a channel takes a step's output.
      enum: [append, replace, sum]
    ChannelTable:
      type: object
      properties:
        reduce: { $ref: '#/components/schemas/Reducer' }
        description: { type: string }
      required: [reduce]
      additionalProperties: false
    StepTable:
      type: object
      description: A step has exactly one of `task`, `tool`, `text`, `gate` and `switch`.
      properties:
        id: { type: string }
        description: { type: string }
        needs: { type: array, items: { type: string }, description: The steps that come first. }
        task: { type: string, description: A template for what an agent is asked. }
        agent: { description: "A stored agent's name, or an AgentSpec." }
        model: { type: string, description: The model that a task asks for. }
        endpoint: { type: object, description: An EndpointTable. }
        tool: { type: string }
        args: { type: object, description: The tool's arguments. Every string in them is a template. }
        text: { type: string, description: A template whose rendering is the step's output. }
        gate: { type: object, description: A GateTable. }
        switch: { type: object, description: A SwitchTable. }
        writes: { type: string, description: The channel that takes the step's output. }
        retries: { type: integer, minimum: 0, maximum: 10, description: Replaces the policy's for this step. }
      required: [id]
      additionalProperties: false
    EndpointTable:
      type: object
      description: Where a task would like to run.
      properties:
        kind: { type: string, enum: [id, kind] }
        value: { type: string }
      required: [kind, value]
      additionalProperties: false
    GateKind:
      type: string
      enum: [input, time, event, value]
    GateTable:
      type: object
      properties:
        kind: { $ref: '#/components/schemas/GateKind' }
        inputs: { type: object, description: 'input: an InputTable for each field of the form.' }
        after: { type: string, description: 'time: a duration, such as 1h30m.' }
        at: { type: string, description: 'time: a date and time, or a time of day.' }
        every: { type: string, description: 'time: a period. On a first step it restarts the run for ever.' }
        name: { type: string, description: 'event: the event to wait for.' }
        tool: { type: string, description: 'value: the tool to ask.' }
        args: { type: object, description: 'value: its arguments.' }
        matches: { type: string, description: 'value: a regular expression that its result must contain.' }
      required: [kind]
      additionalProperties: false
    SwitchTable:
      type: object
      properties:
        'on': { type: string, description: A template whose rendering picks the case. }
        cases: { type: object, description: The id of the step that each value leads to. }
        default: { type: string, description: The step for any other value. }
      required: ['on', cases]
      additionalProperties: false

    InputSchema:
      type: object
      description: Typed inputs as a JSON Schema.
      properties:
        type: { const: object }
        properties:
          type: object
          additionalProperties: { $ref: '#/components/schemas/InputTable' }
        required: { type: array, items: { type: string } }
        additionalProperties: { const: false }
      required: [type, properties, required, additionalProperties]
      additionalProperties: false
    StepKind:
      type: string
      enum: [task, tool, text, gate, switch]
    StepOutline:
      type: object
      properties:
        id: { type: string }
        kind: { $ref: '#/components/schemas/StepKind' }
        description: { type: string }
        agent: { type: string, description: The agent that a task names. }
        tool: { type: string }
        gate: { $ref: '#/components/schemas/GateKind' }
      required: [id, kind]
    EdgeKind:
      type: string
      description: A `case` leads on from a switch, and a `loop` leads back from one.
      enum: [needs, case, loop]
    Edge:
      type: object
      properties:
        from: { type: string }
        to: { type: string }
        kind: { $ref: '#/components/schemas/EdgeKind' }
        when: { type: string, description: The value that takes a switch this way; absent for its default. }
      required: [from, to, kind]
    Outline:
      type: object
      description: What reading a stored Ensemble adds to the members of its `[ensemble]` table.
      properties:
        source: { type: string, description: "The TOML, as it was stored." }
        input_schema: { $ref: '#/components/schemas/InputSchema' }
        steps: { type: array, items: { $ref: '#/components/schemas/StepOutline' } }
        edges: { type: array, items: { $ref: '#/components/schemas/Edge' } }
        error: { type: string, description: Why a file that was edited by hand cannot run. It then has no graph. }
    Severity:
      type: string
      description: An error keeps the Ensemble from being stored or run.
      enum: [error, warning]
    Finding:
      type: object
      properties:
        severity: { $ref: '#/components/schemas/Severity' }
        code: { type: string, description: 'The kind of fault, such as `unknown_key`.' }
        message: { type: string }
        line: { type: integer, description: From 1. }
        column: { type: integer, description: 'From 1, in characters.' }
      required: [severity, code, message, line, column]
    Consent:
      type: object
      description: What a run may do, as the union of its steps' effective grants.
      properties:
        steps: { type: integer }
        agents: { type: array, items: { type: string } }
        tools: { type: array, items: { type: string }, description: The tools that steps and gates call directly. }
        reads: { type: array, items: { type: string } }
        writes: { type: array, items: { type: string } }
        network: { type: array, items: { type: string } }
        exec: { type: array, items: { type: string } }
        mcp: { type: array, items: { type: string } }
        observe: { type: array, items: { type: string } }
        archive: { type: array, items: { type: string } }
        approvals: { type: string, description: The most permissive policy that any step runs under. }
      required: [steps, agents, tools, reads, writes, network, exec, mcp, observe, archive, approvals]
