openapi: 3.1.0
info:
  title: Conifer upkeep
  version: 1.0.0
  description: What `conifer doctor` and `conifer backup` print under --json.
paths: {}
components:
  schemas:
    Verdict:
      type: string
      description: A warning costs a feature, and a failure stops the Host or puts data at risk.
      enum: [ok, warning, failure]
    Finding:
      type: object
      required: [subject, verdict, message]
      properties:
        subject: {type: string}
        verdict: {$ref: '#/components/schemas/Verdict'}
        message: {type: string}
      additionalProperties: false
    Checkup:
      type: object
      required: [healthy, findings]
      properties:
        healthy: {type: boolean, description: No finding is a failure.}
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
      additionalProperties: false
    Backup:
      type: object
      required: [path, files, bytes, left_out]
      properties:
        path: {type: string}
        files: {type: integer}
        bytes: {type: integer}
        left_out: {type: array, items: {type: string}, description: The racks' keys and the models that were not copied.}
      additionalProperties: false
