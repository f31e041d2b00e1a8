# What a client finds hard: awkward names, each way to write a parameter, each kind of reply, and pages.
openapi: 3.1.0
info: {title: Zoo, version: v2.1, description: "A comment ends with */ and a tag is <b>."}
servers:
  - url: http://127.0.0.1:{port}/zoo
    variables: {port: {default: 9000}}
paths:
  /pens/{id}/{name}.json:
    put:
      operationId: put-pen
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: id, in: query, schema: {type: integer, format: int64}}
        - {name: body, in: query, schema: {type: boolean}}
        - {name: tag, in: query, schema: {type: array, items: {type: string}}}
        - {name: sizes, in: query, style: pipeDelimited, schema: {type: array, items: {type: integer}}}
        - {name: deep, in: query, style: deepObject, schema: {type: object, properties: {min: {type: integer}}}}
        - {name: spread, in: query, schema: {type: object, properties: {max: {type: integer}}}}
        - {name: filter, in: query, content: {application/json: {schema: {type: object}}}}
        - {name: X-Trace, in: header, schema: {type: array, items: {type: string}}}
        - {name: theme, in: cookie, schema: {type: string}}
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pen'}}}}
      responses:
        '200': {description: The pen., content: {application/json: {schema: {$ref: '#/components/schemas/Pen'}}}}
        '404': {description: No pen., content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}}
        5XX: {description: Broken., content: {text/plain: {schema: {type: string}}}}
  /marks/{dot}/{dots}/{one}/{each}/{all}:
    get:
      operationId: mark
      parameters:
        - {name: dot, in: path, required: true, style: label, explode: true, schema: {type: number}}
        - {name: dots, in: path, required: true, style: label, explode: true, schema: &words {type: array, items: {type: string}}}
        - {name: one, in: path, required: true, style: matrix, schema: {type: integer}}
        - {name: each, in: path, required: true, style: matrix, explode: true, schema: *words}
        - {name: all, in: path, required: true, style: matrix, schema: *words}
      responses:
        '204': {description: Heard.}
  /animals:
    get:
      operationId: watch
      responses:
        '200': {description: Each., content: {application/x-ndjson: {schema: {$ref: '#/components/schemas/Animal'}}}}
    post:
      operationId: then
      requestBody: {required: true, content: {text/plain: {schema: {type: string}}}}
      responses:
        '200': {description: Something that only prose describes.}
    delete:
      responses:
        '204': {description: Gone.}
  /photo:
    post:
      operationId: constructor
      requestBody: {content: {multipart/form-data: {}}}
      responses:
        '200': {description: The photo., content: {image/png: {}}}
  /visits:
    get:
      operationId: listVisits
      parameters:
        - {name: q, in: query, schema: {type: string}}
        - {name: offset, in: query, schema: {type: integer}}
        - {name: after, in: query, schema: {type: string}}
      responses:
        '200': {description: A page., content: {application/json: {schema: {$ref: '#/components/schemas/Promise'}}}}
      x-polylogue-page:
        iterator: visits
        initial_required_parameters: [q]
        items_property: rows
        cursor_property: next
        cursor_parameter: after
        continuation_request: merge
        reset_parameters: [offset]
        coverage: {total_property: total, exactness_property: exactness, exact_values: [exact], default_exact: true}
components:
  schemas:
    Pen:
      type: object
      required: [id]
      properties:
        id: {type: integer, format: int64}
        size: {type: integer}
        class: {enum: [small, "a \"large\" one", null]}
        content-type: {type: [string, 'null']}
        counts: {type: object, additionalProperties: {type: integer}}
        neighbours: {type: array, items: {anyOf: [{$ref: '#/components/schemas/Pen'}, {type: string}]}}
        annex: {allOf: [{$ref: '#/components/schemas/Pen'}], properties: {heated: {type: boolean}}}
    Animal:
      oneOf: [{$ref: '#/components/schemas/cat'}, {$ref: '#/components/schemas/Cat'}]
      discriminator:
        propertyName: kind
        mapping: {house: '#/components/schemas/cat', wild: '#/components/schemas/Cat'}
    cat: {type: object, required: [kind, name], properties: {kind: {type: string}, name: {type: string}}}
    Cat: {type: object, required: [kind, range], properties: {kind: {type: string}, range: {type: number}}}
    2nd.pen: {$ref: '#/components/schemas/Pen'}
    Error: {type: object, required: [reason], properties: {reason: {type: string}}}
    Promise:
      type: object
      required: [rows]
      properties:
        rows: {type: array, items: {type: string}}
        next: {type: [string, 'null']}
