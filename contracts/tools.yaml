openapi: 3.1.0
info:
  title: Conifer tools
  version: 1.0.0
  description: >-
    Grants, the arguments of the built-in tools, and what becomes of a staged change. A model reads the argument
    schemas on every turn, so their descriptions are as short as they can be.
components:
  schemas:
    GrantKind:
      type: string
      enum: [read, write, exec, network, mcp, observe, archive]
    Grants:
      type: object
      description: What an agent may do. What is absent is denied.
      properties:
        read: &scopes {type: array, maxItems: 256, items: {type: string, minLength: 1, maxLength: 4096}}
        write: *scopes
        exec: *scopes
        network: *scopes
        mcp: *scopes
        observe: *scopes
        archive: *scopes
      additionalProperties: false

    ReadFile:
      type: object
      x-embed: true
      properties:
        path: {type: string}
        from_line: {type: integer, minimum: 1}
      required: [path]
      additionalProperties: false
    ListDir:
      type: object
      x-embed: true
      properties:
        path: {type: string}
      additionalProperties: false
    Search:
      type: object
      x-embed: true
      properties:
        pattern: {type: string, minLength: 1}
        path: {type: string}
      required: [pattern]
      additionalProperties: false
    WriteFile:
      type: object
      x-embed: true
      properties:
        path: {type: string}
        content: {type: string}
      required: [path, content]
      additionalProperties: false
    EditFile:
      type: object
      x-embed: true
      properties:
        path: {type: string}
        old: {type: string, minLength: 1}
        new: {type: string}
      required: [path, old, new]
      additionalProperties: false
    DeleteFile:
      type: object
      x-embed: true
      properties:
        path: {type: string}
      required: [path]
      additionalProperties: false
    RunCommand:
      type: object
      x-embed: true
      properties:
        argv: {type: array, minItems: 1, items: {type: string}}
        writes: {type: boolean, description: True if it changes files.}
      required: [argv]
      additionalProperties: false
    FetchUrl:
      type: object
      x-embed: true
      properties:
        url: {type: string}
      required: [url]
      additionalProperties: false
    ObserveQuery:
      type: object
      x-embed: true
      properties:
        surface: {type: string, description: Only git.}
        query: {type: object, additionalProperties: true}
      required: [query]
      additionalProperties: false
    ObserveQuestion:
      type: object
      x-embed: true
      properties:
        name: {type: string}
        surface: {type: string, description: Only git.}
        params: {type: object, additionalProperties: true}
      required: [name]
      additionalProperties: false
    ArchiveSearch:
      type: object
      x-embed: true
      properties:
        query: {type: string}
        provider: {type: string}
        since: {type: string, description: Such as 30d.}
        retrieval_lane: {type: string, description: 'dialogue, actions, hybrid or semantic.'}
        limit: {type: integer, minimum: 1}
        offset: {type: integer, minimum: 0}
      required: [query]
      additionalProperties: false

    Action:
      type: object
      description: A staged tool call, as the journal keeps it. It runs under the grants that it was staged with.
      properties:
        tool: {type: string}
        args: {}
        grants: {$ref: '#/components/schemas/Grants'}
        output_limit: {type: integer, minimum: 1, description: 'In bytes, if its caller takes more than a model does.'}
      required: [tool, args, grants]
      additionalProperties: false
    ChangeState:
      type: string
      enum: [staged, applying, approved, discarded, expired, undoing, undone]
    Outcome:
      type: object
      description: What has become of a change. It is the reply to approvePending and discardPending.
      properties:
        id: {type: string}
        summary: {type: string}
        state: {$ref: '#/components/schemas/ChangeState'}
        ok: {type: boolean, description: 'Once approved: false if the command or tool ran and failed.'}
        output: {type: string, description: What an approved command or tool gave.}
        in_doubt: {type: boolean, description: 'Once approved: the call never finished, so its effect is unknown.'}
        note: {type: string, description: The reason that came with a discard.}
      required: [id, summary, state]
    ChangeDetails:
      type: object
      description: The members that listPending adds to a PendingChange.
      properties:
        session: {type: string, description: The task or run that staged it.}
        tool: {type: string}
        args: {description: The whole arguments of a staged command or MCP call.}
        in_doubt:
          type: boolean
          description: This call, or the same one earlier, never finished, so it may already have had its effect.
      required: [session, tool]
    CatalogDetails:
      type: object
      description: The members that toolCatalog adds to a ToolCatalogEntry.
      properties:
        description: {type: string}
        grant: {$ref: '#/components/schemas/GrantKind'}
      required: [description, grant]
