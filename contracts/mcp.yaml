openapi: 3.1.0
info:
  title: The Model Context Protocol
  version: 1.0.0
  description: >-
    The part of MCP that a client of tools needs, in the revision 2026-07-28 and in those with a handshake. A server
    may send more than is named here.
components:
  schemas:
    Message:
      type: object
      description: A JSON-RPC request, notification or reply.
      properties:
        jsonrpc: {const: '2.0'}
        id: {}
        method: {type: string}
        params: {}
        result: {}
        error: {$ref: '#/components/schemas/Fault'}
      required: [jsonrpc]
    Fault:
      type: object
      properties:
        code: {type: integer}
        message: {type: string}
      required: [code, message]
    Params:
      type: object
      description: The parameters of everything that the Host sends. Each method takes a few of them.
      properties:
        _meta: {$ref: '#/components/schemas/Meta'}
        protocolVersion: {type: string}
        capabilities: {}
        clientInfo: {$ref: '#/components/schemas/Client'}
        cursor: {type: string}
        name: {type: string}
        arguments: {}
        requestId: {type: integer}
      additionalProperties: false
    Meta:
      type: object
      description: What each request carries in place of a handshake.
      properties:
        io.modelcontextprotocol/protocolVersion: {type: string}
        io.modelcontextprotocol/clientCapabilities: {}
      required: [io.modelcontextprotocol/protocolVersion, io.modelcontextprotocol/clientCapabilities]
      additionalProperties: false
    Client:
      type: object
      properties:
        name: {type: string}
        version: {type: string}
      required: [name, version]
      additionalProperties: false

    Discovery:
      type: object
      properties:
        supportedVersions: {type: array, items: {type: string}}
      required: [supportedVersions]
    Handshake:
      type: object
      properties:
        protocolVersion: {type: string}
      required: [protocolVersion]
    ToolPage:
      type: object
      properties:
        tools: {type: array, items: {$ref: '#/components/schemas/Tool'}}
        nextCursor: {type: [string, 'null']}
      required: [tools]
    Tool:
      type: object
      properties:
        name: {type: string, minLength: 1}
        description: {type: [string, 'null']}
        inputSchema: {type: object}
      required: [name, inputSchema]
    CallResult:
      type: object
      properties:
        resultType: {type: string}
        content: {type: array, items: {$ref: '#/components/schemas/Content'}}
        structuredContent: {}
        isError: {type: [boolean, 'null']}
    Content:
      type: object
      properties:
        type: {type: string}
        text: {type: string}
        uri: {type: string}
        resource: {$ref: '#/components/schemas/Resource'}
      required: [type]
    Resource:
      type: object
      properties:
        text: {type: string}
