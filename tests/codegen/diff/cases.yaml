# Changes and their verdicts: none, additive, warning (additive, with one) or breaking.
#
# A case with `request` and `reply` changes a schema, and is run with it on each side. One with `verdict` changes an
# operation's path item. `says` is part of the output. `oasdiff` names each run in which that tool, unlike ours, does or
# does not find an error; docs/contracts.md gives the reasons. `schemas before` and `schemas after` are named schemas.

# Prose and spelling
- name: prose
  before: {type: string, description: Old., title: A, example: a}
  after: {type: string, description: New., examples: [b]}
  request: none
  reply: none
- name: the order of keys and values
  before: {type: object, required: [a, b], properties: {a: {enum: [x, y]}, b: {type: integer}}}
  after: {properties: {b: {type: integer}, a: {enum: [y, x]}}, required: [b, a], type: object}
  request: none
  reply: none
- name: another spelling of nullable
  before: {type: [string, 'null']}
  after: {anyOf: [{type: string}, {type: 'null'}]}
  request: none
  reply: none
  oasdiff: [reply]
- name: an object split into allOf
  before: {type: object, required: [a], properties: {a: {type: string}, b: {type: integer}}}
  after: {allOf: [{type: object, required: [a], properties: {a: {type: string}}}, {properties: {b: {type: integer}}}]}
  request: none
  reply: none
- name: an enum split into constants
  before: {type: string, enum: [a, b]}
  after: {oneOf: [{type: string, const: a}, {type: string, const: b}]}
  request: none
  reply: none
  oasdiff: [request, reply]
- name: variants in another order
  before: {oneOf: [{type: string}, {type: object, properties: {a: {type: string}}}]}
  after: {oneOf: [{type: object, properties: {a: {type: string}}}, {type: string}]}
  request: none
  reply: none

# Properties
- name: a new optional property
  before: {type: object, properties: {a: {type: string}}}
  after: {type: object, properties: {a: {type: string}, b: {type: string}}}
  request: additive
  reply: additive
  says: '.value.b, in'
- name: a new property called description
  before: {type: object, properties: {a: {type: string}}}
  after: {type: object, properties: {a: {type: string}, description: {type: string}}}
  request: additive
  reply: additive
- name: a new required property
  before: {type: object, properties: {a: {type: string}}}
  after: {type: object, required: [b], properties: {a: {type: string}, b: {type: string}}}
  request: breaking
  reply: additive
  says: the property is new, and required
- name: a new required property that is read-only
  before: {type: object, properties: {a: {type: string}}}
  after: {type: object, required: [b], properties: {a: {type: string}, b: {type: string, readOnly: true}}}
  request: none
  reply: additive
- name: a property becomes required
  before: {type: object, properties: {a: {type: string}}}
  after: {type: object, required: [a], properties: {a: {type: string}}}
  request: breaking
  reply: additive
- name: a property becomes optional
  before: {type: object, required: [a], properties: {a: {type: string}}}
  after: {type: object, properties: {a: {type: string}}}
  request: additive
  reply: breaking
  says: no longer required
- name: a read-only property becomes optional
  before: {type: object, required: [a], properties: {a: {type: string, readOnly: true}}}
  after: {type: object, properties: {a: {type: string, readOnly: true}}}
  request: none
  reply: breaking
- name: a required property goes
  before: {type: object, required: [a], properties: {a: {type: string}, b: {type: string}}}
  after: {type: object, properties: {b: {type: string}}}
  request: breaking
  reply: breaking
  says: the property is gone
  oasdiff: [request]
- name: an optional property goes
  before: {type: object, properties: {a: {type: string}, b: {type: string}}}
  after: {type: object, properties: {b: {type: string}}}
  request: breaking
  reply: breaking
  oasdiff: [request, reply]
- name: the last property goes
  before: {type: object, required: [a], properties: {a: {type: string}}}
  after: {type: object}
  request: breaking
  reply: breaking
  oasdiff: [request]
- name: an object closes
  before: {type: object, properties: {a: {type: string}}}
  after: {type: object, properties: {a: {type: string}}, additionalProperties: false}
  request: breaking
  reply: additive
  oasdiff: [request]
- name: an object opens
  before: {type: object, properties: {a: {type: string}}, additionalProperties: false}
  after: {type: object, properties: {a: {type: string}}}
  request: additive
  reply: additive
- name: a default changes
  before: {type: object, properties: {a: {type: integer, default: 1}}}
  after: {type: object, properties: {a: {type: integer, default: 2}}}
  request: breaking
  reply: none
  says: the default was 1, and is 2
  oasdiff: [request]

