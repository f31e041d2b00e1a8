openapi: 3.1.0
info:
  title: Archive intake
  version: 1.0.0
  description: How conversations get into the archive, and where each came from.
components:
  schemas:
    Report:
      type: object
      description: What an import or a rebuild did.
      properties:
        files: {type: integer, description: How many held a conversation and were read.}
        unchanged_files: {type: integer}
        other_files: {type: integer, description: How many hold no conversation.}
        bytes: {type: integer, description: Of the records that were new.}
        sessions_added: {type: integer}
        sessions_updated: {type: integer}
        sessions_forgotten: {type: integer, description: How many were left out because they had been forgotten.}
        messages: {type: integer, description: How many were added.}
        skipped:
          type: array
          items: {$ref: '#/components/schemas/Skip'}
        failures:
          type: array
          items: {$ref: '#/components/schemas/Failure'}
      required: [files, unchanged_files, other_files, bytes, sessions_added, sessions_updated, sessions_forgotten,
                 messages, skipped, failures]
    Skip:
      type: object
      description: Records that could not be used for one reason, and where the first of them is.
      properties:
        reason: {type: string}
        count: {type: integer}
        path: {type: string}
        record: {type: integer, description: 'From 1: a log''s line, or an export''s conversation.'}
      required: [reason, count, path, record]
    Failure:
      type: object
      description: A file that could not be read to its end. What came before the fault is archived.
      properties:
        path: {type: string}
        error: {type: string}
      required: [path, error]
