/* conifer recorder show and export. They read a rack's files, so they need no running Host. */
#include "engine/base/home.h"
#include "engine/recorder/otel.h"
#include "engine/recorder/reader.h"
#include "tools/conifer/display.h"
#include "tools/conifer/recorder.h"
#include "tools/conifer/since.h"

#include <inttypes.h>

typedef struct playback {
    oa_str session_key; /* absent for all */
    oa_str since_text;
    oa_opt_int since;
    oa_opt_bool full;
    bool as_lines;
    chains links;
    size_t printed;
} playback;

static void print_messages(host_recorder_message_list messages, size_t first, oa_arena *arena)
{
    for (size_t i = first; i < messages.count; i++) {
        display_line(stdout, DISPLAY_CYAN, "%s:", host_recorder_message_role_name(messages.items[i].role).ptr);
        /* Indented, so that no text can pass for a heading or another speaker. */
        oa_str rest = message_text(&messages.items[i], arena), line;
        oa_buf indented = {.arena = arena};
        while (oa_str_split(&rest, '\n', &line)) {
            oa_buf_puts(&indented, "    ");
            oa_buf_add(&indented, oa_str_slice(line, 0, line.len - oa_str_ends_with(line, "\r")));
            oa_buf_putc(&indented, '\n');
        }
        display_text(stdout, oa_buf_str(&indented));
    }
}

static void print_heading(const stored_event *event, const recorder_line *line, oa_arena *arena)
{
    const recorder_facts *facts = &event->facts;
    oa_buf text = {.arena = arena};
    oa_buf_printf(&text, "%s  %s #%" PRId64, line->timestamp.ptr, facts->session_key.ptr, facts->seq);
    if (facts->gap)
        oa_buf_printf(&text, "  gap: %s", recorder_gap_name(facts->gap).ptr);
    if (facts->seq_from.set && facts->seq_to.set)
        oa_buf_printf(&text, ", #%" PRId64 " to #%" PRId64, facts->seq_from.value, facts->seq_to.value);
    if (facts->model.ptr)
        oa_buf_printf(&text, "  %s", facts->model.ptr);
    if (facts->status.ptr)
        oa_buf_printf(&text, "  %s", facts->status.ptr);
    if (facts->input_tokens.set && facts->output_tokens.set)
        oa_buf_printf(&text, "  %" PRId64 " in, %" PRId64 " out", facts->input_tokens.value,
                      facts->output_tokens.value);
    display_line(stdout, facts->gap ? DISPLAY_YELLOW : DISPLAY_BOLD, "%s", oa_buf_str(&text).ptr);
}

static void print_turn(const playback *self, const host_recorder_turn_event *turn, const chain_input *input,
                       oa_arena *arena)
{
    if (input->history == RECORDER_LINE_CONIFER_HISTORY_BROKEN)
        display_line(stdout, DISPLAY_YELLOW, "(it follows messages that this rack does not hold)");
    print_messages(input->messages, self->full.value ? 0 : input->echoed, arena);
    print_messages(turn->response_messages, 0, arena);
}

/* Turns before --since are still followed, since later ones go on from them. */
static void play_event(playback *self, rack_reader *reader, const stored_event *event, oa_arena *arena)
{
    host_recorder_turn_event turn;
    chain_input input = {0};
    bool is_turn = reader_turn(reader, event, &turn);
    if (is_turn)
        input = chains_follow(&self->links, event->facts.session_key, &turn, arena);
    if (self->since.set && event->ts_ms < self->since.value)
        return;
    recorder_line line = otel_line(event, arena);
    if (self->as_lines) {
        if (is_turn)
            otel_add_turn(&line, &turn, &input, arena);
        cli_print("%s\n", recorder_line_encode(&line, arena).ptr);
    } else {
        if (self->printed > 0)
            cli_print("\n");
        print_heading(event, &line, arena);
        if (is_turn)
            print_turn(self, &turn, &input, arena);
    }
    self->printed++;
}

static bool play_rack(cli *cli, playback *self, const char *home, oa_str rack_id)
{
    rack_reader reader;
    oa_arena scratch = {0};
    self->links = (chains){.rebuilds = self->full.value};
    reader_open(&reader, home, rack_id, (store_filter){.with_turns = true}, cli->arena);
    for (const stored_event *event; !ferror(stdout) && (event = reader_next(&reader)); oa_arena_reset(&scratch)) {
        if (!self->session_key.ptr || oa_str_equal(event->facts.session_key, self->session_key))
            play_event(self, &reader, event, &scratch);
    }
    reader_verify(&reader);
    chains_free(&self->links);
    oa_arena_free(&scratch);
    return reader_close(&reader, &cli->error);
}

static int play(cli *cli, bool as_lines)
{
    playback self = {0};
    const cli_flag flags[] = {
        {.name = "session", .value = "KEY", .text = &self.session_key, .help = "Only this conversation"},
        {.name = "since", .value = "WHEN", .text = &self.since_text, .help = SINCE_HELP},
        {.name = "full", .boolean = &self.full, .help = "Give each turn all of its input, not only what was new"},
        {0},
    };
    if (!cli_parse(cli, flags))
        return cli->status;
    if (self.since_text.ptr && !since_parse(self.since_text, &self.since, &cli->error))
        return cli_misuse(cli, "--since: %s", cli->error.message);
    self.as_lines = as_lines || cli->json;

    oa_str rack_id;
    oa_str_list stored;
    const char *home = home_find(cli->arena, &cli->error);
    if (!home || !recorder_operand(cli, &rack_id) || !rack_list_stored(home, cli->arena, &stored, &cli->error) ||
        !(oa_str_list_contains(stored, rack_id) || recorder_no_such_rack(cli, rack_id, stored)) ||
        !play_rack(cli, &self, home, rack_id))
        return cli_report(cli);
    if (self.printed == 0)
        cli_note("%s holds nothing%s.\n", rack_id.ptr, self.session_key.ptr || self.since.set ? " that matches" : "");
    return CLI_OK;
}

static int show(cli *cli)
{
    return play(cli, false);
}

static int export(cli *cli)
{
    return play(cli, true);
}

const cli_verb recorder_show_verb = {
    .name = "show",
    .operands = "RACK",
    .summary = "Print a rack's turns and gaps, oldest first",
    .details = "It needs no running Host.",
    .run = show,
};

const cli_verb recorder_export_verb = {
    .name = "export",
    .operands = "RACK",
    .summary = "Print them as JSON Lines of OpenTelemetry GenAI messages",
    .details = "It needs no running Host.",
    .run = export,
};