# Types
- {name: a string becomes an integer, before: {type: string}, after: {type: integer}, request: breaking, reply: breaking,
   says: 'the type was a string, and is an integer'}
- {name: an integer becomes a number, before: {type: integer}, after: {type: number}, request: breaking, reply: breaking,
   oasdiff: [request]}
- {name: a number becomes an integer, before: {type: number}, after: {type: integer}, request: breaking, reply: breaking,
   oasdiff: [reply]}
- {name: null comes, before: {type: string}, after: {type: [string, 'null']}, request: additive, reply: breaking}
- {name: null goes, before: {type: [string, 'null']}, after: {type: string}, request: breaking, reply: additive}
- {name: anything becomes a string, before: {}, after: {type: string}, request: breaking, reply: additive}
- name: a list's items change
  before: {type: array, items: {type: string}}
  after: {type: array, items: {type: boolean}}
  request: breaking
  reply: breaking
  says: '.value[], in'
- name: a map's values change
  before: {type: object, additionalProperties: {type: string}}
  after: {type: object, additionalProperties: {type: boolean}}
  request: breaking
  reply: breaking
- {name: a format changes, before: {type: string, format: date}, after: {type: string, format: date-time},
   request: breaking, reply: breaking}
- {name: 32 bits become 64, before: {type: integer, format: int32}, after: {type: integer, format: int64},
   request: additive, reply: breaking}

# Values and variants
- {name: a new enum value, before: {type: string, enum: [a]}, after: {type: string, enum: [a, b]}, request: additive,
   reply: warning, says: the value "b" is new, oasdiff: [reply]}
- {name: an enum value goes, before: {type: string, enum: [a, b]}, after: {type: string, enum: [a]}, request: breaking,
   reply: additive, says: the value "b" is gone}
- {name: a number leaves an enum, before: {type: integer, enum: [1, 2]}, after: {type: integer, enum: [1]},
   request: breaking, reply: additive}
- {name: a string becomes an enum, before: {type: string}, after: {type: string, enum: [a]}, request: breaking,
   reply: additive}
- {name: an enum becomes a string, before: {type: string, enum: [a]}, after: {type: string}, request: additive,
   reply: warning, oasdiff: [reply]}
- {name: a constant changes, before: {const: a}, after: {const: b}, request: breaking, reply: breaking}
- name: a new variant, before the others
  before: &two
    oneOf:
      - &cat {type: object, required: [kind], properties: {kind: {const: cat}, lives: {type: integer}}}
      - &dog {type: object, required: [kind], properties: {kind: {const: dog}}}
  after: &three
    oneOf: [{type: object, required: [kind], properties: {kind: {const: eel}}}, *cat, *dog]
  request: additive
  reply: warning
  says: the variant eel is new
  oasdiff: [reply]
- {name: a variant goes, before: *three, after: *two, request: breaking, reply: additive, says: the variant eel is gone}
- name: a variant's property changes
  before: *two
  after:
    oneOf: [*dog, {type: object, required: [kind], properties: {kind: {const: cat}, lives: {type: string}}}]
  request: breaking
  reply: breaking
  says: '.value<cat>.lives'
- name: a string becomes one of two variants
  before: {type: string}
  after: {oneOf: [{type: string}, {type: object, properties: {a: {type: string}}}]}
  request: additive
  reply: breaking
- name: every variant changes
  before: {oneOf: [{type: string}, {type: boolean}]}
  after: {oneOf: [{type: integer}, {type: array}]}
  request: breaking
  reply: breaking

# Bounds
- {name: a maximum falls, before: {type: integer, maximum: 9}, after: {type: integer, maximum: 5}, request: breaking,
   reply: additive, says: 'the maximum was 9, and is 5'}
- {name: a maximum rises, before: {type: integer, maximum: 5}, after: {type: integer, maximum: 9}, request: additive,
   reply: breaking}
- {name: a minimum comes, before: {type: integer}, after: {type: integer, minimum: 0}, request: breaking, reply: additive}
- {name: a minimum goes, before: {type: integer, minimum: 0}, after: {type: integer}, request: additive, reply: breaking}
- {name: a minimum turns exclusive, before: {type: number, minimum: 0}, after: {type: number, exclusiveMinimum: 0},
   request: breaking, reply: additive, oasdiff: [reply]}
- {name: maxLength falls, before: {type: string, maxLength: 9}, after: {type: string, maxLength: 5}, request: breaking,
   reply: additive}
- {name: minLength rises, before: {type: string, minLength: 1}, after: {type: string, minLength: 2}, request: breaking,
   reply: additive}
- {name: minItems falls, before: {type: array, minItems: 2}, after: {type: array, minItems: 1}, request: additive,
   reply: breaking}
