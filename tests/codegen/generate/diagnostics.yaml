# Tiny contracts, and all that `generate` says about them. `schema` is the schema A of a contract, from its line 5;
# `paths` are a contract's paths, from its line 3; `file` is a whole contract. An error means exit status 2.

- file: ''
  says: |
    api.yaml:1:1: error: the file is empty
- file: "openapi: 3.1.0\npaths: [\n"
  says: |
    api.yaml:3:1: error: did not find expected node content, while parsing a flow node that starts on line 3
- file: "openapi: 3.1.0\ninfo:\n\ttitle: x\n"
  says: |
    api.yaml:3:1: error: found character that cannot start any token, while scanning for the next token that starts on line 3; YAML is indented with spaces, not tabs
- file: "openapi:\u00A03.1.0\ninfo: {}\n"
  says: |
    api.yaml:2:5: error: mapping values are not allowed in this context; a no-break space on this line or the one before may be the cause
- file: "{\"openapi\": \"3.1.0\",\n \"paths\": {\"a\" 1}}"
  says: |
    api.yaml:2:16: error: did not find expected ',' or '}', while parsing a flow mapping that starts on line 2; it is also not valid JSON: object key and value must be separated by a colon (':') at line 2, column 16
- file: "{\n  // ours\n  \"openapi\": \"3.1.0\"\n}\n"
  says: |
    api.yaml:3:12: error: did not find expected ',' or '}', while parsing a flow mapping that starts on line 1; it is also not valid JSON: probable comment found in input text, comments are not enabled at line 2, column 2
- file: "// ours\n{\n  \"openapi\": \"3.1.0\"\n}\n"
  says: |
    api.yaml:3:12: error: mapping values are not allowed in this context; it is also not valid JSON: probable comment found in input text, comments are not enabled at line 1, column 1
- file: "```yaml\nopenapi: 3.1.0\n```\n"
  says: |
    api.yaml:1:1: error: found character that cannot start any token, while scanning for the next token that starts on line 1; remove the Markdown fence
- file: "openapi: 3.1.0\npaths: {}\npaths: {}\n"
  says: |
    api.yaml:3:1: error: the key "paths" is repeated
- file: "openapi: 3.1.0\npaths: *missing\n"
  says: |
    api.yaml:2:8: error: no anchor "missing" ends before this alias
- file: "swagger: '2.0'\n"
  says: |
    api.yaml:1:1: error: this is Swagger 2.0; convert it to OpenAPI 3.0 or 3.1 first
- file: "openapi: 4.0.0\n"
  says: |
    api.yaml:1:1: error: only OpenAPI 3.0 and 3.1 are supported
- file: "- openapi\n"
  says: |
    api.yaml:1:1: error: this is no OpenAPI contract: it has no "openapi" key

- schema: '{type: strnig}'
  says: |
    api.yaml:5:8: error: "strnig" is no type; use string, integer, number, boolean, array, object or null
- schema: '{$ref: "#/components/schemas/B"}'
  says: |
    api.yaml:5:8: error: "#/components/schemas/B" leads nowhere: there is no "B"
- schema: '{$ref: "#/components/schemas/A"}'
  says: |
    api.yaml:4:5: error: this schema stands for itself, and never says what it is
- schema: '$ref: #/components/schemas/B'
  says: |
    api.yaml:5:7: error: a reference must be a string; in YAML, one that starts with # needs quotes
- schema: '{$ref: "missing.yaml#/B"}'
  says: |
    api.yaml:5:8: error: cannot open missing.yaml: No such file or directory
- schema: '{$ref: "https://example.com/b.yaml"}'
  says: |
    api.yaml:5:8: error: "https://example.com/b.yaml" is remote; save it as a file, and refer to that
- schema: '{allOf: [{$ref: "#/components/schemas/A"}, {type: object}]}'
  says: |
    api.yaml:4:5: error: this schema includes itself through allOf or $ref
- schema: '{oneOf: [{$ref: "#/components/schemas/A"}, {type: string}]}'
  says: |
    api.yaml:4:5: error: this schema includes itself through oneOf, anyOf or not
- schema: '{oneOf: []}'
  says: |
    api.yaml:5:8: error: this list of schemas is empty
- schema: '{type: string, maxLength: -1}'
  says: |
    api.yaml:5:22: error: a limit on a length or a count must be a whole number, 0 or more
