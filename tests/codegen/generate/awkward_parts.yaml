Span:
  type: object
  required: [width]
  properties:
    width: {type: integer, minimum: 1}
