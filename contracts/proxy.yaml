openapi: 3.1.0
info:
  title: Conifer proxy
  version: 1.0.0
  description: >-
    How the metering proxy is told whom to serve. Every route needs the operator credential in `x-conifer-operator`, and
    errors have the Host's shape. Money is in integer nanodollars, and times are milliseconds since the Unix epoch.
paths:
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
  schemas:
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
        credential:
          type: string
          pattern: '^(env:[A-Za-z_][A-Za-z0-9_]*|key:[A-Za-z0-9][A-Za-z0-9._-]*)$'
          maxLength: 200
          description: 'Where the upstream''s key is: `env:VARIABLE`, or `key:NAME` for a file in the home''s keys/.'
        prices: {$ref: '#/components/schemas/Prices'}
        budget_nanousd: {type: integer, minimum: 0, description: 'Without it, calls are metered but not bounded.'}
        max_turns: {type: integer, minimum: 0, description: How many model calls it may make.}
        max_output_tokens:
          type: integer
          minimum: 16
          maximum: 100000000
          description: The bound for a call that names none. 16384 if it is left out.
        lifetime_secs: {type: integer, minimum: 1, maximum: 315360000, description: 'Without it, until it is revoked.'}
        rack_id: {type: string, pattern: '^rack_[a-z0-9-]{1,64}$', description: The rack that records its turns.}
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
