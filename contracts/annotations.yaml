openapi: 3.1.0
info:
  title: What the user keeps in the archive
  version: 1.0.0
  description: >-
    Marks, tags, notes, saved views, recall packs, workspaces and claims, on the control port. Each is stored as an
    assertion, apart from what was imported, so no import or rebuild touches it. Reading takes the archive's credential.
    Writing takes it too, with the scope `user_state` if it is a browser's, and must come from the Host's own origin.
paths:
  /api/user/marks:
    get:
      operationId: listMarks
      summary: Lists marks, newest first.
      parameters:
        - {name: mark_type, in: query, schema: {$ref: '#/components/schemas/MarkType'}}
        - {$ref: '#/components/parameters/SessionId'}
        - {$ref: '#/components/parameters/TargetType'}
        - {$ref: '#/components/parameters/TargetId'}
        - {$ref: '#/components/parameters/MessageId'}
      responses:
        '200':
          description: The marks.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MarkList'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      operationId: addMark
      summary: Marks a session or a message.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/MarkRequest'}
      responses:
        '200': {$ref: '#/components/responses/Kept'}
        '201': {$ref: '#/components/responses/Created'}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      operationId: deleteMark
      summary: Takes a mark away.
      parameters:
        - {name: mark_type, in: query, required: true, schema: {$ref: '#/components/schemas/MarkType'}}
        - {$ref: '#/components/parameters/RequiredSessionId'}
        - {$ref: '#/components/parameters/TargetType'}
        - {$ref: '#/components/parameters/TargetId'}
        - {$ref: '#/components/parameters/MessageId'}
      responses:
        '200': {$ref: '#/components/responses/Deleted'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/tags:
    get:
      operationId: listSessionTags
      summary: Lists the tags in use, in alphabetical order.
      parameters:
        - {$ref: '#/components/parameters/SessionId'}
      responses:
        '200':
          description: The tags.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TagList'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      operationId: addSessionTag
      summary: Tags a session, so that `tag:` finds it.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TagRequest'}
      responses:
        '200': {$ref: '#/components/responses/Kept'}
        '201': {$ref: '#/components/responses/Created'}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      operationId: deleteSessionTag
      summary: Takes a tag away.
      parameters:
        - {$ref: '#/components/parameters/RequiredSessionId'}
        - {name: tag, in: query, required: true, schema: {type: string}}
      responses:
        '200': {$ref: '#/components/responses/Deleted'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/annotations:
    get:
      operationId: listAnnotations
      summary: Lists notes, newest first.
      parameters:
        - {$ref: '#/components/parameters/SessionId'}
        - {$ref: '#/components/parameters/TargetType'}
        - {$ref: '#/components/parameters/TargetId'}
        - {$ref: '#/components/parameters/MessageId'}
      responses:
        '200':
          description: The notes.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AnnotationList'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      operationId: saveAnnotation
      summary: Adds a note to a session or a message, or replaces the one that `annotation_id` names.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AnnotationRequest'}
      responses:
        '200': {$ref: '#/components/responses/Kept'}
        '201': {$ref: '#/components/responses/Created'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/annotations/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getAnnotation
      summary: Reads a note.
      responses:
        '200':
          description: It is there.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Annotation'}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      operationId: deleteAnnotation
      summary: Deletes a note.
      responses:
        '200': {$ref: '#/components/responses/Deleted'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/saved-views:
    get:
      operationId: listSavedViews
      summary: Lists the saved views, newest first.
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SavedViewList'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      operationId: saveSavedView
      summary: Adds a saved view, or replaces the one with its id.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SavedViewRequest'}
      responses:
        '200': {$ref: '#/components/responses/Kept'}
        '201': {$ref: '#/components/responses/Created'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/saved-views/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getSavedView
      summary: Reads a saved view.
      responses:
        '200':
          description: It is there.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SavedView'}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      operationId: deleteSavedView
      summary: Deletes a saved view.
      responses:
        '200': {$ref: '#/components/responses/Deleted'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/recall-packs:
    get:
      operationId: listRecallPacks
      summary: Lists the recall packs, newest first.
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RecallPackList'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      operationId: saveRecallPack
      summary: Adds a recall pack, or replaces the one with its id.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RecallPackRequest'}
      responses:
        '200': {$ref: '#/components/responses/Kept'}
        '201': {$ref: '#/components/responses/Created'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/recall-packs/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getRecallPack
      summary: Reads a recall pack.
      responses:
        '200':
          description: It is there.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RecallPack'}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      operationId: deleteRecallPack
      summary: Deletes a recall pack.
      responses:
        '200': {$ref: '#/components/responses/Deleted'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/workspaces:
    get:
      operationId: listWorkspaces
      summary: Lists the workspaces, newest first.
      responses:
        '200':
          description: All of them.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WorkspaceList'}
        default: {$ref: '#/components/responses/Refusal'}
    post:
      operationId: saveWorkspace
      summary: Adds a workspace, or replaces the one with its id.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WorkspaceRequest'}
      responses:
        '200': {$ref: '#/components/responses/Kept'}
        '201': {$ref: '#/components/responses/Created'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/workspaces/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    get:
      operationId: getWorkspace
      summary: Reads a workspace.
      responses:
        '200':
          description: It is there.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Workspace'}
        default: {$ref: '#/components/responses/Refusal'}
    delete:
      operationId: deleteWorkspace
      summary: Deletes a workspace.
      responses:
        '200': {$ref: '#/components/responses/Deleted'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/assertions:
    post:
      operationId: saveClaim
      summary: Adds a claim for listAssertionClaims to list, or replaces the one with its id.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ClaimRequest'}
      responses:
        '200': {$ref: '#/components/responses/Kept'}
        '201': {$ref: '#/components/responses/Created'}
        default: {$ref: '#/components/responses/Refusal'}
  /api/user/assertions/{id}:
    parameters:
      - {$ref: '#/components/parameters/Id'}
    delete:
      operationId: deleteClaim
      summary: Deletes an assertion of any kind.
      responses:
        '200': {$ref: '#/components/responses/Deleted'}
        default: {$ref: '#/components/responses/Refusal'}
components:
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
    SessionId: {name: session_id, in: query, schema: {type: string}}
    RequiredSessionId: {name: session_id, in: query, required: true, schema: {type: string}}
    TargetType: {name: target_type, in: query, schema: {$ref: '#/components/schemas/TargetType'}}
    TargetId: {name: target_id, in: query, schema: {type: string}}
    MessageId: {name: message_id, in: query, schema: {type: string}}
  responses:
    Created:
      description: It is new.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Mutation'}
    Kept:
      description: It was there already, and is now as the request says.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Mutation'}
    Deleted:
      description: It is gone. `status` says whether it was there.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Mutation'}
    Refusal:
      description: Any refusal or failure. An unknown id, session or message is a 404.
      content:
        application/json:
          schema: {$ref: 'search.yaml#/components/schemas/QueryErrorPayload'}
  schemas:
    Id: {type: string, minLength: 1, maxLength: 200}
    Name: {type: string, maxLength: 200, pattern: '\S'}
    Time: {type: string, description: Milliseconds since the Unix epoch., pattern: '^-?[0-9]+$'}
    ClaimId: {type: string, pattern: '^[^:]{1,200}$', description: It has no colon.}
    Refs: {type: array, description: How an assertion's lists are stored., items: {type: string}}
    MarkType: {type: string, enum: [star, pin, archive]}
    TargetType: {type: string, enum: [session, message]}
    WorkspaceMode: {type: string, enum: [tabs, stack, compare, timeline]}
    Mutation:
      type: object
      required: [status, operation, affected_count]
      properties:
        status: {type: string, enum: [ok, unchanged, deleted, not_found]}
        detail: {type: string, enum: [already_present, updated]}
        operation: {type: string, description: Such as `mark.add` or `saved_view.delete`.}
        affected_count: {type: integer}
        resource_type: {type: string}
        resource_id: {type: string, description: Absent for marks and tags.}
        target_type: {$ref: '#/components/schemas/TargetType'}
        target_id: {type: string}
        session_id: {type: string}
        message_id: {type: string}
        mark_type: {$ref: '#/components/schemas/MarkType'}
    MarkRequest:
      type: object
      description: >-
        The target is the message that `message_id` or `target_id` names, or else the session. A session's id may be
        its native id or a unique prefix.
      additionalProperties: false
      required: [session_id, mark_type]
      properties:
        session_id: {type: string}
        mark_type: {$ref: '#/components/schemas/MarkType'}
        target_type: {$ref: '#/components/schemas/TargetType'}
        target_id: {type: [string, 'null']}
        message_id: {type: [string, 'null']}
    Mark:
      type: object
      required: [mark_type, target_type, target_id, session_id, message_id, created_at]
      properties:
        mark_type: {$ref: '#/components/schemas/MarkType'}
        target_type: {$ref: '#/components/schemas/TargetType'}
        target_id: {type: string}
        session_id: {type: string}
        message_id: {type: [string, 'null']}
        created_at: {$ref: '#/components/schemas/Time'}
    MarkList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Mark'}}
        total: {type: integer}
    TagRequest:
      type: object
      additionalProperties: false
      required: [session_id, tag]
      properties:
        session_id: {type: string}
        tag: {$ref: '#/components/schemas/Name'}
    Tag:
      type: object
      required: [tag, session_count]
      properties:
        tag: {type: string}
        session_count: {type: integer}
    TagList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Tag'}}
        total: {type: integer}
    AnnotationRequest:
      type: object
      description: Its target is named as a mark's is.
      additionalProperties: false
      required: [session_id, note_text]
      properties:
        annotation_id: {$ref: '#/components/schemas/Id'}
        session_id: {type: string}
        note_text: {type: string, pattern: '\S'}
        target_type: {$ref: '#/components/schemas/TargetType'}
        target_id: {type: [string, 'null']}
        message_id: {type: [string, 'null']}
    Annotation:
      type: object
      required: [annotation_id, note_text, target_type, target_id, session_id, message_id, created_at, updated_at]
      properties:
        annotation_id: {type: string}
        note_text: {type: string}
        target_type: {$ref: '#/components/schemas/TargetType'}
        target_id: {type: string}
        session_id: {type: string}
        message_id: {type: [string, 'null']}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
    AnnotationList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Annotation'}}
        total: {type: integer}
    SavedViewRequest:
      type: object
      additionalProperties: false
      required: [name, query]
      properties:
        view_id: {$ref: '#/components/schemas/Id'}
        name: {$ref: '#/components/schemas/Name'}
        query:
          type: object
          description: >-
            The parameters of searchSessions or queryUnits, such as `{"query": "flaky", "repo": "app"}`. One that would
            be refused there is refused here.
    SavedView:
      type: object
      required: [view_id, name, query, query_json, created_at]
      properties:
        view_id: {type: string}
        name: {type: string}
        query: {type: object}
        query_json: {type: string, description: The same as text.}
        created_at: {$ref: '#/components/schemas/Time'}
    SavedViewList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/SavedView'}}
        total: {type: integer}
    RecallPackRequest:
      type: object
      additionalProperties: false
      required: [label, payload]
      properties:
        pack_id: {$ref: '#/components/schemas/Id'}
        label: {$ref: '#/components/schemas/Name'}
        payload: {$ref: '#/components/schemas/RecallPayload'}
    RecallPayload:
      type: object
      description: Things to come back to. Other members, here and in the items, are kept as they are.
      required: [items]
      properties:
        items: {type: array, maxItems: 1000, items: {$ref: '#/components/schemas/RecallItem'}}
    RecallItem:
      type: object
      properties:
        session_id: {type: string}
    RecallPack:
      type: object
      required: [pack_id, label, session_ids, payload, created_at]
      properties:
        pack_id: {type: string}
        label: {type: string}
        session_ids: {type: array, description: 'Those that the items name, each once.', items: {type: string}}
        payload: {$ref: '#/components/schemas/RecallPayload'}
        created_at: {$ref: '#/components/schemas/Time'}
    RecallPackList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/RecallPack'}}
        total: {type: integer}
    WorkspaceRequest:
      type: object
      description: What a reader has open. The objects are the client's own, and are kept as they are.
      additionalProperties: false
      required: [name]
      properties:
        workspace_id: {$ref: '#/components/schemas/Id'}
        name: {$ref: '#/components/schemas/Name'}
        mode: {$ref: '#/components/schemas/WorkspaceMode'}
        open_targets: {type: array, items: {type: object}}
        layout: {type: object}
        active_target: {type: object}
    Workspace:
      type: object
      required: [workspace_id, name, mode, open_targets, layout, active_target, created_at, updated_at]
      properties:
        workspace_id: {type: string}
        name: {type: string}
        mode: {$ref: '#/components/schemas/WorkspaceMode'}
        open_targets: {type: array, items: {type: object}}
        layout: {type: object}
        active_target: {type: object}
        created_at: {$ref: '#/components/schemas/Time'}
        updated_at: {$ref: '#/components/schemas/Time'}
    WorkspaceList:
      type: object
      required: [items, total]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Workspace'}}
        total: {type: integer}
    ClaimRequest:
      type: object
      additionalProperties: false
      required: [target_ref, kind]
      properties:
        assertion_id: {$ref: '#/components/schemas/ClaimId'}
        target_ref: {type: string, description: 'Such as `session:<id>`, `message:<id>` or `repo:conifer`.'}
        kind: {type: string, description: 'An AssertionKind that has no route of its own, such as `decision`.'}
        body_text: {type: string}
        key: {$ref: '#/components/schemas/Name'}
        value: {}
        scope_ref: {type: string}
        author_ref:
          type: string
          description: '`user:local` if absent. What precedes its colon is the `author_kind`.'
          pattern: '^[^:]+:.'
        status: {type: string, description: An AssertionStatus; `active` if absent.}
        visibility: {type: string, description: An AssertionVisibility; `private` if absent.}
        confidence: {type: number, minimum: 0, maximum: 1}
        evidence_refs: {type: array, maxItems: 100, items: {type: string}}
        context_inject: {type: boolean, description: Becomes `context_policy.inject`.}
        supersedes:
          type: array
          description: The ids of claims that this one replaces. Their status becomes `superseded`.
          maxItems: 100
          items: {$ref: '#/components/schemas/ClaimId'}
