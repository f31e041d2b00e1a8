openapi: 3.1.0
info:
  title: Conifer archive browsing
  version: 1.0.0
  description: >-
    The routes of the inventory in search.yaml that read the archive, and the payloads of readSessionView. They answer on
    the control port, with the credentials of search.yaml. Each failure is that contract's QueryErrorPayload.
paths:
  /healthz/live:
    get:
      operationId: getLiveness
      summary: Says that the process runs. It needs no credential.
      responses:
        '200': {description: It runs., content: {application/json: {schema: {$ref: '#/components/schemas/Liveness'}}}}
  /healthz/ready:
    get:
      operationId: getReadiness
      summary: Says whether the archive can answer. It needs no credential.
      responses:
        '200': {description: It can., content: {application/json: {schema: {$ref: '#/components/schemas/Readiness'}}}}
        '503': {description: It cannot., content: {application/json: {schema: {$ref: '#/components/schemas/Readiness'}}}}
  /metrics:
    get:
      operationId: getMetrics
      summary: Gives counts and sizes in Prometheus's text format. It needs no credential.
      responses:
        '200': {description: The metrics., content: {text/plain: {schema: {type: string}}}}
  /api/health:
    get:
      operationId: getHealth
      summary: Describes the archive's files.
      responses:
        '200': {description: Their state., content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}}
  /api/health/check:
    get:
      operationId: checkHealth
      summary: Says whether anything needs attention.
      responses:
        '200': {description: Nothing does., content: {application/json: {schema: {$ref: '#/components/schemas/Verdict'}}}}
        '503': {description: Something does., content: {application/json: {schema: {$ref: '#/components/schemas/Verdict'}}}}
  /api/overview:
    get:
      operationId: getOverview
      summary: Gives the totals, and the ten newest sessions.
      responses:
        '200': {description: The overview., content: {application/json: {schema: {$ref: '#/components/schemas/Overview'}}}}
  /api/facets:
    get:
      operationId: getFacets
      summary: Counts sessions by their values, in the whole archive and among those that a query finds.
      description: It also takes the filters that searchSessions takes, such as `origin` and `repo`.
      parameters:
        - {name: query, in: query, schema: {type: string}}
        - name: include_deferred
          in: query
          description: 1 or true adds the families beyond `origins` and `tags`.
          schema: {$ref: '#/components/schemas/Switch'}
      responses:
        '200': {description: The counts., content: {application/json: {schema: {$ref: '#/components/schemas/Facets'}}}}
        '400': {description: The query is malformed.}
  /api/provider-usage:
    get:
      operationId: getUsage
      summary: Sums the tokens that providers reported, with each reply counted once.
      parameters:
        - {name: origin, in: query, schema: {type: string}}
        - name: detail
          in: query
          description: '`headline` leaves out `days` and `sessions`.'
          schema: {type: string, enum: [full, headline], default: full}
      responses:
        '200': {description: The sums., content: {application/json: {schema: {$ref: '#/components/schemas/UsageReport'}}}}
        '409': {description: prices.toml cannot be used.}
  /api/events:
    get:
      operationId: getEvents
      summary: Tells of changes to what is imported, as server-sent events or as one reply.
      parameters:
        - {name: since, in: query, description: The last id that was seen., schema: {type: integer, minimum: 0}}
        - {name: Last-Event-ID, in: header, description: Goes before `since`., schema: {type: integer, minimum: 0}}
        - {name: kinds, in: query, description: The kinds to keep with commas between., schema: {type: string}}
        - {name: poll, in: query, description: 1 or true answers at once., schema: {$ref: '#/components/schemas/Switch'}}
        - name: max_seconds
          in: query
          description: How long the stream stays open, up to 300.
          schema: {type: integer, minimum: 1, default: 30}
      responses:
        '200':
          description: The events. In a stream, each is named by its kind and has an Event as its data.
          content:
            application/json: {schema: {$ref: '#/components/schemas/EventPage'}}
            text/event-stream: {schema: {type: string}}
        '400': {description: A kind is unknown.}
  /api/read-view-profiles:
    get:
      operationId: listViewProfiles
      summary: Describes the views of readSessionView.
      responses:
        '200': {description: The views., content: {application/json: {schema: {$ref: '#/components/schemas/ViewProfiles'}}}}
  /api/action-affordances:
    get:
      operationId: listAffordances
      summary: Describes what a client may offer to do with results.
      responses:
        '200': {description: The actions., content: {application/json: {schema: {$ref: '#/components/schemas/Affordances'}}}}
  /api/sessions/{session_id}:
    parameters: [&session {name: session_id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getSession
      summary: Gives a session with its first 10,000 messages.
      parameters:
        - name: shape
          in: query
          description: '`summary` leaves out the messages.'
          schema: {type: string, enum: [full, summary], default: full}
      responses:
        '200': {description: The session., content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}}
        '400': &ambiguous {description: The id is the start of several sessions' ids.}
        '404': &unknown {description: No session has this id.}
  /api/sessions/{session_id}/messages:
    parameters: [*session]
    get:
      operationId: listMessages
      summary: Gives a page of a session's messages, in order.
      parameters:
        - {name: limit, in: query, description: Up to 1000., schema: {type: integer, minimum: 1, default: 50}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - name: around
          in: query
          description: A message's id. The page is the one that holds it, whatever `offset` says.
          schema: {type: string}
      responses:
        '200': {description: The page., content: {application/json: {schema: {$ref: '#/components/schemas/MessagePage'}}}}
        '400': *ambiguous
        '404': *unknown
  /api/sessions/{session_id}/raw:
    parameters: [*session]
    get:
      operationId: getRaw
      summary: Names the files that a session came from.
      responses:
        '200': {description: The files., content: {application/json: {schema: {$ref: '#/components/schemas/Raw'}}}}
        '400': *ambiguous
        '404': *unknown
  /api/sessions/{session_id}/cost:
    parameters: [*session]
    get:
      operationId: getCost
      summary: Sums a session's tokens, and prices them.
      responses:
        '200': {description: The sums., content: {application/json: {schema: {$ref: '#/components/schemas/Cost'}}}}
        '400': *ambiguous
        '404': *unknown
        '409': {description: prices.toml cannot be used.}
  /api/sessions/{session_id}/topology:
    parameters: [*session]
    get:
      operationId: getTopology
      summary: Gives the tree of subagents, forks and continuations that a session lies in.
      responses:
        '200': {description: The tree., content: {application/json: {schema: {$ref: '#/components/schemas/Topology'}}}}
        '400': *ambiguous
        '404': *unknown
  /api/sessions/{session_id}/topology/parent-chain:
    parameters: [*session]
    get:
      operationId: getParentChain
      summary: Gives a session's relatives.
      responses:
        '200': {description: Their ids., content: {application/json: {schema: {$ref: '#/components/schemas/ParentChain'}}}}
        '400': *ambiguous
        '404': *unknown
  /api/sessions/{session_id}/similar:
    parameters: [*session]
    get:
      operationId: listSimilar
      summary: Finds the sessions that are nearest in meaning.
      parameters:
        - {name: limit, in: query, description: Up to 200., schema: {type: integer, minimum: 1, default: 10}}
      responses:
        '200': {description: The nearest first., content: {application/json: {schema: {$ref: '#/components/schemas/Similar'}}}}
        '400': *ambiguous
        '404': *unknown
  /api/sessions/{session_id}/attachments:
    parameters: [*session]
    get:
      operationId: listAttachments
      summary: Lists the files that were attached to a session's messages.
      responses:
        '200': {description: The files., content: {application/json: {schema: {$ref: '#/components/schemas/Attachments'}}}}
        '400': *ambiguous
        '404': *unknown
components:
  schemas:
    Switch: {type: string, enum: ['0', '1', 'false', 'true']}

    # -- Health --------------------------------------------------------------------------------------------------------
    Liveness:
      type: object
      required: [status, pid, started_at, uptime_s]
      properties:
        status: {const: alive}
        pid: {type: integer}
        started_at: {type: string, format: date-time}
        uptime_s: {type: number}
      additionalProperties: false
    Severity: {type: string, enum: [ok, warning, error]}
    Check:
      type: object
      required: [name, severity, message]
      properties:
        name: {type: string}
        severity: {$ref: '#/components/schemas/Severity'}
        message: {type: string}
      additionalProperties: false
    Readiness:
      type: object
      required: [status, overall, checks, fts]
      properties:
        status: {type: string, enum: [ready, not_ready]}
        overall: {$ref: '#/components/schemas/Severity'}
        checks: {type: array, items: {$ref: '#/components/schemas/Check'}}
        fts:
          type: object
          required: [ready]
          properties: {ready: {type: boolean}}
          additionalProperties: false
      additionalProperties: false
    Verdict:
      type: object
      required: [ok, status, alerts, checks]
      properties:
        ok: {type: boolean}
        status: {type: string, enum: [healthy, unhealthy]}
        alerts: {type: integer, description: How many checks are not `ok`.}
        checks: {type: array, items: {$ref: '#/components/schemas/Check'}}
      additionalProperties: false
    Health:
      type: object
      required: [ok, db_size_bytes, wal_size_bytes, disk_free_bytes, quick_check, archive_root, daemon_version]
      properties:
        ok: {type: boolean}
        db_size_bytes: {type: integer}
        wal_size_bytes: {type: integer}
        disk_free_bytes: {type: integer}
        quick_check: {type: string, description: '`pass`, or what SQLite found wrong with the table of sessions.'}
        archive_root: {type: string}
        daemon_version: {type: string}
      additionalProperties: false

    # -- Totals --------------------------------------------------------------------------------------------------------
    Counts: {type: object, additionalProperties: {type: integer}}
    Totals:
      type: object
      required: [sessions, messages, words, blocks, sources, failing_sources]
      properties:
        sessions: {type: integer}
        messages: {type: integer}
        words: {type: integer}
        blocks: {type: integer}
        sources: {type: integer}
        failing_sources: {type: integer}
      additionalProperties: false
    Overview:
      type: object
      required: [totals, origins, readiness, recent]
      properties:
        totals: {$ref: '#/components/schemas/Totals'}
        origins: {$ref: '#/components/schemas/Counts'}
        readiness: {$ref: '#/components/schemas/Readiness'}
        recent: {type: array, items: {$ref: '#/components/schemas/Session'}}
      additionalProperties: false
    FacetCounts:
      type: object
      description: The first three maps count sessions, the next two messages, and the last tool calls.
      required: [total_sessions, total_messages, origins, tags]
      properties: &facet-counts
        total_sessions: {type: integer}
        total_messages: {type: integer}
        origins: {$ref: '#/components/schemas/Counts'}
        tags: {$ref: '#/components/schemas/Counts'}
        repos: {$ref: '#/components/schemas/Counts'}
        role_counts: {$ref: '#/components/schemas/Counts'}
        message_types: {$ref: '#/components/schemas/Counts'}
        action_types: {$ref: '#/components/schemas/Counts'}
      additionalProperties: false
    Facets:
      type: object
      description: The members of `scoped` are repeated at the top.
      required: [total_sessions, total_messages, origins, tags, scoped, global, scoped_to_query, idf, deferred_families]
      properties:
        <<: *facet-counts
        scoped: {$ref: '#/components/schemas/FacetCounts'}
        global: {$ref: '#/components/schemas/FacetCounts'}
        scoped_to_query: {type: boolean}
        idf:
          type: object
          description: 'For each family that counts sessions, how rare each value is: ln(all sessions / those with it).'
          additionalProperties: {$ref: '#/components/schemas/Rarities'}
        deferred_families: {type: array, items: {type: string}}
      additionalProperties: false
    Rarities: {type: object, additionalProperties: {type: number}}

    # -- Usage ---------------------------------------------------------------------------------------------------------
    Price:
      type: object
      description: Dollars per million tokens. The cache's prices default to that of input.
      required: [input, output]
      properties:
        input: {type: number, minimum: 0}
        output: {type: number, minimum: 0}
        cache_read: {type: number, minimum: 0}
        cache_write: {type: number, minimum: 0}
      additionalProperties: false
    Prices:
      type: object
      description: prices.toml, by model.
      additionalProperties: {$ref: '#/components/schemas/Price'}
    Tokens:
      type: object
      description: Input leaves out what the cache read or wrote. Output includes reasoning.
      required: [input_tokens, output_tokens, cached_input_tokens, cache_write_tokens, reasoning_output_tokens, total_tokens]
      properties:
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        cached_input_tokens: {type: integer}
        cache_write_tokens: {type: integer}
        reasoning_output_tokens: {type: integer}
        total_tokens: {type: integer}
      additionalProperties: false
    Spend:
      type: object
      description: What one model, origin, day or session used.
      required: [key, replies, usage, usd, unpriced_tokens]
      properties:
        key: {type: string}
        title: {type: string, description: Of a session.}
        replies: {type: integer}
        usage: {$ref: '#/components/schemas/Tokens'}
        usd: {type: number, description: 'At API prices, for the models that have one.'}
        unpriced_tokens: {type: integer}
      additionalProperties: false
    Spends: {type: array, items: {$ref: '#/components/schemas/Spend'}}
    OriginUsage:
      type: object
      required: [origin, session_count, transcript_words, model_rollup_usage, catalog_api_equivalent_usd]
      properties:
        origin: {type: string}
        session_count: {type: integer}
        transcript_words: {type: integer, description: The only measure of an origin that reports no tokens.}
        model_rollup_usage: {$ref: '#/components/schemas/Tokens'}
        catalog_api_equivalent_usd: {type: number}
      additionalProperties: false
    UsageReport:
      type: object
      required: [model_rollup_usage, catalog_api_equivalent_usd, origins, pricing_lanes, models]
      properties:
        model_rollup_usage: {$ref: '#/components/schemas/Tokens'}
        catalog_api_equivalent_usd: {type: number}
        origins: {type: array, items: {$ref: '#/components/schemas/OriginUsage'}}
        pricing_lanes: {$ref: '#/components/schemas/Spends', description: Under the keys `priced` and `unpriced`.}
        models: {$ref: '#/components/schemas/Spends'}
        days: {$ref: '#/components/schemas/Spends', description: 'In UTC, oldest first.'}
        sessions: {$ref: '#/components/schemas/Spends', description: The 20 that used the most tokens.}
      additionalProperties: false
    Cost:
      type: object
      required: [session_id, usage, total_usd, unpriced_tokens, models]
      properties:
        session_id: {type: string}
        usage: {$ref: '#/components/schemas/Tokens'}
        total_usd: {type: number}
        unpriced_tokens: {type: integer}
        models: {$ref: '#/components/schemas/Spends'}
      additionalProperties: false

    # -- Events --------------------------------------------------------------------------------------------------------
    EventKind:
      type: string
      description: >-
        `ingest` names the sessions that last changed in one commit. `snapshot` says to read everything again: there were
        over 100 events, or a change that left no session to name.
      enum: [ingest, snapshot]
    Event:
      type: object
      required: [id, ts, kind, operation_id, payload]
      properties:
        id: {type: integer}
        ts: {type: string, format: date-time}
        kind: {$ref: '#/components/schemas/EventKind'}
        operation_id: {type: [string, 'null']}
        payload:
          type: object
          required: [session_count, session_ids]
          properties:
            session_count: {type: integer}
            session_ids: {type: array, items: {type: string}, description: Up to 100 of them.}
          additionalProperties: false
      additionalProperties: false
    EventPage:
      type: object
      required: [events, last_event_id]
      properties:
        events: {type: array, items: {$ref: '#/components/schemas/Event'}}
        last_event_id: {type: integer}
      additionalProperties: false

    # -- What clients may offer ----------------------------------------------------------------------------------------
    ViewProfile:
      type: object
      required: [view_id, purpose, lossiness, evidence_policy, privacy_policy, formats, options]
      properties:
        view_id: {type: string}
        purpose: {type: string}
        lossiness: {type: string}
        evidence_policy: {type: string}
        privacy_policy: {type: string}
        formats: {type: array, items: {type: string}}
        options: {type: array, items: {type: string}, description: The parameters that it reads.}
      additionalProperties: false
    ViewProfiles:
      type: object
      required: [read_views, total]
      properties:
        read_views: {type: array, items: {$ref: '#/components/schemas/ViewProfile'}}
        total: {type: integer}
      additionalProperties: false
    Affordances:
      type: object
      required: [actions]
      properties:
        actions: {type: array, items: {description: An ActionAffordancePayload of search.yaml.}}
      additionalProperties: false

    # -- A session -----------------------------------------------------------------------------------------------------
    Attachment:
      type: object
      required: [message_id, attachment_id, name, mime_type, size_bytes]
      properties:
        message_id: {type: string}
        attachment_id: {type: [string, 'null'], description: The provider's own.}
        name: {type: [string, 'null']}
        mime_type: {type: [string, 'null']}
        size_bytes: {type: [integer, 'null']}
      additionalProperties: false
    Attachments:
      type: object
      required: [session_id, items, total]
      properties:
        session_id: {type: string}
        items: {type: array, items: {$ref: '#/components/schemas/Attachment'}}
        total: {type: integer}
      additionalProperties: false
    Block:
      type: object
      description: A tool's call and its result both name the call.
      required: [id, type, text]
      properties:
        id: {type: string}
        type: {type: string, description: 'text, thinking, reasoning, tool_use, tool_result, image, code or document.'}
        text: {type: string}
        tool_use_block_id: {type: string}
        tool_name: {type: string}
        action: {type: string}
        command: {type: string}
        path: {type: string}
        is_error: {type: boolean}
        exit_code: {type: integer}
        child_session_id: {type: string}
      additionalProperties: false
    Message:
      type: object
      required:
        [id, position, role, text, timestamp, message_type, material_origin, model, parent_message_id, variant_index,
         is_active_path, word_count, has_tool_use, has_thinking, blocks, attachments, target_ref, anchor]
      properties:
        id: {type: string}
        position: {type: integer}
        role: {type: string}
        text: {type: string, description: 'That of its blocks, with a line break between them.'}
        timestamp: {type: [string, 'null'], format: date-time}
        message_type: {type: string}
        material_origin: {type: string}
        model: {type: [string, 'null']}
        parent_message_id: {type: [string, 'null']}
        variant_index: {type: integer}
        is_active_path: {type: boolean}
        word_count: {type: integer}
        has_tool_use: {type: boolean}
        has_thinking: {type: boolean}
        blocks: {type: array, items: {$ref: '#/components/schemas/Block'}}
        attachments: {type: array, items: {$ref: '#/components/schemas/Attachment'}}
        target_ref: {description: A TargetRefPayload of search.yaml.}
        anchor: {type: string}
      additionalProperties: false
    MessagePage:
      type: object
      description: It ends early once it holds 16 MiB of text.
      required: [session_id, messages, total, limit, offset, next_offset, lineage_complete]
      properties:
        session_id: {type: string}
        messages: {type: array, items: {$ref: '#/components/schemas/Message'}}
        total: {type: integer}
        limit: {type: integer}
        offset: {type: integer}
        next_offset: {type: [integer, 'null']}
        lineage_complete: {type: boolean, description: False if an ancestor is not in the archive.}
      additionalProperties: false
    Session:
      type: object
      required:
        [id, title, origin, created_at, updated_at, message_count, word_count, model, repo, git_branch, cwd_display, tags,
         parent_id, branch_type]
      properties:
        id: {type: string}
        title: {type: string}
        origin: {type: string}
        created_at: {type: [string, 'null'], format: date-time}
        updated_at: {type: [string, 'null'], format: date-time}
        message_count: {type: integer}
        word_count: {type: integer}
        model: {type: [string, 'null']}
        repo: {type: [string, 'null']}
        git_branch: {type: [string, 'null']}
        cwd_display: {type: [string, 'null']}
        tags: {type: array, items: {type: string}}
        parent_id: {type: [string, 'null']}
        branch_type: {type: [string, 'null']}
        messages: {type: array, items: {$ref: '#/components/schemas/Message'}}
      additionalProperties: false
    RawArtifact:
      type: object
      required: [raw_id, source_path, blob_size, acquired_at, parsed_at]
      properties:
        raw_id: {type: string}
        source_path: {type: string}
        blob_size: {type: integer, description: 'The bytes of the archive''s copy of the session, uncompressed.'}
        acquired_at: {type: string, format: date-time}
        parsed_at: {type: string, format: date-time}
      additionalProperties: false
    Raw:
      type: object
      required: [id, origin, title, working_directories, git_branch, branch_type, parent_id, raw_artifacts, raw_artifacts_total]
      properties:
        id: {type: string}
        origin: {type: string}
        title: {type: string}
        working_directories: {type: array, items: {type: string}}
        git_branch: {type: [string, 'null']}
        branch_type: {type: [string, 'null']}
        parent_id: {type: [string, 'null']}
        raw_artifacts: {type: array, items: {$ref: '#/components/schemas/RawArtifact'}}
        raw_artifacts_total: {type: integer}
      additionalProperties: false

    # -- Related sessions ----------------------------------------------------------------------------------------------
    Node:
      type: object
      required: [session_id, origin, title, depth, is_root]
      properties:
        session_id: {type: string}
        origin: {type: string}
        title: {type: string}
        depth: {type: integer}
        is_root: {type: boolean}
      additionalProperties: false
    Edge:
      type: object
      required: [child_id, parent_id, kind, resolved]
      properties:
        child_id: {type: string}
        parent_id: {type: string}
        kind: {type: string}
        resolved: {type: boolean, description: Whether the parent is in the archive.}
      additionalProperties: false
    Topology:
      type: object
      required: [target_id, root_id, nodes, edges, node_count, node_limit, truncated, cycle_detected]
      properties:
        target_id: {type: string}
        root_id: {type: string}
        nodes: {type: array, items: {$ref: '#/components/schemas/Node'}, description: Parents come before their children.}
        edges: {type: array, items: {$ref: '#/components/schemas/Edge'}}
        node_count: {type: integer}
        node_limit: {type: integer}
        truncated: {type: boolean}
        cycle_detected: {type: boolean}
      additionalProperties: false
    ParentChain:
      type: object
      required: [target_id, root_id, chain_ids, ancestors, descendants, siblings]
      properties:
        target_id: {type: string}
        root_id: {type: string}
        chain_ids: {type: array, items: {type: string}, description: From the root down to the session.}
        ancestors: {type: array, items: {type: string}}
        descendants: {type: array, items: {type: string}}
        siblings: {type: array, items: {type: string}}
      additionalProperties: false
    SimilarSession:
      type: object
      required: [session_id, title, origin, distance, score]
      properties:
        session_id: {type: string}
        title: {type: string}
        origin: {type: string}
        distance: {type: number}
        score: {type: number, description: 'The cosine, which is 1 less the distance.'}
      additionalProperties: false
    Similar:
      type: object
      required: [session_id, status, reason, results]
      properties:
        session_id: {type: string}
        status: {type: string, enum: [ready, disabled, not_embedded]}
        reason: {type: [string, 'null']}
        results: {type: array, items: {$ref: '#/components/schemas/SimilarSession'}}
      additionalProperties: false

    # -- The other views of readSessionView ----------------------------------------------------------------------------
    Reason:
      type: object
      required: [kind, detail, evidence, weight]
      properties:
        kind: {type: string, enum: [lineage, same_title, same_repo, shared_files, nearby_time]}
        detail: {type: string}
        evidence: {type: string}
        weight: {type: number}
      additionalProperties: false
    Neighbor:
      type: object
      required: [session, rank, score, reasons, source_session_id]
      properties:
        session: {$ref: '#/components/schemas/Session'}
        rank: {type: integer}
        score: {type: number, description: The sum of the weights.}
        reasons: {type: array, items: {$ref: '#/components/schemas/Reason'}}
        source_session_id: {type: string}
      additionalProperties: false
    Neighbors:
      type: object
      required: [neighbors]
      properties:
        neighbors: {type: array, items: {$ref: '#/components/schemas/Neighbor'}}
      additionalProperties: false
    Note:
      type: object
      description: An active assertion about the session or one that is related to it.
      required: [assertion_id, kind, target_ref, text]
      properties:
        assertion_id: {type: string}
        kind: {type: string}
        target_ref: {type: string}
        text: {type: string}
      additionalProperties: false
    Context:
      type: object
      required:
        [preamble_version, injected_at, session_lineage, recent_related_sessions, open_issues, project_state,
         blackboard_notes]
      properties:
        preamble_version: {const: '1.0'}
        injected_at: {type: string, format: date-time}
        session_lineage: {$ref: '#/components/schemas/ParentChain'}
        recent_related_sessions: {type: array, items: {$ref: '#/components/schemas/Session'}}
        open_issues: {type: array, items: {$ref: '#/components/schemas/Note'}, description: The blockers.}
        project_state:
          type: object
          required: [repo, branch, commit, cwd]
          properties:
            repo: {type: [string, 'null']}
            branch: {type: [string, 'null']}
            commit: {type: [string, 'null']}
            cwd: {type: [string, 'null']}
          additionalProperties: false
        blackboard_notes: {type: array, items: {$ref: '#/components/schemas/Note'}}
      additionalProperties: false
    Segment:
      type: object
      required: [segment_id, kind, title, markdown, token_estimate]
      properties:
        segment_id: {type: string}
        kind: {type: string, enum: [summary, message]}
        title: {type: string}
        markdown: {type: string}
        token_estimate: {type: integer}
      additionalProperties: false
    Omission:
      type: object
      required: [reason, count]
      properties:
        reason: {type: string, enum: [message_limit, token_budget]}
        count: {type: integer}
      additionalProperties: false
    ContextImage:
      type: object
      required: [spec, projection_spec, segments, omitted, caveats, token_estimate, size_estimate]
      properties:
        spec:
          type: object
          required: [session_id, include_messages, max_tokens, redacted]
          properties:
            session_id: {type: string}
            include_messages: {type: boolean}
            max_tokens: {type: [integer, 'null']}
            redacted: {type: boolean}
          additionalProperties: false
        projection_spec:
          type: object
          required: [max_messages, max_message_characters]
          properties:
            max_messages: {type: integer}
            max_message_characters: {type: integer}
          additionalProperties: false
        segments: {type: array, items: {$ref: '#/components/schemas/Segment'}}
        omitted: {type: array, items: {$ref: '#/components/schemas/Omission'}}
        caveats: {type: array, items: {type: string}}
        token_estimate: {type: integer, description: At four bytes to a token.}
        size_estimate: {type: integer, description: In bytes.}
      additionalProperties: false
    Commit:
      type: object
      required: [commit_sha, short_sha, subject, committed_at, detection_method, confidence, file_overlap_count]
      properties:
        commit_sha: {type: string}
        short_sha: {type: string}
        subject: {type: string}
        committed_at: {type: string, format: date-time}
        detection_method: {type: string, enum: [explicit_ref, file_overlap, time_window]}
        confidence: {type: number}
        file_overlap_count: {type: integer}
      additionalProperties: false
    ForgeRef:
      type: object
      description: An issue or pull request that the dialogue names.
      required: [number, repo, raw_match]
      properties:
        number: {type: integer}
        repo: {type: [string, 'null']}
        raw_match: {type: string}
      additionalProperties: false
    Correlation:
      type: object
      required:
        [session_id, window_start, window_end, repo, commits, issue_refs, pr_refs, file_paths, file_refs, disagreements]
      properties:
        session_id: {type: string}
        window_start: {type: [string, 'null'], format: date-time}
        window_end: {type: [string, 'null'], format: date-time}
        repo: {type: [string, 'null']}
        commits: {type: array, items: {$ref: '#/components/schemas/Commit'}}
        issue_refs: {type: array, items: {$ref: '#/components/schemas/ForgeRef'}}
        pr_refs: {type: array, items: {$ref: '#/components/schemas/ForgeRef'}}
        file_paths: {type: array, items: {type: string}}
        file_refs: {type: array, items: {type: string}}
        disagreements:
          type: array
          items: {type: string}
          description: Commits that the session says it made, and that the repository does not have in the window.
      additionalProperties: false

    # -- Searching -----------------------------------------------------------------------------------------------------
    Ids: {type: array, items: {type: integer}, description: Of rows in the archive's own tables.}
    Cursor:
      type: object
      description: What `next_cursor` holds, in base64url. It has either a pin, or a block with the statistics to score by.
      required: [version, query, lane, rank]
      properties:
        version: {const: 1}
        query: {type: string, description: A hash of the query and its filters.}
        lane: {type: string}
        rank: {type: integer, minimum: 0, maximum: 1000000000000}
        now: {type: integer, minimum: 0, maximum: 100000000000000, description: What relative dates count back from.}
        pin: {type: string}
        block: {type: integer}
        score: {type: number}
        mean_length: {type: number, exclusiveMinimum: 0}
        weights: {type: array, items: {type: number}}
      additionalProperties: false
    ToolHit:
      type: object
      required: [session, title, snippet]
      properties:
        session: {type: string}
        title: {type: string}
        updated_at: {type: string}
        snippet: {type: string}
      additionalProperties: false
    ToolAnswer:
      type: object
      description: What the tool `archive_search` gives a model.
      required: [notice, total_sessions, hits]
      properties:
        notice: {type: string}
        total_sessions: {type: integer}
        hits: {type: array, items: {$ref: '#/components/schemas/ToolHit'}}
        hint: {type: string}
      additionalProperties: false
