openapi: 3.1.0
info:
  title: Archive intake
  version: 1.0.0
  description: >-
    The routes of the inventory in search.yaml that bring conversations into the archive and say where each came from,
    and what `conifer archive` prints about that. Each failure is that contract's QueryErrorPayload.
paths:
  /api/ingest:
    post:
      operationId: ingest
      summary: Starts to import a file or folder that is already in the archive's inbox.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/IngestRequest'}}}
      responses:
        '202': {description: It is queued., content: {application/json: {schema: {$ref: '#/components/schemas/Accepted'}}}}
        '400':
          description: '`missing_path`, or `path_not_found` if the inbox has no such name.'
          content: {application/json: {schema: {$ref: '#/components/schemas/Refusal'}}}
        '415':
          description: '`unsupported_import_source`: the file holds no conversation.'
          content: {application/json: {schema: {$ref: '#/components/schemas/Refusal'}}}
  /api/maintenance/status/{operation_id}:
    get:
      operationId: getOperation
      summary: Says how an ingest went. The Host remembers the last 100 since it started.
      parameters: [{name: operation_id, in: path, required: true, schema: {type: string}}]
      responses:
        '200': {description: Its state., content: {application/json: {schema: {$ref: '#/components/schemas/Operation'}}}}
        '404':
          description: The Host knows no such operation.
          content: {application/json: {schema: {$ref: '#/components/schemas/Refusal'}}}
  /api/maintenance/rebuild-index:
    post:
      operationId: rebuildIndex
      summary: Makes every session and the index anew from the archive's copies, all or nothing.
      responses:
        '200': {description: It is done., content: {application/json: {schema: {$ref: '#/components/schemas/Rebuilt'}}}}
  /api/status:
    get:
      operationId: getStatus
      summary: Says what the Host follows, and whether it is behind.
      responses:
        '200': {description: The status., content: {application/json: {schema: {$ref: '#/components/schemas/Status'}}}}
  /api/sources:
    get:
      operationId: listSources
      summary: Lists the watched folders and the inbox, and a page of the imported files, the latest read first.
      parameters:
        - {name: limit, in: query, description: 100 by default., schema: {type: integer, minimum: 1, maximum: 1000}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0}}
      responses:
        '200': {description: The sources., content: {application/json: {schema: {$ref: '#/components/schemas/Sources'}}}}
  /api/sessions/{session_id}/provenance:
    get:
      operationId: getProvenance
      summary: Says where a session came from, and what of it could not be used.
      parameters:
        - {name: session_id, in: path, required: true, schema: {type: string}}
        - name: include_raw
          in: query
          description: 1 or true adds the first 16,384 bytes of the archive's copy.
          schema: {$ref: '#/components/schemas/Switch'}
      responses:
        '200': {description: Its provenance., content: {application/json: {schema: {$ref: '#/components/schemas/Provenance'}}}}
        '404':
          description: The archive has no such session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Refusal'}}}
