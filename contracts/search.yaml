# The archive's search API. The wire is frozen: add to it, but never change or remove what is here.
# The generator reads this file and fixtures/, and its descriptions become the C doc comments and the API reference.
openapi: 3.1.0

info:
  title: Polylogue Search API
  version: '1'
  description: >-
    The search API of Conifer's archive, served on loopback. Its typed envelopes are the same over HTTP, over MCP and in
    the command line's JSON. The contract is frozen: it grows only by additions.

servers:
  - url: http://127.0.0.1:{port}
    variables:
      port:
        default: '8765'
        description: The Host's control port, which `serve.json` in its home records.
    description: The Host's control listener, which is always on loopback.

paths:
  # -- A browser's credential ------------------------------------------------------------------------------------------
  /api/web-auth/session:
    post:
      operationId: bootstrapWebCredential
      summary: Issue or rotate a browser's credential.
      description: >-
        Gives a credential to a page that calls over loopback from exactly the Host's own origin. The credential travels
        only in a cookie, marked `HttpOnly` and `SameSite=Strict`. The body tells its state, scopes and expiry, and
        never its value.
      security: []
      responses:
        '201':
          description: The credential is issued, and its cookie is set.
          headers:
            Set-Cookie:
              description: The credential, in a cookie that scripts cannot read.
              schema: { type: string, writeOnly: true }
            X-Polylogue-Web-Credential-State: { schema: { type: string, const: ready } }
          content:
            application/json:
              schema: { $ref: '#/components/schemas/WebCredentialBootstrapPayload' }
        '400':
          description: A query parameter looks like a credential, which is forbidden.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/QueryErrorPayload' }
        '403':
          description: The request's origin is not the Host's own.
          headers:
            X-Polylogue-Web-Credential-State:
              schema:
                type: string
                enum: &credential-failures
                  - web_credential_missing
                  - web_credential_invalid
                  - web_credential_expired
                  - web_credential_revoked
                  - web_credential_wrong_origin
                  - web_credential_insufficient_scope
          content:
            application/json:
              schema: { $ref: '#/components/schemas/WebCredentialFailurePayload' }
      x-polylogue-recoverable-states: *credential-failures
    delete:
      operationId: revokeWebCredential
      summary: Revoke a browser's credential.
      description: Revokes the credential in the request's cookie, and has the browser drop the cookie.
      security:
        - { webCredentialCookie: [] }
      responses:
        '200':
          description: The credential is revoked, and its cookie is expired.
          headers:
            Set-Cookie:
              description: Expires the credential's cookie.
              schema: { type: string, writeOnly: true }
            X-Polylogue-Web-Credential-State: { schema: { type: string, const: web_credential_revoked } }
          content:
            application/json:
              schema: { $ref: '#/components/schemas/WebCredentialRevocationPayload' }
        '400':
          description: A query parameter looks like a credential, which is forbidden.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/QueryErrorPayload' }
        '401':
          description: The credential is absent, not valid, past its expiry or already revoked.
          headers:
            X-Polylogue-Web-Credential-State:
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema: { $ref: '#/components/schemas/WebCredentialFailurePayload' }
        '403':
          description: The credential belongs to another origin, or lacks the scope.
          headers:
            X-Polylogue-Web-Credential-State:
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema: { $ref: '#/components/schemas/WebCredentialFailurePayload' }
      x-polylogue-recoverable-states: *credential-failures

  # -- Queries ---------------------------------------------------------------------------------------------------------
  /api/sessions:
    get:
      operationId: searchSessions
      summary: Search or list sessions.
      description: >-
        With `query`, it returns a SearchEnvelope: ranked hits, the evidence for each, and an opaque `next_cursor` for
        the next page. Without `query`, it returns a SessionListResponse, which is paged by offset.
      security:
        - { machineBearer: [] }
        - { webCredentialCookie: [] }
      parameters:
        - name: query
          in: query
          required: false
          description: What to search for, as an FTS5 query.
          schema: { type: string }
        - name: limit
          in: query
          required: false
          description: The most rows on a page.
          schema: { type: integer, minimum: 1, default: 50 }
        - name: offset
          in: query
          required: false
          description: How many rows to skip. Ranked results may shift between requests, so page those with `cursor`.
          schema: { type: integer, minimum: 0, default: 0 }
        - name: provider
          in: query
          required: false
          description: Keeps only this provider's sessions.
          schema: { type: string }
        - name: since
          in: query
          required: false
          description: Keeps only sessions from this time on, in ISO 8601.
          schema: { type: string, format: date-time }
        - name: retrieval_lane
          in: query
          required: false
          description: How to find and rank the hits.
          schema: { type: string, enum: [auto, dialogue, actions, hybrid, semantic], default: auto }
        - name: cursor
          in: query
          required: false
          description: >-
            The last page's `next_cursor`, which must be sent unchanged. It stays valid as the archive grows and across
            restarts. One that is malformed, or was made for another lane, gets 400.
          schema: { type: string }
      responses:
        '200':
          description: Ranked hits if there is a `query`, and otherwise a list of sessions.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: '#/components/schemas/SearchEnvelope'
                  - $ref: '#/components/schemas/SessionListResponse'
        '400':
          description: The query is malformed, or a query parameter looks like a credential.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/QueryErrorPayload' }
        '401':
          description: Neither a bearer token nor a browser's credential was accepted.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'
        '403':
          description: The `Host` header or the origin is not allowed, or the browser's credential lacks the scope.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'
      x-polylogue-page:
        iterator: search
        initial_required_parameters: [query]
        response_schemas: [SearchEnvelope]
        items_property: hits
        cursor_property: next_cursor
        cursor_parameter: cursor
        continuation_request: merge
        reset_parameters: [offset]
        coverage:
          total_property: total
          exactness_property: exactness
          exact_values: [exact]
          default_exact: true
          qualified_values: [capped, sampled, estimate]

  /api/query-units:
    get:
      operationId: queryUnits
      summary: Query the parts of sessions.
      description: >-
        Runs an expression of the form `<source> where ...` and returns its rows, or their aggregates. The sources are
        `messages`, `blocks`, `actions`, `files`, `runs`, `delegations`, `assertions`, `observed-events` and
        `context-snapshots`. The envelopes are the same over HTTP, MCP and the command line. The optional filters apply
        to the session that holds a row.
      security:
        - { machineBearer: [] }
        - { webCredentialCookie: [] }
      parameters:
        - name: expression
          in: query
          required: false
          description: |-
            The expression, for the first page only; leave it out when sending `continuation`. For example:

            - `messages where role:user AND text:flaky`
            - `actions where tool:bash AND text:cmake AND session.repo:conifer`
            - `blocks where type:code AND session.origin:claude-code-session`
            - `assertions where status:active AND kind:lesson`
            - `files where path:engine/journal AND action:file_edit`
            - `runs where role:subagent`
            - `observed-events where tool:bash | group by status | count`
            - `context-snapshots where boundary:subagent_start`
            - `delegations where instruction:tests AND mapping_state:unresolved`
          schema: { type: string }
        - name: continuation
          in: query
          required: false
          description: The last page's opaque `continuation`. Send it unchanged, as the only query parameter.
          schema: { type: string }
        - name: limit
          in: query
          required: false
          description: The most rows on a page.
          schema: { type: integer, minimum: 1, default: 50 }
        - name: offset
          in: query
          required: false
          description: How many rows to skip.
          schema: { type: integer, minimum: 0, default: 0 }
        - name: origin
          in: query
          required: false
          description: Keeps sessions of this origin.
          schema: { type: string }
        - name: tag
          in: query
          required: false
          description: Keeps sessions with this tag.
          schema: { type: string }
        - name: exclude_tag
          in: query
          required: false
          description: Drops sessions with these tags, separated by commas.
          schema: { type: string }
        - name: repo
          in: query
          required: false
          description: Keeps sessions in these repositories, by name, separated by commas.
          schema: { type: string }
        - name: has_type
          in: query
          required: false
          description: Keeps sessions with blocks of these types, separated by commas.
          schema: { type: string }
        - name: referenced_path
          in: query
          required: false
          description: Keeps sessions that refer to these paths, separated by commas.
          schema: { type: string }
        - name: cwd_prefix
          in: query
          required: false
          description: Keeps sessions whose working folder starts with this.
          schema: { type: string }
        - name: tool
          in: query
          required: false
          description: Keeps sessions that use these tools, separated by commas.
          schema: { type: string }
        - name: exclude_tool
          in: query
          required: false
          description: Drops sessions that use these tools, separated by commas.
          schema: { type: string }
        - name: action
          in: query
          required: false
          description: Keeps sessions with these kinds of action, separated by commas.
          schema: { type: string }
        - name: exclude_action
          in: query
          required: false
          description: Drops sessions with these kinds of action, separated by commas.
          schema: { type: string }
        - name: action_sequence
          in: query
          required: false
          description: Keeps sessions that have this sequence of actions.
          schema: { type: string }
        - name: action_text
          in: query
          required: false
          description: Keeps sessions with an action that has this text.
          schema: { type: string }
        - name: title
          in: query
          required: false
          description: Keeps sessions whose title contains this.
          schema: { type: string }
        - name: since
          in: query
          required: false
          description: Keeps sessions from this time on, written as a query writes dates.
          schema: { type: string }
        - name: until
          in: query
          required: false
          description: Keeps sessions up to this time, written as a query writes dates.
          schema: { type: string }
        - name: has_tool_use
          in: query
          required: false
          description: Keeps sessions that use a tool.
          schema: { type: boolean, default: false }
        - name: has_paste_evidence
          in: query
          required: false
          description: Keeps sessions that show signs of pasted text.
          schema: { type: boolean, default: false }
        - name: has_thinking
          in: query
          required: false
          description: Keeps sessions with a thinking block.
          schema: { type: boolean, default: false }
        - name: typed_only
          in: query
          required: false
          description: Keeps sessions that were typed, with no sign of pasted text.
          schema: { type: boolean, default: false }
        - name: min_messages
          in: query
          required: false
          description: Keeps sessions of this many messages or more.
          schema: { type: integer, minimum: 0 }
        - name: max_messages
          in: query
          required: false
          description: Keeps sessions of this many messages or fewer.
          schema: { type: integer, minimum: 0 }
        - name: min_words
          in: query
          required: false
          description: Keeps sessions of this many words or more.
          schema: { type: integer, minimum: 0 }
        - name: max_words
          in: query
          required: false
          description: Keeps sessions of this many words or fewer.
          schema: { type: integer, minimum: 0 }
        - name: message_type
          in: query
          required: false
          description: Keeps sessions with a message of this type.
          schema: { type: string }
      responses:
        '200':
          description: Rows, or aggregates of them. `mode` tells which.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: '#/components/schemas/QueryUnitEnvelope'
                  - $ref: '#/components/schemas/QueryUnitAggregateEnvelope'
        '400':
          description: The expression is malformed, or selects whole sessions and not their parts.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/QueryErrorPayload' }
        '401':
          description: Neither a bearer token nor a browser's credential was accepted.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'
        '403':
          description: The `Host` header or the origin is not allowed, or the browser's credential lacks the scope.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'
      x-polylogue-page:
        iterator: query
        initial_required_parameters: [expression]
        response_schemas: [QueryUnitEnvelope, QueryUnitAggregateEnvelope]
        items_property: items
        cursor_property: continuation
        cursor_parameter: continuation
        continuation_request: cursor_only
        query_ref_property: query_ref
        result_ref_property: result_ref
        coverage: { total_property: total, kind: qualified, qualification: page }

  /api/sessions/{session_id}/read:
    get:
      operationId: readSessionView
      summary: Read one view of a session.
      description: Builds a view of one session. Every view has the same envelope, and its own shape of `payload`.
      security:
        - { machineBearer: [] }
        - { webCredentialCookie: [] }
      parameters:
        - name: session_id
          in: path
          required: true
          description: The session's id in the archive.
          schema: { type: string }
        - name: view
          in: query
          required: false
          description: Which view to build. `/api/read-view-profiles` lists them.
          schema:
            type: string
            enum: [messages, raw, context, context-image, neighbors, correlation]
            default: messages
        - name: format
          in: query
          required: false
          description: The format of the result, which the view must support.
          schema: { type: string, enum: [json], default: json }
        - name: limit
          in: query
          required: false
          description: The most messages or neighbors on a page, for the views that have them.
          schema: { type: integer, minimum: 1 }
        - name: offset
          in: query
          required: false
          description: 'For `messages`: how many to skip.'
          schema: { type: integer, minimum: 0 }
        - name: related_limit
          in: query
          required: false
          description: 'For `context`: how many related sessions to include.'
          schema: { type: integer, minimum: 1, default: 5 }
        - name: include_messages
          in: query
          required: false
          description: 'For `context-image`: whether to include excerpts of messages.'
          schema: { type: boolean, default: true }
        - name: max_tokens
          in: query
          required: false
          description: 'For `context-image`: the budget in tokens. Segments that do not fit are left out.'
          schema: { type: integer, minimum: 1 }
        - name: no_redact
          in: query
          required: false
          description: 'For `context-image`: shows paths and provenance, where known, without redaction.'
          schema: { type: boolean, default: false }
        - name: window_hours
          in: query
          required: false
          description: 'For `neighbors`: how many hours away to look.'
          schema: { type: integer, minimum: 1, default: 24 }
        - name: confidence_threshold
          in: query
          required: false
          description: 'For `correlation`: the lowest confidence that counts as evidence.'
          schema: { type: number, minimum: 0, maximum: 1, default: 0.3 }
        - name: repo_path
          in: query
          required: false
          description: 'For `correlation`: the repository to look in.'
          schema: { type: string }
        - name: since_hours
          in: query
          required: false
          description: 'For `correlation`: how many hours to scan before and after the session.'
          schema: { type: integer, minimum: 1, default: 2 }
      responses:
        '200':
          description: The view.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/SessionReadViewEnvelope' }
        '400':
          description: The view or format is not supported, or a query parameter looks like a credential.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/QueryErrorPayload' }
        '404':
          description: No session has this id.
        '401':
          description: Neither a bearer token nor a browser's credential was accepted.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'
        '403':
          description: The `Host` header or the origin is not allowed, or the browser's credential lacks the scope.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'

  /api/assertions:
    get:
      operationId: listAssertionClaims
      summary: List the claims made about archived things.
      description: >-
        Lists the assertions that lie over the archive, in the shape that the console and MCP also use. Only active and
        candidate claims are listed unless `status` says otherwise.
      security:
        - { machineBearer: [] }
        - { webCredentialCookie: [] }
      parameters:
        - name: target_ref
          in: query
          required: false
          description: Keeps claims about this object, such as `session:<id>`.
          schema: { type: string }
        - name: scope_ref
          in: query
          required: false
          description: Keeps claims in this scope, such as `repo:conifer`.
          schema: { type: string }
        - name: kind
          in: query
          required: false
          description: Keeps claims of these kinds. Repeat the parameter, or separate them by commas.
          schema: { type: string }
        - name: status
          in: query
          required: false
          description: Keeps claims in these states; `active,candidate` if absent. `all` keeps every stored state.
          schema: { type: string }
        - name: context_inject
          in: query
          required: false
          description: Keeps claims whose `context_policy.inject` has this value.
          schema: { type: boolean }
        - name: limit
          in: query
          required: false
          description: The most claims to return.
          schema: { type: integer, minimum: 1, default: 50 }
      responses:
        '200':
          description: The claims.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/AssertionClaimListPayload' }
        '400':
          description: A query parameter is malformed, or looks like a credential.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/QueryErrorPayload' }
        '401':
          description: Neither a bearer token nor a browser's credential was accepted.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'
        '403':
          description: The `Host` header or the origin is not allowed, or the browser's credential lacks the scope.
          headers:
            X-Polylogue-Web-Credential-State:
              description: Sent if the request was judged by its browser credential.
              schema:
                type: string
                enum: *credential-failures
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: '#/components/schemas/QueryErrorPayload'
                  - $ref: '#/components/schemas/WebCredentialFailurePayload'

