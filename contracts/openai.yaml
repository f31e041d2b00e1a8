openapi: 3.1.0
info:
  title: OpenAI-compatible inference
  version: 1.0.0
  description: >-
    OpenAI's protocol from both sides. The paths are those that the Host serves; members that a request's schema does
    not name are ignored. The Upstream schemas are what the Host sends to an upstream server, and what it takes back.
    Those requests keep to the part of the protocol that servers share. Those replies are open, and nearly every member
    may be absent or null, because servers differ.
paths:
  /v1/models:
    get:
      operationId: listModels
      summary: Lists the models that the Host serves.
      responses:
        '200':
          description: The models.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ModelList'}
        default: {$ref: '#/components/responses/Refusal'}
  /v1/models/{model}:
    get:
      operationId: retrieveModel
      summary: Describes one of them.
      parameters:
        - {name: model, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The model.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Model'}
        default: {$ref: '#/components/responses/Refusal'}
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      summary: Generates the assistant's next message.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ChatRequest'}
      responses:
        '200':
          description: The reply, or a ChatChunk in each event and then `[DONE]`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Chat'}
            text/event-stream: {}
        default: {$ref: '#/components/responses/Refusal'}
  /v1/completions:
    post:
      operationId: createCompletion
      summary: Goes on from a text, or fills the gap before a suffix.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CompletionRequest'}
      responses:
        '200':
          description: The reply, or a Completion in each event and then `[DONE]`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Completion'}
            text/event-stream: {}
        default: {$ref: '#/components/responses/Refusal'}
  /v1/embeddings:
    post:
      operationId: createEmbedding
      summary: Turns texts into vectors of length 1.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EmbeddingRequest'}
      responses:
        '200':
          description: A vector for each text.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EmbeddingList'}
        default: {$ref: '#/components/responses/Refusal'}
