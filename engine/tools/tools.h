/*
 * The toolbox: what an agent can call, and the one place where its grants are enforced.
 *
 * Any thread may call these. A call blocks until the tool has answered or its change is staged.
 */
#ifndef ENGINE_TOOLS_TOOLS_H
#define ENGINE_TOOLS_TOOLS_H

#include "engine/grants/grants.h"
#include "host_types.h"

#define TOOL_DEFAULT_OUTPUT_LIMIT ((size_t)16 << 10)

/* The one surface that the `observe` grant opens. */
#define TOOL_OBSERVED_SURFACE "git"

/* The one scope of the `archive` grant. */
#define TOOL_ARCHIVE_SCOPE "search"

typedef struct toolbox toolbox;
struct tool_call;

typedef struct tool {
    const char *name;
    const char *description;
    const oa_json *parameters; /* a JSON Schema, for the model */
    const oa_type *arguments;  /* the same as a descriptor; NULL for an MCP tool, whose server checks them */
    tools_grant_kind kind;     /* of the grant that it needs */
    const char *server;        /* of an MCP tool */

    /* For the toolbox alone: see call.h. */
    bool (*run)(struct tool_call *call);
    bool (*perform)(struct tool_call *call);
} tool;

typedef struct tool_list {
    OA_LIST_OF(const tool *);
} tool_list;

/* The built-in tools need no toolbox to be looked at. The array ends with NULL. */
extern const tool *const tool_builtins[];
const tool *tool_find_builtin(oa_str name);

/* The server in an MCP tool's name, which is SERVER__TOOL. Absent for any other name. */
oa_str tool_server_of(oa_str name);

/* On whose behalf a tool runs. */
typedef struct tool_caller {
    oa_str session;                   /* the task or run; its reads see the changes that it has staged */
    const tools_grants *grants;       /* from toolbox_narrow() */
    oa_str run_words;                 /* for a fix: what follows the grants in `conifer run`; may be absent */
    size_t output_limit;              /* in bytes; 0 for the default. A longer output is cut, and says so */
    bool read_only;                   /* a call that would stage a change fails instead */
    bool (*cancelled)(void *context); /* may be NULL; asked while a command, a fetch or an MCP call is under way */
    void *context;
} tool_caller;

typedef enum tool_status {
    TOOL_DONE,
    TOOL_FAILED, /* an unknown tool, bad arguments, a missing file, a command that exits with an error... */
    TOOL_DENIED,
    TOOL_STAGED,
} tool_status;

typedef struct tool_result {
    tool_status status;
    oa_str text;    /* for the model or the next step, whatever the status; valid UTF-8 */
    oa_str summary; /* one short line: of the tool_result or pending event, or the `action` of a denied one */
    bool truncated; /* `text` was cut at the output limit */
    oa_str fix;     /* TOOL_DENIED: what would allow it */
    oa_str change;  /* TOOL_STAGED: its id in engine/pending */
    bool in_doubt;  /* TOOL_FAILED: it never finished. TOOL_STAGED: nor did its like, so no policy may approve it */
} tool_result;

/* All of these outlive the toolbox. `mcp` may be NULL. */
typedef struct toolbox_parts {
    const tools_grants *grants; /* the Host's, from grants_compose() */
    struct workspace *workspace;
    struct pending *pending;
    struct sandbox *sandbox;
    struct mcp *mcp;
    struct observe *observe;
    struct archive *archive;
    struct semantic *semantic;
    oa_str serve_flags; /* for a fix: the Host's flags but --root and --grant, each after a space */
} toolbox_parts;

OA_NEVER_NULL toolbox *toolbox_open(const toolbox_parts *parts);
void toolbox_close(toolbox *self);

/* The Host is stopping: cancels the calls that are under way, and all later ones. */
void toolbox_interrupt(toolbox *self);

/*
 * The grants of a turn: those that `asked` names, or the Host's if it is NULL. Fails with OA_ERROR_INVALID if they
 * are malformed or wider than the Host's, listing each violation with a path such as /exec/0.
 */
bool toolbox_narrow(toolbox *self, const oa_json *asked, oa_arena *arena, tools_grants *grants, oa_error *error);

/* The tools to show a model that has these grants. May wait for a granted MCP server to finish starting. */
tool_list toolbox_offer(toolbox *self, const tools_grants *grants, oa_arena *arena);

/* Every known tool, as available, locked or disabled under the Host's grants. */
host_tool_catalog_entry_list toolbox_catalog(toolbox *self, oa_arena *arena);

/* The same without the MCP servers that `servers` does not name, so that none of those is started or waited for. */
host_tool_catalog_entry_list toolbox_catalog_of(toolbox *self, oa_str_list servers, oa_arena *arena);

/* Calls a tool, offered or not. Whatever goes wrong is a result that the model can read. */
tool_result toolbox_call(toolbox *self, const tool_caller *caller, oa_str name, const oa_json *args, oa_arena *arena);

#endif
