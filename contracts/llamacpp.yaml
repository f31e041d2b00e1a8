openapi: 3.1.0
info:
  title: llama.cpp-compatible inference
  version: 1.0.0
  description: >-
    The routes of llama-server that editors use for code completion. Members that a request's schema does not name are
    ignored.
paths:
  /infill:
    post:
      operationId: infill
      summary: Writes what lies between a prefix and a suffix. Needs a model with infill tokens.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Request'}
      responses:
        '200':
          description: The reply, or a Reply in each event.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Reply'}
            text/event-stream: {}
        default: {$ref: '#/components/responses/Refusal'}
  /completion:
    post:
      operationId: complete
      summary: Goes on from `prompt`.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Request'}
      responses:
        '200':
          description: The reply, or a Reply in each event.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Reply'}
            text/event-stream: {}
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
          required: [code, message, type]
          additionalProperties: false
          properties:
            code: {type: integer, description: The HTTP status.}
            message: {type: string}
            type: {type: string}

    Request:
      type: object
      description: The members of Sampling in inference.yaml apply too. Only /infill reads the `input_` ones.
      properties:
        input_prefix: {type: [string, 'null']}
        input_suffix: {type: [string, 'null']}
        input_extra: {type: [array, 'null'], items: {$ref: '#/components/schemas/File'}}
        prompt: {type: [string, 'null'], description: 'For /infill, more text after the prefix.'}
        n_predict: {type: [integer, 'null'], description: 'Below 0 it sets no limit. 0 gives one token, like 1.'}
        json_schema: {description: A JSON Schema for the reply.}
        stream: {type: [boolean, 'null']}
        grammar: {type: [string, 'null'], description: Refused unless empty.}
        n_probs: {type: [integer, 'null'], description: Refused above 0.}
        logit_bias: {description: Refused unless empty.}

    File:
      type: object
      required: [text]
      properties:
        filename: {type: [string, 'null']}
        text: {type: string}

    Reply:
      type: object
      description: The members after `stop` come once it is true.
      required: [content, stop]
      additionalProperties: false
      properties:
        content: {type: string}
        stop: {type: boolean}
        stop_type: {type: string, enum: [eos, limit, word], description: An upstream server's `word` counts as `eos`.}
        stopping_word: {type: string, description: The stop sequence that ended the reply.}
        model: {type: string}
        tokens_predicted: {type: integer}
        tokens_evaluated: {type: integer}
        tokens_cached: {type: integer}
        timings: {$ref: '#/components/schemas/Timings'}

    Timings:
      type: object
      required: [prompt_n, prompt_ms, prompt_per_second, predicted_n, predicted_ms, predicted_per_second]
      additionalProperties: false
      properties:
        prompt_n: {type: integer}
        prompt_ms: {type: number}
        prompt_per_second: {type: number}
        predicted_n: {type: integer}
        predicted_ms: {type: number}
        predicted_per_second: {type: number}
