/*
 * Between JSON and generated structs, by descriptor.
 *
 * Decoding validates and binds in one walk, and reports every violation. A decoded struct points into the arena and
 * into the generic value that it came from.
 */
#ifndef OA_CODEC_H
#define OA_CODEC_H

#include "oa/type.h"

OA_BEGIN_DECLS

/* Past this many, a last violation says that there are more. */
#define OA_MAX_VIOLATIONS 1000

/* Fills all of `*out`. On failure the error lists the violations, and `*out` is of no use. */
bool oa_decode(const oa_type *type, const oa_json *value, oa_arena *arena, void *out, oa_error *error);
bool oa_decode_text(const oa_type *type, oa_str text, oa_arena *arena, void *out, oa_error *error);
bool oa_validate(const oa_type *type, const oa_json *value, oa_arena *arena, oa_error *error);

/* Encoding trusts the struct: it writes what is there, and checks no rule. */
void oa_encode(const oa_type *type, const void *value, oa_buf *out);
oa_str oa_encode_text(const oa_type *type, const void *value, oa_arena *arena);

/* As a generic value, for a free-form field. NULL only when it nests too deeply or `extra` repeats a key. */
const oa_json *oa_encode_json(const oa_type *type, const void *value, oa_arena *arena);

/*
 * Declares the descriptor of the generated type `name`, and its typed wrappers:
 *
 *   name_decode(text, arena, &out, &error)       name_encode(&value, arena)
 *   name_from_json(value, arena, &out, &error)   name_to_json(&value, arena)
 */
#define OA_DECLARE_CODEC(name)                                                                             \
    extern const oa_type name##_descriptor;                                                                \
    static inline bool name##_decode(oa_str text, oa_arena *arena, name *out, oa_error *error)             \
    {                                                                                                      \
        return oa_decode_text(&name##_descriptor, text, arena, out, error);                                \
    }                                                                                                      \
    static inline bool name##_from_json(const oa_json *value, oa_arena *arena, name *out, oa_error *error) \
    {                                                                                                      \
        return oa_decode(&name##_descriptor, value, arena, out, error);                                    \
    }                                                                                                      \
    static inline oa_str name##_encode(const name *value, oa_arena *arena)                                 \
    {                                                                                                      \
        return oa_encode_text(&name##_descriptor, value, arena);                                           \
    }                                                                                                      \
    static inline const oa_json *name##_to_json(const name *value, oa_arena *arena)                        \
    {                                                                                                      \
        return oa_encode_json(&name##_descriptor, value, arena);                                           \
    }

/* The same for an enum, and also name_name(value), which is absent for none, and name_named(text), which is 0. */
#define OA_DECLARE_ENUM(name)                                 \
    OA_DECLARE_CODEC(name)                                    \
    static inline oa_str name##_name(name value)              \
    {                                                         \
        return oa_enum_name(&name##_descriptor, (int)value);  \
    }                                                         \
    static inline name name##_named(oa_str text)              \
    {                                                         \
        return (name)oa_enum_value(&name##_descriptor, text); \
    }

/* Decodes several values, such as a request's parameters and its body, into one list of violations. */
typedef struct oa_decoder {
    oa_arena *arena;
    oa_str root; /* a JSON pointer that goes before each violation's path */
    /*
     * Takes what a newer contract may have added: unknown members, enum values (OA_UNRECOGNIZED) and variants (the
     * same, with the value in `unrecognized`), and values past a limit.
     */
    bool tolerant;
    oa_violation_list violations;
} oa_decoder;

/* Binds `value` to the zeroed `slot`, or only validates it if `slot` is NULL. */
bool oa_decoder_bind(oa_decoder *decoder, oa_ref ref, const oa_json *value, void *slot);

/* Binds a field of the zeroed struct `object`. A NULL `value` is absent. Violations are at `root` itself. */
bool oa_decoder_bind_field(oa_decoder *decoder, const oa_field *field, const oa_json *value, void *object);

/* True if there was no violation. */
bool oa_decoder_finish(const oa_decoder *decoder, oa_error *error);

/* Writes the value in `slot`; an unset one is null. */
void oa_encode_ref(oa_ref ref, const void *slot, oa_buf *out);

/* Whether a field of the struct `object` would be written. */
bool oa_field_is_present(const oa_field *field, const void *object);

/* Writes the value of a field that is present. */
void oa_encode_field(const oa_field *field, const void *object, oa_buf *out);

OA_END_DECLS

#endif
