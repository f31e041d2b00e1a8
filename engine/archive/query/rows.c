#include "engine/archive/query/rows.h"

#include "engine/archive/query/columns.h"
#include "engine/archive/query/tree.h"
#include "engine/archive/user/assertions.h"
#include "engine/base/secret.h"

#define PREVIEW_BYTES 400

typedef struct cursor {
    sql_row *row;
    query_key key;
    oa_arena *arena;
    size_t bytes;
} cursor;

/* Every statement starts with these, and takes the key's session, id and other. */
enum {
    SESSION_ID,
    ORIGIN,
    TITLE
};
#define SELECT_OWNER "SELECT s.public_id, s.origin, s.title, "
#define OF_KEY " FROM (SELECT ?2 AS id, ?3 AS other) k JOIN sessions s ON s.id = ?1 "

static oa_str text(cursor *self, int column)
{
    oa_str value = sql_text(self->row, column, self->arena);
    self->bytes += value.len;
    return value;
}

/* Those of the columns that are not NULL, each once. */
static oa_str_list texts(cursor *self, int first, int last)
{
    oa_str_list list = {0};
    for (int column = first; column <= last; column++) {
        oa_str value = text(self, column);
        if (value.ptr && !oa_str_list_contains(list, value))
            OA_APPEND(self->arena, &list, value);
    }
    return list;
}

#define OWNER(self) .session_id = text(self, SESSION_ID), .origin = text(self, ORIGIN), .title = text(self, TITLE)

static const char message_sql[] =
    SELECT_OWNER "s.public_id || m.suffix, m.role, m.type, m.material_origin, m.time, m.position, m.words,"
                 " (SELECT text FROM message_texts WHERE message = m.id)" OF_KEY "JOIN messages m ON m.id = k.id";

static void read_message(cursor *self, query_row *out)
{
    out->message = (search_message_query_row_payload){
        OWNER(self),
        .message_id = text(self, 3),
        .role = text(self, 4),
        .message_type = text(self, 5),
        .material_origin = text(self, 6),
        .occurred_at_ms = sql_opt_int(self->row, 7),
        .position = sql_int(self->row, 8),
        .word_count = sql_int(self->row, 9),
        .text = text(self, 10),
    };
}

/* clang-format off */
static const char action_sql[] =
    SELECT_OWNER MESSAGE_ID("a.message") ", " BLOCK_ID("a.id") ", " BLOCK_ID("a.result_block") ","
    " a.tool, a.kind, a.command, a.path, a.time, " BLOCK_TEXT("a.result_block") ", a.is_error, a.exit_code, "
    FOLLOWUP_CLASS ", " OF_FOLLOWUP("'message:' || s.public_id || fm.suffix")
    OF_KEY "JOIN actions a ON a.id = k.id";
/* clang-format on */

static void read_action(cursor *self, query_row *out)
{
    out->action = (search_action_query_row_payload){
        OWNER(self),
        .message_id = text(self, 3),
        .tool_use_block_id = text(self, 4),
        .tool_result_block_id = text(self, 5),
        .tool_name = text(self, 6),
        .semantic_type = text(self, 7),
        .tool_command = text(self, 8),
        .tool_path = text(self, 9),
        .occurred_at_ms = sql_opt_int(self->row, 10),
        .output_text = text(self, 11),
        .is_error = sql_opt_int(self->row, 12),
        .exit_code = sql_opt_int(self->row, 13),
        .followup_class = text(self, 14),
        .followup_message_ref = text(self, 15),
    };
}

/* clang-format off */
static const char block_sql[] =
    SELECT_OWNER BLOCK_ID("b.id") ", " MESSAGE_ID("b.message") ", b.type, b.position, b.text,"
    " a.tool, a.kind, a.command, a.path"
    OF_KEY "JOIN blocks b ON b.id = k.id LEFT JOIN actions a ON a.id = b.id";
/* clang-format on */

static void read_block(cursor *self, query_row *out)
{
    out->block = (search_block_query_row_payload){
        OWNER(self),
        .block_id = text(self, 3),
        .message_id = text(self, 4),
        .block_type = text(self, 5),
        .position = sql_int(self->row, 6),
        .text = text(self, 7),
        .tool_name = text(self, 8),
        .semantic_type = text(self, 9),
        .tool_command = text(self, 10),
        .tool_path = text(self, 11),
    };
}

static const char assertion_sql[] =
    "SELECT " ASSERTION_COLUMNS " FROM (SELECT ?1, ?3), user.assertions WHERE place = ?2";

