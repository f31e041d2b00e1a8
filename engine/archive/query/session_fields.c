/* The fields of a session. */
#include "engine/archive/query/columns.h"
#include "engine/archive/query/vocabulary.h"

const char *const query_origins[] = {
    "claude-code-session",   "codex-session",
    "gemini-cli-session",    "chatgpt-export",
    "claude-ai-export",      "conifer-session",
    "claude-design-session", "hermes-session",
    "antigravity-session",   "aistudio-drive",
    "grok-export",           "beads-issue",
    "unknown-export",        NULL,
};

const char *const query_actions[] = {
    "file_read", "file_write", "file_edit", "search", "shell", "git", "subagent", "agent", "web", "other", NULL,
};

const char *const query_message_types[] = {
    "message", "tool_use", "tool_result", "thinking", "summary", "context", "protocol", NULL,
};

static const char *const contents[] = {
    "tools",    "thinking",    "paste", "attachments", "text",     "reasoning",
    "tool_use", "tool_result", "image", "code",        "document", NULL,
};

static const char *const lanes[] = {"auto", "dialogue", "actions", "hybrid", "semantic", NULL};
static const char *const marks[] = {"star", "pin", "archive", NULL};

#define COUNTED(family) "FROM session_counts sc WHERE sc.session = s.id AND sc.family = '" family "'"
#define ALL_COUNTED(family) "SELECT value FROM session_counts WHERE family = '" family "'"
#define ALL_OF(column) "SELECT " column " AS value FROM sessions"

#define CONTENTS                                                                                               \
    "FROM (SELECT sc.value " COUNTED(                                                                          \
        "block_type") " UNION ALL SELECT 'tools' WHERE s.tool_use_messages"                                    \
                      " UNION ALL SELECT 'thinking' WHERE s.thinking_messages UNION ALL SELECT 'paste' WHERE " \
                      "s.paste_messages"                                                                       \
                      " UNION ALL SELECT 'attachments' FROM attachments WHERE " IN_SESSION("message") ") h WHERE 1"

#define NUMBER(name)                                    \
    {                                                   \
#name, QUERY_MATCH_NUMBER, .column = "s." #name \
    }

static const query_field fields[] = {
    {"repo", QUERY_MATCH_NAME, "s.repo", .in_use = ALL_OF("repo"), .groups = true},
    {"origin", QUERY_MATCH_NAME, "s.origin", .words = query_origins, .groups = true},
    {"tag", QUERY_MATCH_NAME, "t.tag", .among = "FROM user.session_tags t WHERE t.session_id = s.public_id",
     .in_use = "SELECT tag AS value FROM user.session_tags"},
    {"mark", QUERY_MATCH_NAME, "t.key", .words = marks,
     .among = "FROM user.assertions t WHERE t.session_id = s.public_id AND t.kind = 'mark'"},
    {"cwd", QUERY_MATCH_FOLDER, "s.cwd", .in_use = ALL_OF("cwd")},
    {"title", QUERY_MATCH_TEXT, .column = "s.title"},
    {"path", QUERY_MATCH_TEXT, "sa.path", .among = "FROM actions sa WHERE " IN_SESSION("sa.id")},
    {"tool", QUERY_MATCH_NAME, "sc.value", .among = COUNTED("tool"), .in_use = ALL_COUNTED("tool")},
    {"action", QUERY_MATCH_NAME, "sc.value", .among = COUNTED("action"), .words = query_actions},
    {"message_type", QUERY_MATCH_NAME, "sc.value", .among = COUNTED("message_type"), .words = query_message_types},
    {"model", QUERY_MATCH_TEXT, "sc.value", .among = COUNTED("model"), .in_use = ALL_COUNTED("model")},
    {"has", QUERY_MATCH_NAME, "h.value", .among = CONTENTS, .words = contents},
    {"project", QUERY_MATCH_NAME, "s.project", .in_use = ALL_OF("project"), .groups = true},
    {"id", QUERY_MATCH_SESSION, "s.id", .groups = true, .group_column = "s.public_id"},
    {"session", QUERY_MATCH_SESSION, .column = "s.id"},
    {"lineage", QUERY_MATCH_SESSION, .column = "s.root"},
    {"root", QUERY_MATCH_FLAG, .column = "(s.parent IS NULL)"},
    {"since", QUERY_MATCH_TIME, "s.updated_at", .op = QUERY_OP(GT_EQ)},
    {"until", QUERY_MATCH_TIME, "s.updated_at", .op = QUERY_OP(LT_EQ)},
    {"date", QUERY_MATCH_TIME, .column = "s.updated_at"},
    {"contains", .match = QUERY_MATCH_WORDS},
    {"near", .match = QUERY_MATCH_MEANING},
    {"semantic", .match = QUERY_MATCH_MEANING},
    {"lane", QUERY_MATCH_LANE, .words = lanes},
    NUMBER(messages),
    NUMBER(words),
    NUMBER(duration_ms),
    NUMBER(user_messages),
    NUMBER(user_words),
    NUMBER(authored_user_messages),
    NUMBER(authored_user_words),
    NUMBER(assistant_messages),
    NUMBER(assistant_words),
    NUMBER(system_messages),
    NUMBER(tool_messages),
    NUMBER(tool_use_messages),
    NUMBER(thinking_messages),
    NUMBER(paste_messages),
    {0},
};

const query_source query_sessions = {
    .singular = "session",
    .plural = "sessions",
    .fields = fields,
    .has_words = "s.id IN (SELECT rowid >> 20 FROM " WORDS_ARE_IN ")",
};
