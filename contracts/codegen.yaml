openapi: 3.1.0
info:
  title: What conifer-codegen prints
  version: 1.0.0
components:
  schemas:
    Diff:
      description: The output of `conifer-codegen diff --json`.
      type: object
      additionalProperties: false
      required: [breaking, changes]
      properties:
        breaking: { type: boolean, description: Whether any change is. }
        changes:
          description: The worst come first.
          type: array
          items: { $ref: '#/components/schemas/Change' }
    Change:
      type: object
      additionalProperties: false
      required: [kind, warning, place, message, in_requests, in_replies, file, line, column]
      properties:
        kind: { type: string, enum: [additive, breaking] }
        warning:
          description: The change is additive, but a strict client may not expect it, or generated code loses a name.
          type: boolean
        place: { type: string, description: 'Such as `Pet.name` or `GET /pets, query limit`.' }
        message: { type: string }
        in_requests: { type: boolean, description: Whether the verdict holds of values that clients send. }
        in_replies: { type: boolean, description: Whether it holds of values that they receive. }
        file: { type: string, description: 'The new contract, or the old one for something that is gone.' }
        line: { type: integer }
        column: { type: integer }