- {name: items turn unique, before: {type: array}, after: {type: array, uniqueItems: true}, request: breaking,
   reply: additive}
- {name: multipleOf doubles, before: {type: integer, multipleOf: 2}, after: {type: integer, multipleOf: 4},
   request: breaking, reply: additive}
- {name: a pattern comes, before: {type: string}, after: {type: string, pattern: ^a}, request: breaking, reply: additive}
- {name: a pattern changes, before: {type: string, pattern: ^a}, after: {type: string, pattern: ^b}, request: breaking,
   reply: breaking, oasdiff: [request, reply]}
- {name: a negation comes, before: {type: string}, after: {type: string, not: {const: a}}, request: breaking,
   reply: additive, oasdiff: [request]}

# Schemas in several parts
- name: a base gains a required property
  before: &heir {allOf: [{$ref: '#/components/schemas/Base'}, {properties: {own: {type: string}}}]}
  after: *heir
  schemas before: &lax {Base: {type: object, properties: {a: {type: string}}}}
  schemas after: &strict {Base: {type: object, required: [a], properties: {a: {type: string}}}}
  request: breaking
  reply: additive
- {name: a base requires less, before: *heir, after: *heir, schemas before: *strict, schemas after: *lax,
   request: additive, reply: breaking}
- name: an heir that only a discriminator reaches gains a required property
  before: &pet {$ref: '#/components/schemas/Pet'}
  after: *pet
  schemas before:
    Pet: &base {type: object, properties: {t: {type: string}}, discriminator: {propertyName: t}}
    Cat: {allOf: [*pet, {properties: {a: {type: string}}}]}
  schemas after: {Pet: *base, Cat: {allOf: [*pet, {required: [a], properties: {a: {type: string}}}]}}
  request: breaking
  reply: additive
  oasdiff: [request]
- name: checks split into allOf
  before: {type: string, format: date, minLength: 1, maxLength: 20}
  after: {allOf: [{maxLength: 30}, {type: string, format: date, minLength: 1}], maxLength: 20}
  request: none
  reply: none
- name: one part of an allOf narrows another's enum
  before: {allOf: [{type: string, enum: [a, b]}, {enum: [a, b, c]}]}
  after: {allOf: [{type: string, enum: [a]}, {enum: [a, b, c]}]}
  request: breaking
  reply: additive
- name: a part of an allOf gains an unenforced keyword
  before: {allOf: [{type: object}]}
  after: {allOf: [{type: object}, {dependentRequired: {title: [b]}}]}
  request: breaking
  reply: additive
  says: '"dependentRequired" is new'
- name: a negation changes through a reference
  before: &negated {not: {type: array, items: {$ref: '#/components/schemas/Base'}}}
  after: *negated
  schemas before: *strict
  schemas after: *lax
  request: breaking
  says: '"not" has changed'
  oasdiff: [request]
- name: a required name becomes a property
  before: {type: object, required: [b], properties: {a: {type: string}}}
  after: {type: object, required: [b], properties: {a: {type: string}, b: {type: string}}}
  reply: additive
- name: another property will do, before the others
  before: {type: object, properties: &abc {a: {}, b: {}, c: {}}, oneOf: [{required: [a]}, {required: [b]}]}
  after: {type: object, properties: *abc, oneOf: [{required: [c]}, {required: [a]}, {required: [b]}]}
  request: additive
- name: a discriminator comes
  before: {anyOf: &pets [*pet, {$ref: '#/components/schemas/Base'}]}
  after: {anyOf: *pets, discriminator: {propertyName: t}}
  schemas before: &untagged {Pet: {type: object, properties: {t: {type: string}}}, Base: {type: object}}
  schemas after: *untagged
  request: breaking
  says: the discriminator t is new
  oasdiff: [request]

# Operations
- name: an operation's prose
  before: {get: {summary: Old., tags: [a], responses: &ok {'200': {description: Fine.}}}}
  after: {get: {summary: New., tags: [b], responses: {'200': {description: Good.}}}}
  verdict: none
- {name: a new operation, before: &get {get: {responses: *ok}}, after: &both {get: {responses: *ok}, put: {responses: *ok}},
   verdict: additive, says: 'additive: PUT /things: the operation put_things is new'}
- {name: an operation goes, before: *both, after: *get, verdict: breaking}
- name: an operationId changes
  before: {get: {operationId: list, responses: *ok}}
  after: {get: {operationId: all, responses: *ok}}
  verdict: warning
  says: generated code loses a name
- name: a new optional parameter
  before: *get
  after: &limited {get: {parameters: [&limit {name: limit, in: query, schema: {type: integer}}], responses: *ok}}
  verdict: additive
  says: GET /things, query limit
