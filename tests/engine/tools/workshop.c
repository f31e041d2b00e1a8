#include "tests/engine/tools/workshop.h"

#include "engine/base/sandbox.h"
#include "engine/mcp/mcp.h"
#include "engine/workspace/workspace.h"
#include "oa/file.h"

workshop shop = {.root = "root", .home = "state", .mcp = "{}", .clock.stopped_at = 1000 * MS_PER_DAY};
static oa_error error;

void workshop_open_with(const char *const *flags)
{
    workshop_close();
    assert_ok(oa_file_make_folders(shop.root, 0755, &error) && oa_file_make_folders(shop.home, 0700, &error), error);
    oa_str_list list = {0};
    for (; *flags; flags++)
        OA_APPEND(test_arena(), &list, oa_cstr(*flags));
    assert_ok(grants_compose(list, test_path(shop.root), test_arena(), &shop.grants, &error), error);
    shop.parts.grants = &shop.grants;
    shop.parts.sandbox = sandbox_new();
    assert_ok(shop.journal = journal_open(shop.home, &shop.clock, &error), error);
    assert_ok(shop.parts.workspace = workspace_open(shop.root, shop.home, &error), error);
    assert_ok(shop.parts.pending = pending_open(shop.journal, &shop.clock, shop.parts.workspace, &error), error);
    control_mcp_servers *servers = OA_NEW(test_arena(), control_mcp_servers);
    assert_ok(control_mcp_servers_decode(oa_cstr(shop.mcp), test_arena(), servers, &error), error);
    shop.parts.mcp = mcp_open(servers, shop.parts.workspace->root);
    shop.toolbox = toolbox_open(&shop.parts);
    shop.caller = (tool_caller){.session = OA_STR("t1"), .grants = &shop.grants};
}

void workshop_close(void)
{
    if (!shop.toolbox)
        return;
    toolbox_close(shop.toolbox);
    mcp_close(shop.parts.mcp);
    pending_close(shop.parts.pending);
    workspace_close(shop.parts.workspace);
    sandbox_free(shop.parts.sandbox);
    journal_close(shop.journal);
    shop.toolbox = NULL;
}

TCase *workshop_case(Suite *suite, const char *name)
{
    TCase *tests = test_case(suite, name);
    tcase_add_checked_fixture(tests, NULL, workshop_close);
    return tests;
}

void workshop_narrow(const char *grants)
{
    tools_grants *narrow = OA_NEW(test_arena(), tools_grants);
    assert_ok(toolbox_narrow(shop.toolbox, test_json(grants), test_arena(), narrow, &error), error);
    shop.caller.grants = narrow;
}

tool_result use(const char *name, const char *args)
{
    return toolbox_call(shop.toolbox, &shop.caller, oa_cstr(name), test_json(args), test_arena());
}

tool_result use_path(const char *name, const char *path)
{
    const char *more = "";
    if (strcmp(name, "write_file") == 0)
        more = ", \"content\": \"new\\n\"";
    else if (strcmp(name, "edit_file") == 0)
        more = ", \"old\": \"old\", \"new\": \"new\"";
    else if (strcmp(name, "search") == 0)
        more = ", \"pattern\": \".\"";
    return use(name, test_format("{\"path\": \"%s\"%s}", path, more));
}

oa_str stage(const char *name, const char *args)
{
    tool_result result = use(name, args);
    ck_assert_msg(result.status == TOOL_STAGED, "not staged: %s", result.text.ptr);
    return result.change;
}

tools_outcome approve(oa_str id)
{
    tools_outcome outcome;
    assert_ok(pending_approve(shop.parts.pending, id, PENDING_BY_PERSON, test_arena(), &outcome, &error), error);
    return outcome;
}

host_pending_change_list queued(void)
{
    host_pending_change_list changes;
    assert_ok(pending_list(shop.parts.pending, test_arena(), &changes, &error), error);
    return changes;
}

const host_tool_catalog_entry *catalogued(const char *name)
{
    host_tool_catalog_entry_list catalog = toolbox_catalog(shop.toolbox, test_arena());
    for (size_t i = 0; i < catalog.count; i++)
        if (oa_str_is(catalog.items[i].name, name))
            return &catalog.items[i];
    return NULL;
}

bool once_file_exists(void *path)
{
    return test_file_exists(path);
}

void workshop_assert(tool_result result, tool_status status, const char *expected, const char *file, int line)
{
    ck_assert_msg(result.status == status, "%s:%d: status %d, not %d: %.1000s", file, line, result.status, status,
                  result.text.ptr);
    const char *actual = status == TOOL_DENIED ? result.fix.ptr : result.text.ptr;
    bool matches = status == TOOL_DONE ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL;
    ck_assert_msg(matches, "%s:%d: got \"%.1000s\", expected \"%.1000s\"", file, line, actual, expected);
    ck_assert(oa_utf8_is_valid(result.text) && result.summary.len > 0 && !strchr(result.summary.ptr, '\n'));
}
