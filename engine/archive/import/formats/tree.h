/* The messages of an exported conversation, which branches wherever one was edited or written again. */
#ifndef ENGINE_ARCHIVE_IMPORT_FORMATS_TREE_H
#define ENGINE_ARCHIVE_IMPORT_FORMATS_TREE_H

#include "engine/archive/import/transcript.h"

typedef struct tree_node {
    oa_str id;
    oa_str parent_id;
    oa_opt_int time;
    const oa_json *message; /* may be NULL */
} tree_node;

typedef struct tree {
    OA_LIST_OF(tree_node);
    oa_str leaf_id; /* where the conversation went on; if it names no node, the latest */

    /* Gives a draft its role and content. False leaves the message out. */
    bool (*fill)(transcript *session, draft *message, const oa_json *source, const oa_json *conversation);
    const oa_json *conversation;
} tree;

/* Adds the messages in the order of their times, but each after its parent. */
void tree_add_messages(const tree *self, transcript *session, oa_arena *arena);

#endif
