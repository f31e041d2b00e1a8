openapi: 3.1.0
info:
  title: Conifer proxy
  version: 1.0.0
  description: >-
    The metering proxy. The routes under /v1 take a token that it issued, as a bearer or in `x-api-key`, and pass on
    the upstream's reply; its own refusals there are a `Refusal`. Those under /proxy/v1 need the operator credential in
    `x-conifer-operator`, and their errors have the Host's shape. Money is in integer nanodollars, and times are
    milliseconds since the Unix epoch.
paths:
  /v1/chat/completions:
    post:
      operationId: relayChat
      summary: Relays and meters an OpenAI chat completion.
      requestBody: {$ref: '#/components/requestBodies/Call'}
      responses:
        '402': {$ref: '#/components/responses/Exhausted'}
        default: {description: The upstream's reply.}
  /v1/responses:
    post:
      operationId: relayResponses
      summary: Relays and meters an OpenAI response.
      requestBody: {$ref: '#/components/requestBodies/Call'}
      responses:
        '402': {$ref: '#/components/responses/Exhausted'}
        default: {description: The upstream's reply.}
  /v1/messages:
    post:
      operationId: relayMessages
      summary: Relays and meters an Anthropic message.
      requestBody: {$ref: '#/components/requestBodies/Call'}
      responses:
        '402': {$ref: '#/components/responses/Exhausted'}
        default: {description: The upstream's reply.}
  /v1/messages/count_tokens:
    post:
      operationId: relayTokenCount
      summary: Relays Anthropic's count of a request's tokens, which is free.
      requestBody: {$ref: '#/components/requestBodies/Call'}
      responses:
        default: {description: The upstream's reply.}
  /v1/models:
    get:
      operationId: relayModels
      summary: Relays the list of models, which is free.
      responses:
        default: {description: The upstream's reply.}
  /proxy/v1/status:
    get:
      operationId: probeProxy
      summary: Says that the proxy is alive, and whether it has work.
      responses:
        '200':
          description: The proxy is alive.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Status'}
  /proxy/v1/tokens:
    post:
      operationId: mintToken
      summary: Issues a token that opens the model routes on these terms.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/MintRequest'}
      responses:
        '201':
          description: The token, which is shown this once.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MintedToken'}
        '400': {description: 'The terms are wrong, or the credential cannot be found.'}
        '409': {description: The proxy has not been given the rack's write token.}
    get:
      operationId: listTokens
      summary: Lists the accounts, newest first.
      parameters:
        - {name: all, in: query, description: Also those that have ended., schema: {type: boolean, default: false}}
      responses:
        '200':
          description: The accounts.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Accounts'}
  /proxy/v1/tokens/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getToken
      summary: Tells what a token has spent, also after it has ended.
      responses:
        '200':
          description: Its account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '404': {description: There is no such token.}
    delete:
      operationId: revokeToken
      summary: >-
        Ends a token and cuts off its calls. The reply waits for them to settle, and briefly for their turns to reach
        the rack. Revoking it again is harmless.
      responses:
        '200':
          description: Its final account.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Account'}
        '404': {description: There is no such token.}
components:
  requestBodies:
    Call:
      required: true
      content:
        application/json:
          schema: {type: object}
  responses:
    Exhausted:
      description: The token's budget or turns are used up.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Refusal'}
  schemas:
    Refusal:
      type: object
      description: An error that both OpenAI's and Anthropic's clients can read.
      properties:
        type: {const: error}
        error: {$ref: '#/components/schemas/Fault'}
      required: [type, error]
    Fault:
      type: object
      properties:
        type: {type: string}
        code: {type: string, description: '`budget_exhausted`, `turns_exhausted` or the name of the status.'}
        message: {type: string}
      required: [type, code, message]

    Address:
      type: object
      description: proxy.json, which lies in the home while its proxy listens.
      properties:
        pid: {type: integer}
        port: {type: integer}
        url: {type: string, description: Without /v1.}
      required: [pid, port, url]
    Status:
      type: object
      properties:
        address: {$ref: '#/components/schemas/Address'}
        live_tokens: {type: integer}
        queued_turns: {type: integer, description: Those that have yet to reach their racks.}
      required: [address, live_tokens, queued_turns]

    Prices:
      type: object
      description: Nanodollars for a million tokens, so $3 is 3000000000. Reasoning is output.
      properties:
        input: {$ref: '#/components/schemas/Price'}
        output: {$ref: '#/components/schemas/Price'}
        cache_read: {$ref: '#/components/schemas/Price', description: That of input if it is left out.}
        cache_write: {$ref: '#/components/schemas/Price', description: That of input if it is left out.}
      required: [input, output]
      additionalProperties: false
    Price: {type: integer, minimum: 0, maximum: 1000000000000000}
    Credential:
      type: string
      pattern: '^(env:[A-Za-z_][A-Za-z0-9_]*|key:[A-Za-z0-9][A-Za-z0-9._-]*)$'
      maxLength: 200
      description: 'Where the upstream''s key is: `env:VARIABLE`, or `key:NAME` for a file in the home''s keys/.'
    OutputBound:
      type: integer
      minimum: 16
      maximum: 100000000
      description: The bound for a call that names none. 16384 if it is left out.
    RackId: {type: string, pattern: '^rack_[a-z0-9-]{1,64}$', description: The rack that records the turns.}
    Terms:
      type: object
      description: What a token allows. They hold no secret.
      properties:
        label: {type: string, maxLength: 200, description: 'Whom it is for, such as a task''s id.'}
        upstream:
          type: string
          minLength: 1
          maxLength: 2000
          description: >-
            The base URL that calls go to; one without a path gets /v1. If it is left out, this home's Host. The Host is
            sent its own token, unless there is a `credential`.
        credential: {$ref: '#/components/schemas/Credential'}
        model: {type: string, minLength: 1, maxLength: 200, description: Replaces the model that a call names.}
        prices: {$ref: '#/components/schemas/Prices'}
        budget_nanousd: {type: integer, minimum: 0, description: 'Without it, calls are metered but not bounded.'}
        max_turns: {type: integer, minimum: 0, description: How many model calls it may make.}
        max_output_tokens: {$ref: '#/components/schemas/OutputBound'}
        lifetime_secs: {type: integer, minimum: 1, maximum: 315360000, description: 'Without it, until it is revoked.'}
        holder_pid: {type: integer, minimum: 1, maximum: 2147483647, description: It is revoked when this process ends.}
        rack_id: {$ref: '#/components/schemas/RackId'}
        session_key: {type: string, minLength: 1, maxLength: 200, description: Theirs in the rack; else its id.}
      required: [prices]
      additionalProperties: false
    MintRequest:
      type: object
      properties:
        terms: {$ref: '#/components/schemas/Terms'}
        secret:
          type: string
          pattern: '^[!-~]+$'
          maxLength: 16384
          description: >-
            The value of `credential`, for a caller whose environment the proxy does not share. It is kept in memory
            alone, so after a restart the proxy looks `credential` up itself.
      required: [terms]
      additionalProperties: false
    MintedToken:
      type: object
      properties:
        id: {type: string}
        token: {type: string, description: The API key to give the agent.}
        url: {type: string, description: 'The base URL for Anthropic''s clients. OpenAI''s need /v1 after it.'}
      required: [id, token, url]

    Usage:
      type: object
      description: Tokens, counted alike for every dialect.
      properties:
        input_tokens: {type: integer, description: 'All of them, with those read from or written to a cache.'}
        cache_read_tokens: {type: integer}
        cache_write_tokens: {type: integer}
        output_tokens: {type: integer, description: 'All of them, with those of reasoning.'}
        reasoning_tokens: {type: integer}
      required: [input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, reasoning_tokens]
    Limit: {type: string, enum: [budget, turns]}
    Account:
      type: object
      properties:
        id: {type: string}
        terms: {$ref: '#/components/schemas/Terms'}
        state: {type: string, enum: [live, revoked, expired]}
        minted_ms: {type: integer}
        spent_nanousd: {type: integer, description: What the calls that have ended cost.}
        reserved_nanousd: {type: integer, description: What is held for those in flight.}
        unreported_nanousd:
          type: integer
          description: The part of `spent_nanousd` that is the reservations of calls that reported no usage.
        turns: {type: integer, description: 'Its model calls, but for those that the upstream turned away.'}
        usage: {$ref: '#/components/schemas/Usage'}
        exhausted: {$ref: '#/components/schemas/Limit', description: The limit for which a call was last refused.}
      required: [id, terms, state, minted_ms, spent_nanousd, reserved_nanousd, unreported_nanousd, turns, usage]
    Accounts:
      type: object
      properties:
        tokens: {type: array, items: {$ref: '#/components/schemas/Account'}}
      required: [tokens]
