openapi: 3.1.0
info:
  title: Conifer recorder
  version: 1.0.0
  description: What a rack stores, what Conifer adds to the recorder plane's replies, and what an export holds.
components:
  schemas:
    Gap:
      type: string
      description: Why something is missing. The Host makes the last three, and whoever sends events the others.
      enum: [dropped_queue_full, recording_off, proxy_restart, host_offline, prefix_reset, evicted,
             redactor_unavailable, disk_low]
    Facts:
      type: object
      description: What a stored turn or gap is found by. It is sealed apart from the messages, which few queries need.
      properties:
        session_key: {type: string}
        event_id: {type: string}
        seq: {type: integer}
        gap: {$ref: '#/components/schemas/Gap'}
        seq_from: {type: integer}
        seq_to: {type: integer}
        model: {type: string}
        status: {type: string}
        input_tokens: {type: integer}
        output_tokens: {type: integer}
      required: [session_key, event_id, seq]
      additionalProperties: false
    Terms:
      type: object
      description: What a rack is armed with. It is the `data` of `rack.armed` in the journal.
      properties:
        days: {type: integer}
        max_bytes: {type: integer}
        tool_io_full: {type: boolean}
      required: [days, max_bytes, tool_io_full]
      additionalProperties: false
    RackNotes:
      type: object
      description: Further members of a row of recorderGrants.
      properties:
        tool_io_full: {type: boolean}
        detail: {type: string, description: 'Why an armed rack is not simply recording, and what to do.'}
      required: [tool_io_full]
      additionalProperties: false
    Excerpt:
      type: object
      description: Takes the place of a part's `other` that is no longer JSON once it is cut short or redacted.
      properties:
        json: {type: string}
      required: [json]
      additionalProperties: false

    Part:
      type: object
      description: A part of a message, as the OpenTelemetry GenAI conventions have it.
      properties:
        type: {type: string, enum: [text, reasoning, tool_call, tool_call_response, uri, other]}
        content: {type: string}
        id: {type: string}
        name: {type: string}
        arguments: {}
        response: {type: string}
        uri: {type: string}
        modality: {type: string}
        hash: {type: string}
        other: {}
        truncated: {type: boolean}
      required: [type]
      additionalProperties: false
    Message:
      type: object
      properties:
        role: {type: string}
        parts: {type: array, items: {$ref: '#/components/schemas/Part'}}
        finish_reason: {type: string, description: Of an output message.}
      required: [role, parts]
      additionalProperties: false
    Line:
      type: object
      description: One line of `conifer recorder export`, a turn or a gap.
      properties:
        timestamp: {type: string, format: date-time}
        gen_ai.conversation.id: {type: string}
        gen_ai.operation.name: {type: string}
        gen_ai.provider.name: {type: string}
        gen_ai.request.model: {type: string}
        gen_ai.response.model: {type: string}
        gen_ai.response.id: {type: string}
        gen_ai.response.finish_reasons: {type: array, items: {type: string}}
        gen_ai.usage.input_tokens: {type: integer}
        gen_ai.usage.output_tokens: {type: integer}
        gen_ai.input.messages: {type: array, items: {$ref: '#/components/schemas/Message'}}
        gen_ai.output.messages: {type: array, items: {$ref: '#/components/schemas/Message'}}
        conifer.event_id: {type: string}
        conifer.seq: {type: integer}
        conifer.status: {type: string}
        conifer.history:
          type: string
          enum: [whole, continued, broken]
          description: >-
            `whole`: the input messages are all that the model was sent. `continued`: they follow those of an earlier
            line. `broken`: they follow a turn that the rack does not hold.
        conifer.gap: {$ref: '#/components/schemas/Gap'}
        conifer.seq_from: {type: integer}
        conifer.seq_to: {type: integer}
      required: [timestamp, gen_ai.conversation.id, conifer.event_id, conifer.seq]
      additionalProperties: false
