openapi: 3.1.0
info:
  title: OpenAI-compatible inference
  version: 1.0.0
  description: >-
    What the Host sends to an upstream server, and what it takes back. Requests keep to the part of the protocol that
    every server knows. Replies are open, and nearly every member may be absent or null, because servers differ.
components:
  schemas:
    UpstreamRequest:
      type: object
      description: The body of POST /chat/completions, with `messages`, or of POST /completions, with `prompt`.
      required: [model, stream, stream_options]
      additionalProperties: false
      properties:
        model: {type: string}
        messages:
          type: array
          items: {$ref: '#/components/schemas/UpstreamMessage'}
        prompt: {type: string}
        suffix: {type: string}
        tools:
          type: array
          description: Absent when there are none, as some servers refuse an empty list.
          items: {$ref: '#/components/schemas/UpstreamTool'}
        tool_choice: {const: required, description: Absent when the model may answer without a call.}
        stream: {const: true}
        stream_options:
          type: object
          required: [include_usage]
          additionalProperties: false
          properties:
            include_usage: {type: boolean}
        max_tokens: {type: integer}
        temperature: {type: number}
        seed: {type: integer}
        top_k: {type: integer}
        top_p: {type: number}
        min_p: {type: number}
        presence_penalty: {type: number}
        frequency_penalty: {type: number}
        repeat_penalty: {type: number}
        parallel_tool_calls: {const: false}
        stop:
          type: array
          items: {type: string}
        response_format: {$ref: '#/components/schemas/UpstreamFormat'}

    UpstreamFormat:
      type: object
      required: [type]
      additionalProperties: false
      properties:
        type: {type: string, enum: [json_object, json_schema]}
        json_schema:
          type: object
          required: [name, schema]
          additionalProperties: false
          properties:
            name: {const: reply}
            schema: {description: A JSON Schema.}

    UpstreamEmbeddingRequest:
      type: object
      description: The body of POST /embeddings.
      required: [model, input, encoding_format]
      additionalProperties: false
      properties:
        model: {type: string}
        input:
          type: array
          items: {type: string}
        encoding_format: {const: float}

    UpstreamEmbeddings:
      type: object
      required: [data]
      properties:
        data:
          type: array
          items: {$ref: '#/components/schemas/UpstreamEmbedding'}
        usage: {$ref: '#/components/schemas/UpstreamUsage'}

    UpstreamEmbedding:
      type: object
      required: [embedding]
      properties:
        index: {type: [integer, 'null'], minimum: 0}
        embedding:
          type: array
          minItems: 1
          items: {type: number}

    UpstreamMessage:
      type: object
      required: [role, content]
      additionalProperties: false
      properties:
        role: {type: string, enum: [system, user, assistant, tool]}
        content: {type: string}
        tool_calls:
          type: array
          items: {$ref: '#/components/schemas/UpstreamCall'}
        tool_call_id: {type: string, description: The call that a tool's message answers.}

    UpstreamCall:
      type: object
      description: A call that the assistant made earlier in the conversation.
      required: [id, type, function]
      additionalProperties: false
      properties:
        id: {type: string}
        type: {const: function}
        function:
          type: object
          required: [name, arguments]
          additionalProperties: false
          properties:
            name: {type: string}
            arguments: {type: string, description: JSON text.}

    UpstreamTool:
      type: object
      required: [type, function]
      additionalProperties: false
      properties:
        type: {const: function}
        function:
          type: object
          required: [name, parameters]
          additionalProperties: false
          properties:
            name: {type: string}
            description: {type: string}
            parameters: {description: A JSON Schema for the arguments.}

    UpstreamNoArguments:
      description: No arguments.
      x-embed: true
      type: object
      properties: {}

    UpstreamChunk:
      type: object
      description: One event of a stream, or the whole reply of a server that does not stream.
      properties:
        choices:
          type: [array, 'null']
          items: {$ref: '#/components/schemas/UpstreamChoice'}
        usage: {$ref: '#/components/schemas/UpstreamUsage'}
        error: {description: A sentence or an UpstreamError from a server that fails after its status line.}

    UpstreamChoice:
      type: object
      properties:
        delta: {$ref: '#/components/schemas/UpstreamDelta'}
        message: {$ref: '#/components/schemas/UpstreamDelta'}
        text: {type: [string, 'null'], description: Of a completion that is no chat.}
        finish_reason: {type: [string, 'null']}

    UpstreamDelta:
      type: [object, 'null']
      description: Part of the assistant's message, or all of it. Members that carry reasoning are not read.
      properties:
        content: {description: A string or an array of UpstreamPart.}
        refusal: {type: [string, 'null']}
        tool_calls:
          type: [array, 'null']
          items: {$ref: '#/components/schemas/UpstreamCallFragment'}

    UpstreamPart:
      type: object
      properties:
        type: {type: string, description: Only `text` is kept.}
        text: {type: string}

    UpstreamCallFragment:
      type: object
      description: Some servers leave out `id` or `index`, or give every call the same.
      properties:
        index: {type: [integer, 'null']}
        id: {type: [string, 'null']}
        function:
          type: [object, 'null']
          properties:
            name: {type: [string, 'null']}
            arguments: {description: A piece of JSON text or the whole object.}

    UpstreamUsage:
      type: [object, 'null']
      properties:
        prompt_tokens: {type: [integer, 'null'], maximum: 1000000000}
        completion_tokens: {type: [integer, 'null'], maximum: 1000000000}
        prompt_tokens_details:
          type: [object, 'null']
          properties:
            cached_tokens: {type: [integer, 'null'], maximum: 1000000000}

    UpstreamError:
      type: object
      description: An error's body, or the `error` inside one.
      properties:
        error: {description: A sentence or another UpstreamError.}
        message: {type: [string, 'null']}
        detail: {description: A sentence from a server built on FastAPI.}
        code: {description: A name or a status.}
        type: {type: [string, 'null']}
        n_prompt_tokens: {type: integer, description: From llama-server when the prompt is too long.}
        n_ctx: {type: integer, description: From llama-server when the prompt is too long.}

    UpstreamModels:
      type: object
      description: The reply to GET /models.
      properties:
        data:
          type: [array, 'null']
          items: {$ref: '#/components/schemas/UpstreamModel'}

    UpstreamModel:
      type: object
      required: [id]
      properties:
        id: {type: string}
