openapi: 3.1.0
info:
  title: Conifer records
  version: 1.0.0
  description: What `conifer journal export` prints, and what Conifer adds to the Host contract's receipts.
components:
  schemas:
    Entry:
      type: object
      description: One line of `conifer journal export`.
      properties:
        at: {type: string, format: date-time}
        kind:
          type: string
          description: What happened. Later versions may add kinds.
          examples: [session.began, session.suspended, session.woke, session.ended]
        subject: {type: string, description: 'What it happened to, such as a session''s id.'}
        data:
          description: >-
            Its shape follows from `kind`. For `session.ended` it is the Host contract's WorkReceipt, and for the other
            `session.` kinds its Session.
      required: [at, kind]
      additionalProperties: false

    ExternalEvidence:
      type: object
      description: What endSession was told, as further members of a WorkReceipt's `evidence`.
      properties:
        exit_code: {type: integer}
        summary: {type: string}
      additionalProperties: false
