openapi: 3.1.0
info:
  title: OpenAI-compatible responses
  version: 1.0.0
  description: >-
    OpenAI's Responses protocol, without stored responses or hosted tools. Members that a request's schema does not name
    are ignored.
paths:
  /v1/responses:
    post:
      operationId: createResponse
      summary: Generates the assistant's next message and calls.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Request'}
      responses:
        '200':
          description: The reply, or an Event in each event, whose name is its `type`.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Response'}
            text/event-stream: {}
        default: {$ref: '#/components/responses/Refusal'}
components:
  responses:
    Refusal:
      description: Any refusal or failure. A full queue is a 429, and a prompt that is too long a 400.
      content:
        application/json:
          schema: {$ref: 'openai.yaml#/components/schemas/ErrorReply'}
  schemas:
    Request:
      type: object
      description: The members of Sampling in inference.yaml apply too.
      required: [input]
      properties:
        model: {type: [string, 'null'], description: Any name gets the Host's model.}
        stream: {type: [boolean, 'null']}
        instructions: {type: [string, 'null']}
        input:
          oneOf:
            - {type: string}
            - {type: array, items: {$ref: '#/components/schemas/InputItem'}}
        tools: {type: [array, 'null'], maxItems: 512, items: {$ref: '#/components/schemas/Tool'}}
        tool_choice: {$ref: '#/components/schemas/ToolChoice'}
        parallel_tool_calls: {type: [boolean, 'null']}
        text:
          type: [object, 'null']
          properties:
            format: {$ref: '#/components/schemas/Format'}
        max_output_tokens: {type: [integer, 'null'], minimum: 1}
        previous_response_id: {type: [string, 'null'], description: Refused unless null.}
        conversation: {description: Refused unless null.}
        background: {type: [boolean, 'null'], description: Refused if true.}
        prompt: {type: [object, 'null'], description: 'A stored template, refused unless null.'}
        top_logprobs: {type: [integer, 'null'], description: Refused above 0.}
        metadata: {type: [object, 'null'], description: Comes back in the response.}

    InputItem:
      type: object
      description: >-
        A `message` (the default), a `function_call` or a `function_call_output`. A `reasoning` or `web_search_call`
        item is left out, and any other is refused.
      properties:
        type: {type: [string, 'null']}
        role: {type: string, enum: [system, developer, user, assistant]}
        content: {$ref: '#/components/schemas/Content'}
        call_id: {type: string}
        name: {type: string}
        arguments: {type: string, description: JSON text.}
        output: {$ref: '#/components/schemas/Content'}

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

    Tool:
      type: object
      description: One that is no function is left out.
      required: [type]
      properties:
        type: {type: string}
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
      description: The `name` of one function that must be called, or the `tools` that may be, with a `mode`.
      properties:
        name: {type: string}
        mode: {$ref: '#/components/schemas/ToolMode'}
        tools: {type: array, maxItems: 512, items: {$ref: '#/components/schemas/Tool'}}

    Format:
      type: [object, 'null']
      required: [type]
      properties:
        type: {type: string, enum: [text, json_object, json_schema]}
        schema: {description: A JSON Schema for the reply.}

    Response:
      type: object
      required: [id, object, created_at, status, model, output, error, incomplete_details, usage, instructions, tools,
                 tool_choice, parallel_tool_calls, store]
      additionalProperties: false
      properties:
        id: {type: string}
        object: {const: response}
        created_at: {type: integer}
        status: {$ref: '#/components/schemas/Status'}
        model: {type: string}
        output: {type: array, items: {$ref: '#/components/schemas/Item'}}
        error:
          type: [object, 'null']
          required: [code, message]
          additionalProperties: false
          properties:
            code: {const: server_error}
            message: {type: string}
        incomplete_details:
          type: [object, 'null']
          required: [reason]
          additionalProperties: false
          properties:
            reason: {type: string, enum: [max_output_tokens]}
        usage: {$ref: '#/components/schemas/Usage'}
        instructions: {type: [string, 'null']}
        tools: {type: array, items: {$ref: '#/components/schemas/Tool'}}
        tool_choice: {$ref: '#/components/schemas/ToolChoice'}
        parallel_tool_calls: {type: boolean}
        store: {const: false}
        metadata: {type: object, description: This and the next three are as the request set them.}
        max_output_tokens: {type: integer}
        temperature: {type: number}
        top_p: {type: number}

    Status: {type: string, enum: [in_progress, completed, incomplete, failed]}

    Usage:
      type: [object, 'null']
      required: [input_tokens, output_tokens, total_tokens, input_tokens_details, output_tokens_details]
      additionalProperties: false
      properties:
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        total_tokens: {type: integer}
        input_tokens_details:
          type: object
          required: [cached_tokens, cache_write_tokens]
          additionalProperties: false
          properties:
            cached_tokens: {type: integer}
            cache_write_tokens: {const: 0, description: Nothing is counted apart for filling a cache.}
        output_tokens_details:
          type: object
          required: [reasoning_tokens]
          additionalProperties: false
          properties:
            reasoning_tokens: {type: integer, description: 'Always 0: reasoning is dropped, and not counted apart.'}

    Item:
      oneOf:
        - {$ref: '#/components/schemas/Message'}
        - {$ref: '#/components/schemas/Call'}
      discriminator:
        propertyName: type
        mapping:
          message: '#/components/schemas/Message'
          function_call: '#/components/schemas/Call'

    Message:
      type: object
      required: [type, id, status, role, content]
      additionalProperties: false
      properties:
        type: {const: message}
        id: {type: string}
        status: {$ref: '#/components/schemas/Status'}
        role: {const: assistant}
        content: {type: array, items: {$ref: '#/components/schemas/Text'}}

    Text:
      type: object
      required: [type, text, annotations]
      additionalProperties: false
      properties:
        type: {const: output_text}
        text: {type: string}
        annotations: {type: array, maxItems: 0}

    Call:
      type: object
      required: [type, id, status, call_id, name, arguments]
      additionalProperties: false
      properties:
        type: {const: function_call}
        id: {type: string}
        status: {$ref: '#/components/schemas/Status'}
        call_id: {type: string}
        name: {type: string}
        arguments: {type: string, description: JSON text.}

    Event:
      type: object
      description: Which of the other members it has follows from `type`, as in OpenAI's protocol.
      required: [type, sequence_number]
      additionalProperties: false
      properties:
        type: {$ref: '#/components/schemas/Step'}
        sequence_number: {type: integer}
        response: {$ref: '#/components/schemas/Response'}
        output_index: {type: integer}
        item: {$ref: '#/components/schemas/Item'}
        item_id: {type: string}
        content_index: {const: 0}
        part: {$ref: '#/components/schemas/Text'}
        delta: {type: string}
        text: {type: string}
        logprobs: {const: []}
        name: {type: string}
        arguments: {type: string}

    Step:
      type: string
      enum:
        - response.created
        - response.in_progress
        - response.output_item.added
        - response.content_part.added
        - response.output_text.delta
        - response.output_text.done
        - response.content_part.done
        - response.function_call_arguments.delta
        - response.function_call_arguments.done
        - response.output_item.done
        - response.completed
        - response.incomplete
        - response.failed
