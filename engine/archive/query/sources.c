/* The nine sources of units, and their fields. */
#include "engine/archive/query/columns.h"
#include "engine/archive/query/vocabulary.h"

#define ONE_OF(...) ((const char *const[]){__VA_ARGS__, NULL})

#define TOOLS_IN_USE "SELECT value FROM session_counts WHERE family = 'tool'"

/* An action of no known kind is `other` to a filter, and missing to a group. */
#define ACTION_KIND "iif(a.id, coalesce(a.kind, 'other'), NULL)"
#define KIND_FIELD(name)                                                                                      \
    {                                                                                                         \
        name, QUERY_MATCH_NAME, ACTION_KIND, .words = query_actions, .groups = true, .group_column = "a.kind" \
    }
#define TOOL_FIELD                                                                 \
    {                                                                              \
        "tool", QUERY_MATCH_NAME, "a.tool", .in_use = TOOLS_IN_USE, .groups = true \
    }

#define CALLS_OF_MESSAGE "FROM actions a WHERE a.id BETWEEN m.first_block AND m.last_block"
#define TOKENS(name)                                                                                         \
    {                                                                                                        \
#name, QUERY_MATCH_NUMBER, .column = "(SELECT sum(u." #name ") FROM usage u WHERE u.message = m.id)" \
    }

static const query_field message_fields[] = {
    {"role", QUERY_MATCH_NAME, "m.role", .words = ONE_OF("user", "assistant", "system", "tool", "unknown"),
     .groups = true},
    {"type", QUERY_MATCH_NAME, "m.type", .words = query_message_types, .groups = true},
    {"material_origin", QUERY_MATCH_NAME, "m.material_origin", .groups = true,
     .words = ONE_OF("human_authored", "assistant_authored", "operator_command", "runtime_protocol", "runtime_context",
                     "tool_result", "generated_context_pack", "generated_analysis_pack", "unknown")},
    {"text", QUERY_MATCH_TEXT, "b.text", .among = "FROM blocks b WHERE b.id BETWEEN m.first_block AND m.last_block"},
    {"model", QUERY_MATCH_TEXT, "m.model", .groups = true},
    {"words", QUERY_MATCH_NUMBER, .column = "m.words"},
    {"word_count", QUERY_MATCH_NUMBER, .column = "m.words"},
    {"time", QUERY_MATCH_TIME, .column = "m.time"},
    {"tool", QUERY_MATCH_NAME, "a.tool", .among = CALLS_OF_MESSAGE, .in_use = TOOLS_IN_USE},
    {"action", QUERY_MATCH_NAME, ACTION_KIND, .among = CALLS_OF_MESSAGE, .words = query_actions},
    {"command", QUERY_MATCH_TEXT, "a.command", .among = CALLS_OF_MESSAGE},
    {"path", QUERY_MATCH_TEXT, "a.path", .among = CALLS_OF_MESSAGE},
    {"output", QUERY_MATCH_TEXT, BLOCK_TEXT("a.result_block"), .among = CALLS_OF_MESSAGE},
    {"duration_ms", QUERY_MATCH_NUMBER, .column = "m.duration_ms"},
    TOKENS(input_tokens),
    TOKENS(output_tokens),
    TOKENS(cache_read_tokens),
    TOKENS(cache_write_tokens),
    {0},
};

static const query_field action_fields[] = {
    TOOL_FIELD,
    KIND_FIELD("action"),
    KIND_FIELD("type"),
    {"command", QUERY_MATCH_TEXT, "a.command", .groups = true},
    {"path", QUERY_MATCH_TEXT, "a.path", .groups = true},
    {"output", QUERY_MATCH_TEXT, .column = BLOCK_TEXT("a.result_block")},
    {"text", QUERY_MATCH_TEXT, "b.text", .among = "FROM blocks b WHERE b.id IN (a.id, a.result_block)"},
    {"time", QUERY_MATCH_TIME, .column = "a.time"},
    {"is_error", QUERY_MATCH_FLAG, "a.is_error", .groups = true},
    {"exit_code", QUERY_MATCH_NUMBER, "a.exit_code", .groups = true},
    {"followup_class", QUERY_MATCH_NAME, FOLLOWUP_CLASS, .groups = true,
     .words = ONE_OF("acknowledged", "silent_proceed", "wordless_continuation", "ambiguous")},
    {0},
};

#define BLOCK_TIME "(SELECT im.time FROM messages im WHERE im.id = b.message)"

