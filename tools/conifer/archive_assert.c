/* conifer archive assert. */
#include "engine/archive/user/claims.h"
#include "engine/archive/user/notes.h"
#include "tools/conifer/archive.h"
#include "tools/conifer/display.h"

/* A message's id holds its session's. */
static note_target target_of(oa_str ref)
{
    oa_str id = ref, kind;
    oa_str_split(&id, ':', &kind);
    if (!id.ptr || !(oa_str_is(kind, "session") || oa_str_is(kind, "message")))
        id = ref;
    return (note_target){.session_id = notes_session_in(id), .target_id = id};
}

static bool add_mark(archive *store, const annotations_claim_request *request, cli *cli, annotations_mutation *out)
{
    annotations_mark_type type = annotations_mark_type_named(request->body_text);
    if (!type)
        return oa_fail(&cli->error, OA_ERROR_INVALID, "a mark is star, pin or archive");
    return notes_add_mark(store, target_of(request->target_ref), type, cli->arena, out, &cli->error);
}

static bool add_annotation(archive *store, const annotations_claim_request *request, cli *cli,
                           annotations_mutation *out)
{
    note_target target = target_of(request->target_ref);
    annotations_annotation_request note = {
        .session_id = target.session_id, .target_id = target.target_id, .note_text = request->body_text};
    if (oa_str_trim(note.note_text).len == 0)
        return oa_fail(&cli->error, OA_ERROR_INVALID, "an annotation needs its text");
    return notes_save_annotation(store, &note, cli->arena, out, &cli->error);
}

static bool is_note(oa_str kind)
{
    return oa_str_is(kind, "tag") || oa_str_is(kind, "mark") || oa_str_is(kind, "annotation");
}

static bool save(archive *store, const annotations_claim_request *request, cli *cli, annotations_mutation *out)
{
    if (oa_str_is(request->kind, "tag"))
        return notes_add_tag(store, target_of(request->target_ref).target_id, request->body_text, cli->arena, out,
                             &cli->error);
    if (oa_str_is(request->kind, "mark"))
        return add_mark(store, request, cli, out);
    if (oa_str_is(request->kind, "annotation"))
        return add_annotation(store, request, cli, out);
    /* The route's rules are its schema's. */
    const oa_json *json = annotations_claim_request_to_json(request, cli->arena);
    return oa_validate(&annotations_claim_request_descriptor, json, cli->arena, &cli->error) &&
           claims_save(store, request, cli->arena, out, &cli->error);
}

static bool withdraw(archive *store, oa_str id, cli *cli, annotations_mutation *out)
{
    return claims_delete(store, id, out, &cli->error) &&
           (out->affected_count > 0 ||
            oa_fail(&cli->error, OA_ERROR_NOT_FOUND,
                    "there is no assertion `%.*s`: `conifer archive query 'assertions | sort by time desc'` lists them",
                    OA_STR_ARG(oa_utf8_truncate(id, 200))));
}

static int change(cli *cli, const annotations_claim_request *request, oa_str deleted)
{
    archive *store = cli_open_archive(cli);
    annotations_mutation outcome;
    bool changed =
        store && (deleted.ptr ? withdraw(store, deleted, cli, &outcome) : save(store, request, cli, &outcome));
    archive_close(store);
    if (!changed)
        return cli_report(cli);
    if (cli->json)
        cli_print_json(cli, &annotations_mutation_descriptor, &outcome);
    else if (deleted.ptr)
        display_line(stdout, DISPLAY_PLAIN, "Deleted %s", deleted.ptr);
    else if (is_note(request->kind))
        display_line(stdout, DISPLAY_PLAIN, "%s %s on %s", outcome.affected_count ? "Saved the" : "Kept the",
                     request->kind.ptr, outcome.target_id.ptr);
    else
        display_line(stdout, DISPLAY_PLAIN, "%s %s", outcome.affected_count ? "Saved" : "Kept",
                     outcome.resource_id.ptr);
    return CLI_OK;
}

