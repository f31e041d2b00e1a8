openapi: 3.1.0
info:
  title: Conifer model worker
  version: 1.0.0
  description: >-
    The private protocol between the Host and conifer-worker, which are always of one build. The Host writes a Command
    to a line of the worker's standard input, and the worker writes an Event to a line of its standard output. The
    first command is `load`. Only `cancel` may be sent before the last command has ended. The worker exits when its
    input ends.
components:
  schemas:
    Command:
      oneOf:
        - $ref: '#/components/schemas/Load'
        - $ref: '#/components/schemas/Chat'
        - $ref: '#/components/schemas/Embed'
        - $ref: '#/components/schemas/Lab'
        - $ref: '#/components/schemas/Cancel'
      discriminator:
        propertyName: type
        mapping:
          load: '#/components/schemas/Load'
          chat: '#/components/schemas/Chat'
          embed: '#/components/schemas/Embed'
          lab: '#/components/schemas/Lab'
          cancel: '#/components/schemas/Cancel'

    Load:
      type: object
      description: Ends with `ready` or `failed`.
      required: [type, path, context_tokens, threads]
      additionalProperties: false
      properties:
        type: {const: load}
        path: {type: string}
        context_tokens: {type: integer, description: 0 leaves it to the worker.}
        threads: {type: integer, description: 0 leaves it to the worker.}
        sandboxed: {const: true, description: Only then does the worker load users' kernels.}
        embeds_only: {const: true, description: The model need not be able to write.}
        no_tuned_kernels: {const: true}

    Chat:
      type: object
      description: Gives `accepted`, then any number of `text`, and ends with `done` or `failed`.
      required: [type, messages, tools, must_call, max_tokens, temperature]
      additionalProperties: false
      properties:
        type: {const: chat}
        messages:
          type: array
          items: {$ref: '#/components/schemas/Message'}
        tools:
          type: array
          items: {$ref: '#/components/schemas/Tool'}
        must_call: {type: boolean, description: The reply starts with a call. Only true when there are tools.}
        max_tokens: {type: integer, description: 0 for as many as the context holds.}
        temperature: {type: number, description: 0 always takes the likeliest token.}
        seed: {type: integer}
        top_k: {type: integer, description: 0 for no limit.}
        top_p: {type: number}
        min_p: {type: number}
        presence_penalty: {type: number}
        frequency_penalty: {type: number}
        repeat_penalty: {type: number}
        one_call: {const: true, description: The reply ends with its first call.}
        stop:
          type: array
          description: The reply ends before the first of these that it would hold.
          items: {type: string}
        schema: {description: A JSON Schema that the reply's text follows.}
        prompt: {$ref: '#/components/schemas/Prompt'}

    AnyObject:
      x-embed: true
      type: object

    Prompt:
      type: object
      description: Text to go on from, in place of messages. With a `suffix`, the model writes what lies between.
      required: [text, files]
      additionalProperties: false
      properties:
        text: {type: string}
        suffix: {type: string}
        files:
          type: array
          items: {$ref: '#/components/schemas/File'}

    File:
      type: object
      description: Another file of the project that a gap lies in.
      required: [name, text]
      additionalProperties: false
      properties:
        name: {type: string}
        text: {type: string}

    Embed:
      type: object
      description: Gives `accepted`, and ends with `embedded` or `failed`.
      required: [type, text, truncate]
      additionalProperties: false
      properties:
        type: {const: embed}
        text: {type: string}
        truncate: {type: boolean, description: 'Read the start of a text that is too long, rather than fail.'}

    Lab:
      type: object
      description: Gives `accepted`, and ends with `obeyed` or `failed`.
      required: [type, order]
      additionalProperties: false
      properties:
        type: {const: lab}
        order: {description: An Order of lab.yaml.}

    Cancel:
      type: object
      description: Makes the chat under way fail as `cancelled`. Without one it does nothing.
      required: [type]
      additionalProperties: false
      properties:
        type: {const: cancel}

    Message:
      type: object
      required: [role, text, calls]
      additionalProperties: false
      properties:
        role: {type: string, enum: [system, user, assistant, tool]}
        text: {type: string}
        calls:
          type: array
          items: {$ref: '#/components/schemas/Call'}

    Call:
      type: object
      description: A tool call, which is also how the model itself writes one.
      required: [name, arguments]
      additionalProperties: false
      properties:
        name: {type: string}
        arguments: {description: An object.}

    Tool:
      type: object
      required: [name, description]
      additionalProperties: false
      properties:
        name: {type: string}
        description: {type: string}
        parameters: {description: A JSON Schema for the arguments. Absent when there are none.}

    Event:
      oneOf:
        - $ref: '#/components/schemas/Ready'
        - $ref: '#/components/schemas/Accepted'
        - $ref: '#/components/schemas/Text'
        - $ref: '#/components/schemas/Done'
        - $ref: '#/components/schemas/Embedded'
        - $ref: '#/components/schemas/Obeyed'
        - $ref: '#/components/schemas/Faulted'
        - $ref: '#/components/schemas/Failed'
      discriminator:
        propertyName: type
        mapping:
          ready: '#/components/schemas/Ready'
          accepted: '#/components/schemas/Accepted'
          text: '#/components/schemas/Text'
          done: '#/components/schemas/Done'
          embedded: '#/components/schemas/Embedded'
          obeyed: '#/components/schemas/Obeyed'
          faulted: '#/components/schemas/Faulted'
          failed: '#/components/schemas/Failed'

    Ready:
      type: object
      required: [type, facts]
      additionalProperties: false
      properties:
        type: {const: ready}
        facts: {$ref: '#/components/schemas/Facts'}
        warning: {type: string, description: Something about the model that its user should know.}
        tuned_kernel: {type: string, description: The name of the built-in kernel that is bound.}

    Facts:
      type: object
      required: [family, quantization, parameters, context_tokens, width, can_infill]
      additionalProperties: false
      properties:
        family: {type: string, description: 'The architecture, such as llama.'}
        quantization: {type: string}
        parameters: {type: integer}
        context_tokens: {type: integer}
        width: {type: integer, description: The length of an embedding.}
        can_infill: {type: boolean}

    Embedded:
      type: object
      required: [type, vector, tokens, truncated]
      additionalProperties: false
      properties:
        type: {const: embedded}
        vector:
          type: array
          items: {type: number}
        tokens: {type: integer}
        truncated: {type: boolean}

    Accepted:
      type: object
      description: A worker that dies before saying this was not killed by the command, which is safe to send again.
      required: [type]
      additionalProperties: false
      properties:
        type: {const: accepted}

    Text:
      type: object
      required: [type, delta]
      additionalProperties: false
      properties:
        type: {const: text}
        delta: {type: string}

    Done:
      type: object
      required: [type, cut_short, calls, prompt_tokens, completion_tokens, reused_prefix_tokens, ttft_ms, decode_ms]
      additionalProperties: false
      properties:
        type: {const: done}
        cut_short: {type: boolean, description: A limit ended the reply before the model did.}
        stopped_by: {type: string, description: The stop sequence that ended it.}
        calls:
          type: array
          items: {$ref: '#/components/schemas/Call'}
        prompt_tokens: {type: integer}
        completion_tokens: {type: integer}
        reused_prefix_tokens: {type: integer}
        ttft_ms: {type: number}
        decode_ms: {type: number}

    Obeyed:
      type: object
      required: [type]
      additionalProperties: false
      properties:
        type: {const: obeyed}
        result: {description: What the Order answers with.}

    Faulted:
      type: object
      description: Ends any command, and the worker with it, when a user's kernel crashes, hangs or reaches out.
      required: [type, serial, message]
      additionalProperties: false
      properties:
        type: {const: faulted}
        serial: {type: integer}
        message: {type: string}

    Failed:
      type: object
      required: [type, reason, message]
      additionalProperties: false
      properties:
        type: {const: failed}
        reason: {type: string, enum: [invalid, too_long, cancelled, broken]}
        message: {type: string}