static const query_field block_fields[] = {
    {"type", QUERY_MATCH_NAME, "b.type", .groups = true,
     .words = ONE_OF("text", "thinking", "reasoning", "tool_use", "tool_result", "image", "code", "document")},
    {"text", QUERY_MATCH_TEXT, .column = "b.text"},
    {"time", QUERY_MATCH_TIME, .column = BLOCK_TIME},
    TOOL_FIELD,
    KIND_FIELD("action"),
    {"command", QUERY_MATCH_TEXT, .column = "a.command"},
    {"path", QUERY_MATCH_TEXT, .column = "a.path"},
    {0},
};

static const query_field file_fields[] = {
    {"path", QUERY_MATCH_TEXT, "a.path", .groups = true},
    {"tool", QUERY_MATCH_NAME, "a.tool", .in_use = TOOLS_IN_USE},
    {"action", QUERY_MATCH_NAME, ACTION_KIND, .words = query_actions},
    {"type", QUERY_MATCH_NAME, ACTION_KIND, .words = query_actions},
    {"command", QUERY_MATCH_TEXT, .column = "a.command"},
    {"text", QUERY_MATCH_TEXT, .column = BLOCK_TEXT("a.id")},
    {"time", QUERY_MATCH_TIME, .column = "a.time"},
    {0},
};

/* The text of several columns, any of which may be NULL. */
#define LINES(...) "printf('%s %s %s', " __VA_ARGS__ ")"

static const query_field assertion_fields[] = {
    {"kind", QUERY_MATCH_NAME, "n.kind", .names = &search_assertion_kind_descriptor, .groups = true},
    {"status", QUERY_MATCH_NAME, "n.status", .names = &search_assertion_status_descriptor, .groups = true},
    {"visibility", QUERY_MATCH_NAME, "n.visibility", .names = &search_assertion_visibility_descriptor, .groups = true},
    {"key", QUERY_MATCH_TEXT, "n.key", .groups = true},
    {"body", QUERY_MATCH_TEXT, .column = "n.body"},
    {"value", QUERY_MATCH_TEXT, .column = "n.value"},
    {"text", QUERY_MATCH_TEXT, .column = LINES("n.key, n.body, n.value")},
    {"time", QUERY_MATCH_TIME, .column = "n.updated_at"},
    {"target", QUERY_MATCH_REFERENCE, .column = "n.target_ref"},
    {"scope", QUERY_MATCH_REFERENCE, .column = "n.scope_ref"},
    {"author", QUERY_MATCH_REFERENCE, .column = "n.author_ref"},
    {"author_kind", QUERY_MATCH_NAME, "n.author_kind", .groups = true},
    {"evidence", QUERY_MATCH_REFERENCE, "e.value", .among = "FROM json_each(n.evidence_refs) e WHERE 1"},
    {"context", QUERY_MATCH_TEXT, .column = "n.context_policy"},
    {0},
};

static const query_field run_fields[] = {
    {"run", QUERY_MATCH_REFERENCE, .column = RUN_REF},
    {"parent", QUERY_MATCH_REFERENCE, .column = RUN_PARENT_REF},
    {"parent_run", QUERY_MATCH_REFERENCE, .column = RUN_PARENT_REF},
    {"agent", QUERY_MATCH_REFERENCE, RUN_AGENT_REF, .groups = true},
    {"role", QUERY_MATCH_NAME, RUN_ROLE, .words = ONE_OF("main", "subagent"), .groups = true},
    {"status", QUERY_MATCH_NAME, RUN_STATUS, .words = ONE_OF("completed", "failed"), .groups = true},
    {"harness", QUERY_MATCH_NAME, RUN_HARNESS, .in_use = "SELECT " RUN_HARNESS " AS value FROM sessions s",
     .groups = true},
    {"origin", QUERY_MATCH_NAME, "s.origin", .words = query_origins},
    {"provider_origin", QUERY_MATCH_NAME, "s.origin", .words = query_origins},
    {"branch", QUERY_MATCH_TEXT, "s.git_branch", .groups = true},
    {"git_branch", QUERY_MATCH_TEXT, "s.git_branch", .groups = true},
    {"cwd", QUERY_MATCH_TEXT, "s.cwd", .groups = true},
    {"title", QUERY_MATCH_TEXT, .column = "s.title"},
    {"text", QUERY_MATCH_TEXT, .column = LINES("s.title, s.cwd, s.git_branch")},
    {"time", QUERY_MATCH_TIME, .column = "s.created_at"},
    {"confidence", QUERY_MATCH_NAME, .column = RUN_CONFIDENCE},
    {"lineage", QUERY_MATCH_REFERENCE, .column = LINES(RUN_ROOT_REF ", " RUN_PARENT_REF ", " RUN_REF)},
    {"evidence", QUERY_MATCH_REFERENCE, .column = "s.public_id"},
    {"transcript", QUERY_MATCH_REFERENCE, .column = SESSION_REF},
    {"context_snapshot", QUERY_MATCH_REFERENCE, .column = SNAPSHOT_REF},
    {"native_session_id", QUERY_MATCH_TEXT, .column = "s.native_id"},
    {"native_parent_session_id", QUERY_MATCH_TEXT, .column = RUN_NATIVE_PARENT},
    {0},
};

