/* What guards a path beyond its own name: what its file holds, and the links that lead to it. */
#ifndef ENGINE_WORKSPACE_SURVEY_H
#define ENGINE_WORKSPACE_SURVEY_H

#include "engine/workspace/guard.h"
#include "engine/workspace/keys.h"

/* So that reading one file never costs a walk of a whole disk. */
#define SURVEY_NEAR_NAMES 20000

typedef enum survey_reach {
    SURVEY_NOTHING,
    SURVEY_NEAR, /* the folders nearest the root, until that many names are seen; not node_modules */
    SURVEY_WHOLE,
} survey_reach;

/* A symbolic link with a guarded name. Both paths are canonical. */
typedef struct survey_link {
    oa_str name;
    oa_str target;
} survey_link;

typedef struct survey_inode {
    dev_t device;
    ino_t number;
} survey_inode;

/* One call's knowledge of the tree, gathered when first needed. Set the first three members, and zero the rest. */
typedef struct survey {
    const workspace *workspace;
    keys_memo *keys;
    oa_arena *arena;
    survey_reach reach;
    struct {
        OA_LIST_OF(survey_link);
    } links;
    struct {
        OA_LIST_OF(survey_inode);
    } secrets; /* sorted */
} survey;

/* Does nothing if the survey reaches that far already. */
void survey_take(survey *self, survey_reach reach);

/* The guard on a canonical path. `kind` is read or write. */
path_guard survey_guard(survey *self, tools_grant_kind kind, oa_str path);

#endif
