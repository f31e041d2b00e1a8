/*
 * What the user attaches to a session or a message: marks, tags and annotations.
 *
 * Adding one needs its target to be archived. Listing and deleting do not, since the target may have been forgotten.
 */
#ifndef ENGINE_ARCHIVE_USER_NOTES_H
#define ENGINE_ARCHIVE_USER_NOTES_H

#include "engine/archive/user/assertions.h"

/* As a request names it. Any member may be absent. */
typedef struct note_target {
    oa_str session_id;
    annotations_target_type type;
    oa_str target_id;
    oa_str message_id;
} note_target;

/* From a struct that has the contract's four members. */
#define NOTE_TARGET(from) \
    ((note_target){(from)->session_id, (from)->target_type, (from)->target_id, (from)->message_id})

/* The start of a message's id, which names its session. A session's id is left whole. */
oa_str notes_session_in(oa_str id);

bool notes_add_mark(archive *store, note_target target, annotations_mark_type type, oa_arena *arena,
                    annotations_mutation *out, oa_error *error);
bool notes_delete_mark(archive *store, note_target target, annotations_mark_type type, oa_arena *arena,
                       annotations_mutation *out, oa_error *error);

/* Of every type if `type` is 0. */
bool notes_list_marks(archive *store, note_target target, annotations_mark_type type, oa_arena *arena,
                      annotations_mark_list *out, oa_error *error);

/* A tag is kept without the spaces around it, and with its ASCII letters in lower case. */
bool notes_add_tag(archive *store, oa_str session, oa_str tag, oa_arena *arena, annotations_mutation *out,
                   oa_error *error);
bool notes_delete_tag(archive *store, oa_str session, oa_str tag, oa_arena *arena, annotations_mutation *out,
                      oa_error *error);

/* Of every session if `session` is absent. */
bool notes_list_tags(archive *store, oa_str session, oa_arena *arena, annotations_tag_list *out, oa_error *error);

bool notes_save_annotation(archive *store, const annotations_annotation_request *request, oa_arena *arena,
                           annotations_mutation *out, oa_error *error);
bool notes_list_annotations(archive *store, note_target target, oa_arena *arena, annotations_annotation_list *out,
                            oa_error *error);

annotations_annotation notes_annotation_of(const assertion *stored, oa_arena *arena);

#endif
