openapi: 3.1.0
info: {title: Every way in which a client writes and reads, version: 1.0.0}
paths:
  /shelves/{shelf}/items/{ids}.json:
    post:
      operationId: echo
      parameters:
        - {name: shelf, in: path, required: true, schema: {type: string}}
        - {name: ids, in: path, required: true, schema: {type: array, items: {type: integer}}}
        - {name: q, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
        - {name: ratio, in: query, schema: {type: number}}
        - {name: fresh, in: query, schema: {type: boolean}}
        - {name: colour, in: query, schema: {$ref: '#/components/schemas/Colour'}}
        - {name: tag, in: query, schema: {$ref: '#/components/schemas/Words'}}
        - {name: commas, in: query, explode: false, schema: {$ref: '#/components/schemas/Words'}}
        - {name: spaces, in: query, style: spaceDelimited, schema: {$ref: '#/components/schemas/Words'}}
        - {name: pipes, in: query, style: pipeDelimited, schema: {$ref: '#/components/schemas/Words'}}
        - {name: spread, in: query, schema: {$ref: '#/components/schemas/Size'}}
        - {name: deep, in: query, style: deepObject, schema: {$ref: '#/components/schemas/Size'}}
        - {name: whole, in: query, content: {application/json: {schema: {$ref: '#/components/schemas/Size'}}}}
        - {name: X-Flags, in: header, schema: {$ref: '#/components/schemas/Words'}}
        - {name: visit, in: cookie, schema: {type: string}}
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Item'}}
          text/csv: {}
      responses:
        '204': {description: Heard.}
  /marks/{dot}/{dots}/{one}/{each}/{all}:
    get:
      operationId: mark
      parameters:
        - {name: dot, in: path, required: true, style: label, explode: true, schema: {type: number}}
        - {name: dots, in: path, required: true, style: label, explode: true, schema: &words {type: array, items: {type: string}}}
        - {name: one, in: path, required: true, style: matrix, schema: {type: integer}}
        - {name: each, in: path, required: true, style: matrix, explode: true, schema: *words}
        - {name: all, in: path, required: true, style: matrix, schema: *words}
        - {name: page, in: query, schema: {allOf: [$ref: '#/components/schemas/Page']}}
      responses:
        '204': {description: Heard.}
  /item:
    get:
      operationId: getItem
      responses:
        '200':
          description: The item, or its picture.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Item'}}
            image/*: {}
        '204': {description: None.}
        '404':
          description: Gone.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Fault'}}
        5XX:
          description: Broken.
          content:
            text/plain: {schema: {type: string}}
  /picture:
    put:
      operationId: putPicture
      requestBody:
        required: true
        content:
          image/*: {}
      responses:
        '200':
          description: Its size.
          content:
            application/json: {schema: {type: integer}}
  /events:
    get:
      operationId: watch
      responses:
        '200':
          description: What happens.
          content:
            application/x-ndjson: {schema: {$ref: '#/components/schemas/Event'}}
components:
  schemas:
    Words: {type: array, items: {type: string}}
    Colour: {type: string, enum: [red, sea green]}
    Size:
      type: object
      properties:
        width: {type: integer}
        unit: {type: string}
      additionalProperties: false
    Page:
      type: object
      properties:
        sort: {$ref: '#/components/schemas/Words'}
    Item:
      type: object
      properties:
        name: {type: string, maxLength: 4}
        colour: {$ref: '#/components/schemas/Colour'}
      required: [name]
      additionalProperties: false
    Fault:
      type: object
      properties:
        code: {type: integer}
        message: {type: string}
      required: [code]
    Event:
      oneOf:
        - type: object
          properties:
            type: {const: sold}
            name: {type: string}
          required: [type, name]
        - type: object
          properties:
            type: {const: closed}
          required: [type]
      discriminator: {propertyName: type}
