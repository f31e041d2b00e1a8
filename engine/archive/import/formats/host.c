/* The Host's own tasks and runs. */
#include "engine/archive/import/fields.h"
#include "engine/archive/import/format.h"
#include "engine/archive/import/lookup.h"

static bool identify(const oa_json *record, oa_str path, oa_arena *arena, identity *found)
{
    (void)path;
    (void)arena;
    found->native_id = fields_text(record, "conifer_work");
    return found->native_id.ptr != NULL;
}

static void read_work(transcript *session, const oa_json *record, oa_arena *arena)
{
    transcripts_work work;
    oa_error ignored;
    if (!transcripts_work_from_json(record, arena, &work, &ignored)) {
        transcript_skip_unknown(session, "record", OA_STR("conifer_work"));
        return;
    }
    transcript_set_title(session, TRANSCRIPTS_TITLE_ORIGIN, work.title);
    transcript_set(session, TRANSCRIPT_CWD, work.cwd);
    transcript_set(session, TRANSCRIPT_AGENT, work.agent);
    for (size_t i = 0; i < work.messages.count; i++) {
        draft message = {.arena = arena, .role = work.messages.items[i].role};
        message.time = oa_some_int(i == 0 ? work.started_at : work.ended_at);
        if (message.role == TRANSCRIPTS_ROLE_ASSISTANT)
            message.model = work.model;
        else if (message.role == TRANSCRIPTS_ROLE_SYSTEM)
            message.type = TRANSCRIPTS_TYPE_PROTOCOL;
        draft_add(&message, TRANSCRIPTS_BLOCK_TEXT, work.messages.items[i].text);
        transcript_add(session, &message);
    }
    transcript_add_reply(session, &(transcript_reply){
                                      .message = transcript_last(session),
                                      .key = lookup_hash(1, work.conifer_work),
                                      .model = work.model,
                                      .tokens = {.input = work.input_tokens.value, .output = work.output_tokens.value},
                                  });
}

const format host_format = {
    .name = "conifer",
    .origin = "conifer-session",
    .is_export = true,
    .identify = identify,
    .read = read_work,
};