#define EVENT_TIME "iif(a.id, a.time, s.created_at)"

static const query_field event_fields[] = {
    {"kind", QUERY_MATCH_NAME, EVENT_KIND, .words = ONE_OF("session_started", "tool_finished"), .groups = true},
    TOOL_FIELD,
    {"handler", QUERY_MATCH_NAME, "iif(substr(a.tool, 1, 5) = 'mcp__', 'mcp', " ACTION_KIND ")", .groups = true},
    {"status", QUERY_MATCH_NAME, EVENT_STATUS, .words = ONE_OF("ok", "failed"), .groups = true},
    {"delivery_state", QUERY_MATCH_NAME, EVENT_DELIVERY, .groups = true},
    {"subject", QUERY_MATCH_REFERENCE, .column = EVENT_SUBJECT},
    {"object", QUERY_MATCH_REFERENCE, .column = EVENT_OBJECT},
    {"evidence", QUERY_MATCH_REFERENCE, .column = EVENT_EVIDENCE},
    {"summary", QUERY_MATCH_TEXT, .column = EVENT_SUMMARY},
    {"text", QUERY_MATCH_TEXT, .column = EVENT_SUMMARY},
    {"time", QUERY_MATCH_TIME, .column = EVENT_TIME},
    {0},
};

static const query_field snapshot_fields[] = {
    {"boundary", QUERY_MATCH_NAME, SNAPSHOT_BOUNDARY, .words = ONE_OF("session_start", "subagent_start"),
     .groups = true},
    {"inheritance_mode", QUERY_MATCH_NAME, INHERITANCE("s.branch_type"), .words = ONE_OF("clean", "prefix", "summary"),
     .groups = true},
    {"run", QUERY_MATCH_REFERENCE, .column = RUN_REF},
    {"segment", QUERY_MATCH_REFERENCE, .column = SESSION_REF},
    {"evidence", QUERY_MATCH_REFERENCE, .column = "s.public_id"},
    {"metadata", QUERY_MATCH_TEXT, .column = LINES("s.cwd, s.git_branch, s.model")},
    {"text", QUERY_MATCH_TEXT, .column = LINES("s.title, " SNAPSHOT_REF ", " LINES("s.cwd, s.git_branch, s.model"))},
    {"time", QUERY_MATCH_TIME, .column = "s.created_at"},
    {0},
};

#define DELEGATION_TIME "coalesce(a.time, c.created_at)"

static const query_field delegation_fields[] = {
    {"parent", QUERY_MATCH_REFERENCE, .column = SESSION_REF},
    {"child", QUERY_MATCH_REFERENCE, .column = "'session:' || " DELEGATION_CHILD},
    {"instruction", QUERY_MATCH_TEXT, .column = DELEGATION_INSTRUCTION},
    {"text", QUERY_MATCH_TEXT, "b.text", .among = "FROM blocks b WHERE b.id IN (a.id, a.result_block)"},
    {"time", QUERY_MATCH_TIME, .column = DELEGATION_TIME},
    {"basis", QUERY_MATCH_NAME, "d.basis", .names = &search_delegation_query_row_payload_evidence_basis_descriptor,
     .groups = true},
    {"mapping_state", QUERY_MATCH_NAME, "d.mapping_state",
     .names = &search_delegation_query_row_payload_mapping_state_descriptor, .groups = true},
    {"result_status", QUERY_MATCH_NAME, ACTION_STATUS("error"),
     .names = &search_delegation_query_row_payload_result_status_descriptor, .groups = true},
    {"is_error", QUERY_MATCH_FLAG, .column = "a.is_error"},
    {"exit_code", QUERY_MATCH_NUMBER, .column = "a.exit_code"},
    {"inheritance", QUERY_MATCH_NAME, DELEGATION_INHERITANCE, .words = ONE_OF("clean", "prefix", "summary")},
    {"link_method", QUERY_MATCH_NAME, DELEGATION_LINK, .words = ONE_OF("tool_result", "parent_id")},
    {"requested_model", QUERY_MATCH_TEXT, "a.requested_model", .groups = true},
    {"dispatch_model", QUERY_MATCH_TEXT, DELEGATION_MODEL, .groups = true},
    {"child_model", QUERY_MATCH_TEXT, "c.model", .groups = true},
    {0},
};

