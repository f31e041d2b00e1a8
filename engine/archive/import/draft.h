/* A message as a reader puts it together, whatever the program that wrote it. */
#ifndef ENGINE_ARCHIVE_IMPORT_DRAFT_H
#define ENGINE_ARCHIVE_IMPORT_DRAFT_H

#include "transcripts_types.h"

typedef struct draft_block {
    transcripts_block type;
    oa_str text;
    oa_str call_id; /* without one, a result answers the latest call */

    /* Of a call. */
    oa_str tool;
    const char *kind; /* as actions.kind */
    oa_str command;
    oa_str path;
    oa_str requested_model;

    /* Of a result. */
    bool is_error;
    oa_opt_int exit_code;
    oa_str child; /* the native id of the session that the call started */
} draft_block;

typedef struct draft_attachment {
    oa_str native_id;
    oa_str name;
    oa_str media_type;
    oa_opt_int size;
} draft_attachment;

typedef struct draft {
    oa_arena *arena;
    oa_str native_id;
    oa_str parent_id; /* if it names no message, the parent is the message before */
    bool is_root;
    bool is_abandoned;
    bool has_paste;
    transcripts_role role;
    transcripts_type type;         /* follows from the rest, unless it is set */
    transcripts_material material; /* the same, but only a prompt may have it set */
    oa_opt_int time;
    oa_opt_int duration_ms;
    oa_str model;
    struct {
        OA_LIST_OF(draft_block);
    } blocks;
    struct {
        OA_LIST_OF(draft_attachment);
    } attachments;
} draft;

/* In any case, and by any of its usual names. 0 if it is none. */
transcripts_role draft_role_named(oa_str name);

/* Adds a block, unless `text` is empty. */
void draft_add(draft *self, transcripts_block type, oa_str text);

/* These three return their block, which holds until the next is added. `input` may be NULL. */
draft_block *draft_add_block(draft *self, transcripts_block type, oa_str text);
draft_block *draft_add_call(draft *self, oa_str call_id, oa_str tool, const oa_json *input);
draft_block *draft_add_result(draft *self, oa_str call_id, oa_str text);

/* Adds a file, and a block of `type` with its name and `text`, which may be absent. */
void draft_attach(draft *self, transcripts_block type, draft_attachment file, oa_str text);

/* Settles the role, type and material, and sees that there is a block and that no text has a NUL. */
void draft_finish(draft *self);

bool draft_has(const draft *self, transcripts_block type);
int64_t draft_count_words(const draft *self);

/* What the author said first, without whatever a program put around it. May be empty. */
oa_str draft_gist(const draft *self);

/* Fills in `kind`, `command`, `path` and `requested_model`, from the tool's name and its input. */
void draft_describe_call(draft_block *call, const oa_json *input, oa_arena *arena);

#endif
