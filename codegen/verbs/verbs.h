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
    const char *project;
    const char *routes;
    bool json;
} invocation;

verdict verb_generate(const invocation *call);
verdict verb_validate(const invocation *call);
verdict verb_diff(const invocation *call);
verdict verb_new(const invocation *call);
verdict verb_check(const invocation *call);
verdict verb_bump(const invocation *call);

/* Says what is wrong, where no file and line can be given. Returns false. */
OA_PRINTF(1, 2) bool complain(const char *format, ...);

/* Writes the emitter's files into a folder. Those that would not change are left alone, so that nothing rebuilds. */
bool write_files(const emitter *e, const char *folder);

/* Complains unless `prefix` is NULL or can start C names. */
bool check_prefix(const char *prefix);

#endif