/* A number is JSON too, and the schema says which numbers will do. */
static bool read_json_flags(cli *cli, oa_str value, oa_str confidence, annotations_claim_request *request)
{
    if (value.ptr && !(request->value = oa_json_parse(value, cli->arena, &cli->error)))
        return oa_fail_context(&cli->error, "--value");
    if (!confidence.ptr)
        return true;
    const oa_json *number = oa_json_parse(confidence, cli->arena, &cli->error);
    if (!oa_json_is(number, OA_JSON_NUMERIC))
        return oa_fail(&cli->error, OA_ERROR_INVALID, "--confidence takes a number from 0 to 1, such as 0.8");
    request->confidence = oa_some_number((double)oa_json_numeric(number));
    return true;
}

static bool has_claim_flags(const annotations_claim_request *request, oa_arena *arena)
{
    const annotations_claim_request none = {0};
    return !oa_str_equal(annotations_claim_request_encode(request, arena),
                         annotations_claim_request_encode(&none, arena));
}

static int run_assert(cli *cli)
{
    annotations_claim_request request = {0};
    oa_str value = {0}, confidence = {0}, deleted = {0};
    const cli_flag flags[] = {
        {.name = "id",
         .value = "ID",
         .text = &request.assertion_id,
         .help = "Name the claim, or replace the one so named"},
        {.name = "key", .value = "NAME", .text = &request.key, .help = "A short name for what is claimed"},
        {.name = "value", .value = "JSON", .text = &value, .help = "Data to keep with it"},
        {.name = "scope", .value = "REF", .text = &request.scope_ref, .help = "Where it holds, such as repo:app"},
        {.name = "status",
         .value = "STATUS",
         .text = &request.status,
         .help = "active (default), candidate, accepted, rejected..."},
        {.name = "visibility",
         .value = "WHO",
         .text = &request.visibility,
         .help = "private (default), team or public"},
        {.name = "confidence", .value = "0..1", .text = &confidence, .help = "How sure it is"},
        {.name = "author", .value = "REF", .text = &request.author_ref, .help = "Who says so (default user:local)"},
        {.name = "evidence", .value = "REF", .list = &request.evidence_refs, .help = "What shows it; may repeat"},
        {.name = "supersedes",
         .value = "ID",
         .list = &request.supersedes,
         .help = "A claim that it replaces; may repeat"},
        {.name = "inject", .boolean = &request.context_inject, .help = "Offer it as context for later work"},
        {.name = "delete", .value = "ID", .text = &deleted, .help = "Delete this assertion, and add none"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if (!read_json_flags(cli, value, confidence, &request))
        return cli_report(cli);
    oa_str_list words = cli->operands;
    bool has_flags = has_claim_flags(&request, cli->arena);
    if (deleted.ptr)
        return words.count > 0 || has_flags ? cli_misuse(cli, "--delete goes alone") : change(cli, &request, deleted);
    if (words.count < 2)
        return cli_misuse(cli, "say what kind of assertion it is, and what it is about");
    request.kind = words.items[0];
    request.target_ref = words.items[1];
    if (words.count > 2)
        request.body_text =
            display_join((oa_str_list){.items = words.items + 2, .count = words.count - 2}, " ", cli->arena);
    if (has_flags && is_note(request.kind))
        return cli_misuse(cli, "a tag, mark or annotation takes no flags");
    return change(cli, &request, deleted);
}

const cli_verb archive_assert_verb = {
    .name = "assert",
    .operands = "[KIND] [TARGET] [TEXT]...",
    .summary = "Keep a decision, lesson, note, tag or mark about a session or message",
    .details =
        "KIND is tag, mark, annotation, or a kind of claim: decision, lesson, caveat, blocker, finding, note...\n"
        "TARGET is the id of a session or a message. A claim may also be about repo:NAME or file:PATH.\n\n"
        "  conifer archive assert lesson 7c1e 'Move the clock; do not sleep.'\n"
        "  conifer archive assert tag 7c1e flaky-tests\n"
        "  conifer archive assert mark 7c1e star\n"
        "  conifer archive query 'assertions where kind:lesson'",
    .run = run_assert,
};
