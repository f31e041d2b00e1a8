# What trips generators: names that C refuses, null, recursion, several files, and media other than JSON.
openapi: 3.0.3
info: {title: Awkward, version: 1.0}
paths:
  /uploads:
    post:
      parameters:
        - {name: default, in: query, schema: {type: integer, default: 7}}
        - {name: where, in: query, content: {application/json: {schema: {type: array, items: {type: integer}}}}}
        - {name: span, in: query, style: deepObject, schema: {$ref: 'awkward_parts.yaml#/Span'}}
      requestBody:
        required: true
        content:
          application/xml: {}
          application/json: {schema: {$ref: 'awkward_parts.yaml#/Span'}}
          image/*: {}
      responses:
        '200': {description: 'What */ arrived.', content: {text/plain: {}}}
        4XX: {description: Refused.}
components:
  schemas:
    Keywords:
      type: object
      properties:
        enum: {type: string}
        class: {type: boolean}
        linux: {type: integer}
        content-type: {type: string}
        content_type: {type: string}
        3d: {type: number}
        extra: {type: string}
    Operator: {type: string, enum: ['=', '>', '>=', off, '']}
    Counts:
      type: object
      required: [sure, maybe]
      additionalProperties: false
      properties:
        sure: {type: integer}
        maybe: {type: integer, nullable: true}
        either: {type: integer, nullable: true}
        tags: {type: array, items: {type: string}, maxItems: 2}
    Node:
      type: object
      required: [name]
      properties:
        name: {type: string}
        next: {$ref: '#/components/schemas/Node'}
        by_name: {type: object, additionalProperties: {$ref: '#/components/schemas/Node'}}
    Shape:
      oneOf: [{$ref: '#/components/schemas/Circle'}, {$ref: '#/components/schemas/Square'}]
      discriminator: {propertyName: kind}
    Circle:
      required: [kind, radius]
      type: object
      properties: {kind: {type: string}, radius: {type: number}}
    Square:
      allOf:
        - {type: object, required: [kind], properties: {kind: {type: string}}}
        - $ref: 'awkward_parts.yaml#/Span'
    Pet:
      type: object
      properties: {kind: {type: string}}
      discriminator: {propertyName: kind}
    Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {barks: {type: boolean}}}]}
    Companion:
      oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}]
