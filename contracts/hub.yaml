openapi: 3.1.0
info:
  title: Model hub
  version: 1.0.0
  description: >-
    What `conifer pull` reads from Hugging Face and from a checkpoint's files, and what it stores and prints. The
    shapes of other programs name only the members that Conifer uses.
components:
  schemas:
    Listing:
      type: array
      description: One page of /api/models/OWNER/REPO/tree/main.
      items: {$ref: '#/components/schemas/Entry'}
    Entry:
      type: object
      properties:
        type: {type: string, examples: [file, directory]}
        path: {type: string, pattern: '^[^\x00]+$'}
        size: {type: integer, minimum: 0, maximum: 1125899906842624}
        oid: {type: string, description: The SHA-1 of the Git blob.}
        lfs:
          type: [object, 'null']
          properties:
            oid: {type: string, description: The SHA-256 of the content. A gated repository hides it from strangers.}
          required: [oid]
      required: [type, path]

    Config:
      type: object
      description: config.json of a Llama model.
      properties:
        hidden_size: {$ref: '#/components/schemas/Dimension'}
        intermediate_size: {$ref: '#/components/schemas/Dimension'}
        vocab_size: {$ref: '#/components/schemas/Dimension'}
        num_attention_heads: {$ref: '#/components/schemas/Dimension'}
        num_key_value_heads: {type: [integer, 'null'], minimum: 1, maximum: 1048576}
        head_dim: {type: [integer, 'null'], minimum: 2, maximum: 1048576}
        num_hidden_layers: {type: integer, minimum: 1, maximum: 512}
        max_position_embeddings: {type: integer, minimum: 1, maximum: 2147483647}
        rms_norm_eps: {type: number, minimum: 0, maximum: 1}
        hidden_act: {type: string, enum: [silu]}
        tie_word_embeddings: {type: boolean}
        rope_theta: {type: number, exclusiveMinimum: 0, maximum: 1000000000000}
        rope_scaling:
          anyOf: [{$ref: '#/components/schemas/Rope'}, {type: 'null'}]
        rope_parameters:
          anyOf: [{$ref: '#/components/schemas/Rope'}, {type: 'null'}]
        bos_token_id: {description: 'An id, or a list of them.'}
        eos_token_id: {description: 'An id, or a list of them.'}
      required: [hidden_size, intermediate_size, vocab_size, num_attention_heads, num_hidden_layers,
                 max_position_embeddings, rms_norm_eps]
    Architecture:
      type: object
      description: The part of config.json that every model has.
      properties:
        model_type: {type: string}
      required: [model_type]
    Dimension: {type: integer, minimum: 1, maximum: 1048576}
    Rope:
      type: object
      properties:
        rope_type: {type: string}
        type: {type: string, description: The older name of `rope_type`.}
        rope_theta: {type: number, exclusiveMinimum: 0, maximum: 1000000000000}
        factor: {type: number, exclusiveMinimum: 0, maximum: 1000000}
        low_freq_factor: {type: number, exclusiveMinimum: 0}
        high_freq_factor: {type: number, exclusiveMinimum: 0}
        original_max_position_embeddings: {type: integer, minimum: 1}

    TensorInfo:
      type: object
      description: One member of a safetensors file's header.
      properties:
        dtype: {type: string}
        shape:
          type: array
          items: {type: integer, minimum: 0}
        data_offsets:
          type: array
          items: {type: integer, minimum: 0}
          minItems: 2
          maxItems: 2
      required: [dtype, shape, data_offsets]

    Tokenizer:
      type: object
      description: tokenizer.json.
      properties:
        added_tokens:
          type: array
          items: {$ref: '#/components/schemas/AddedToken'}
        pre_tokenizer:
          anyOf: [{$ref: '#/components/schemas/PreTokenizer'}, {type: 'null'}]
        post_processor:
          anyOf: [{$ref: '#/components/schemas/PostProcessor'}, {type: 'null'}]
        model:
          type: object
          properties:
            type: {type: string, enum: [BPE]}
            byte_fallback: {type: boolean}
            unk_token: {type: [string, 'null']}
            vocab:
              type: object
              description: Each token, and its id.
              additionalProperties: {type: integer, minimum: 0}
            merges:
              type: array
              items: {$ref: '#/components/schemas/Merge'}
          required: [vocab, merges]
      required: [model]
    Merge:
      oneOf:
        - {type: string, description: Two tokens with a space between them.}
        - type: array
          items: {type: string}
          minItems: 2
          maxItems: 2
    AddedToken:
      type: object
      properties:
        id: {type: integer, minimum: 0}
        content: {type: string}
        special: {type: boolean}
      required: [id, content]
    PreTokenizer:
      type: object
      properties:
        type: {type: string}
        pretokenizers:
          type: array
          items: {$ref: '#/components/schemas/PreTokenizer'}
        pattern:
          type: object
          properties:
            Regex: {type: string}
        use_regex: {type: boolean}
        add_prefix_space: {type: boolean}
        individual_digits: {type: boolean}
        prepend_scheme: {type: string}
      required: [type]
    PostProcessor:
      type: object
      properties:
        processors:
          type: array
          items: {$ref: '#/components/schemas/PostProcessor'}
        single:
          type: array
          description: The template for one text.
          items:
            type: object
            properties:
              SpecialToken: {type: object}

    TokenizerConfig:
      type: object
      description: tokenizer_config.json.
      properties:
        add_bos_token: {type: [boolean, 'null']}
        bos_token:
          anyOf: [{$ref: '#/components/schemas/TokenName'}, {type: 'null'}]
        eos_token:
          anyOf: [{$ref: '#/components/schemas/TokenName'}, {type: 'null'}]
        chat_template:
          anyOf: [{$ref: '#/components/schemas/ChatTemplate'}, {type: 'null'}]
    TokenName:
      oneOf:
        - {type: string}
        - {$ref: '#/components/schemas/TokenObject'}
    TokenObject:
      type: object
      properties:
        content: {type: string}
      required: [content]
    ChatTemplate:
      oneOf:
        - {type: string}
        - type: array
          items:
            type: object
            properties:
              name: {type: string}
              template: {type: string}
            required: [name, template]

    Origin:
      type: object
      description: models/NAME.json in the home, which says where NAME.gguf came from.
      properties:
        format: {const: 1}
        source: {type: string, description: 'OWNER/REPO:FILE, or OWNER/REPO[:TYPE] for a converted checkpoint.'}
        converted_to: {type: string, description: 'The weight type of a converted checkpoint, unless it is Q8_0.'}
        checksums:
          type: array
          description: Of each file that was downloaded, as the hub gave them.
          items: {type: string}
      required: [format, source, checksums]
    Model:
      type: object
      description: What `conifer pull --json` prints.
      properties:
        name: {type: string, description: What `--model` takes.}
        source: {type: string}
        path: {type: string, description: Absent until the model is on this machine.}
        bytes: {type: integer}
        summary: {type: string, description: Only models in the catalog have one.}
      required: [name]
      additionalProperties: false
    Library:
      type: object
      description: What `conifer pull --list --json` prints.
      properties:
        models:
          type: array
          items: {$ref: '#/components/schemas/Model'}
      required: [models]
      additionalProperties: false
