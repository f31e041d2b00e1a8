/* Users' C, compiled for this processor inside the sandbox. Without one these fail with OA_ERROR_UNAVAILABLE. */
#ifndef ENGINE_LAB_COMPILER_H
#define ENGINE_LAB_COMPILER_H

#include "engine/base/sandbox.h"
#include "engine/model/waiting.h"

#define COMPILER_MAX_SOURCE ((size_t)256 << 10)

typedef struct compiler {
    sandbox *sandbox;
    cancellation cancel;
    oa_arena *arena;
} compiler;

typedef struct compiled {
    oa_str library;  /* a shared object */
    oa_str warnings; /* absent for none */
} compiled;

/* What does not compile is OA_ERROR_INVALID, with a violation for each line of the compiler's. */
bool compiler_build(const compiler *self, oa_str source, compiled *out, oa_error *error);

typedef struct library_symbols {
    oa_str_list exported;
    oa_str_list imported;
} library_symbols;

bool compiler_list_symbols(const compiler *self, oa_str library, library_symbols *symbols, oa_error *error);

#endif
