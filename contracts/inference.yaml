openapi: 3.1.0
info:
  title: Conifer inference
  version: 1.0.0
  description: What the OpenAI, Ollama and llama.cpp routes have in common, and the rows of hostSessions.
components:
  schemas:
    Sampling:
      type: object
      description: How tokens are chosen. Every family spells these alike, so they are read in one place.
      properties:
        temperature: {type: [number, 'null'], minimum: 0, maximum: 100}
        top_p: {type: [number, 'null'], minimum: 0, maximum: 1}
        top_k: {type: [integer, 'null'], minimum: -1, maximum: 1000000}
        min_p: {type: [number, 'null'], minimum: 0, maximum: 1}
        presence_penalty: {type: [number, 'null'], minimum: -2, maximum: 2}
        frequency_penalty: {type: [number, 'null'], minimum: -2, maximum: 2}
        repeat_penalty: {type: [number, 'null'], minimum: 0, maximum: 100}
        seed: {type: [integer, 'null'], description: -1 picks one.}
        stop: {$ref: '#/components/schemas/Stop'}

    Stop:
      description: The text ends before the first of these.
      oneOf:
        - {type: string, maxLength: 256}
        - type: array
          maxItems: 64
          items: {type: string, maxLength: 256}
        - {type: 'null'}

    Session:
      type: object
      description: A store session that has not been revoked.
      required: [id, opened_ts, last_ts, turns, tokens]
      additionalProperties: false
      properties:
        id: {type: string}
        client: {type: string, description: The x-conifer-client of the request that opened it.}
        opened_ts: {type: integer, description: 'Seconds since the Unix epoch, like the other times.'}
        last_ts: {type: integer}
        turns: {type: integer, description: How many of its requests were answered.}
        tokens: {$ref: '#/components/schemas/Tokens'}

    Turn:
      type: object
      description: One client's request to a model.
      required: [id, route, model, state, started_ts]
      additionalProperties: false
      properties:
        id: {type: string}
        session_id: {type: string}
        client: {type: string}
        route: {type: string, description: 'The path, such as /v1/chat/completions.'}
        model: {type: string}
        state: {type: string, enum: [running, completed, failed, cancelled], description: One that waits is running.}
        started_ts: {type: integer}
        ended_ts: {type: integer}
        tokens: {$ref: '#/components/schemas/Tokens'}

    Tokens:
      type: object
      required: [prompt, completion]
      additionalProperties: false
      properties:
        prompt: {type: integer}
        completion: {type: integer}