- schema: '{type: integer, minimum: low}'
  says: |
    api.yaml:5:23: error: "minimum" must be a number, not a string
- schema: '{type: object, properties: {a: string}}'
  says: |
    api.yaml:5:35: error: a schema must be an object, not a string
- schema: '{type: string, pattern: "("}'
  says: |
    api.yaml:5:22: warning: this pattern is not enforced, since it does not compile: missing closing parenthesis at offset 1
- schema: '{type: array, contains: {const: 1}}'
  says: |
    api.yaml:5:21: warning: "contains" is not enforced
- schema: '{type: string, format: email}'
  says: |
    api.yaml:5:22: warning: the format "email" is not enforced
- schema: '{type: string, description: one, two}'
  says: |
    api.yaml:5:40: warning: "two" is no key of a schema, and is ignored
- schema: '{type: object, properties: {a: {type: string, required: true}}}'
  says: |
    api.yaml:5:53: warning: this is ignored: "required" is a list of names, beside "properties"
- schema: '{oneOf: [{properties: {a: {}}}, {properties: {b: {}}}], discriminator: {propertyName: t, mapping: {x: gone.yaml}}}'
  says: |
    api.yaml:5:106: warning: cannot open gone.yaml: No such file or directory
    api.yaml:5:63: warning: this discriminator does not tell every variant apart, so each is tried in turn
- schema: '{type: object, discriminator: {propertyName: t}}'
  says: |
    api.yaml:5:22: warning: "discriminator" is only enforced where a oneOf or anyOf lists the heirs
- schema: '{type: string, enum: [ok, 404]}'
  says: |
    api.yaml:5:33: warning: this value is an integer, so the schema's type refuses it; put it in quotes if it is text

- paths: 'pets: {}'
  says: |
    api.yaml:3:3: error: a path starts with a slash, and closes each { before the next
- paths: '/pets/{id: {}'
  says: |
    api.yaml:3:3: error: a path starts with a slash, and closes each { before the next
- paths: '/pets: {get: {responses: {OK: {description: x}}}}'
  says: |
    api.yaml:3:29: error: "OK" is no status; write one like 200, 4XX or default
- paths: '/pets: {get: {parameters: [{name: a, in: body}]}}'
  says: |
    api.yaml:3:40: error: a parameter is in path, query, header or cookie, not in "body"
- paths: '/pets: {get: {parameters: [{in: query}]}}'
  says: |
    api.yaml:3:30: error: "name" is missing here
- paths: '/pets/{id}: {get: {}}'
  says: |
    api.yaml:3:16: warning: the path's parameter "id" is not declared, so it is a string
- paths: '/pets: {get: {operationId: a}, put: {operationId: a}}'
  says: |
    api.yaml:3:40: warning: "a" already names the operation at api.yaml:3:11, so this one is called "a_2"
- paths: '/pets: {get: {parameters: [{name: a, in: query, schema: {type: integer, default: many}}]}}'
  says: |
    api.yaml:3:75: warning: this default is ignored, since it must be an integer, not a string
- paths: '/pets: {post: {requestBody: {content: {application/xml: {schema: {required: [a]}}}}}}'
  says: |
    api.yaml:3:60: warning: this schema is not enforced: the handler gets "application/xml" as bytes
- paths: '/pets: {post: {callbacks: {}}}'
  says: |
    api.yaml:3:18: warning: no code is generated for callbacks
- paths: '/pets: {post: {requestBody: {content: {image/png: {schema: {format: binary, maxLength: 9}}}}}}'
  says: |
    api.yaml:3:54: warning: this schema is not enforced: the handler gets "image/png" as bytes
- paths: '/pets: {get: {parameters: [{name: a, in: query, style: matrix}]}}'
  says: |
    api.yaml:3:51: warning: "matrix" is no style of a query parameter, so the value is read as it stands
- paths: '/pets?all: {}'
  says: |
    api.yaml:3:3: warning: a ? or a # ends a path, so the server never gets this one's requests
- paths: '/pets: {get: {parameters: [{name: a, in: query, allowEmptyValue: true}]}}'
  says: |
    api.yaml:3:51: warning: "allowEmptyValue" is ignored: an empty value must fit the schema too
- paths: '/pets: {get: {parameters: [{name: authorization, in: header, required: true}]}}'
  says: |
    api.yaml:3:30: warning: a parameter for the header authorization is ignored, as OpenAPI says
