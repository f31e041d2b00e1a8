openapi: 3.1.0
info:
  title: Notes
  version: 1.9.0
x-facade-routes: [/health]
x-generated-client: {excludes: [/v1]}
paths:
  /notes:
    post:
      operationId: addNote
      summary: Keeps a note.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Note'}
      responses:
        '204': {description: Kept.}
components:
  schemas:
    Note:
      type: object
      required: [body]
      properties:
        mood: {type: string, enum: [calm, cross]}
        body:
          oneOf: [{type: string}, {type: integer}]