- name: a new required parameter
  before: *get
  after: &needy {get: {parameters: [{name: limit, in: query, required: true, schema: {type: integer}}], responses: *ok}}
  verdict: breaking
- {name: a parameter becomes required, before: *limited, after: *needy, verdict: breaking}
- {name: a parameter becomes optional, before: *needy, after: *limited, verdict: additive}
- {name: a parameter goes, before: *limited, after: *get, verdict: breaking, oasdiff: [verdict]}
- {name: a parameter moves to its path item, before: *limited, after: {parameters: [*limit], get: {responses: *ok}},
   verdict: none}
- name: a parameter's bound narrows
  before: *limited
  after: {get: {parameters: [{name: limit, in: query, schema: {type: integer, maximum: 5}}], responses: *ok}}
  verdict: breaking
- name: a header's case
  before: {get: {parameters: [{name: X-Key, in: header, schema: {type: string}}], responses: *ok}}
  after: {get: {parameters: [{name: x-key, in: header, schema: {type: string}}], responses: *ok}}
  verdict: none
- name: a list is written another way
  before: {get: {parameters: [{name: ids, in: query, schema: {type: array}}], responses: *ok}}
  after: {get: {parameters: [{name: ids, in: query, explode: false, schema: {type: array}}], responses: *ok}}
  verdict: breaking
  oasdiff: [verdict]
- name: a new optional body
  before: &post {post: {responses: *ok}}
  after: &may {post: {requestBody: {content: &json {application/json: {schema: {type: string}}}}, responses: *ok}}
  verdict: additive
- {name: a new required body, before: *post, after: &must {post: {requestBody: {required: true, content: *json},
   responses: *ok}}, verdict: breaking}
- {name: a body becomes required, before: *may, after: *must, verdict: breaking}
- name: a request's media type changes
  before: *may
  after: {post: {requestBody: {content: {text/plain: {schema: {type: string}}}}, responses: *ok}}
  verdict: breaking
- name: a form gets a required field
  before: {post: {requestBody: {content: {multipart/form-data: {schema: {properties: {a: {}}}}}}, responses: *ok}}
  after: {post: {requestBody: {content: {multipart/form-data: {schema: {required: [b], properties: {a: {}, b: {}}}}}},
          responses: *ok}}
  verdict: breaking
- {name: a success changes its status, before: *get, after: {get: {responses: {'201': {description: Made.}}}},
   verdict: breaking}
- {name: a new refusal, before: *get, after: &refuses {get: {responses: {'200': {description: Fine.},
   '404': {description: Gone.}}}}, verdict: additive}
- {name: a refusal goes, before: *refuses, after: *get, verdict: warning}
- {name: a reply loses its body, before: {get: {responses: {'200': {description: Fine., content: *json}}}}, after: *get,
   verdict: breaking}
- name: a reply's header goes
  before: {get: {responses: {'200': {description: Fine., headers: {ETag: {required: true, schema: {type: string}}}}}}}
  after: *get
  verdict: breaking
  says: 200 reply, header ETag
- {name: a credential is needed, before: *get, after: &bearer {get: {security: [{bearer: []}], responses: *ok}},
   verdict: breaking, says: a call with no credential is no longer allowed}
- {name: a credential is not needed, before: *bearer, after: *get, verdict: additive}
- {name: another credential will do, before: *bearer, after: &either {get: {security: [{bearer: []}, {key: []}],
   responses: *ok}}, verdict: additive}
- {name: a credential is refused, before: *either, after: *bearer, verdict: breaking}
- {name: an extension's data, before: {get: {x-page: {by: cursor}, responses: *ok}},
   after: {get: {x-page: {by: offset}, responses: *ok}}, verdict: warning}
- name: a status leaves its range, with another type
  before: &ranged {get: {responses: {'200': {description: Fine.}, 4XX: {description: No., content: *json}}}}
  after: {get: {responses: {'200': {description: Fine.}, 4XX: {description: No., content: *json},
          '404': &counted {description: Gone., content: {application/json: {schema: {type: integer}}}}}}}
  verdict: breaking
  oasdiff: [verdict]
- {name: a status joins a range of another type, before: {get: {responses: {'200': {description: Fine.}, '404': *counted}}},
   after: *ranged, verdict: breaking, oasdiff: [verdict]}
- name: a request's media type becomes a range
  before: {post: {requestBody: {content: {image/png: {}}}, responses: *ok}}
  after: {post: {requestBody: {content: {image/*: {}}}, responses: *ok}}
  verdict: additive
  oasdiff: [verdict]
