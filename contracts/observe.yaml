openapi: 3.1.0
info:
  title: Conifer observe
  version: 1.0.0
  description: >-
    The shapes inside the observe plane's envelope, the file that enrols repositories, and the routes that follow
    their sweep. Those routes answer on loopback only, and need the operator credential in `x-conifer-operator`.
paths:
  /control/v1/observe/sweep:
    get:
      operationId: getSweep
      summary: Says how far each enrolled repository has been read.
      responses:
        '200':
          description: The repositories, in the order of observe-roots.json.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Sweep'}
        '409': {description: observe-roots.json cannot be used.}
    post:
      operationId: startSweep
      summary: Asks for a sweep that checks all of every history. `busy` stays true until it has ended.
      responses:
        '202':
          description: The sweep will start as soon as any earlier one ends.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Sweep'}
        '409': {description: observe-roots.json cannot be used.}
components:
  schemas:
    Code:
      type: string
      enum: [UNKNOWN_SURFACE, UNKNOWN_FIELD, UNKNOWN_MEASURE, UNKNOWN_QUESTION, INVALID_FILTER, INVALID_CURSOR,
             RANGE_TOO_LARGE, LIMIT_EXCEEDED, NOT_WATCHED, NOT_SYNCED, EGRESS_BLOCKED, TIMEOUT, CANCELLED, INTERNAL]

    Query:
      type: object
      description: It needs a measure, a dimension or a bucket. Any other member is UNKNOWN_FIELD.
      properties:
        measures: {type: array, uniqueItems: true, maxItems: 64, items: {type: string}}
        dimensions: {type: array, uniqueItems: true, maxItems: 64, items: {type: string}}
        filters: {$ref: '#/components/schemas/Filter'}
        time_range: {$ref: '#/components/schemas/TimeRange'}
        bucket: {$ref: '#/components/schemas/Bucket'}
        order: {type: array, maxItems: 64, items: {$ref: '#/components/schemas/Order'}}
        limit: {type: integer, minimum: 1}
      additionalProperties: true
    Filter:
      type: object
      description: Exactly one of `and`, `or`, `not` and a condition, which has `field`, `op` and `value`.
      properties:
        and: {type: array, items: {$ref: '#/components/schemas/Filter'}}
        or: {type: array, items: {$ref: '#/components/schemas/Filter'}}
        not: {$ref: '#/components/schemas/Filter'}
        field: {type: string}
        op: {$ref: '#/components/schemas/Operator'}
        value: {}
      additionalProperties: false
    Operator:
      type: string
      enum: [eq, ne, in, contains, prefix, lt, lte, gt, gte]
    TimeRange:
      type: object
      description: >-
        From `since` up to, but without, `until`. Each is a duration before now (30d), a date in UTC, an RFC 3339 time
        or seconds since the Unix epoch.
      properties:
        since: {}
        until: {}
      additionalProperties: false
    Bucket:
      type: string
      enum: [hour, day, week, month, year]
    Order:
      type: object
      properties:
        field: {type: string}
        direction: {type: string, enum: [asc, desc], description: '`asc` if absent.'}
      required: [field]
      additionalProperties: false
    MetaDetails:
      type: object
      description: What this Host adds to the `meta` of rows.
      properties:
        columns: {type: array, items: {type: string}}
        untrusted: {type: array, items: {type: string}, description: The columns whose text anyone may have written.}
        warnings: {type: array, items: {type: string}, description: What the rows may lack.}
      required: [columns, untrusted, warnings]
    ToolAnswer:
      type: object
      description: What observe_query and observe_question give an agent.
      properties:
        notice: {type: string}
        warnings: {type: array, items: {type: string}}
        truncated: {type: boolean}
        data: {}
      required: [truncated, data]
      additionalProperties: false

    Catalog:
      type: array
      items: {$ref: '#/components/schemas/CatalogEntry'}
    CatalogEntry:
      type: object
      properties:
        name: {type: string}
        title: {type: string}
        description: {type: string}
        questions: {type: array, items: {type: string}}
      required: [name, title, description, questions]
      additionalProperties: false
    Document:
      type: object
      description: All that a model needs to write a query, in less than 4 KB.
      properties:
        surface: {type: string}
        description: {type: string}
        measures: {type: array, items: {$ref: '#/components/schemas/FieldEntry'}}
        dimensions: {type: array, items: {$ref: '#/components/schemas/FieldEntry'}}
        questions: {type: array, items: {$ref: '#/components/schemas/QuestionEntry'}}
        grammar: {type: string}
      required: [surface, description, measures, dimensions, questions, grammar]
      additionalProperties: false
    FieldEntry:
      type: object
      properties:
        name: {type: string}
        type: {type: string, enum: [integer, string, boolean, time]}
        trust: {type: string, enum: [internal, external], description: Anyone may have written an external value.}
        description: {type: string}
      required: [name, type, trust, description]
      additionalProperties: false
    QuestionEntry:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        params: {type: array, items: {$ref: '#/components/schemas/ParameterEntry'}}
      required: [name, description, params]
      additionalProperties: false
    ParameterEntry:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        required: {type: boolean}
      required: [name]
      additionalProperties: false

    Roots:
      type: object
      description: observe-roots.json.
      properties:
        version: {type: integer, minimum: 1}
        roots: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/Root'}}
      required: [roots]
      additionalProperties: false
    Root:
      type: object
      properties:
        name: {type: string, minLength: 1, maxLength: 255, description: 'The value of `repo`; else its folder''s name.'}
        path: {type: string, minLength: 1, description: 'Absolute: the top of a working tree, or a bare repository.'}
      required: [path]
      additionalProperties: false
    Sweep:
      type: object
      properties:
        busy: {type: boolean, description: A sweep is under way or asked for.}
        fault: {type: string, description: Why the last sweep could not use its store.}
        repositories: {type: array, items: {$ref: '#/components/schemas/Repository'}}
      required: [busy, repositories]
      additionalProperties: false
    Repository:
      type: object
      properties:
        name: {type: string}
        path: {type: string}
        state: {type: string, enum: [waiting, reading, synced, failed]}
        commits: {type: integer, description: How many a query sees.}
        shallow: {type: boolean}
        synced_at: {type: integer, description: Seconds since the Unix epoch.}
        fault: {type: string}
        read: {type: integer, description: 'While it is `reading`, how many of `to_read` new commits are done.'}
        to_read: {type: integer}
      required: [name, path, state, commits, shallow, read, to_read]
      additionalProperties: false