components:
  schemas:
    Report:
      type: object
      description: What an import or a rebuild did.
      properties:
        files: {type: integer, description: How many held a conversation and were read.}
        unchanged_files: {type: integer}
        other_files: {type: integer, description: How many hold no conversation.}
        bytes: {type: integer, description: Of the records that were new.}
        sessions_added: {type: integer}
        sessions_updated: {type: integer}
        sessions_forgotten: {type: integer, description: How many were left out because they had been forgotten.}
        messages: {type: integer, description: How many were added.}
        skipped:
          type: array
          items: {$ref: '#/components/schemas/Skip'}
        failures:
          type: array
          items: {$ref: '#/components/schemas/Failure'}
      required: [files, unchanged_files, other_files, bytes, sessions_added, sessions_updated, sessions_forgotten,
                 messages, skipped, failures]
    Skip:
      type: object
      description: Records that could not be used for one reason, and where the first of them is.
      properties:
        reason: {type: string}
        count: {type: integer}
        path: {type: string}
        record: {type: integer, description: 'From 1: a log''s line, or an export''s conversation.'}
      required: [reason, count, path, record]
    Failure:
      type: object
      description: A file that could not be read to its end. What came before the fault is archived.
      properties:
        path: {type: string}
        error: {type: string}
      required: [path, error]

    Refusal:
      type: object
      properties:
        ok: {const: false}
        error: {type: string}
        detail: {type: [string, 'null']}
        field: {type: [string, 'null']}
      required: [ok, error]
    Switch: {type: string, enum: ['0', '1', 'false', 'true']}
    IngestRequest:
      type: object
      properties:
        path: {type: string, description: 'Only its last name counts, which is looked up in `$CONIFER_HOME/inbox`.'}
    Accepted:
      type: object
      properties:
        ok: {const: true}
        operation_id: {type: string}
        status: {const: pending}
        preflight: {$ref: '#/components/schemas/Preflight'}
      required: [ok, operation_id, status, preflight]
    Preflight:
      type: object
      properties:
        path: {type: string}
        origin: {type: string, description: Of the first conversation in it.}
      required: [path, origin]
    Operation:
      type: object
      properties:
        operation_id: {type: string}
        status: {type: string, enum: [pending, running, completed, failed]}
        path: {type: string}
        report: {$ref: '#/components/schemas/Report'}
        error: {type: string}
      required: [operation_id, status, path]
    Rebuilt:
      type: object
      properties:
        ok: {const: true}
        status: {const: completed}
        report: {$ref: '#/components/schemas/Report'}
      required: [ok, status, report]

    Status:
      type: object
      properties:
        ok: {type: boolean, description: No file is failing.}
        daemon_liveness: {const: true}
        checked_at: {type: string, format: date-time}
        db_path: {type: string}
        watcher_roots: {type: array, items: {type: string}}
        failing_files: {type: array, items: {type: string}, description: At most 100.}
        catchup: {$ref: '#/components/schemas/Catchup'}
        fts_readiness: {$ref: '#/components/schemas/IndexReadiness'}
        last_event_id: {type: integer}
      required: [ok, daemon_liveness, checked_at, db_path, watcher_roots, failing_files, catchup, fts_readiness, last_event_id]
    Catchup:
      type: object
      description: The import that the Host has under way.
      properties:
        active: {type: boolean}
        done_bytes: {type: integer}
        total_bytes: {type: integer}
      required: [active, done_bytes, total_bytes]
    IndexReadiness:
      type: object
      properties:
        ready: {type: boolean, description: The index holds every block.}
        blocks: {type: integer}
        indexed_blocks: {type: integer}
      required: [ready, blocks, indexed_blocks]

    Sources:
      type: object
      properties:
        sources: {$ref: '#/components/schemas/Roots'}
        files: {type: array, items: {$ref: '#/components/schemas/File'}}
        total_files: {type: integer}
      required: [sources, files, total_files]
    Root:
      type: object
      properties:
        name: {type: string, enum: [watch, inbox]}
        root: {type: string}
        exists: {type: boolean}
      required: [name, root, exists]
    Roots:
      type: array
      description: What `conifer archive watch` prints.
      items: {$ref: '#/components/schemas/Root'}
    File:
      type: object
      properties:
        path: {type: string}
        origin: {type: string}
        exists: {type: boolean, description: It is still on the disk.}
        sessions: {type: integer, description: To which it was the last to add.}
        skipped: {type: integer, description: How many of its records could not be used.}
        acquired_at: {type: string, format: date-time}
        parsed_at: {type: string, format: date-time}
        error: {type: string}
      required: [path, exists, sessions, skipped, acquired_at, parsed_at]

    Provenance:
      type: object
      properties:
        session_id: {type: string}
        origin: {type: string}
        content_hash: {type: string}
        raw_id: {type: string, description: Names the copy as it is now.}
        source_path_display: {type: string, description: Of the file that last added to it.}
        source_exists: {type: boolean}
        acquired_at: {type: string, format: date-time}
        parsed_at: {type: string, format: date-time}
        parse_error: {type: [string, 'null']}
        blob_size_bytes: {type: integer, description: Of the copy.}
        stored_size_bytes: {type: integer, description: 'Of the copy, compressed.'}
        skipped: {type: array, items: {$ref: '#/components/schemas/Skip'}}
        raw_preview: {type: string}
        raw_preview_truncated: {type: boolean}
      required: [session_id, origin, content_hash, raw_id, source_path_display, source_exists, acquired_at, parsed_at,
                 parse_error, blob_size_bytes, stored_size_bytes, skipped]

    Stats:
      type: object
      description: What `conifer archive stats` prints.
      properties:
        total: {$ref: '#/components/schemas/Tally'}
        origins: {type: array, items: {$ref: '#/components/schemas/Tally'}}
        files: {type: integer}
        forgotten: {type: integer}
        archive_bytes: {type: integer, description: The size of archive.db.}
        skipped: {type: array, items: {$ref: '#/components/schemas/Skip'}, description: The 100 most frequent reasons.}
        failures: {type: array, items: {$ref: '#/components/schemas/Failure'}, description: At most 100.}
      required: [total, origins, files, forgotten, archive_bytes, skipped, failures]
    Tally:
      type: object
      properties:
        origin: {type: string, description: Absent from the total.}
        sessions: {type: integer}
        messages: {type: integer}
        blocks: {type: integer}
        words: {type: integer}
        tool_calls: {type: integer}
        source_bytes: {type: integer}
        input_tokens: {type: integer, description: Without those read from the cache or written to it.}
        output_tokens: {type: integer}
        cache_read_tokens: {type: integer}
        cache_write_tokens: {type: integer}
      required: [sessions, messages, blocks, words, tool_calls, source_bytes, input_tokens, output_tokens,
                 cache_read_tokens, cache_write_tokens]

    Places:
      type: array
      description: What `conifer archive discover` prints.
      items: {$ref: '#/components/schemas/Place'}
    Place:
      type: object
      description: A folder in which an agent usually keeps its logs.
      properties:
        program: {type: string}
        path: {type: string}
        exists: {type: boolean}
        watched: {type: boolean}
        files: {type: integer, description: That are named as logs are. None is opened.}
        bytes: {type: integer}
      required: [program, path, exists, watched, files, bytes]
    SessionIds:
      type: array
      description: What `conifer archive forget` prints.
      items: {type: string}
