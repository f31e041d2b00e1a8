/* Marks, tags, annotations and claims: what the user attaches to a session or a message. */
#include "engine/archive/user/notes.h"
#include "annotations_server.h"
#include "engine/archive/user/claims.h"
#include "handlers/archive/mutation.h"

int annotations_list_marks(annotations_list_marks_call *call)
{
    annotations_mark_list marks;
    if (!notes_list_marks(host_of(call)->archive, NOTE_TARGET(call), call->mark_type, call->arena, &marks,
                          &call->error))
        return reply_error(call);
    return annotations_list_marks_ok(call, &marks);
}

int annotations_add_mark(annotations_add_mark_call *call)
{
    annotations_mutation outcome;
    if (!notes_add_mark(host_of(call)->archive, NOTE_TARGET(&call->body), call->body.mark_type, call->arena, &outcome,
                        &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_delete_mark(annotations_delete_mark_call *call)
{
    annotations_mutation outcome;
    if (!notes_delete_mark(host_of(call)->archive, NOTE_TARGET(call), call->mark_type, call->arena, &outcome,
                           &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_list_session_tags(annotations_list_session_tags_call *call)
{
    annotations_tag_list tags;
    if (!notes_list_tags(host_of(call)->archive, call->session_id, call->arena, &tags, &call->error))
        return reply_error(call);
    return annotations_list_session_tags_ok(call, &tags);
}

int annotations_add_session_tag(annotations_add_session_tag_call *call)
{
    annotations_mutation outcome;
    if (!notes_add_tag(host_of(call)->archive, call->body.session_id, call->body.tag, call->arena, &outcome,
                       &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_delete_session_tag(annotations_delete_session_tag_call *call)
{
    annotations_mutation outcome;
    if (!notes_delete_tag(host_of(call)->archive, call->session_id, call->tag, call->arena, &outcome, &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_list_annotations(annotations_list_annotations_call *call)
{
    annotations_annotation_list notes;
    if (!notes_list_annotations(host_of(call)->archive, NOTE_TARGET(call), call->arena, &notes, &call->error))
        return reply_error(call);
    return annotations_list_annotations_ok(call, &notes);
}

int annotations_save_annotation(annotations_save_annotation_call *call)
{
    annotations_mutation outcome;
    if (!notes_save_annotation(host_of(call)->archive, &call->body, call->arena, &outcome, &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_save_claim(annotations_save_claim_call *call)
{
    annotations_mutation outcome;
    if (!claims_save(host_of(call)->archive, &call->body, call->arena, &outcome, &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}

int annotations_delete_claim(annotations_delete_claim_call *call)
{
    annotations_mutation outcome;
    if (!claims_delete(host_of(call)->archive, call->id, &outcome, &call->error))
        return reply_error(call);
    return reply_mutation(call->exchange, &outcome);
}
