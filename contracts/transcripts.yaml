openapi: 3.1.0
info:
  title: Transcripts
  version: 1.0.0
  description: The words in which the archive describes a conversation, and what its readers keep beside one.
components:
  schemas:
    Role: {type: string, enum: [user, assistant, system, tool, unknown]}
    Type:
      type: string
      description: Of a message.
      enum: [message, tool_use, tool_result, thinking, summary, context, protocol]
    Material:
      type: string
      description: Where a message's words came from.
      enum: [human_authored, assistant_authored, operator_command, runtime_protocol, runtime_context, tool_result, unknown]
    Block: {type: string, enum: [text, thinking, reasoning, tool_use, tool_result, image, code, document]}
    Branch: {type: string, enum: [subagent, sidechain, continuation, fork]}
    Title:
      type: string
      description: Where a title came from. A later one in this list replaces an earlier one.
      enum: [prompt, agent, origin, user]

    Tokens:
      type: object
      properties:
        input: {type: integer}
        output: {type: integer}
        cache_read: {type: integer}
        cache_write: {type: integer}
        reasoning: {type: integer}
      required: [input, output, cache_read, cache_write, reasoning]

    ReaderState:
      type: object
      description: What a reader must remember to go on in a log that has grown.
      properties:
        has_own_messages: {type: boolean, description: 'It is past what it inherited, or what only stands in.'}
        stand_ins: {type: integer, description: How many messages were taken from Codex's events.}
        model: {type: string, description: Of the turn.}
        family: {type: integer, description: A hash of the furthest ancestor that the log names.}
        as_of: {type: integer, description: When an exported conversation last changed.}
        parent_call: {type: string, description: The id of the call that started this subagent.}
        reply_key: {type: integer, description: Of the latest reply.}
        reply_message: {type: integer, description: The message with which that reply began.}
        tokens: {$ref: '#/components/schemas/Tokens'}
      required: [has_own_messages, stand_ins, family, as_of, reply_key, reply_message, tokens]

    SpilledResult:
      type: object
      description: In the copy of a Claude Code log, the content of a file that held a large result.
      properties:
        type: {const: conifer-spilled-result}
        call_id: {type: string}
        text: {type: string}
      required: [type, call_id, text]
    ChatPlace:
      type: object
      description: In the copy of a Gemini CLI chat, what the folders around it said.
      properties:
        type: {const: conifer-chat-place}
        cwd: {type: string}
        parent: {type: string, description: The session that started this subagent.}
      required: [type]

    Work:
      type: object
      description: The copy of one of the Host's own tasks or runs.
      properties:
        conifer_work: {type: string, description: Its id in the archive.}
        title: {type: string}
        cwd: {type: string}
        agent: {type: string}
        model: {type: string}
        started_at: {type: integer}
        ended_at: {type: integer}
        input_tokens: {type: integer}
        output_tokens: {type: integer}
        messages:
          type: array
          items: {$ref: '#/components/schemas/WorkMessage'}
      required: [conifer_work, started_at, ended_at, messages]
    WorkMessage:
      type: object
      properties:
        role: {$ref: '#/components/schemas/Role'}
        text: {type: string}
      required: [role, text]
