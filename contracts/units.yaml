openapi: 3.1.0
info:
  title: The archive's query language
  version: 1.0.0
  description: What helps to write a query, and to follow a reference in its rows. Both take the archive's credential.
paths:
  /api/query-completions:
    get:
      operationId: completeQuery
      summary: Lists the words that may come next in a query.
      parameters:
        - {name: kind, in: query, description: '`field` if absent.', schema: {$ref: '#/components/schemas/CompletionKind'}}
        - {name: incomplete, in: query, description: What has been typed of the word., schema: {type: string}}
        - {name: unit, in: query, description: Whose fields or values; a session's if absent., schema: {type: string}}
        - {name: field, in: query, description: Whose values or operators., schema: {type: string}}
      responses:
        '200':
          description: The candidates.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CompletionReply'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/refs/resolve:
    get:
      operationId: resolveRef
      summary: Finds what a reference such as `message:<id>` or a piece of evidence names.
      parameters:
        - {name: ref, in: query, required: true, schema: {type: string, minLength: 1, maxLength: 4096}}
      responses:
        '200':
          description: What it names. If nothing, `resolved` is false and `caveats` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Resolution'}
        default: {$ref: '#/components/responses/Refusal'}
components:
  responses:
    Refusal:
      description: Any refusal or failure.
      content:
        application/json:
          schema: {$ref: 'search.yaml#/components/schemas/QueryErrorPayload'}
  schemas:
    CompletionKind:
      type: string
      description: >-
        A structural unit follows `exists`, and a terminal source precedes `where`. `value` lists a field's values,
        those in the archive among them, and `stage` what may follow a bar.
      enum:
        [field, value, structural-unit, structural-field, terminal-source, terminal-field, count-operator,
         date-operator, stage]
    CompletionReply:
      type: object
      required: [query_completions]
      properties:
        query_completions: {$ref: '#/components/schemas/Completions'}
    Completions:
      type: object
      required: [kind, incomplete, unit, field, candidates]
      properties:
        kind: {$ref: '#/components/schemas/CompletionKind'}
        incomplete: {type: string}
        unit: {type: [string, 'null']}
        field: {type: [string, 'null']}
        candidates: {type: array, maxItems: 100, items: {$ref: '#/components/schemas/Candidate'}}
    Candidate:
      type: object
      required: [value, insert, display, kind, description]
      properties:
        value: {type: string}
        insert: {type: string, description: 'What to type in place of `incomplete`, with its colon or quotes.'}
        display: {type: string}
        kind: {$ref: '#/components/schemas/CompletionKind'}
        description: {type: string}
    Resolution:
      type: object
      required: [mode, ref, resolved, object_refs, evidence_refs, caveats]
      properties:
        mode: {const: ref-resolution}
        ref: {type: string}
        normalized_ref: {type: string, description: With its ids in full.}
        kind: {type: string, description: 'Such as `session`, `message`, `block` or `assertion`.'}
        resolved: {type: boolean}
        payload_kind: {type: string, description: The unit whose row of queryUnits is in `payload`.}
        payload: {type: object}
        title: {type: string, description: Its session's.}
        summary: {type: string}
        object_refs: {type: array, items: {type: string}}
        evidence_refs: {type: array, items: {type: string}}
        caveats: {type: array, items: {type: string}}
    Continuation:
      type: object
      description: What a `continuation` of queryUnits holds, after `q2.` and in base64url. Clients do not read it.
      additionalProperties: false
      required: [expression, filters, limit, offset, generation, now, issued_at]
      properties:
        expression: {type: string}
        filters: {type: array, maxItems: 64, items: {$ref: '#/components/schemas/Filter'}}
        limit: {type: integer, minimum: 1, maximum: 1000}
        offset: {type: integer, minimum: 0}
        generation: {type: integer, description: The archive's when the first page was read.}
        now: {type: integer, minimum: 0, maximum: 253402300799000, description: What `7d` counted back from then.}
        issued_at: {type: integer, minimum: 0}
    Filter:
      type: object
      additionalProperties: false
      required: [name, value]
      properties:
        name: {type: string}
        value: {type: string}