#define ACTIONS_WITH_WORDS "+a.id IN (SELECT w.action FROM blocks w WHERE w.id IN (SELECT rowid FROM " WORDS_ARE_IN "))"

/* A plus keeps the planner from walking every match once for each session. */
static const query_source sources[] = {
    {
        QUERY_UNIT(MESSAGE),
        "message",
        "messages",
        message_fields,
        .from = "messages m",
        .where = IN_SESSION("m.id"),
        .key = "m.id, NULL, NULL",
        .time = "m.time",
        .has_words = "+m.id IN (SELECT w.message FROM blocks w WHERE w.id IN (SELECT rowid FROM " WORDS_ARE_IN "))",
    },
    {
        QUERY_UNIT(ACTION),
        "action",
        "actions",
        action_fields,
        .from = "actions a",
        .where = IN_SESSION("a.id"),
        .key = "a.id, NULL, NULL",
        .time = "a.time",
        .has_words = ACTIONS_WITH_WORDS,
    },
    {
        QUERY_UNIT(BLOCK),
        "block",
        "blocks",
        block_fields,
        .from = "blocks b LEFT JOIN actions a ON a.id = b.id",
        .where = IN_SESSION("b.id"),
        .key = "b.id, NULL, NULL",
        .time = BLOCK_TIME,
        .has_words = "+b.id IN (SELECT rowid FROM " WORDS_ARE_IN ")",
    },
    {
        QUERY_UNIT(ASSERTION),
        "assertion",
        "assertions",
        assertion_fields,
        .from = "user.assertions n LEFT JOIN sessions s ON s.public_id = n.session_id",
        .where = "1",
        .has_own_session = true,
        .key = "n.place, NULL, NULL",
        .time = "n.updated_at",
    },
    {
        QUERY_UNIT(FILE),
        "file",
        "files",
        file_fields,
        .from = "actions a",
        .where = IN_SESSION("a.id") " AND a.path IS NOT NULL",
        .merge = "s.id, a.path",
        .key = "min(a.id), max(a.id), count(*)",
        .time = "min(a.time)",
        .has_words = ACTIONS_WITH_WORDS,
    },
    {
        QUERY_UNIT(RUN),
        "run",
        "runs",
        run_fields,
        .from = "(SELECT 1)",
        .where = "1",
        .key = "NULL, NULL, NULL",
        .time = "s.created_at",
    },
    {
        QUERY_UNIT(OBSERVED_EVENT),
        "observed-event",
        "observed-events",
        event_fields,
        .from = "(SELECT 0 AS of_tool UNION ALL SELECT 1) e LEFT JOIN actions a"
                " ON a.id BETWEEN " FIRST_OF_SESSION " AND e.of_tool * (" LAST_OF_SESSION ") AND a.result_block",
        .where = "e.of_tool = (a.id IS NOT NULL)",
        .key = "a.id, NULL, NULL",
        .time = EVENT_TIME,
    },
    {
        QUERY_UNIT(CONTEXT_SNAPSHOT),
        "context-snapshot",
        "context-snapshots",
        snapshot_fields,
        .from = "(SELECT 1)",
        .where = "1",
        .key = "NULL, NULL, NULL",
        .time = "s.created_at",
    },
    {
        QUERY_UNIT(DELEGATION),
        "delegation",
        "delegations",
        delegation_fields,
        .from = "delegations d CROSS JOIN sessions s ON s.id = d.parent LEFT JOIN actions a ON a.id = d.action"
                " LEFT JOIN sessions c ON c.id = d.child",
        .where = "1",
        .has_own_session = true,
        .key = "d.action, d.child, NULL",
        .time = DELEGATION_TIME,
    },
};

const query_source *query_source_of(query_unit unit)
{
    return &sources[unit - 1];
}
