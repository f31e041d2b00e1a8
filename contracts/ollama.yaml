openapi: 3.1.0
info:
  title: Ollama-compatible inference
  version: 0.12.0
  description: >-
    Ollama's protocol, as of the release that is this contract's version. Members that a request's schema does not name,
    such as `keep_alive` and `num_ctx`, are ignored.
paths:
  /:
    get:
      operationId: heartbeat
      summary: Tells a client that looks for Ollama that it has come to the right place.
      responses:
        '200':
          description: The sentence that such clients look for.
          content:
            text/plain:
              schema: {type: string}
  /api/version:
    get:
      operationId: version
      summary: Names the release of Ollama whose protocol this is.
      responses:
        '200':
          description: The version.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Release'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/tags:
    get:
      operationId: tags
      summary: Lists the models that the Host serves.
      responses:
        '200':
          description: The models.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Models'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/ps:
    get:
      operationId: ps
      summary: Lists those of them that are loaded.
      responses:
        '200':
          description: The models.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Models'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/show:
    post:
      operationId: show
      summary: Describes one of them.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ShowRequest'}
      responses:
        '200':
          description: The model.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Description'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/pull:
    post:
      operationId: pull
      summary: Succeeds for a model that the Host serves, as programs ask when they start. Downloads nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ShowRequest'}
      responses:
        '200':
          description: The model is here. This is also a stream's only line.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Pulled'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/chat:
    post:
      operationId: chat
      summary: Generates the assistant's next message. With no messages, only loads the model.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ChatRequest'}
      responses:
        '200':
          description: The reply, whole or in lines.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Reply'}
            application/x-ndjson:
              schema: {$ref: '#/components/schemas/Line'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/generate:
    post:
      operationId: generate
      summary: Answers a prompt. With an empty one, only loads the model.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GenerateRequest'}
      responses:
        '200':
          description: The reply, whole or in lines.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Reply'}
            application/x-ndjson:
              schema: {$ref: '#/components/schemas/Line'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/embed:
    post:
      operationId: embed
      summary: Turns texts into vectors of length 1.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EmbedRequest'}
      responses:
        '200':
          description: A vector for each text.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Vectors'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/embeddings:
    post:
      operationId: embeddings
      summary: The same for one text, as older clients ask.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VectorRequest'}
      responses:
        '200':
          description: The vector.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Vector'}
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
      description: Also the last line of a stream that fails.
      required: [error]
      additionalProperties: false
      properties:
        error: {type: string}

    Release:
      type: object
      required: [version]
      additionalProperties: false
      properties:
        version: {type: string}

    Models:
      type: object
      required: [models]
      additionalProperties: false
      properties:
        models: {type: array, items: {$ref: '#/components/schemas/Model'}}

    Model:
      type: object
      required: [name, model, modified_at, size, digest, details]
      additionalProperties: false
      properties:
        name: {type: string}
        model: {type: string}
        modified_at: {type: string, format: date-time}
        size: {type: integer}
        digest: {type: string, description: 'Made from the name, size and time. It is no checksum of the file.'}
        details: {$ref: '#/components/schemas/Details'}
        expires_at: {type: string, format: date-time, description: 'From /api/ps, like the next two; far ahead.'}
        size_vram: {type: integer, description: Always 0.}
        context_length: {type: integer}

    Details:
      type: object
      description: What is not known is empty.
      required: [parent_model, format, family, families, parameter_size, quantization_level]
      additionalProperties: false
      properties:
        parent_model: {const: ''}
        format: {type: string}
        family: {type: string}
        families: {type: array, items: {type: string}}
        parameter_size: {type: string}
        quantization_level: {type: string}

    ShowRequest:
      type: object
      properties:
        model: {type: [string, 'null']}
        name: {type: [string, 'null'], description: The older spelling of `model`.}

    Pulled:
      type: object
      required: [status]
      additionalProperties: false
      properties:
        status: {const: success}

    Description:
      type: object
      required: [modified_at, parameters, template, details, model_info, capabilities]
      additionalProperties: false
      properties:
        modified_at: {type: string, format: date-time}
        parameters: {type: string, description: 'Holds `num_ctx`, if it is known.'}
        template: {type: string, description: Mentions `.Suffix` if the model can fill a gap.}
        details: {$ref: '#/components/schemas/Details'}
        model_info:
          type: object
          description: Also FAMILY.context_length and FAMILY.embedding_length.
          properties:
            general.architecture: {type: string}
            general.parameter_count: {type: integer}
          additionalProperties: {type: integer}
        capabilities: {type: array, items: {type: string}}

    Options:
      type: [object, 'null']
      description: The members of Sampling in inference.yaml apply too.
      properties:
        num_predict: {type: [integer, 'null'], description: Below 1 it sets no limit.}

    Format:
      description: '"json" for any object, or a JSON Schema. An empty string and null ask for plain text.'

    ChatRequest:
      type: object
      properties:
        model: {type: [string, 'null'], description: Any name gets the Host's model.}
        stream: {type: [boolean, 'null'], description: True if absent.}
        format: {$ref: '#/components/schemas/Format'}
        options: {$ref: '#/components/schemas/Options'}
        logprobs: {type: [boolean, 'null'], description: Refused if true.}
        messages: {type: [array, 'null'], items: {$ref: '#/components/schemas/Message'}}
        tools: {type: [array, 'null'], maxItems: 512, items: {$ref: '#/components/schemas/Tool'}}

    Message:
      type: object
      required: [role]
      properties:
        role: {type: string, enum: [system, developer, user, assistant, tool]}
        content: {type: [string, 'null']}
        images: {type: [array, 'null'], description: Refused unless empty.}
        tool_calls: {type: [array, 'null'], items: {$ref: '#/components/schemas/Call'}}
        tool_call_id: {type: [string, 'null']}
        tool_name: {type: [string, 'null']}

    Call:
      type: object
      required: [function]
      properties:
        id: {type: [string, 'null']}
        function:
          type: object
          required: [name]
          properties:
            index: {type: integer}
            name: {type: string}
            arguments: {description: An object.}

    Tool:
      type: object
      required: [function]
      properties:
        function:
          type: object
          required: [name]
          properties:
            name: {type: string, minLength: 1}
            description: {type: [string, 'null']}
            parameters: {description: A JSON Schema for the arguments.}

    GenerateRequest:
      type: object
      properties:
        model: {type: [string, 'null'], description: Any name gets the Host's model.}
        stream: {type: [boolean, 'null'], description: True if absent.}
        format: {$ref: '#/components/schemas/Format'}
        options: {$ref: '#/components/schemas/Options'}
        logprobs: {type: [boolean, 'null'], description: Refused if true.}
        prompt: {type: [string, 'null']}
        system: {type: [string, 'null']}
        suffix: {type: [string, 'null'], description: 'Unless empty, the model writes what lies before it.'}
        raw: {type: [boolean, 'null'], description: The prompt gets no template.}
        images: {type: [array, 'null'], description: Refused unless empty.}
        template: {type: [string, 'null'], description: Refused unless empty.}
        context: {type: [array, 'null'], description: Refused unless empty.}

    Line:
      oneOf:
        - {$ref: '#/components/schemas/Reply'}
        - {$ref: '#/components/schemas/ErrorReply'}

    Reply:
      type: object
      description: A chat has `message`, and the other `response`. The counts and nanoseconds come with `done`.
      required: [model, created_at, done]
      additionalProperties: false
      properties:
        model: {type: string}
        created_at: {type: string, format: date-time}
        message: {$ref: '#/components/schemas/Message'}
        response: {type: string}
        done: {type: boolean}
        done_reason: {type: string, enum: [stop, length, load]}
        total_duration: {type: integer}
        load_duration: {type: integer, description: 'The time spent waiting, for the queue or for the model to load.'}
        prompt_eval_count: {type: integer}
        prompt_eval_duration: {type: integer}
        eval_count: {type: integer}
        eval_duration: {type: integer}

    EmbedRequest:
      type: object
      required: [input]
      properties:
        model: {type: [string, 'null']}
        input:
          oneOf:
            - {type: string}
            - {type: array, maxItems: 2048, items: {type: string}}
        truncate: {type: [boolean, 'null'], description: True if absent.}
        dimensions: {type: [integer, 'null'], minimum: 0}

    Vectors:
      type: object
      required: [model, embeddings, total_duration, load_duration, prompt_eval_count]
      additionalProperties: false
      properties:
        model: {type: string}
        embeddings:
          type: array
          items: {type: array, items: {type: number}}
        total_duration: {type: integer}
        load_duration: {type: integer}
        prompt_eval_count: {type: integer}

    VectorRequest:
      type: object
      required: [prompt]
      properties:
        model: {type: [string, 'null']}
        prompt: {type: string}

    Vector:
      type: object
      required: [embedding]
      additionalProperties: false
      properties:
        embedding: {type: array, items: {type: number}}
