openapi: 3.1.0
info:
  title: Kernel lab
  version: 1.0.0
  description: >-
    The shapes that /lab/v1 leaves to the Host, the format of a Config, and what the lab and the model's worker say to
    each other.
components:
  schemas:
    Graph:
      type: object
      description: What llama.cpp computes for one token, in order, with the weights and inputs that it reads.
      required: [nodes, edges, spans]
      properties:
        nodes: {type: array, items: {$ref: '#/components/schemas/Node'}}
        edges: {type: array, items: {$ref: '#/components/schemas/Edge'}}
        spans: {type: array, items: {$ref: '#/components/schemas/Span'}}
    Node:
      type: object
      required: [id, op_kind, role, layer, phase, binding, fused_span, oracle, swappable, type, shape]
      properties:
        id: {type: string, description: 'Its layer, its op, and which of that op in the layer it is.'}
        op_kind: {type: string, description: 'ggml''s op, or for what is only read, `weight` or `input`.'}
        role: {type: string, description: What llama.cpp calls it.}
        layer: {type: [integer, 'null']}
        phase: {type: string, enum: [embedding, attention, feed_forward, output]}
        binding: {type: [string, 'null']}
        fused_span: {type: [string, 'null']}
        oracle: {type: boolean}
        swappable: {type: boolean}
        type: {type: string}
        shape: {type: array, items: {type: integer}}
    Edge:
      type: object
      required: [from, to, slot]
      properties:
        from: {type: string}
        to: {type: string}
        slot: {type: string, description: 'Which input it is: src0, src1 and so on.'}
    Span:
      type: object
      description: Nodes that one kernel can compute together.
      required: [id, op, members, fused_component]
      properties:
        id: {type: string}
        op: {type: string}
        members: {type: array, items: {type: string}}
        fused_component: {type: [string, 'null'], description: The kernel that is bound to it.}

    Parts:
      type: object
      required: [components, slots, kernels, model]
      properties:
        components: {type: array, items: {$ref: '#/components/schemas/Component'}}
        slots: {type: array, items: {$ref: '#/components/schemas/Slot'}}
        kernels: {type: array, items: {$ref: '#/components/schemas/Report'}}
        model: {$ref: '#/components/schemas/Model'}
    Model:
      type: object
      required: [path, architecture, built_in_kernels]
      properties:
        path: {type: string}
        architecture: {type: string}
        built_in_kernels: {type: array, items: {type: string}}
    Component:
      type: object
      required: [op, slots, bound, kernels]
      properties:
        op: {type: string}
        slots: {type: integer}
        bound: {type: integer, description: How many of them have a user's kernel.}
        kernels: {type: array, items: {type: string}, description: The registered kernels that can be bound to it.}
    Slot:
      type: object
      description: A node or a span to which a kernel can be bound.
      required: [id, op, role, layer, members, input_types, oracle, swappable, compatible, binding]
      properties:
        id: {type: string}
        op: {type: string}
        role: {type: string}
        layer: {type: [integer, 'null']}
        members: {type: array, items: {type: string}, description: Its nodes.}
        input_types: {type: array, items: {type: string}}
        oracle: {type: boolean}
        swappable: {type: boolean}
        compatible: {type: array, items: {type: string}, description: The registered kernels that can be bound to it.}
        binding: {type: [string, 'null']}

    Op:
      type: object
      required: [op, target, formula, inputs, parameters, slots]
      properties:
        op: {type: string}
        target: {type: string}
        formula: {type: string}
        inputs: {type: array, items: {$ref: '#/components/schemas/OpInput'}}
        parameters: {type: array, items: {type: string}, description: The members of conifer_call that it uses.}
        slots: {type: integer}
    OpInput:
      type: object
      required: [name, types]
      properties:
        name: {type: string}
        types: {type: array, items: {type: string}, description: Those that it has in this model.}

    Mode:
      type: string
      enum: [strict, warn, 'off']
    Report:
      type: object
      description: A registered kernel.
      required: [name, op, sha256, mode, verdict, bindable, findings]
      properties:
        name: {type: string}
        op: {type: string}
        sha256: {type: string, description: Of its source.}
        mode: {$ref: '#/components/schemas/Mode'}
        verdict: {type: string, enum: [passed, failed, skipped]}
        bindable: {type: boolean}
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        warnings: {type: string, description: The compiler's.}
        fault: {type: string, description: How it brought the worker down. It must be registered again.}
    Finding:
      type: object
      description: How one kernel compared with llama.cpp, on the calls whose first input had one type.
      required: [passed, message, calls]
      properties:
        passed: {type: boolean}
        message: {type: string}
        kernel: {type: string}
        component: {type: string}
        built_in: {type: boolean}
        type: {type: string}
        calls: {type: integer}
        error: {type: number, description: 'The worst, relative to the right output. Absent if it is no number.'}
        tolerance: {type: number}
        worst_node: {type: string}
    Parity:
      type: object
      required: [passed, findings]
      properties:
        passed: {type: boolean}
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
        logits_sha256: {type: string, description: 'Of the logits for a fixed passage, with the kernels in charge.'}

    BenchOptions:
      type: object
      properties:
        context_length: {type: integer, minimum: 1, description: How many tokens precede those that are timed.}
        tokens: {type: integer, minimum: 1, maximum: 1024, description: How many each run decodes.}
        rounds: {type: integer, minimum: 1, maximum: 100}
    Bench:
      type: object
      required: [context_length, tokens, rounds, threads, kernels, kernel_calls, stock, bound, delta_tok_s, speedup]
      properties:
        context_length: {type: integer}
        tokens: {type: integer}
        rounds: {type: integer}
        threads: {type: integer}
        kernels: {type: array, items: {type: string}}
        kernel_calls: {type: integer, description: How often the bound kernels ran.}
        stock: {$ref: '#/components/schemas/Speed'}
        bound: {$ref: '#/components/schemas/Speed'}
        delta_tok_s: {type: number}
        speedup: {type: number}
    Speed:
      type: object
      description: Tokens a second.
      required: [tok_s, min, max, runs]
      properties:
        tok_s: {type: number, description: The median.}
        min: {type: number}
        max: {type: number}
        runs: {type: array, items: {type: number}}

    Config:
      type: object
      description: A file in configs/.
      required: [format, architecture, weights, kernels, bindings]
      properties:
        format: {type: integer, minimum: 1}
        architecture: {type: string}
        weights: {$ref: '#/components/schemas/Weights'}
        kernels: {type: array, maxItems: 128, items: {$ref: '#/components/schemas/ConfigKernel'}}
        bindings: {type: array, maxItems: 128, items: {$ref: '#/components/schemas/ConfigBinding'}}
    Weights:
      type: object
      required: [path, sha256]
      properties:
        path: {type: string, minLength: 1}
        sha256: {type: string, pattern: '^[0-9a-f]{64}$'}
    ConfigKernel:
      type: object
      required: [name, op, target, source, parity]
      properties:
        name: {type: string}
        op: {type: string}
        target: {const: cpu-c}
        source: {type: string}
        parity: {$ref: '#/components/schemas/ParityRecord'}
    ParityRecord:
      type: object
      description: What registering found, and for which source and weights.
      required: [mode, source_sha256, weights_sha256, findings]
      properties:
        mode: {$ref: '#/components/schemas/Mode'}
        source_sha256: {type: string}
        weights_sha256: {type: string}
        findings: {type: array, items: {$ref: '#/components/schemas/Finding'}}
    ConfigBinding:
      type: object
      required: [kernel, components]
      properties:
        kernel: {type: string}
        components: {type: array, minItems: 1, items: {type: string}}
    Remark:
      type: object
      description: A finding of a validation stage.
      required: [passed, message]
      properties:
        passed: {type: boolean}
        message: {type: string}

    State:
      type: object
      description: Private. What a Host's users have registered and bound.
      required: [mode, kernels, bindings]
      properties:
        mode: {$ref: '#/components/schemas/Mode'}
        kernels: {type: array, items: {$ref: '#/components/schemas/Kernel'}}
        bindings: {type: array, items: {$ref: '#/components/schemas/Binding'}}
    Kernel:
      type: object
      required: [report, source, code]
      properties:
        report: {$ref: '#/components/schemas/Report'}
        source: {type: string}
        code: {$ref: '#/components/schemas/Code'}
    Binding:
      type: object
      required: [kernel, slot, sites]
      properties:
        kernel: {type: string}
        slot: {type: string}
        sites: {type: array, items: {type: integer}}

    Order:
      type: object
      description: Private. The body of the worker's `lab` command.
      required: [action]
      properties:
        action:
          type: string
          enum: [apply, trace, inspect, try, check, bench]
          description: >-
            `apply` makes `setup` the kernels in charge. `trace` answers with a Trace. `inspect` loads `setup` and
            answers with an Inspection. `try` answers with the Parity of `setup`, and `check` with that of the kernels
            in charge. `bench` takes `options` and answers with a Bench.
        setup: {type: array, items: {$ref: '#/components/schemas/Placement'}}
        options: {$ref: '#/components/schemas/BenchOptions'}
    Placement:
      type: object
      required: [code, sites]
      properties:
        code: {$ref: '#/components/schemas/Code'}
        sites: {type: array, items: {type: integer}}
    Code:
      type: object
      required: [serial, name, library]
      properties:
        serial: {type: integer, description: Tells apart the kernels that have had one name.}
        name: {type: string}
        library: {type: string, description: 'A shared object, in base64.'}
    Inspection:
      type: object
      required: [op]
      properties:
        op: {type: string}
    Trace:
      type: object
      required: [architecture, built_in_kernels, graph, slots]
      properties:
        architecture: {type: string}
        built_in_kernels: {type: array, items: {type: string}}
        graph: {$ref: '#/components/schemas/Graph'}
        slots: {type: array, items: {$ref: '#/components/schemas/TracedSlot'}}
    TracedSlot:
      type: object
      required: [slot, sites]
      properties:
        slot: {$ref: '#/components/schemas/Slot'}
        sites: {type: array, items: {type: integer}, description: How the worker knows its members.}
