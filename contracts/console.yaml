openapi: 3.1.0
info:
  title: Conifer console
  version: 1.0.0
  description: How a browser signs in to the console. It is served on the control port alone.
paths:
  /app/sign-in:
    post:
      operationId: signIn
      summary: Trades the ticket that `conifer open` made for the Host's credentials.
      description: A ticket works once, within two minutes, and only for the user who runs the Host.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Ticket'}
      responses:
        '200':
          description: The credentials.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Credentials'}
        '401': {description: 'The ticket is wrong, used or too old.'}
        '403': {description: The caller is another user.}
components:
  schemas:
    Ticket:
      type: object
      properties:
        ticket: {type: string, maxLength: 128}
      required: [ticket]
      additionalProperties: false
    Credentials:
      type: object
      properties:
        token: {type: string, description: Absent if the Host has none.}
        operator: {type: string, description: For `x-conifer-operator`.}
      required: [operator]
      additionalProperties: false
    Link:
      type: object
      description: What `conifer open --json` prints.
      properties:
        url: {type: string}
      required: [url]
      additionalProperties: false
