openapi: 3.1.0
info:
  title: Conifer console
  version: 1.0.0
  description: How a browser signs in to the console, and gives the proxy a rack's token. On the control port alone.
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
  /control/v1/proxy/racks/{rack_id}:
    parameters:
      - {name: rack_id, in: path, required: true, schema: {$ref: 'proxy.yaml#/components/schemas/RackId'}}
    put:
      operationId: handOverRack
      summary: Gives the proxy a rack's write token, as `conifer recorder arm` does. Needs the operator credential.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Handover'}
      responses:
        '204': {description: The proxy uses it from its next turn on.}
    delete:
      operationId: withdrawRack
      summary: Takes that token back, if the proxy has one. Needs the operator credential.
      responses:
        '204': {description: The proxy has none.}
components:
  schemas:
    Handover:
      type: object
      properties:
        write_token: {type: string, pattern: '^[!-~]{1,200}$'}
      required: [write_token]
      additionalProperties: false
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
