/* SQL that a field and the row which shows it have in common. `s` is a session, and `a` one of its actions. */
#ifndef ENGINE_ARCHIVE_QUERY_COLUMNS_H
#define ENGINE_ARCHIVE_QUERY_COLUMNS_H

/* The ids of a session's messages, blocks and actions are a range: see schema.sql. */
#define FIRST_OF_SESSION "(s.id << 20)"
#define LAST_OF_SESSION "(s.id << 20) + 1048575"
#define IN_SESSION(id) id " BETWEEN " FIRST_OF_SESSION " AND " LAST_OF_SESSION

#define WORDS_ARE_IN "blocks_fts WHERE blocks_fts MATCH ?"

/* Public ids, from the private id of a message or block of `s`. Their NULL is NULL. */
#define MESSAGE_ID(id) "(SELECT s.public_id || im.suffix FROM messages im WHERE im.id = " id ")"
#define OF_BLOCK(id, what) \
    "(SELECT " what " FROM blocks ib JOIN messages im ON im.id = ib.message WHERE ib.id = " id ")"
#define BLOCK_ID(id) OF_BLOCK(id, "s.public_id || im.suffix || ':' || ib.position")
#define BLOCK_EVIDENCE(id) OF_BLOCK(id, "s.public_id || '::' || s.public_id || im.suffix || '::' || ib.position")
#define BLOCK_TEXT(id) "(SELECT ib.text FROM blocks ib WHERE ib.id = " id ")"

#define ACTION_FAILED "(a.is_error OR a.exit_code <> 0)"
#define ACTION_STATUS(failed) \
    "CASE WHEN " ACTION_FAILED " THEN '" failed "' WHEN a.result_block THEN 'ok' ELSE 'unknown' END"

/* The first thing that the assistant said or did after a failed action. */
#define OF_FOLLOWUP(what)                                                                             \
    "(SELECT " what " FROM blocks f CROSS JOIN messages fm ON fm.id = f.message WHERE " ACTION_FAILED \
    " AND f.id BETWEEN a.result_block + 1 AND " LAST_OF_SESSION " AND fm.role = 'assistant'"          \
    " AND f.type IN ('text', 'tool_use') ORDER BY f.id LIMIT 1)"
#define ADMITS_FAILURE                                                                                     \
    "f.text LIKE '%error%' OR f.text LIKE '%fail%' OR f.text LIKE '%denied%' OR f.text LIKE '%not found%'" \
    " OR f.text LIKE '%did not work%' OR f.text LIKE '%didn_t work%' OR f.text LIKE '%timed out%'"
#define FOLLOWUP_CLASS                                                                                        \
    "coalesce(" OF_FOLLOWUP("CASE WHEN f.type = 'tool_use' THEN 'wordless_continuation' WHEN " ADMITS_FAILURE \
                            " THEN 'acknowledged' ELSE 'silent_proceed' END") ", iif(" ACTION_FAILED          \
                                                                              ", 'ambiguous', NULL))"

#define SESSION_REF "'session:' || s.public_id"
#define IS_SUBAGENT "s.branch_type IN ('subagent', 'sidechain')"

#define RUN_REF "'run:' || s.public_id"
#define RUN_PARENT_REF "'run:' || s.parent_public_id"
#define RUN_ROOT_REF "(SELECT 'run:' || r.public_id FROM sessions r WHERE r.id = s.root)"
#define RUN_NATIVE_PARENT "substr(s.parent_public_id, instr(s.parent_public_id, ':') + 1)"
#define RUN_ROLE "iif(" IS_SUBAGENT ", 'subagent', 'main')"
#define RUN_HARNESS "replace(replace(s.origin, '-session', ''), '-export', '')"
#define RUN_AGENT_REF "'agent:' || " RUN_HARNESS " || '/' || coalesce(s.agent, " RUN_ROLE ")"
#define RUN_STATUS                                                                                       \
    "iif(EXISTS (SELECT 1 FROM actions a WHERE a.kind = 'subagent' AND a.child_public_id = s.public_id " \
    "AND " ACTION_FAILED "), 'failed', 'completed')"
#define RUN_CONFIDENCE "'observed'"

#define SNAPSHOT_BOUNDARY "iif(" IS_SUBAGENT ", 'subagent_start', 'session_start')"
#define SNAPSHOT_REF "'context-snapshot:' || s.public_id || ':' || " SNAPSHOT_BOUNDARY
#define INHERITANCE(branch_type) \
    "CASE " branch_type " WHEN 'fork' THEN 'prefix' WHEN 'continuation' THEN 'summary' ELSE 'clean' END"

/* An event is of an answered action, or, where `a` is NULL, of the session's start. */
#define EVENT_KIND "iif(a.id, 'tool_finished', 'session_started')"
#define EVENT_STATUS "iif(a.id, " ACTION_STATUS("failed") ", NULL)"
#define EVENT_SUMMARY                                                                                             \
    "coalesce(a.tool || ' ' || " ACTION_STATUS("failed") " || coalesce(': ' || coalesce(a.command, a.path), '')," \
                                                         " s.title, s.public_id)"
#define EVENT_SUBJECT "coalesce('message:' || " MESSAGE_ID("a.message") ", " SESSION_REF ")"
#define EVENT_OBJECT "coalesce('block:' || " BLOCK_ID("a.id") ", " RUN_REF ")"
#define EVENT_EVIDENCE "coalesce(" BLOCK_EVIDENCE("a.id") ", s.public_id)"
#define EVENT_DELIVERY "'observed'"

/* In a delegation, `c` is the child. Either it or `a` may be NULL. A call's text starts with a line for its tool. */
#define DELEGATION_CHILD "coalesce(c.public_id, a.child_public_id)"
#define DELEGATION_INSTRUCTION "substr(" BLOCK_TEXT("a.id") ", length(a.tool) + 2)"
#define DELEGATION_MODEL "(SELECT im.model FROM messages im WHERE im.id = a.message)"
#define DELEGATION_LINK "CASE WHEN c.id AND a.id THEN 'tool_result' WHEN c.id THEN 'parent_id' END"
#define DELEGATION_INHERITANCE "iif(c.id, " INHERITANCE("c.branch_type") ", NULL)"

#endif