static void read_assertion(cursor *self, query_row *out)
{
    search_assertion_claim_payload claim = assertions_read(self->row, self->arena).claim;
    self->bytes += claim.body_text.len;
    out->assertion = (search_assertion_query_row_payload){
        .assertion_id = claim.assertion_id,
        .target_ref = claim.target_ref,
        .scope_ref = claim.scope_ref,
        .kind = claim.kind,
        .key = claim.key,
        .body_text = claim.body_text,
        .value = claim.value,
        .author_ref = claim.author_ref,
        .author_kind = claim.author_kind,
        .status = claim.status,
        .visibility = claim.visibility,
        .evidence_refs = claim.evidence_refs,
        .context_policy = claim.context_policy,
        .created_at_ms = claim.created_at_ms,
        .updated_at_ms = claim.updated_at_ms,
    };
}

/* clang-format off */
static const char file_sql[] =
    SELECT_OWNER "a.path, " MESSAGE_ID("a.message") ", " BLOCK_ID("a.id") ", " BLOCK_ID("z.id") ", a.time, z.time"
    OF_KEY "JOIN actions a ON a.id = k.id JOIN actions z ON z.id = k.other";
/* clang-format on */

static void read_file(cursor *self, query_row *out)
{
    out->file = (search_file_query_row_payload){
        OWNER(self),
        .path = text(self, 3),
        .action_count = self->key.count,
        .first_message_id = text(self, 4),
        .first_tool_use_block_id = text(self, 5),
        .last_tool_use_block_id = text(self, 6),
        .first_seen_ms = sql_opt_int(self->row, 7),
        .last_seen_ms = sql_opt_int(self->row, 8),
    };
}

/* clang-format off */
static const char run_sql[] =
    SELECT_OWNER RUN_ROOT_REF ", " RUN_PARENT_REF ", " RUN_REF ", s.native_id, " RUN_NATIVE_PARENT ", "
    RUN_AGENT_REF ", " RUN_HARNESS ", " RUN_ROLE ", s.cwd, s.git_branch, " RUN_STATUS ", " RUN_CONFIDENCE ", "
    SESSION_REF ", " SNAPSHOT_REF OF_KEY;
/* clang-format on */

static void read_run(cursor *self, query_row *out)
{
    out->run = (search_run_query_row_payload){
        OWNER(self),
        .provider_origin = text(self, ORIGIN),
        .evidence_refs = texts(self, SESSION_ID, SESSION_ID),
        .lineage_refs = texts(self, 3, 5),
        .parent_run_ref = text(self, 4),
        .run_ref = text(self, 5),
        .native_session_id = text(self, 6),
        .native_parent_session_id = text(self, 7),
        .agent_ref = text(self, 8),
        .harness = text(self, 9),
        .role = text(self, 10),
        .cwd = text(self, 11),
        .git_branch = text(self, 12),
        .status = text(self, 13),
        .confidence = text(self, 14),
        .transcript_ref = text(self, 15),
        .context_snapshot_ref = text(self, 16),
    };
}

/* clang-format off */
static const char event_sql[] =
    SELECT_OWNER "'observed-event:' || coalesce(" BLOCK_ID("a.id") ", s.public_id) || ':' || " EVENT_KIND ", "
    EVENT_KIND ", " EVENT_SUMMARY ", " EVENT_DELIVERY ", " EVENT_SUBJECT ", " EVENT_OBJECT ", " EVENT_EVIDENCE
    OF_KEY "LEFT JOIN actions a ON a.id = k.id WHERE k.id IS NULL OR a.result_block";
/* clang-format on */

static void read_event(cursor *self, query_row *out)
{
    out->observed_event = (search_observed_event_query_row_payload){
        OWNER(self),
        .event_ref = text(self, 3),
        .kind = text(self, 4),
        .summary = text(self, 5),
        .delivery_state = text(self, 6),
        .subject_ref = text(self, 7),
        .object_refs = texts(self, 8, 8),
        .evidence_refs = texts(self, 9, 9),
    };
}

/* clang-format off */
static const char snapshot_sql[] =
    SELECT_OWNER SNAPSHOT_REF ", " RUN_REF ", " SNAPSHOT_BOUNDARY ", " INHERITANCE("s.branch_type") ", "
    SESSION_REF ", s.cwd, s.git_branch, s.model" OF_KEY;
/* clang-format on */

static void read_snapshot(cursor *self, query_row *out)
{
    out->context_snapshot = (search_context_snapshot_query_row_payload){
        OWNER(self),
        .evidence_refs = texts(self, SESSION_ID, SESSION_ID),
        .snapshot_ref = text(self, 3),
        .run_ref = text(self, 4),
        .boundary = text(self, 5),
        .inheritance_mode = text(self, 6),
        .segment_refs = texts(self, 7, 7),
    };
    const search_str_entry facts[] = {
        {OA_STR("cwd"), text(self, 8)},
        {OA_STR("git_branch"), text(self, 9)},
        {OA_STR("model"), text(self, 10)},
    };
    for (size_t i = 0; i < OA_COUNT(facts); i++)
        if (facts[i].value.ptr)
            OA_APPEND(self->arena, &out->context_snapshot.metadata.extra, facts[i]);
}