components:
  schemas:
    # -- Actions that a client may offer -------------------------------------------------------------------------------
    ActionAffordancePayload:
      description: A fixed description of an action that a client may offer, the same on every surface.
      additionalProperties: false
      properties:
        id: { type: string }
        path: { items: { type: string }, type: array }
        effect: { enum: [read, write, destructive, stream, ops, config, import], type: string }
        target: { enum: [none, selection, session, path, config, runtime, candidate], type: string }
        input: { $ref: '#/components/schemas/ActionInputPayload' }
        execution: { $ref: '#/components/schemas/ActionExecutionPayload' }
        output: { $ref: '#/components/schemas/ActionOutputPayload' }
        safety: { $ref: '#/components/schemas/ActionSafetyPayload' }
        availability: { $ref: '#/components/schemas/ActionAvailabilityPayload' }
      required: [id, path, effect, target, input, execution, output, safety, availability]
      type: object

    ActionAvailabilityPayload:
      description: Whether an action can be used, and what may follow it.
      additionalProperties: false
      properties:
        disabled_reason: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        estimated_cost: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        next_actions: { default: [], items: { type: string }, type: array }
      type: object

    ActionExecutionPayload:
      description: What must hold before an action runs.
      additionalProperties: false
      properties:
        cardinality_state: { enum: [any, singleton, explicit_multi, destructive_multi], type: string }
        guards: { default: [], items: { type: string }, type: array }
        requires_daemon: { type: boolean }
      required: [cardinality_state, requires_daemon]
      type: object

    ActionInputPayload:
      description: What an action takes, such as a selection or a query's results.
      additionalProperties: false
      properties:
        unit: { enum: [none, query_result_set, session, path, config, runtime, assertion_candidate], type: string }
        completion_context:
          anyOf: [{ enum: [config_key, filesystem_path, query_expression, session_id], type: string }, { type: 'null' }]
          default: null
      required: [unit]
      type: object

    ActionOutputPayload:
      description: Where an action's output can go, and in which formats.
      additionalProperties: false
      properties:
        destination_support:
          items: { enum: [terminal, stdout, browser, clipboard, file, api, mcp], type: string }
          type: array
        format_support: { items: { enum: [human, json, ndjson], type: string }, type: array }
        default_format: { enum: [human, json, ndjson], type: string }
        machine_envelope: { enum: [result_set, item, mutation, error, stream_item], type: string }
      required: [destination_support, format_support, default_format, machine_envelope]
      type: object

    ActionSafetyPayload:
      description: How risky an action is, and how to confirm it.
      additionalProperties: false
      properties:
        safety_level: { enum: [safe, mutating, destructive, operational], type: string }
        confirmation_command: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        selection_command: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [safety_level]
      type: object

    # -- Search and lists ----------------------------------------------------------------------------------------------
    QueryMissDiagnosticsPayload:
      description: Why a query found nothing.
      additionalProperties: false
      properties:
        message: { type: string }
        filters: { items: { type: string }, type: array }
        reasons: { items: { $ref: '#/components/schemas/QueryMissReasonPayload' }, type: array }
        archive_session_count: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        raw_session_count: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
      required: [message, filters, reasons]
      type: object

    QueryMissReasonPayload:
      description: One reason that a query found nothing.
      additionalProperties: false
      properties:
        code: { type: string }
        severity: { type: string }
        summary: { type: string }
        detail: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        count: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
      required: [code, severity, summary]
      type: object

    ReaderActionAvailabilityPayload:
      description: Whether a reader's action can be used on one target and, if not, why.
      additionalProperties: false
      properties:
        enabled:
          default: true
          type: boolean
          description: 'The short answer: whether the action can be used.'
        state:
          default: enabled
          enum: [enabled, disabled, partial, dangerous, loading, target, unavailable]
          type: string
          description: >-
            The longer answer, so that a client can show a disabled action differently from a loading or a dangerous
            one.
        disabled_reason: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        repair_path: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        inspect_path: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      type: object

    RouteReadinessPayload:
      description: >-
        Whether a route's answer is ready to show. A total of zero may mean an empty archive, a query with no match, or
        a back end that cannot answer; this tells them apart.
      additionalProperties: false
      properties:
        state: { enum: [ready, loading, empty, no_results, stale, degraded, failed, budget_exceeded], type: string }
        route: { type: string }
        reason: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        component: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        generated_at: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        stale_available: { default: false, type: boolean }
      required: [state, route]
      type: object

    SessionSearchHitPayload:
      description: 'One hit: the session, and the evidence that it matches.'
      additionalProperties: false
      properties:
        session: { $ref: '#/components/schemas/SessionSummaryEnvelope' }
        match: { $ref: '#/components/schemas/SessionSearchMatchPayload' }
      required: [session, match]
      type: object

    SessionSearchMatchPayload:
      description: Why a session is among the hits.
      additionalProperties: false
      properties:
        rank: { type: integer }
        retrieval_lane: { type: string }
        match_surface: { type: string }
        target_ref: { anyOf: [{ $ref: '#/components/schemas/TargetRefPayload' }, { type: 'null' }], default: null }
        anchor: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        actions:
          additionalProperties: { $ref: '#/components/schemas/ReaderActionAvailabilityPayload' }
          type: object
        message_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        snippet: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        score: { anyOf: [{ type: number }, { type: 'null' }], default: null }
        score_kind:
          description: >-
            How to read `score`. `bm25` is SQLite FTS5's raw score: it is usually negative, lower is better, and scores
            of different queries cannot be compared. `rrf` is reciprocal rank fusion: higher means that the lanes agree
            more. `vector_distance` is a distance in meaning: lower is closer. Null means no score, as for a match on an
            attachment's identity.
          anyOf: [{ type: string }, { type: 'null' }]
          default: null
        matched_terms: { default: [], items: { type: string }, type: array }
        score_components:
          description: The parts of the score. For `rrf`, they are `<lane>_rank` and `<lane>_rrf` for each lane.
          additionalProperties: { type: number }
          type: object
        lane_rank:
          description: The hit's rank in the lane that contributed most, if known.
          anyOf: [{ type: integer }, { type: 'null' }]
          default: null
        lane_contribution:
          description: That lane's share of `score`, if known.
          anyOf: [{ type: number }, { type: 'null' }]
          default: null
        raw_score:
          description: The back end's own score, before any interpretation.
          anyOf: [{ type: number }, { type: 'null' }]
          default: null
      required: [rank, retrieval_lane, match_surface]
      type: object

    SessionSummaryEnvelope:
      description: A session in brief, as a hit shows it.
      additionalProperties: false
      properties:
        id: { type: string }
        origin: { type: string }
        title: { default: null, type: string }
        title_source: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        title_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        title_confidence: { anyOf: [{ type: number }, { type: 'null' }], default: null }
        message_count: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        target_ref: { anyOf: [{ $ref: '#/components/schemas/TargetRefPayload' }, { type: 'null' }], default: null }
        anchor: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        actions:
          additionalProperties: { $ref: '#/components/schemas/ReaderActionAvailabilityPayload' }
          type: object
        created_at: { anyOf: [{ format: date-time, type: string }, { type: 'null' }], default: null }
        updated_at: { anyOf: [{ format: date-time, type: string }, { type: 'null' }], default: null }
      required: [id, origin]
      type: object

    TargetRefPayload:
      description: A stable reference to a session or message that a reader can select.
      additionalProperties: false
      properties:
        target_type: { enum: [session, message], type: string }
        target_id: { type: string }
        session_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        message_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        block_index: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        identity_key: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [target_type, target_id]
      type: object

    SearchEnvelope:
      description: A page of ranked hits. Every surface that searches returns this one shape.
      additionalProperties: false
      properties:
        hits:
          description: The hits, in order, each with its evidence.
          items: { $ref: '#/components/schemas/SessionSearchHitPayload' }
          type: array
        total:
          description: >-
            How many sessions match, counted in the same way on every surface. Null only when the hits come from no
            query that could be counted.
          anyOf: [{ type: integer }, { type: 'null' }]
        limit:
          type: integer
          description: The page size that was used.
        offset:
          type: integer
          description: The offset that was used. Ranked results may shift between requests, so prefer `next_cursor`.
        next_offset:
          description: The offset of the next page, set only when there probably is one.
          anyOf: [{ type: integer }, { type: 'null' }]
          default: null
        next_cursor:
          description: >-
            An opaque position, by rank and then session, from which paging is stable. Send it back unchanged as
            `cursor`.
          anyOf: [{ type: string }, { type: 'null' }]
          default: null
        query:
          type: string
          description: The text that was searched for, after normalizing. Empty if there was no full-text query.
        sort:
          description: >-
            The order that was used, such as `rank` (the default), `date` or `messages`. Null if none was asked for and
            the lane's own order stands.
          anyOf: [{ type: string }, { type: 'null' }]
          default: null
        retrieval_lane:
          type: string
          description: >-
            The lane that ranked the hits, which need not be the one asked for: `dialogue`, `actions`, `hybrid`,
            `semantic`, or `auto` if the choice was left to the planner. `semantic` marks hits found by vectors alone.
            Such a search comes from asking for similar text; the lanes that a request selects are the other four.
        ranking_policy:
          default: mixed-bm25-rrf-vector
          type: string
          description: The policy that ordered the hits. It is always `mixed-bm25-rrf-vector`.
        ranking_policy_version:
          default: '1'
          type: string
          description: The policy's version, a number that changes whenever the ordering does.
        action_affordances:
          default: []
          description: >-
            What a client may offer to do with the results as a whole. The actions for one hit are in its
            `match.actions`.
          items: { $ref: '#/components/schemas/ActionAffordancePayload' }
          type: array
        diagnostics:
          description: Why nothing matched, when filters were applied and there are no hits.
          anyOf: [{ $ref: '#/components/schemas/QueryMissDiagnosticsPayload' }, { type: 'null' }]
          default: null
        route_state:
          anyOf: [{ $ref: '#/components/schemas/RouteReadinessPayload' }, { type: 'null' }]
          default: null
        query_run_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        query_hash: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        result_fingerprint: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        exactness:
          anyOf: [{ enum: [exact, capped, sampled, estimate], type: string }, { type: 'null' }]
          default: null
      required: [hits, total, limit, offset, query, retrieval_lane]
      type: object

    SessionFlagsPayload:
      description: Which kinds of content a session has.
      additionalProperties: false
      properties:
        has_tool_use: { default: false, type: boolean }
        has_thinking: { default: false, type: boolean }
        has_paste_evidence: { default: false, type: boolean }
      type: object

    SessionListEnvelope:
      description: A session, as a row of a list.
      additionalProperties: false
      properties:
        id: { type: string }
        origin: { type: string }
        title: { default: null, type: string }
        title_source: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        title_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        title_confidence: { anyOf: [{ type: number }, { type: 'null' }], default: null }
        target_ref: { anyOf: [{ $ref: '#/components/schemas/TargetRefPayload' }, { type: 'null' }], default: null }
        anchor: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        actions:
          additionalProperties: { $ref: '#/components/schemas/ReaderActionAvailabilityPayload' }
          type: object
        created_at: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        updated_at: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        message_count: { default: 0, type: integer }
        tags: { default: [], items: { type: string }, type: array }
        summary: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        words: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        repo: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        cwd_display: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        flags: { anyOf: [{ $ref: '#/components/schemas/SessionFlagsPayload' }, { type: 'null' }], default: null }
        parent_refs: { anyOf: [{ items: { type: string }, type: array }, { type: 'null' }], default: null }
        child_refs: { anyOf: [{ items: { type: string }, type: array }, { type: 'null' }], default: null }
        continuation: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [id, origin]
      type: object

    SessionListResponse:
      description: A page of sessions. Every surface that lists them returns this one shape.
      additionalProperties: false
      properties:
        items: { items: { $ref: '#/components/schemas/SessionListEnvelope' }, type: array }
        total: { type: integer }
        limit: { type: integer }
        offset: { type: integer }
        query_description: { items: { type: string }, type: array }
        diagnostics:
          anyOf: [{ $ref: '#/components/schemas/QueryMissDiagnosticsPayload' }, { type: 'null' }]
          default: null
        route_state:
          anyOf: [{ $ref: '#/components/schemas/RouteReadinessPayload' }, { type: 'null' }]
          default: null
      required: [items, total, limit, offset]
      type: object

    # -- Unit queries --------------------------------------------------------------------------------------------------
    ActionQueryRowPayload:
      description: 'A row of `actions`: a tool call and its result, in a form common to all providers.'
      additionalProperties: false
      properties:
        unit: { const: action, default: action, type: string }
        session_id: { type: string }
        message_id: { type: string }
        origin: { type: string }
        title: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        tool_use_block_id: { type: string }
        tool_result_block_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        tool_name: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        semantic_type: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        tool_command: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        tool_path: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        occurred_at_ms: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        output_text: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        is_error: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        exit_code: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        followup_class: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        followup_message_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [session_id, message_id, origin, tool_use_block_id]
      type: object

    AssertionKind:
      enum:
        [mark, highlight, annotation, correction, suppression, tag, metadata, saved_query, recall_pack, workspace_note,
         note, decision, caveat, lesson, blocker, handoff, judgment, run_state, prompt_eval, ontology_candidate,
         ontology_governance, transform_candidate, pathology, finding, secret_candidate, excision_record,
         excision_request, comparative_judgment]
      type: string
      description: >-
        What an assertion is. Users' overlays of every kind are assertions. The set is closed on the wire, but stored as
        text, so that adding a kind needs no migration.

    AssertionQueryRowPayload:
      description: 'A row of `assertions`: something that a user has laid over the archive.'
      additionalProperties: false
      properties:
        unit: { const: assertion, default: assertion, type: string }
        assertion_id: { type: string }
        target_ref: { type: string }
        scope_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        kind: { $ref: '#/components/schemas/AssertionKind' }
        key: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        body_text: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        value: {}
        author_ref: { type: string }
        author_kind: { type: string }
        status: { $ref: '#/components/schemas/AssertionStatus' }
        visibility: { $ref: '#/components/schemas/AssertionVisibility' }
        evidence_refs: { items: { type: string }, type: array }
        staleness: {}
        context_policy: {}
        created_at_ms: { type: integer }
        updated_at_ms: { type: integer }
      required:
        [assertion_id, target_ref, kind, value, author_ref, author_kind, status, visibility, evidence_refs, staleness,
         context_policy, created_at_ms, updated_at_ms]
      type: object

    AssertionStatus:
      enum: [active, candidate, accepted, rejected, deferred, superseded, deleted, inactive]
      type: string
      description: Where an assertion is in its life. There are no other states.

    AssertionVisibility:
      enum: [private, team, public]
      type: string
      description: Who may see an assertion. There are no other levels.

    BlockQueryRowPayload:
      description: 'A row of `blocks`: one piece of a message''s content.'
      additionalProperties: false
      properties:
        unit: { const: block, default: block, type: string }
        block_id: { type: string }
        message_id: { type: string }
        session_id: { type: string }
        origin: { type: string }
        title: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        block_type: { type: string }
        position: { type: integer }
        text: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        tool_name: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        semantic_type: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        tool_command: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        tool_path: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [block_id, message_id, session_id, origin, block_type, position]
      type: object

    ContextSnapshotQueryRowPayload:
      description: 'A row of `context-snapshots`: the context that a run had at a boundary, derived from its session.'
      additionalProperties: false
      properties:
        unit: { const: context-snapshot, default: context-snapshot, type: string }
        snapshot_ref: { type: string }
        session_id: { type: string }
        origin: { type: string }
        title: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        run_ref: { type: string }
        boundary: { type: string }
        inheritance_mode: { type: string }
        segment_refs: { items: { type: string }, type: array }
        evidence_refs: { items: { type: string }, type: array }
        metadata: { additionalProperties: { type: string }, type: object }
      required:
        [snapshot_ref, session_id, origin, run_ref, boundary, inheritance_mode, segment_refs, evidence_refs, metadata]
      type: object

    DelegationQueryRowPayload:
      description: >-
        A row of `delegations`: one attempt to hand work to another agent. Its texts are previews, so its size is
        bounded.
      additionalProperties: false
      properties:
        unit: { const: delegation, default: delegation, type: string }
        delegation_ref: { type: string }
        parent_session_id: { type: string }
        child_session_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        parent_origin: { type: string }
        mapping_state: { enum: [resolved, unresolved, edge_only, quarantined], type: string }
        evidence_basis: { enum: [action, edge], type: string }
        instruction_message_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        instruction_tool_use_block_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        instruction_preview: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        instruction_sha256: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        instruction_truncated: { default: false, type: boolean }
        artifact_block_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        artifact_preview: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        artifact_sha256: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        artifact_truncated: { default: false, type: boolean }
        dispatch_turn_model: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        requested_model: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        child_session_dominant_model: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        result_is_error: { anyOf: [{ type: boolean }, { type: 'null' }], default: null }
        result_exit_code: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        result_status: { enum: [ok, error, unknown], type: string }
        link_confidence: { anyOf: [{ type: number }, { type: 'null' }], default: null }
        link_method: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        inheritance: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        evidence_refs: { default: [], items: { type: string }, type: array }
      required: [delegation_ref, parent_session_id, parent_origin, mapping_state, evidence_basis, result_status]
      type: object

    FileQueryRowPayload:
      description: 'A row of `files`: a path that a session''s actions touched.'
      additionalProperties: false
      properties:
        unit: { const: file, default: file, type: string }
        session_id: { type: string }
        origin: { type: string }
        title: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        path: { type: string }
        action_count: { type: integer }
        first_message_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        first_tool_use_block_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        last_tool_use_block_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        first_seen_ms: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        last_seen_ms: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
      required: [session_id, origin, path, action_count]
      type: object

    MessageQueryRowPayload:
      description: 'A row of `messages`: one message of a session.'
      additionalProperties: false
      properties:
        unit: { const: message, default: message, type: string }
        message_id: { type: string }
        session_id: { type: string }
        origin: { type: string }
        title: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        role: { type: string }
        message_type: { type: string }
        material_origin: { default: unknown, type: string }
        occurred_at_ms: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        position: { type: integer }
        word_count: { type: integer }
        text: { type: string }
      required: [message_id, session_id, origin, role, message_type, position, word_count, text]
      type: object

    ObservedEventQueryRowPayload:
      description: 'A row of `observed-events`: something that happened in a run, derived from its session.'
      additionalProperties: false
      properties:
        unit: { const: observed-event, default: observed-event, type: string }
        event_ref: { type: string }
        session_id: { type: string }
        origin: { type: string }
        title: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        kind: { type: string }
        summary: { type: string }
        delivery_state: { type: string }
        subject_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        object_refs: { items: { type: string }, type: array }
        evidence_refs: { items: { type: string }, type: array }
      required: [event_ref, session_id, origin, kind, summary, delivery_state, object_refs, evidence_refs]
      type: object

    RunQueryRowPayload:
      description: 'A row of `runs`: one agent''s execution, derived from its session.'
      additionalProperties: false
      properties:
        unit: { const: run, default: run, type: string }
        run_ref: { type: string }
        session_id: { type: string }
        origin: { type: string }
        title: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        native_session_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        native_parent_session_id: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        parent_run_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        agent_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        lineage_refs: { items: { type: string }, type: array }
        provider_origin: { type: string }
        harness: { type: string }
        role: { type: string }
        cwd: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        git_branch: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        status: { type: string }
        confidence: { type: string }
        transcript_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        evidence_refs: { items: { type: string }, type: array }
        context_snapshot_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required:
        [run_ref, session_id, origin, lineage_refs, provider_origin, harness, role, status, confidence, evidence_refs]
      type: object

    QueryUnitEnvelope:
      description: A page of the rows that a `<source> where ...` expression selects.
      additionalProperties: false
      properties:
        mode:
          const: query-unit
          default: query-unit
          type: string
          description: Tells this envelope from a QueryUnitAggregateEnvelope, which an empty page would fit as well.
        unit:
          enum: [message, action, block, assertion, file, run, observed-event, context-snapshot, delegation]
          type: string
        query: { type: string }
        items:
          items:
            anyOf:
              - $ref: '#/components/schemas/MessageQueryRowPayload'
              - $ref: '#/components/schemas/ActionQueryRowPayload'
              - $ref: '#/components/schemas/BlockQueryRowPayload'
              - $ref: '#/components/schemas/AssertionQueryRowPayload'
              - $ref: '#/components/schemas/FileQueryRowPayload'
              - $ref: '#/components/schemas/RunQueryRowPayload'
              - $ref: '#/components/schemas/ObservedEventQueryRowPayload'
              - $ref: '#/components/schemas/ContextSnapshotQueryRowPayload'
              - $ref: '#/components/schemas/DelegationQueryRowPayload'
          type: array
        pipeline: { anyOf: [{ additionalProperties: true, type: object }, { type: 'null' }], default: null }
        pipeline_stages:
          default: []
          items:
            additionalProperties: true
            properties:
              kind: { enum: [session_scope, sort, limit, offset, group, count], type: string }
              predicate: { type: object }
              sort: { type: object }
              value: { type: integer }
              field: { type: string }
              metric: { enum: [count], type: string }
            required: [kind]
            type: object
          type: array
        total: { type: integer }
        limit: { type: integer }
        offset: { type: integer }
        next_offset: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        query_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        result_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        continuation: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [unit, query, items, total, limit, offset]
      type: object

    QueryUnitAggregateRowPayload:
      description: One group of rows, with its count and metrics.
      additionalProperties: false
      properties:
        unit:
          enum: [message, action, block, assertion, file, run, observed-event, context-snapshot, delegation]
          type: string
        group_by: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        group_key: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        count: { type: integer }
        metrics:
          anyOf:
            - additionalProperties: { anyOf: [{ type: number }, { type: integer }, { type: 'null' }] }
              type: object
            - { type: 'null' }
          default: null
      required: [unit, count]
      type: object

    QueryUnitAggregateEnvelope:
      description: A page of the groups that an expression's aggregate produces.
      additionalProperties: false
      properties:
        mode:
          const: query-unit-aggregate
          default: query-unit-aggregate
          type: string
          description: Tells this envelope from a QueryUnitEnvelope, which an empty page would fit as well.
        unit:
          enum: [message, action, block, assertion, file, run, observed-event, context-snapshot, delegation]
          type: string
        query: { type: string }
        items: { items: { $ref: '#/components/schemas/QueryUnitAggregateRowPayload' }, type: array }
        pipeline: { anyOf: [{ additionalProperties: true, type: object }, { type: 'null' }], default: null }
        pipeline_stages:
          default: []
          items:
            additionalProperties: true
            properties:
              kind: { enum: [session_scope, sort, limit, offset, group, count], type: string }
              predicate: { type: object }
              sort: { type: object }
              value: { type: integer }
              field: { type: string }
              metric: { enum: [count], type: string }
            required: [kind]
            type: object
          type: array
        total: { type: integer }
        limit: { type: integer }
        offset: { type: integer }
        next_offset: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        query_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        result_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        continuation: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [unit, query, items, total, limit, offset]
      type: object

    # -- Views and claims ----------------------------------------------------------------------------------------------
    SessionReadViewEnvelope:
      description: One view of one session. The envelope is the same for every view.
      additionalProperties: false
      properties:
        session_id: { type: string }
        view: { type: string }
        format: { type: string }
        target_refs: { items: { type: string }, type: array }
        object_refs: { default: [], items: { type: string }, type: array }
        evidence_refs: { default: [], items: { type: string }, type: array }
        caveats: { default: [], items: { type: string }, type: array }
        lossiness: { type: string }
        evidence_policy: { type: string }
        privacy_policy: { type: string }
        actions:
          additionalProperties: { $ref: '#/components/schemas/ReaderActionAvailabilityPayload' }
          type: object
        payload:
          description: The view's content, in a shape that depends on `view`.
      required: [session_id, view, format, target_refs, lossiness, evidence_policy, privacy_policy, payload]
      type: object

    AssertionClaimPayload:
      description: A claim about something in the archive, stored as an assertion with a status.
      additionalProperties: false
      properties:
        assertion_id: { type: string }
        scope_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        target_ref: { type: string }
        key: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        kind: { $ref: '#/components/schemas/AssertionKind' }
        value: { anyOf: [{}, { type: 'null' }], default: null }
        body_text: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        author_ref: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        author_kind: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        evidence_refs: { default: [], items: { type: string }, type: array }
        status: { anyOf: [{ $ref: '#/components/schemas/AssertionStatus' }, { type: 'null' }], default: null }
        visibility: { anyOf: [{ $ref: '#/components/schemas/AssertionVisibility' }, { type: 'null' }], default: null }
        confidence: { anyOf: [{ type: number }, { type: 'null' }], default: null }
        staleness: { anyOf: [{ additionalProperties: true, type: object }, { type: 'null' }], default: null }
        context_policy: { anyOf: [{ additionalProperties: true, type: object }, { type: 'null' }], default: null }
        supersedes: { default: [], items: { type: string }, type: array }
        created_at_ms: { type: integer }
        updated_at_ms: { type: integer }
      required: [assertion_id, target_ref, kind, created_at_ms, updated_at_ms]
      type: object

    AssertionClaimListPayload:
      description: A list of claims.
      additionalProperties: false
      properties:
        items: { items: { $ref: '#/components/schemas/AssertionClaimPayload' }, type: array }
        total: { type: integer }
        limit: { type: integer }
        statuses:
          anyOf: [{ items: { $ref: '#/components/schemas/AssertionStatus' }, type: array }, { type: 'null' }]
          default: null
        kinds:
          anyOf: [{ items: { $ref: '#/components/schemas/AssertionKind' }, type: array }, { type: 'null' }]
          default: null
      required: [items, total, limit]
      type: object

    # -- Credentials and errors ----------------------------------------------------------------------------------------
    WebCredentialReadyPayload:
      description: The public facts about a new credential. Its value is only ever in the cookie.
      additionalProperties: false
      properties:
        state: { const: ready, default: ready, type: string }
        expires_at: { format: date-time, type: string }
        scopes: { items: { enum: [read, user_state, events], type: string }, type: array }
      required: [expires_at, scopes]
      type: object

    WebCredentialBootstrapPayload:
      description: The reply when a browser's credential is issued.
      additionalProperties: false
      properties:
        ok: { const: true, default: true, type: boolean }
        credential: { $ref: '#/components/schemas/WebCredentialReadyPayload' }
      required: [credential]
      type: object

    WebCredentialRevokedPayload:
      description: The state of a credential that has been revoked.
      additionalProperties: false
      properties:
        state: { const: web_credential_revoked, default: web_credential_revoked, type: string }
      type: object

    WebCredentialRevocationPayload:
      description: The reply when a browser's credential is revoked.
      additionalProperties: false
      properties:
        ok: { const: true, default: true, type: boolean }
        credential: { $ref: '#/components/schemas/WebCredentialRevokedPayload' }
      required: [credential]
      type: object

    WebCredentialFailurePayload:
      description: A QueryErrorPayload whose `error` says why a browser's credential was not accepted.
      additionalProperties: false
      properties:
        ok: { const: false, default: false, type: boolean }
        error:
          enum:
            [web_credential_missing, web_credential_invalid, web_credential_expired, web_credential_revoked,
             web_credential_wrong_origin, web_credential_insufficient_scope]
          type: string
        detail: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        field: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [error]
      type: object

    QueryErrorPayload:
      description: An error, in the shape that HTTP, MCP and the other surfaces share.
      additionalProperties: false
      properties:
        ok: { const: false, default: false, type: boolean }
        error: { type: string }
        detail: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        field: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [error]
      type: object

    # -- A query's explanation, which no path returns ------------------------------------------------------------------
    QueryBoolPredicateAst:
      description: Holds when all (`and`) or any (`or`) of its children do. It may have any number.
      additionalProperties: false
      properties:
        kind: { enum: [and, or], type: string }
        children:
          items:
            discriminator:
              mapping:
                and: '#/components/schemas/QueryBoolPredicateAst'
                exists: '#/components/schemas/QueryExistsPredicateAst'
                field: '#/components/schemas/QueryFieldPredicateAst'
                fts: '#/components/schemas/QueryTextPredicateAst'
                lineage: '#/components/schemas/QueryLineagePredicateAst'
                not: '#/components/schemas/QueryNotPredicateAst'
                or: '#/components/schemas/QueryBoolPredicateAst'
                semantic: '#/components/schemas/QuerySemanticPredicateAst'
                sequence: '#/components/schemas/QuerySequencePredicateAst'
              propertyName: kind
            oneOf:
              - $ref: '#/components/schemas/QueryFieldPredicateAst'
              - $ref: '#/components/schemas/QueryNotPredicateAst'
              - $ref: '#/components/schemas/QueryBoolPredicateAst'
              - $ref: '#/components/schemas/QueryExistsPredicateAst'
              - $ref: '#/components/schemas/QuerySequencePredicateAst'
              - $ref: '#/components/schemas/QueryTextPredicateAst'
              - $ref: '#/components/schemas/QuerySemanticPredicateAst'
              - $ref: '#/components/schemas/QueryLineagePredicateAst'
          type: array
      required: [kind]
      type: object

    QueryExistsPredicateAst:
      description: Holds when one of the session's own units of this kind satisfies the child.
      additionalProperties: false
      properties:
        kind: { const: exists, default: exists, type: string }
        unit:
          enum: [message, action, block, assertion, file, run, observed-event, context-snapshot, delegation]
          type: string
        child:
          discriminator:
            mapping:
              and: '#/components/schemas/QueryBoolPredicateAst'
              exists: '#/components/schemas/QueryExistsPredicateAst'
              field: '#/components/schemas/QueryFieldPredicateAst'
              fts: '#/components/schemas/QueryTextPredicateAst'
              lineage: '#/components/schemas/QueryLineagePredicateAst'
              not: '#/components/schemas/QueryNotPredicateAst'
              or: '#/components/schemas/QueryBoolPredicateAst'
              semantic: '#/components/schemas/QuerySemanticPredicateAst'
              sequence: '#/components/schemas/QuerySequencePredicateAst'
            propertyName: kind
          oneOf:
            - $ref: '#/components/schemas/QueryFieldPredicateAst'
            - $ref: '#/components/schemas/QueryNotPredicateAst'
            - $ref: '#/components/schemas/QueryBoolPredicateAst'
            - $ref: '#/components/schemas/QueryExistsPredicateAst'
            - $ref: '#/components/schemas/QuerySequencePredicateAst'
            - $ref: '#/components/schemas/QueryTextPredicateAst'
            - $ref: '#/components/schemas/QuerySemanticPredicateAst'
            - $ref: '#/components/schemas/QueryLineagePredicateAst'
      required: [unit, child]
      type: object

    QueryExpressionAstNodeAst:
      description: A parsed expression. `entry` tells which form it was written in.
      additionalProperties: false
      properties:
        entry: { enum: [json, reference_pipeline, unit_source, boolean, compact], type: string }
        clauses:
          anyOf: [{ items: { $ref: '#/components/schemas/QueryExpressionClauseAst' }, type: array }, { type: 'null' }]
          default: null
        predicate:
          anyOf:
            - discriminator:
                mapping:
                  and: '#/components/schemas/QueryBoolPredicateAst'
                  exists: '#/components/schemas/QueryExistsPredicateAst'
                  field: '#/components/schemas/QueryFieldPredicateAst'
                  fts: '#/components/schemas/QueryTextPredicateAst'
                  lineage: '#/components/schemas/QueryLineagePredicateAst'
                  not: '#/components/schemas/QueryNotPredicateAst'
                  or: '#/components/schemas/QueryBoolPredicateAst'
                  semantic: '#/components/schemas/QuerySemanticPredicateAst'
                  sequence: '#/components/schemas/QuerySequencePredicateAst'
                propertyName: kind
              oneOf:
                - $ref: '#/components/schemas/QueryFieldPredicateAst'
                - $ref: '#/components/schemas/QueryNotPredicateAst'
                - $ref: '#/components/schemas/QueryBoolPredicateAst'
                - $ref: '#/components/schemas/QueryExistsPredicateAst'
                - $ref: '#/components/schemas/QuerySequencePredicateAst'
                - $ref: '#/components/schemas/QueryTextPredicateAst'
                - $ref: '#/components/schemas/QuerySemanticPredicateAst'
                - $ref: '#/components/schemas/QueryLineagePredicateAst'
            - { type: 'null' }
          default: null
        unit_source: { anyOf: [{ $ref: '#/components/schemas/QueryUnitSourceAst' }, { type: 'null' }], default: null }
        reference_pipeline:
          anyOf: [{ $ref: '#/components/schemas/ReferenceQueryPipelineAst' }, { type: 'null' }]
          default: null
      required: [entry]
      type: object

    QueryExpressionClauseAst:
      description: One clause of an expression, as it was parsed.
      additionalProperties: false
      properties:
        kind: { enum: [field, count, count_range, date, date_range, text, json], type: string }
        field: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        value: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        negated: { default: false, type: boolean }
        quoted: { default: false, type: boolean }
        op: { anyOf: [{ enum: ['=', '>', '>=', '<', '<='], type: string }, { type: 'null' }], default: null }
        number: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        min_number: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        max_number: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        min_value: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        max_value: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [kind]
      type: object

    QueryFieldPredicateAst:
      description: Compares one of the fields that queries support with some values.
      additionalProperties: false
      properties:
        kind: { const: field, default: field, type: string }
        field: { type: string }
        op: { default: '=', enum: ['=', '>', '>=', '<', '<='], type: string }
        values: { items: { type: string }, type: array }
        field_ref: { anyOf: [{ $ref: '#/components/schemas/QueryFieldRefAst' }, { type: 'null' }], default: null }
      required: [field]
      type: object

    QueryFieldRefAst:
      description: The field that a comparison names, once it has been checked.
      additionalProperties: false
      properties:
        scope: { enum: [session, unit], type: string }
        name: { type: string }
        source_name: { type: string }
        unit: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [scope, name, source_name]
      type: object

    QueryLineagePredicateAst:
      description: Holds for the sessions in the same logical lineage as the seed.
      additionalProperties: false
      properties:
        kind: { const: lineage, default: lineage, type: string }
        unit: { const: session, default: session, type: string }
        seed_session_id: { type: string }
      required: [seed_session_id]
      type: object

    QueryLoweringPlanAst:
      description: How an expression will be run.
      additionalProperties: false
      properties:
        lowerer: { type: string }
        selected_units: { items: { type: string }, type: array }
        execution_legs: { items: { type: string }, type: array }
        plan_description: { items: { type: string }, type: array }
        compatibility_selector: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        pipeline: { anyOf: [{ $ref: '#/components/schemas/QueryUnitPipelineAst' }, { type: 'null' }], default: null }
        pipeline_stages:
          anyOf:
            - items:
                discriminator:
                  mapping:
                    count: '#/components/schemas/QueryUnitCountStageAst'
                    group: '#/components/schemas/QueryUnitGroupStageAst'
                    limit: '#/components/schemas/QueryUnitLimitStageAst'
                    offset: '#/components/schemas/QueryUnitOffsetStageAst'
                    session_scope: '#/components/schemas/QueryUnitSessionScopeStageAst'
                    sort: '#/components/schemas/QueryUnitSortStageAst'
                    terminal: '#/components/schemas/QueryUnitTerminalStageAst'
                    transform: '#/components/schemas/QueryUnitTransformStageAst'
                  propertyName: kind
                oneOf:
                  - $ref: '#/components/schemas/QueryUnitSessionScopeStageAst'
                  - $ref: '#/components/schemas/QueryUnitSortStageAst'
                  - $ref: '#/components/schemas/QueryUnitLimitStageAst'
                  - $ref: '#/components/schemas/QueryUnitOffsetStageAst'
                  - $ref: '#/components/schemas/QueryUnitGroupStageAst'
                  - $ref: '#/components/schemas/QueryUnitCountStageAst'
                  - $ref: '#/components/schemas/QueryUnitTransformStageAst'
                  - $ref: '#/components/schemas/QueryUnitTerminalStageAst'
              type: array
            - { type: 'null' }
          default: null
        reference_lineage: { anyOf: [{ items: { type: string }, type: array }, { type: 'null' }], default: null }
      required: [lowerer]
      type: object

    QueryNotPredicateAst:
      description: Holds when its child does not.
      additionalProperties: false
      properties:
        kind: { const: not, default: not, type: string }
        child:
          discriminator:
            mapping:
              and: '#/components/schemas/QueryBoolPredicateAst'
              exists: '#/components/schemas/QueryExistsPredicateAst'
              field: '#/components/schemas/QueryFieldPredicateAst'
              fts: '#/components/schemas/QueryTextPredicateAst'
              lineage: '#/components/schemas/QueryLineagePredicateAst'
              not: '#/components/schemas/QueryNotPredicateAst'
              or: '#/components/schemas/QueryBoolPredicateAst'
              semantic: '#/components/schemas/QuerySemanticPredicateAst'
              sequence: '#/components/schemas/QuerySequencePredicateAst'
            propertyName: kind
          oneOf:
            - $ref: '#/components/schemas/QueryFieldPredicateAst'
            - $ref: '#/components/schemas/QueryNotPredicateAst'
            - $ref: '#/components/schemas/QueryBoolPredicateAst'
            - $ref: '#/components/schemas/QueryExistsPredicateAst'
            - $ref: '#/components/schemas/QuerySequencePredicateAst'
            - $ref: '#/components/schemas/QueryTextPredicateAst'
            - $ref: '#/components/schemas/QuerySemanticPredicateAst'
            - $ref: '#/components/schemas/QueryLineagePredicateAst'
      required: [child]
      type: object

    QuerySemanticPredicateAst:
      description: Matches the text of a session's messages and blocks by meaning, with vectors.
      additionalProperties: false
      properties:
        kind: { const: semantic, default: semantic, type: string }
        unit: { const: session, default: session, type: string }
        text: { type: string }
      required: [text]
      type: object

    QuerySequenceConstraintAst:
      description: How one step of a sequence must follow the step before it.
      additionalProperties: false
      properties:
        kind: { default: ordered, enum: [ordered, next, within], type: string }
        within_ms: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
      type: object

    QuerySequencePredicateAst:
      description: Holds when a session has these actions in this order.
      additionalProperties: false
      properties:
        kind: { const: sequence, default: sequence, type: string }
        unit: { const: action, default: action, type: string }
        steps:
          items:
            discriminator:
              mapping:
                and: '#/components/schemas/QueryBoolPredicateAst'
                exists: '#/components/schemas/QueryExistsPredicateAst'
                field: '#/components/schemas/QueryFieldPredicateAst'
                fts: '#/components/schemas/QueryTextPredicateAst'
                lineage: '#/components/schemas/QueryLineagePredicateAst'
                not: '#/components/schemas/QueryNotPredicateAst'
                or: '#/components/schemas/QueryBoolPredicateAst'
                semantic: '#/components/schemas/QuerySemanticPredicateAst'
                sequence: '#/components/schemas/QuerySequencePredicateAst'
              propertyName: kind
            oneOf:
              - $ref: '#/components/schemas/QueryFieldPredicateAst'
              - $ref: '#/components/schemas/QueryNotPredicateAst'
              - $ref: '#/components/schemas/QueryBoolPredicateAst'
              - $ref: '#/components/schemas/QueryExistsPredicateAst'
              - $ref: '#/components/schemas/QuerySequencePredicateAst'
              - $ref: '#/components/schemas/QueryTextPredicateAst'
              - $ref: '#/components/schemas/QuerySemanticPredicateAst'
              - $ref: '#/components/schemas/QueryLineagePredicateAst'
          type: array
        constraints: { items: { $ref: '#/components/schemas/QuerySequenceConstraintAst' }, type: array }
        actions: { items: { type: string }, type: array }
      type: object

    QueryTextPredicateAst:
      description: Matches the text of a session's messages and blocks by its words, with the full-text index.
      additionalProperties: false
      properties:
        kind: { const: fts, default: fts, type: string }
        unit: { const: session, default: session, type: string }
        text: { type: string }
      required: [text]
      type: object

    QueryUnitCountStageAst:
      description: A stage that counts rows.
      additionalProperties: false
      properties:
        kind: { const: count, default: count, type: string }
        metric: { const: count, default: count, type: string }
      type: object

    QueryUnitGroupStageAst:
      description: A stage that groups rows by one field or several.
      additionalProperties: false
      properties:
        kind: { const: group, default: group, type: string }
        field: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        fields: { anyOf: [{ items: { type: string }, type: array }, { type: 'null' }], default: null }
      type: object

    QueryUnitLimitStageAst:
      description: A stage that keeps the first rows.
      additionalProperties: false
      properties:
        kind: { const: limit, default: limit, type: string }
        value: { type: integer }
      required: [value]
      type: object

    QueryUnitOffsetStageAst:
      description: A stage that skips the first rows.
      additionalProperties: false
      properties:
        kind: { const: offset, default: offset, type: string }
        value: { type: integer }
      required: [value]
      type: object

    QueryUnitPipelineAst:
      description: A source of units, and the stages that its rows pass through.
      additionalProperties: false
      properties:
        source: { $ref: '#/components/schemas/QueryUnitPipelineSourceAst' }
        stages:
          items:
            discriminator:
              mapping:
                count: '#/components/schemas/QueryUnitCountStageAst'
                group: '#/components/schemas/QueryUnitGroupStageAst'
                limit: '#/components/schemas/QueryUnitLimitStageAst'
                offset: '#/components/schemas/QueryUnitOffsetStageAst'
                session_scope: '#/components/schemas/QueryUnitSessionScopeStageAst'
                sort: '#/components/schemas/QueryUnitSortStageAst'
                terminal: '#/components/schemas/QueryUnitTerminalStageAst'
                transform: '#/components/schemas/QueryUnitTransformStageAst'
              propertyName: kind
            oneOf:
              - $ref: '#/components/schemas/QueryUnitSessionScopeStageAst'
              - $ref: '#/components/schemas/QueryUnitSortStageAst'
              - $ref: '#/components/schemas/QueryUnitLimitStageAst'
              - $ref: '#/components/schemas/QueryUnitOffsetStageAst'
              - $ref: '#/components/schemas/QueryUnitGroupStageAst'
              - $ref: '#/components/schemas/QueryUnitCountStageAst'
              - $ref: '#/components/schemas/QueryUnitTransformStageAst'
              - $ref: '#/components/schemas/QueryUnitTerminalStageAst'
          type: array
        session_scope:
          anyOf:
            - discriminator:
                mapping:
                  and: '#/components/schemas/QueryBoolPredicateAst'
                  exists: '#/components/schemas/QueryExistsPredicateAst'
                  field: '#/components/schemas/QueryFieldPredicateAst'
                  fts: '#/components/schemas/QueryTextPredicateAst'
                  lineage: '#/components/schemas/QueryLineagePredicateAst'
                  not: '#/components/schemas/QueryNotPredicateAst'
                  or: '#/components/schemas/QueryBoolPredicateAst'
                  semantic: '#/components/schemas/QuerySemanticPredicateAst'
                  sequence: '#/components/schemas/QuerySequencePredicateAst'
                propertyName: kind
              oneOf:
                - $ref: '#/components/schemas/QueryFieldPredicateAst'
                - $ref: '#/components/schemas/QueryNotPredicateAst'
                - $ref: '#/components/schemas/QueryBoolPredicateAst'
                - $ref: '#/components/schemas/QueryExistsPredicateAst'
                - $ref: '#/components/schemas/QuerySequencePredicateAst'
                - $ref: '#/components/schemas/QueryTextPredicateAst'
                - $ref: '#/components/schemas/QuerySemanticPredicateAst'
                - $ref: '#/components/schemas/QueryLineagePredicateAst'
            - { type: 'null' }
          default: null
        result:
          anyOf: [{ $ref: '#/components/schemas/QueryUnitPipelineResultAst' }, { type: 'null' }]
          default: null
      required: [source]
      type: object

    QueryUnitPipelineResultAst:
      description: How a pipeline's result is sorted, grouped, aggregated and paged.
      additionalProperties: false
      properties:
        sort: { anyOf: [{ $ref: '#/components/schemas/QueryUnitSortSpecAst' }, { type: 'null' }], default: null }
        group_by: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        aggregate: { anyOf: [{ const: count, type: string }, { type: 'null' }], default: null }
        limit: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        offset: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
      type: object

    QueryUnitPipelineSourceAst:
      description: The units that a pipeline starts from, and the predicate that selects them.
      additionalProperties: false
      properties:
        unit:
          enum: [message, action, block, assertion, file, run, observed-event, context-snapshot, delegation]
          type: string
        predicate:
          discriminator:
            mapping:
              and: '#/components/schemas/QueryBoolPredicateAst'
              exists: '#/components/schemas/QueryExistsPredicateAst'
              field: '#/components/schemas/QueryFieldPredicateAst'
              fts: '#/components/schemas/QueryTextPredicateAst'
              lineage: '#/components/schemas/QueryLineagePredicateAst'
              not: '#/components/schemas/QueryNotPredicateAst'
              or: '#/components/schemas/QueryBoolPredicateAst'
              semantic: '#/components/schemas/QuerySemanticPredicateAst'
              sequence: '#/components/schemas/QuerySequencePredicateAst'
            propertyName: kind
          oneOf:
            - $ref: '#/components/schemas/QueryFieldPredicateAst'
            - $ref: '#/components/schemas/QueryNotPredicateAst'
            - $ref: '#/components/schemas/QueryBoolPredicateAst'
            - $ref: '#/components/schemas/QueryExistsPredicateAst'
            - $ref: '#/components/schemas/QuerySequencePredicateAst'
            - $ref: '#/components/schemas/QueryTextPredicateAst'
            - $ref: '#/components/schemas/QuerySemanticPredicateAst'
            - $ref: '#/components/schemas/QueryLineagePredicateAst'
      required: [unit, predicate]
      type: object

    QueryUnitSessionScopeStageAst:
      description: A stage that keeps the rows whose session satisfies a predicate.
      additionalProperties: false
      properties:
        kind: { const: session_scope, default: session_scope, type: string }
        predicate:
          discriminator:
            mapping:
              and: '#/components/schemas/QueryBoolPredicateAst'
              exists: '#/components/schemas/QueryExistsPredicateAst'
              field: '#/components/schemas/QueryFieldPredicateAst'
              fts: '#/components/schemas/QueryTextPredicateAst'
              lineage: '#/components/schemas/QueryLineagePredicateAst'
              not: '#/components/schemas/QueryNotPredicateAst'
              or: '#/components/schemas/QueryBoolPredicateAst'
              semantic: '#/components/schemas/QuerySemanticPredicateAst'
              sequence: '#/components/schemas/QuerySequencePredicateAst'
            propertyName: kind
          oneOf:
            - $ref: '#/components/schemas/QueryFieldPredicateAst'
            - $ref: '#/components/schemas/QueryNotPredicateAst'
            - $ref: '#/components/schemas/QueryBoolPredicateAst'
            - $ref: '#/components/schemas/QueryExistsPredicateAst'
            - $ref: '#/components/schemas/QuerySequencePredicateAst'
            - $ref: '#/components/schemas/QueryTextPredicateAst'
            - $ref: '#/components/schemas/QuerySemanticPredicateAst'
            - $ref: '#/components/schemas/QueryLineagePredicateAst'
      required: [predicate]
      type: object

    QueryUnitSortSpecAst:
      description: What to sort by, and in which direction.
      additionalProperties: false
      properties:
        field: { enum: [time, count, key], type: string }
        direction: { default: asc, enum: [asc, desc], type: string }
      required: [field]
      type: object

    QueryUnitSortStageAst:
      description: A stage that sorts rows.
      additionalProperties: false
      properties:
        kind: { const: sort, default: sort, type: string }
        sort: { $ref: '#/components/schemas/QueryUnitSortSpecAst' }
      required: [sort]
      type: object

    QueryUnitSourceAst:
      description: A parsed `<source> where ...` expression, with its pipeline.
      additionalProperties: false
      properties:
        unit:
          enum: [message, action, block, assertion, file, run, observed-event, context-snapshot, delegation]
          type: string
        predicate:
          discriminator:
            mapping:
              and: '#/components/schemas/QueryBoolPredicateAst'
              exists: '#/components/schemas/QueryExistsPredicateAst'
              field: '#/components/schemas/QueryFieldPredicateAst'
              fts: '#/components/schemas/QueryTextPredicateAst'
              lineage: '#/components/schemas/QueryLineagePredicateAst'
              not: '#/components/schemas/QueryNotPredicateAst'
              or: '#/components/schemas/QueryBoolPredicateAst'
              semantic: '#/components/schemas/QuerySemanticPredicateAst'
              sequence: '#/components/schemas/QuerySequencePredicateAst'
            propertyName: kind
          oneOf:
            - $ref: '#/components/schemas/QueryFieldPredicateAst'
            - $ref: '#/components/schemas/QueryNotPredicateAst'
            - $ref: '#/components/schemas/QueryBoolPredicateAst'
            - $ref: '#/components/schemas/QueryExistsPredicateAst'
            - $ref: '#/components/schemas/QuerySequencePredicateAst'
            - $ref: '#/components/schemas/QueryTextPredicateAst'
            - $ref: '#/components/schemas/QuerySemanticPredicateAst'
            - $ref: '#/components/schemas/QueryLineagePredicateAst'
        session_predicate:
          anyOf:
            - discriminator:
                mapping:
                  and: '#/components/schemas/QueryBoolPredicateAst'
                  exists: '#/components/schemas/QueryExistsPredicateAst'
                  field: '#/components/schemas/QueryFieldPredicateAst'
                  fts: '#/components/schemas/QueryTextPredicateAst'
                  lineage: '#/components/schemas/QueryLineagePredicateAst'
                  not: '#/components/schemas/QueryNotPredicateAst'
                  or: '#/components/schemas/QueryBoolPredicateAst'
                  semantic: '#/components/schemas/QuerySemanticPredicateAst'
                  sequence: '#/components/schemas/QuerySequencePredicateAst'
                propertyName: kind
              oneOf:
                - $ref: '#/components/schemas/QueryFieldPredicateAst'
                - $ref: '#/components/schemas/QueryNotPredicateAst'
                - $ref: '#/components/schemas/QueryBoolPredicateAst'
                - $ref: '#/components/schemas/QueryExistsPredicateAst'
                - $ref: '#/components/schemas/QuerySequencePredicateAst'
                - $ref: '#/components/schemas/QueryTextPredicateAst'
                - $ref: '#/components/schemas/QuerySemanticPredicateAst'
                - $ref: '#/components/schemas/QueryLineagePredicateAst'
            - { type: 'null' }
          default: null
        limit: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        offset: { anyOf: [{ type: integer }, { type: 'null' }], default: null }
        sort: { anyOf: [{ $ref: '#/components/schemas/QueryUnitSortSpecAst' }, { type: 'null' }], default: null }
        group_by: { anyOf: [{ type: string }, { type: 'null' }], default: null }
        aggregate: { anyOf: [{ const: count, type: string }, { type: 'null' }], default: null }
        pipeline_stages:
          items:
            discriminator:
              mapping:
                count: '#/components/schemas/QueryUnitCountStageAst'
                group: '#/components/schemas/QueryUnitGroupStageAst'
                limit: '#/components/schemas/QueryUnitLimitStageAst'
                offset: '#/components/schemas/QueryUnitOffsetStageAst'
                session_scope: '#/components/schemas/QueryUnitSessionScopeStageAst'
                sort: '#/components/schemas/QueryUnitSortStageAst'
                terminal: '#/components/schemas/QueryUnitTerminalStageAst'
                transform: '#/components/schemas/QueryUnitTransformStageAst'
              propertyName: kind
            oneOf:
              - $ref: '#/components/schemas/QueryUnitSessionScopeStageAst'
              - $ref: '#/components/schemas/QueryUnitSortStageAst'
              - $ref: '#/components/schemas/QueryUnitLimitStageAst'
              - $ref: '#/components/schemas/QueryUnitOffsetStageAst'
              - $ref: '#/components/schemas/QueryUnitGroupStageAst'
              - $ref: '#/components/schemas/QueryUnitCountStageAst'
              - $ref: '#/components/schemas/QueryUnitTransformStageAst'
              - $ref: '#/components/schemas/QueryUnitTerminalStageAst'
          type: array
        pipeline: { $ref: '#/components/schemas/QueryUnitPipelineAst' }
      required: [unit, predicate, pipeline]
      type: object

    QueryUnitTerminalStageAst:
      description: A last stage, which acts on the rows.
      additionalProperties: false
      properties:
        kind: { const: terminal, default: terminal, type: string }
        action: { type: string }
        args: { anyOf: [{ additionalProperties: { type: string }, type: object }, { type: 'null' }], default: null }
      required: [action]
      type: object

    QueryUnitTransformStageAst:
      description: A stage that applies a named transform to the rows.
      additionalProperties: false
      properties:
        kind: { const: transform, default: transform, type: string }
        name: { type: string }
        args: { anyOf: [{ additionalProperties: { type: string }, type: object }, { type: 'null' }], default: null }
      required: [name]
      type: object

    RefOperandAst:
      description: A stored reference that a pipeline starts from, and how it is evaluated.
      additionalProperties: false
      properties:
        kind: { const: ref_operand, default: ref_operand, type: string }
        reference: { type: string }
        reference_kind: { type: string }
        evaluation_mode: { enum: [re-evaluate, retained, resolver-defined], type: string }
        grain: { anyOf: [{ type: string }, { type: 'null' }], default: null }
      required: [reference, reference_kind, evaluation_mode]
      type: object

    ReferenceQueryPipelineAst:
      description: A pipeline that starts from a stored reference.
      additionalProperties: false
      properties:
        source: { $ref: '#/components/schemas/RefOperandAst' }
        stages: { items: { type: string }, type: array }
      required: [source]
      type: object

    QueryExpressionExplanationAst:
      description: >-
        The explanation of an expression: how it was parsed and how it will be run. MCP's `explain` returns it for the
        kind `query`. `schema_version` names the shape, which grows only by additions.
      additionalProperties: false
      properties:
        schema_version: { const: polylogue.query-explain-ast.v1, default: polylogue.query-explain-ast.v1, type: string }
        source_text: { type: string }
        clauses: { items: { $ref: '#/components/schemas/QueryExpressionClauseAst' }, type: array }
        predicate:
          anyOf:
            - discriminator:
                mapping:
                  and: '#/components/schemas/QueryBoolPredicateAst'
                  exists: '#/components/schemas/QueryExistsPredicateAst'
                  field: '#/components/schemas/QueryFieldPredicateAst'
                  fts: '#/components/schemas/QueryTextPredicateAst'
                  lineage: '#/components/schemas/QueryLineagePredicateAst'
                  not: '#/components/schemas/QueryNotPredicateAst'
                  or: '#/components/schemas/QueryBoolPredicateAst'
                  semantic: '#/components/schemas/QuerySemanticPredicateAst'
                  sequence: '#/components/schemas/QuerySequencePredicateAst'
                propertyName: kind
              oneOf:
                - $ref: '#/components/schemas/QueryFieldPredicateAst'
                - $ref: '#/components/schemas/QueryNotPredicateAst'
                - $ref: '#/components/schemas/QueryBoolPredicateAst'
                - $ref: '#/components/schemas/QueryExistsPredicateAst'
                - $ref: '#/components/schemas/QuerySequencePredicateAst'
                - $ref: '#/components/schemas/QueryTextPredicateAst'
                - $ref: '#/components/schemas/QuerySemanticPredicateAst'
                - $ref: '#/components/schemas/QueryLineagePredicateAst'
            - { type: 'null' }
          default: null
        ast: { anyOf: [{ $ref: '#/components/schemas/QueryExpressionAstNodeAst' }, { type: 'null' }], default: null }
        lowerer: { type: string }
        lowering_plan:
          anyOf: [{ $ref: '#/components/schemas/QueryLoweringPlanAst' }, { type: 'null' }]
          default: null
        selected_units: { items: { type: string }, type: array }
        execution_legs: { items: { type: string }, type: array }
        plan_description: { items: { type: string }, type: array }
        unsupported_nodes: { items: { type: string }, type: array }
      required: [source_text, lowerer]
      type: object

  securitySchemes:
    machineBearer:
      type: http
      scheme: bearer
      bearerFormat: opaque
      description: The token for programs. It is the Host's own bearer token.
    webCredentialCookie:
      type: apiKey
      in: cookie
      name: polylogue_web_credential
      description: >-
        The credential for browsers, from bootstrapWebCredential. It is short-lived, works from one origin, and is
        hidden from scripts. A page sends it with `credentials: same-origin` and never reads it.

  x-polylogue-ranking-policy:
    default: mixed-bm25-rrf-vector
    version: '1'
    description: >-
      A SearchEnvelope says how it is ordered, in `ranking_policy` and `ranking_policy_version`. A client should pin a
      version that it knows, and treat a new one as a change to the contract.

