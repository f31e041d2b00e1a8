/* The verbs of conifer-codegen. */
#ifndef CODEGEN_VERBS_VERBS_H
#define CODEGEN_VERBS_VERBS_H

#include "codegen/emit/emit.h"

typedef enum verdict {
    VERDICT_YES,
    VERDICT_NO,       /* invalid, breaking or drifted */
    VERDICT_UNUSABLE, /* the command line or an input cannot be used */
} verdict;

/* A command line. A flag that was not given is NULL or false. */
typedef struct invocation {
    sources *sources;
    char **operands;
    const char *out;
    const char *prefix;
    const char *fixtures;
    const char *unbuilt;
    const char *schema;
    const char *handlers;
    const char *lock;
    bool json;
} invocation;

verdict verb_generate(const invocation *call);
verdict verb_validate(const invocation *call);

/* Says what is wrong, where no file and line can be given. Returns false. */
OA_PRINTF(1, 2) bool complain(const char *format, ...);

/* Fills `e` with all that `generate` would write for the contract. Release `e->api` afterwards, whatever the result. */
bool generate_in_memory(const invocation *call, emitter *e);

/* Writes the emitter's files into a folder. Those that would not change are left alone, so that nothing rebuilds. */
bool write_files(const emitter *e, const char *folder);

#endif