/* clang-format off */
static const char delegation_sql[] =
    SELECT_OWNER "'delegation:' || coalesce(" BLOCK_ID("a.id") ", c.public_id), " DELEGATION_CHILD ","
    " iif(a.id, iif(c.id, 'resolved', 'unresolved'), 'edge_only'), iif(a.id, 'action', 'edge'), "
    MESSAGE_ID("a.message") ", " BLOCK_ID("a.id") ", " DELEGATION_INSTRUCTION ", "
    BLOCK_ID("a.result_block") ", " BLOCK_TEXT("a.result_block") ", " DELEGATION_MODEL ", a.requested_model,"
    " c.model, a.is_error, a.exit_code, " ACTION_STATUS("error") ", " DELEGATION_LINK ", " DELEGATION_INHERITANCE ", "
    BLOCK_EVIDENCE("a.id") ", " BLOCK_EVIDENCE("a.result_block") ", c.public_id"
    OF_KEY "LEFT JOIN actions a ON a.id = k.id LEFT JOIN sessions c ON c.id = k.other";
/* clang-format on */

static oa_str preview_of(oa_str whole)
{
    return whole.ptr ? oa_utf8_truncate(whole, PREVIEW_BYTES) : whole;
}

static oa_str hash_of(oa_str whole, oa_arena *arena)
{
    return whole.ptr ? sha256_hex(whole, arena) : whole;
}

static void read_delegation(cursor *self, query_row *out)
{
    oa_str instruction = text(self, 9), artifact = text(self, 11);
    oa_opt_int is_error = sql_opt_int(self->row, 15);
    out->delegation = (search_delegation_query_row_payload){
        .parent_session_id = text(self, SESSION_ID),
        .parent_origin = text(self, ORIGIN),
        .delegation_ref = text(self, 3),
        .child_session_id = text(self, 4),
        .mapping_state = search_delegation_query_row_payload_mapping_state_named(text(self, 5)),
        .evidence_basis = search_delegation_query_row_payload_evidence_basis_named(text(self, 6)),
        .instruction_message_id = text(self, 7),
        .instruction_tool_use_block_id = text(self, 8),
        .instruction_preview = preview_of(instruction),
        .instruction_sha256 = hash_of(instruction, self->arena),
        .instruction_truncated = oa_some_bool(instruction.len > PREVIEW_BYTES),
        .artifact_block_id = text(self, 10),
        .artifact_preview = preview_of(artifact),
        .artifact_sha256 = hash_of(artifact, self->arena),
        .artifact_truncated = oa_some_bool(artifact.len > PREVIEW_BYTES),
        .dispatch_turn_model = text(self, 12),
        .requested_model = text(self, 13),
        .child_session_dominant_model = text(self, 14),
        .result_is_error = {.set = is_error.set, .value = is_error.value},
        .result_exit_code = sql_opt_int(self->row, 16),
        .result_status = search_delegation_query_row_payload_result_status_named(text(self, 17)),
        .link_confidence = {.set = self->key.other.set, .value = 1}, /* a link is recorded, and never guessed */
        .link_method = text(self, 18),
        .inheritance = text(self, 19),
        .evidence_refs = texts(self, 20, 22),
    };
}

static const struct {
    const char *sql;
    void (*read)(cursor *self, query_row *out);
} readers[] = {
    [QUERY_UNIT(MESSAGE)] = {message_sql, read_message},
    [QUERY_UNIT(ACTION)] = {action_sql, read_action},
    [QUERY_UNIT(BLOCK)] = {block_sql, read_block},
    [QUERY_UNIT(ASSERTION)] = {assertion_sql, read_assertion},
    [QUERY_UNIT(FILE)] = {file_sql, read_file},
    [QUERY_UNIT(RUN)] = {run_sql, read_run},
    [QUERY_UNIT(OBSERVED_EVENT)] = {event_sql, read_event},
    [QUERY_UNIT(CONTEXT_SNAPSHOT)] = {snapshot_sql, read_snapshot},
    [QUERY_UNIT(DELEGATION)] = {delegation_sql, read_delegation},
};

bool query_read_row(sql *db, query_key key, oa_arena *arena, query_row *out, size_t *bytes)
{
    cursor self = {
        .row = sql_first(db, readers[key.unit].sql, key.session, key.id, key.other), .key = key, .arena = arena};
    if (!self.row)
        return false;
    /* The union's variants are in the order of the units. */
    *out = (query_row){.which = (search_query_unit_envelope_items_item_which)key.unit};
    readers[key.unit].read(&self, out);
    query_fill_gaps(search_query_unit_envelope_items_item_descriptor.variants[key.unit - 1].ref.type, &out->message,
                    arena);
    *bytes += self.bytes;
    return true;
}
