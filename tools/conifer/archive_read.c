#include "engine/archive/read/messages.h"
#include "engine/archive/views/views.h"
#include "tools/conifer/archive.h"
#include "tools/conifer/display.h"

#include <inttypes.h>

#define FOLDED_BYTES 160

static void print_block(const browse_block *block, bool in_full, oa_arena *arena)
{
    bool is_dialogue = oa_str_is(block->type, "text") || oa_str_is(block->type, "code");
    if (is_dialogue || in_full) {
        display_text(stdout, block->text);
        return;
    }
    oa_str gist = block->text;
    if (oa_str_is(block->type, "tool_use") && (block->command.ptr || block->path.ptr))
        gist = oa_str_format(arena, "%s %s", block->tool_name.ptr,
                             block->command.ptr ? block->command.ptr : block->path.ptr);
    bool failed = block->is_error.value && oa_str_is(block->type, "tool_result");
    display_line(stdout, failed ? DISPLAY_RED : DISPLAY_DIM, "  %s: %s", block->type.ptr,
                 archive_gist(gist, FOLDED_BYTES, arena).ptr);
}

static void print_message(const browse_message *message, bool in_full, oa_arena *arena)
{
    if (in_full || !oa_str_is(message->role, "tool")) {
        fputc('\n', stdout);
        display_span(stdout, oa_str_is(message->role, "user") ? DISPLAY_CYAN : DISPLAY_GREEN, message->role);
        display_line(stdout, DISPLAY_DIM, "  #%" PRId64 "  %.*s%s", message->position, OA_STR_ARG(message->timestamp),
                     message->is_active_path ? "" : "  (an abandoned branch)");
    }
    for (size_t i = 0; i < message->blocks.count; i++)
        print_block(&message->blocks.items[i], in_full, arena);
}

/* Without a limit it prints every message, a page at a time. */
static bool print_transcript(cli *cli, archive *store, const view_request *request, bool in_full)
{
    sql *db = archive_read(store);
    session_name name;
    oa_opt_int offset = {.set = names_find_session(db, request->session, cli->arena, &name), .value = request->offset};
    if (offset.set) {
        display_line(stdout, DISPLAY_BOLD, "%.*s", OA_STR_ARG(session_read(db, name.id, cli->arena).title));
        display_line(stdout, DISPLAY_DIM, "%s", name.public_id.ptr);
    }
    oa_arena scratch = {0};
    for (int64_t left = request->limit > 0 ? request->limit : INT64_MAX; offset.set && left > 0;
         oa_arena_reset(&scratch)) {
        browse_message_page page = messages_page(db, name, offset.value, left, &scratch);
        for (size_t i = 0; i < page.messages.count; i++)
            print_message(&page.messages.items[i], in_full, &scratch);
        left -= (int64_t)page.messages.count;
        offset = page.next_offset;
    }
    oa_arena_free(&scratch);
    return archive_end(store, db, &cli->error);
}

static bool print_view(cli *cli, archive *store, const view_request *request)
{
    search_session_read_view_envelope envelope;
    if (!views_read(store, request, cli->arena, &envelope, &cli->error))
        return false;
    if (cli->json) {
        cli_print_json(cli, &search_session_read_view_envelope_descriptor, &envelope);
        return true;
    }
    oa_buf text = {.arena = cli->arena};
    oa_json_write_indented(&text, envelope.payload);
    display_text(stdout, oa_buf_str(&text));
    for (size_t i = 0; i < envelope.caveats.count; i++)
        display_line(stderr, DISPLAY_YELLOW, "%s", envelope.caveats.items[i].ptr);
    return true;
}

static int read_session(cli *cli)
{
    view_request request = {0};
    oa_str view = OA_STR("messages");
    oa_opt_int limit = {0};
    oa_opt_int offset = {0};
    oa_opt_bool full = {0};
    const cli_flag flags[] = {
        {.name = "view",
         .value = "VIEW",
         .text = &view,
         .help = "messages, raw, context, context-image, neighbors or correlation"},
        {.name = "limit", .value = "N", .integer = &limit, .help = "How many messages or neighbors to show"},
        {.name = "offset", .value = "N", .integer = &offset, .help = "How many messages to skip"},
        {.name = "full", .boolean = &full, .help = "Unfold thinking, tool calls and their results"},
        {.name = "max-tokens", .value = "N", .integer = &request.max_tokens, .help = "The budget of context-image"},
        {.name = "repo",
         .value = "DIR",
         .text = &request.repo_path,
         .help = "The repository for correlation, as an absolute path"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    request.session = cli->operands.items[0];
    request.view = search_read_session_view_view_named(view);
    request.limit = limit.value;
    request.offset = offset.value;
    if (!request.view)
        return cli_misuse(cli, "--view takes %s", flags[0].help);
    if ((limit.set && limit.value < 1) || offset.value < 0)
        return cli_misuse(cli, "--limit counts from 1, and --offset from 0");

    archive *store = cli_open_archive(cli);
    bool is_transcript = request.view == SEARCH_READ_SESSION_VIEW_VIEW_MESSAGES && !cli->json;
    bool printed = store && (is_transcript ? print_transcript(cli, store, &request, full.value)
                                           : print_view(cli, store, &request));
    archive_close(store);
    return printed ? CLI_OK : cli_report(cli);
}

const cli_verb archive_read_verb = {
    .name = "read",
    .operands = "SESSION",
    .summary = "Print a conversation, by its id or the start of it",
    .run = read_session,
};