# The inventory of the archive's routes, with the stability and the credential of each. Only those under `paths` are
# specified in full.
x-polylogue-route-contracts:
  - method: GET
    pattern: /
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: text/html web shell
    notes: Only the page's shell. Its script gets a cookie credential before it calls `/api`.
  - method: GET
    pattern: /app
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: semantic archive overview HTML
    notes: Rendered by the server. Scripts add only the controls that fetch a bounded next page.
  - method: GET
    pattern: /app/observability
    kind: browser_shell
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: semantic observability HTML
    notes: >-
      The registry and status, rendered by the server. It embeds evidence, so it needs a credential if one is
      configured.
  - method: GET
    pattern: /app/cost
    kind: browser_shell
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: semantic cost/usage HTML
    notes: >-
      Cost totals, usage over time and detail by session, rendered by the server from the registry. It embeds spending,
      so it needs a credential if one is configured.
  - method: GET
    pattern: /app/sessions
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: semantic session list HTML
    notes: Sessions by origin, date and repository, rendered by the server. Scripts add only bounded paging.
  - method: GET
    pattern: /app/sessions/:session_id
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: semantic session read HTML
    notes: A session's header, lineage and messages, rendered by the server. Scripts add paging.
  - method: GET
    pattern: /app/search
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: semantic search results HTML
    notes: Ranked hits from a SearchEnvelope, rendered by the server. Scripts add only paging by cursor.
  - method: GET
    pattern: /app/assets/:asset
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: manifest-governed immutable Vite asset
    notes: Serves only the files in the packaged manifest, whose names include a hash of their content.
  - method: GET
    pattern: /s/:session_id
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: text/html web shell
    notes: The shell, opened at one session.
  - method: GET
    pattern: /w/:mode
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: text/html web shell
    notes: The shell, opened in one of the registered workspace modes.
  - method: GET
    pattern: /p
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: text/html paste browser
    notes: A page of its own. Its calls to the API still need a credential.
  - method: GET
    pattern: /a
    kind: browser_shell
    stability: shell_supported
    auth_policy: unauthenticated_loopback
    response_contract: text/html attachment library
    notes: A page of its own. Its calls to the API still need a credential.
  - method: GET
    pattern: /healthz/live
    kind: operational
    stability: operational
    auth_policy: unauthenticated_loopback
    response_contract: health liveness JSON
    notes: Needs no credential, so that a service manager or a container's probe can call it.
  - method: GET
    pattern: /healthz/ready
    kind: operational
    stability: operational
    auth_policy: unauthenticated_loopback
    response_contract: health readiness JSON
    notes: Needs no credential, so that a service manager or a container's probe can call it.
  - method: GET
    pattern: /metrics
    kind: operational
    stability: operational
    auth_policy: unauthenticated_loopback
    response_contract: Prometheus text exposition
    notes: Needs no credential, so that Prometheus can scrape it. It shows nothing that was archived.
  - method: POST
    pattern: /api/web-auth/session
    kind: browser_shell
    stability: shell_supported
    auth_policy: first_party_same_origin
    response_contract: WebCredentialBootstrapPayload
    notes: Issues or rotates a scoped cookie credential. The body never has its value.
  - method: DELETE
    pattern: /api/web-auth/session
    kind: browser_shell
    stability: shell_supported
    auth_policy: first_party_same_origin
    response_contract: WebCredentialRevocationPayload
    notes: Revokes the caller's credential, and has the browser drop the cookie.
  - method: GET
    pattern: /api/health/check
    kind: operational
    stability: stable
    auth_policy: credential_if_configured
    response_contract: JSON
  - method: GET
    pattern: /api/health
    kind: operational
    stability: stable
    auth_policy: credential_if_configured
    response_contract: JSON
  - method: GET
    pattern: /api/status
    kind: operational
    stability: stable
    auth_policy: credential_if_configured
    response_contract: Daemon status JSON
  - method: GET
    pattern: /api/webui/observability
    kind: observability
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: WebUI observability projection
    notes: The registry's descriptors, a bounded number of rows, and a snapshot of each component's status.
  - method: GET
    pattern: /api/webui/freshness
    kind: observability
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: NamedSourceFreshness projection
    notes: Takes exactly one source path, and refuses to scan the whole archive.
  - method: GET
    pattern: /api/overview
    kind: read_query
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: bounded cockpit overview
    notes: Totals that disclose nothing private, readiness, and one fixed page of recent sessions.
  - method: GET
    pattern: /api/dev-loop
    kind: operational
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: DevLoopDebugPayload
    notes: Tells the shell how this branch was launched. It has listed fields only, never the environment.
  - method: GET
    pattern: /api/events
    kind: operational
    stability: stable
    auth_policy: credential_if_configured
    response_contract: SSE or JSON event poll
  - method: GET
    pattern: /api/agents/coordination
    kind: operational
    stability: stable
    auth_policy: credential_if_configured
    response_contract: AgentCoordinationPayload
    notes: The same envelope serves the command line, MCP and the console.
  - method: GET
    pattern: /api/sessions
    kind: read_query
    stability: stable
    auth_policy: credential_if_configured
    response_contract: SearchEnvelope / SessionListResponse with route_state
  - method: POST
    pattern: /api/cli/query
    kind: read_query
    stability: private
    auth_policy: credential_if_configured
    response_contract: SearchEnvelope / SessionListResponse with route_state
    notes: Served on a Unix socket only. It takes the command's parameters, and the server compiles the query.
  - method: POST
    pattern: /api/maintenance/rebuild-index
    kind: maintenance
    stability: operational
    auth_policy: bearer_if_configured_and_same_origin
    response_contract: RebuildIndexReceipt
    notes: Replays one snapshot of the sources, once, through the archive's writer.
  - method: GET
    pattern: /api/facets
    kind: read_query
    stability: stable
    auth_policy: credential_if_configured
    response_contract: FacetsResponse with route-state metadata
    notes: Leaves out the facets for repositories and actions unless they are asked for, so that a page shows sooner.
  - method: GET
    pattern: /api/query-units
    kind: read_query
    stability: stable
    auth_policy: credential_if_configured
    response_contract: QueryUnitResultEnvelope
  - method: GET
    pattern: /api/provider-usage
    kind: operational
    stability: stable
    auth_policy: credential_if_configured
    response_contract: ProviderUsageReport
    notes: >-
      Shows how usage was counted, keeping apart the provider's events, running counters, words in transcripts and
      totals by model.
  - method: GET
    pattern: /api/archive-debt
    kind: operational
    stability: stable
    auth_policy: credential_if_configured
    response_contract: ArchiveDebtListPayload
    notes: The archive's outstanding work, as rows that are the same on every surface.
  - method: GET
    pattern: /api/import/explain
    kind: operational
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: ImportExplainPayload
    notes: Explains the evidence behind a local import or source. It redacts paths unless they are asked for.
  - method: GET
    pattern: /api/refs/resolve
    kind: read_query
    stability: stable
    auth_policy: credential_if_configured
    response_contract: PublicRefResolutionPayload
  - method: GET
    pattern: /api/query-completions
    kind: read_query
    stability: stable
    auth_policy: credential_if_configured
    response_contract: query completion metadata
  - method: GET
    pattern: /api/action-affordances
    kind: read_query
    stability: stable
    auth_policy: credential_if_configured
    response_contract: ActionAffordanceListPayload
    notes: The actions that any client may offer on a query's results.
  - method: GET
    pattern: /api/read-view-profiles
    kind: read_query
    stability: stable
    auth_policy: credential_if_configured
    response_contract: read-view profile metadata
  - method: GET
    pattern: /api/assertions
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: AssertionClaimListPayload
    notes: Only reads. The console and other clients get the same claims.
  - method: GET
    pattern: /api/sources
    kind: read_detail
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: source list JSON
  - method: GET
    pattern: /api/sessions/:id
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: Session detail JSON
  - method: GET
    pattern: /api/sessions/:id/messages
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: session messages JSON
  - method: GET
    pattern: /api/sessions/:id/read
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: SessionReadViewEnvelope
    notes: Builds one of the supported views of a session, with the payload that other surfaces use.
  - method: GET
    pattern: /api/sessions/:id/raw
    kind: read_detail
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: raw session payload JSON
    notes: The raw preview must be asked for, and needs a credential.
  - method: GET
    pattern: /api/sessions/:id/cost
    kind: read_detail
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: cost JSON
  - method: GET
    pattern: /api/sessions/:id/evidence-summary
    kind: read_detail
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: bounded session evidence summary
    notes: >-
      For a transcript's header: counts of tool outcomes, the projected cost, and a capped list of lineage references.
  - method: GET
    pattern: /api/sessions/:id/provenance
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: provenance envelope
    notes: Includes the raw bytes only with `include_raw` in the query.
  - method: GET
    pattern: /api/sessions/:id/topology
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: topology envelope
  - method: GET
    pattern: /api/sessions/:id/topology/parent-chain
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: parent-chain topology envelope
  - method: GET
    pattern: /api/sessions/:id/similar
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: similar-session envelope
  - method: GET
    pattern: /api/sessions/:id/attachments
    kind: read_detail
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: session attachment envelope
  - method: GET
    pattern: /api/insights/sessions/:id
    kind: read_detail
    stability: stable
    auth_policy: credential_if_configured
    response_contract: session insights envelope
  - method: GET
    pattern: /api/webui/insights/:name
    kind: observability
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: Single WebUI insight descriptor projection
    notes: The server builds the query and reads the descriptor. A client gets only a bounded panel.
  - method: GET
    pattern: /api/raw_artifacts/:id
    kind: read_detail
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: raw artifact preview
    notes: A raw preview for the local shell. It needs a credential.
  - method: GET
    pattern: /api/thread-continue-templates
    kind: read_detail
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: thread continuation templates
  - method: GET
    pattern: /api/paste-browser
    kind: read_query
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: paste browser JSON
  - method: GET
    pattern: /api/attachments
    kind: read_query
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: attachment library JSON
  - method: GET
    pattern: /api/stack
    kind: workspace
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: stack workspace JSON
  - method: GET
    pattern: /api/compare
    kind: workspace
    stability: shell_supported
    auth_policy: credential_if_configured
    response_contract: compare workspace JSON
  - method: GET
    pattern: /api/user/marks
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: marks JSON
  - method: GET
    pattern: /api/user/annotations
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: annotations JSON
  - method: GET
    pattern: /api/user/annotations/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: annotation JSON
  - method: GET
    pattern: /api/user/saved-views
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: saved views JSON
  - method: GET
    pattern: /api/user/saved-views/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: saved view JSON
  - method: GET
    pattern: /api/user/recall-packs
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: recall packs JSON
  - method: GET
    pattern: /api/user/recall-packs/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: recall pack JSON
  - method: GET
    pattern: /api/user/workspaces
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: workspaces JSON
  - method: GET
    pattern: /api/user/workspaces/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_if_configured
    response_contract: workspace JSON
  - method: GET
    pattern: /api/maintenance/operations
    kind: maintenance
    stability: stable
    auth_policy: credential_if_configured
    response_contract: maintenance operations JSON
  - method: GET
    pattern: /api/maintenance/status/:id
    kind: maintenance
    stability: stable
    auth_policy: credential_if_configured
    response_contract: maintenance operation status JSON
  - method: POST
    pattern: /api/telemetry/mcp-calls
    kind: operational
    stability: private
    auth_policy: bearer_if_configured_and_same_origin
    response_contract: MCP call-log receipt
    notes: Telemetry from programs. The archive's writer stores it, and keeps a bounded amount.
  - method: POST
    pattern: /api/reset
    kind: maintenance
    stability: stable
    auth_policy: bearer_if_configured_and_same_origin
    response_contract: reset result JSON
  - method: POST
    pattern: /api/ingest
    kind: maintenance
    stability: stable
    auth_policy: bearer_if_configured_and_same_origin
    response_contract: ingest result JSON
  - method: POST
    pattern: /api/maintenance/plan
    kind: maintenance
    stability: stable
    auth_policy: bearer_if_configured_and_same_origin
    response_contract: maintenance operation preview
  - method: POST
    pattern: /api/maintenance/run
    kind: maintenance
    stability: stable
    auth_policy: bearer_if_configured_and_same_origin
    response_contract: maintenance operation result
  - method: POST
    pattern: /api/user/marks
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: POST
    pattern: /api/user/annotations
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: POST
    pattern: /api/user/saved-views
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: POST
    pattern: /api/user/recall-packs
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: POST
    pattern: /api/user/workspaces
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: DELETE
    pattern: /api/user/marks
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: DELETE
    pattern: /api/user/annotations/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: DELETE
    pattern: /api/user/saved-views/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: DELETE
    pattern: /api/user/recall-packs/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope
  - method: DELETE
    pattern: /api/user/workspaces/:id
    kind: user_overlay
    stability: stable
    auth_policy: credential_and_same_origin
    response_contract: mutation envelope

x-polylogue-query-ast:
  schema_version: polylogue.query-explain-ast.v1
  description: >-
    The one versioned shape that explains any query: its predicate tree, its pipeline and its plan. It covers compact
    queries with fields, Boolean ones (`sessions where ...`), unit sources (`actions where ...`) and pipelines from a
    stored reference (`from result-set:... | ...`). MCP's `explain`, with `kind` set to `query`, returns it.
  schema: '#/components/schemas/QueryExpressionExplanationAst'