components:
  responses:
    Refusal:
      description: Any refusal or failure. A full queue is a 429, and a prompt that is too long a 400.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorReply'}
  schemas:
    ErrorReply:
      type: object
      description: Also the last event of a stream that fails.
      required: [error]
      additionalProperties: false
      properties:
        error:
          type: object
          required: [message, type, param, code]
          additionalProperties: false
          properties:
            message: {type: string}
            type: {type: string}
            param: {type: [string, 'null'], description: A JSON pointer to the first value at fault.}
            code: {type: string}

    ModelList:
      type: object
      required: [object, data]
      additionalProperties: false
      properties:
        object: {const: list}
        data: {type: array, items: {$ref: '#/components/schemas/Model'}}

    Model:
      type: object
      required: [id, object, created, owned_by]
      additionalProperties: false
      properties:
        id: {type: string}
        object: {const: model}
        created: {type: integer}
        owned_by: {const: conifer}

    ChatRequest:
      type: object
      description: The members of Sampling in inference.yaml apply too.
      required: [messages]
      properties:
        model: {type: [string, 'null'], description: Any name gets the Host's model.}
        stream: {type: [boolean, 'null']}
        stream_options: {$ref: '#/components/schemas/StreamOptions'}
        messages: {type: array, minItems: 1, items: {$ref: '#/components/schemas/Message'}}
        tools: {type: [array, 'null'], maxItems: 512, items: {$ref: '#/components/schemas/Tool'}}
        tool_choice: {$ref: '#/components/schemas/ToolChoice'}
        parallel_tool_calls: {type: [boolean, 'null']}
        response_format: {$ref: '#/components/schemas/Format'}
        max_tokens: {type: [integer, 'null'], minimum: -1, description: '-1 sets no limit, and 0 is refused.'}
        max_completion_tokens: {type: [integer, 'null'], minimum: -1}
        n: {type: [integer, 'null'], minimum: 1, maximum: 16}
        logprobs: {type: [boolean, 'null'], description: Refused if true.}
        logit_bias: {type: [object, 'null'], description: Refused unless empty.}
        functions: {type: [array, 'null'], description: 'The older form of `tools`, refused unless empty.'}
        audio: {type: [object, 'null'], description: Refused unless null.}

    StreamOptions:
      type: [object, 'null']
      properties:
        include_usage: {type: [boolean, 'null']}

    Message:
      type: object
      required: [role]
      properties:
        role: {type: string, enum: [system, developer, user, assistant, tool]}
        content: {$ref: '#/components/schemas/Content'}
        tool_calls: {type: [array, 'null'], items: {$ref: '#/components/schemas/EarlierCall'}}
        tool_call_id: {type: [string, 'null']}

    Content:
      oneOf:
        - {type: string}
        - {type: array, items: {$ref: '#/components/schemas/Part'}}
        - {type: 'null'}

    Part:
      type: object
      description: One with neither `text` nor `refusal`, such as an image, is refused.
      required: [type]
      properties:
        type: {type: string}
        text: {type: string}
        refusal: {type: string}

    EarlierCall:
      type: object
      required: [function]
      properties:
        id: {type: [string, 'null']}
        function:
          type: object
          required: [name]
          properties:
            name: {type: string}
            arguments: {type: [string, 'null'], description: JSON text.}

    Tool:
      type: object
      description: One that is no function is left out.
      required: [type]
      properties:
        type: {type: string}
        function: {$ref: '#/components/schemas/Function'}

    Function:
      type: object
      required: [name]
      properties:
        name: {type: string, minLength: 1}
        description: {type: [string, 'null']}
        parameters: {description: A JSON Schema for the arguments.}

    ToolChoice:
      oneOf:
        - {$ref: '#/components/schemas/ToolMode'}
        - {$ref: '#/components/schemas/ToolSelection'}
        - {type: 'null'}

    ToolMode: {type: string, enum: [none, auto, required]}

    ToolSelection:
      type: object
      description: One function that must be called, or those of `tools` that may be.
      properties:
        function: {$ref: '#/components/schemas/Function'}
        allowed_tools:
          type: object
          required: [mode, tools]
          properties:
            mode: {$ref: '#/components/schemas/ToolMode'}
            tools: {type: array, maxItems: 512, items: {$ref: '#/components/schemas/Tool'}}

    Format:
      type: [object, 'null']
      required: [type]
      properties:
        type: {type: string, enum: [text, json_object, json_schema]}
        json_schema:
          type: object
          properties:
            schema: {description: A JSON Schema for the reply.}

    Chat:
      type: object
      required: [id, object, created, model, choices, usage]
      additionalProperties: false
      properties:
        id: {type: string}
        object: {const: chat.completion}
        created: {type: integer}
        model: {type: string}
        choices: {type: array, items: {$ref: '#/components/schemas/ChatChoice'}}
        usage: {$ref: '#/components/schemas/Usage'}

    ChatChoice:
      type: object
      required: [index, message, finish_reason, logprobs]
      additionalProperties: false
      properties:
        index: {type: integer}
        message:
          type: object
          required: [role, content, refusal]
          additionalProperties: false
          properties:
            role: {const: assistant}
            content: {type: [string, 'null'], description: Null for a message that only calls.}
            refusal: {const: null}
            tool_calls: {type: array, items: {$ref: '#/components/schemas/Call'}}
        finish_reason: {type: string, description: '`stop`, `length` or `tool_calls`.'}
        logprobs: {const: null}

    Call:
      type: object
      required: [id, type, function]
      additionalProperties: false
      properties:
        index: {type: integer, description: In a stream only.}
        id: {type: string}
        type: {const: function}
        function:
          type: object
          required: [name, arguments]
          additionalProperties: false
          properties:
            name: {type: string}
            arguments: {type: string, description: JSON text.}

    ChatChunk:
      type: object
      required: [id, object, created, model, choices]
      additionalProperties: false
      properties:
        id: {type: string}
        object: {const: chat.completion.chunk}
        created: {type: integer}
        model: {type: string}
        choices: {type: array, items: {$ref: '#/components/schemas/ChunkChoice'}}
        usage: {$ref: '#/components/schemas/Usage'}

    ChunkChoice:
      type: object
      required: [index, delta, finish_reason]
      additionalProperties: false
      properties:
        index: {type: integer}
        delta:
          type: object
          additionalProperties: false
          properties:
            role: {const: assistant}
            content: {type: string}
            tool_calls: {type: array, items: {$ref: '#/components/schemas/Call'}}
        finish_reason: {type: [string, 'null']}

    Usage:
      type: object
      required: [prompt_tokens, completion_tokens, total_tokens, prompt_tokens_details]
      additionalProperties: false
      properties:
        prompt_tokens: {type: integer}
        completion_tokens: {type: integer}
        total_tokens: {type: integer}
        prompt_tokens_details:
          type: object
          required: [cached_tokens]
          additionalProperties: false
          properties:
            cached_tokens: {type: integer}

    CompletionRequest:
      type: object
      description: The members of Sampling in inference.yaml apply too.
      required: [prompt]
      properties:
        model: {type: [string, 'null'], description: Any name gets the Host's model.}
        stream: {type: [boolean, 'null']}
        stream_options: {$ref: '#/components/schemas/StreamOptions'}
        prompt: {$ref: '#/components/schemas/Texts'}
        suffix: {type: [string, 'null']}
        echo: {type: [boolean, 'null']}
        max_tokens: {type: [integer, 'null'], minimum: -1, description: '16 if absent; -1 sets no limit, and 0 is refused.'}
        n: {type: [integer, 'null'], minimum: 1, maximum: 16}
        logprobs: {type: [integer, 'null'], description: Refused unless null.}
        logit_bias: {type: [object, 'null'], description: Refused unless empty.}

    Texts:
      description: One text or several. Token ids are not taken, since they belong to another model's vocabulary.
      oneOf:
        - {type: string}
        - {type: array, minItems: 1, maxItems: 2048, items: {description: A string.}}

    Completion:
      type: object
      required: [id, object, created, model, choices]
      additionalProperties: false
      properties:
        id: {type: string}
        object: {const: text_completion}
        created: {type: integer}
        model: {type: string}
        choices: {type: array, items: {$ref: '#/components/schemas/CompletionChoice'}}
        usage: {$ref: '#/components/schemas/Usage'}

    CompletionChoice:
      type: object
      required: [index, text, finish_reason, logprobs]
      additionalProperties: false
      properties:
        index: {type: integer}
        text: {type: string}
        finish_reason: {type: [string, 'null']}
        logprobs: {const: null}

    EmbeddingRequest:
      type: object
      required: [input]
      properties:
        model: {type: [string, 'null']}
        input: {$ref: '#/components/schemas/Texts'}
        encoding_format: {type: [string, 'null'], enum: [float, base64, null]}
        dimensions: {type: [integer, 'null'], minimum: 1}

    EmbeddingList:
      type: object
      required: [object, data, model, usage]
      additionalProperties: false
      properties:
        object: {const: list}
        data: {type: array, items: {$ref: '#/components/schemas/Embedding'}}
        model: {type: string}
        usage:
          type: object
          required: [prompt_tokens, total_tokens]
          additionalProperties: false
          properties:
            prompt_tokens: {type: integer}
            total_tokens: {type: integer}

    Embedding:
      type: object
      required: [object, index, embedding]
      additionalProperties: false
      properties:
        object: {const: embedding}
        index: {type: integer}
        embedding:
          oneOf:
            - {type: array, items: {type: number}}
            - {type: string, description: Little-endian 32-bit floats in base64.}

    UpstreamRequest:
      type: object
      description: >-
        The body of POST /chat/completions, with `messages`; of POST /completions, with `prompt`; or of
        llama-server's POST /infill, with the members from `input_prefix` to `n_predict`.
      required: [model, stream, stream_options]
      additionalProperties: false
      properties:
        model: {type: string}
        messages:
          type: array
          items: {$ref: '#/components/schemas/UpstreamMessage'}
        prompt: {type: string}
        suffix: {type: string}
        input_prefix: {type: string}
        input_suffix: {type: string}
        input_extra:
          type: array
          items: {$ref: '#/components/schemas/UpstreamFile'}
        n_predict: {type: integer}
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

    UpstreamFile:
      type: object
      required: [filename, text]
      additionalProperties: false
      properties:
        filename: {type: string}
        text: {type: string}

    UpstreamInfillChunk:
      type: object
      description: One event of llama-server's POST /infill.
      required: [content, stop]
      properties:
        content: {type: string}
        stop: {type: boolean}
        stop_type: {type: string}
        tokens_evaluated: {type: integer, maximum: 1000000000}
        tokens_predicted: {type: integer, maximum: 1000000000}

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
