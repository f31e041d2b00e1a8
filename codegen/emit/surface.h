/* The names that a program can use of a contract's generated C and JavaScript, each with what it stands for. */
#ifndef CODEGEN_EMIT_SURFACE_H
#define CODEGEN_EMIT_SURFACE_H

#include "codegen/emit/emit.h"

typedef struct surface_name {
    oa_str line; /* `NAME: MEANING`. Locks hold these lines, so their wording cannot change. */
    const oa_json *at;
} surface_name;

typedef struct surface {
    OA_LIST_OF(surface_name);
} surface;

surface surface_of(emitter *e);

#endif
