#include "tests/codegen/diff/runs.h"

#include "codegen/load/sources.h"

#define CONTRACT                                                                                              \
    "{\"openapi\": \"3.1.0\", \"info\": {\"title\": \"Things\", \"version\": \"1\"},"                         \
    " \"components\": {\"securitySchemes\": {\"bearer\": {\"type\": \"http\", \"scheme\": \"bearer\"},"       \
    " \"key\": {\"type\": \"apiKey\", \"in\": \"header\", \"name\": \"Key\"}}, \"schemas\": %s}, \"paths\": " \
    "{\"/things\": %s}}"
#define CONTENT                                                                                          \
    "\"content\": {\"application/json\": {\"schema\": {\"type\": \"object\", \"required\": [\"value\"]," \
    " \"properties\": {\"value\": %s}}}}"
#define IN_REQUEST \
    "{\"post\": {\"requestBody\": {" CONTENT "}, \"responses\": {\"200\": {\"description\": \"Fine.\"}}}}"
#define IN_REPLY "{\"get\": {\"responses\": {\"200\": {\"description\": \"Fine.\", " CONTENT "}}}}"

static oa_arena arena;
static struct {
    OA_LIST_OF(diff_run);
} runs;

int diff_runs_load(void)
{
    static const char *const sides[] = {"request", "reply", "verdict"};
    oa_json_array cases = oa_json_items(sources_load(sources_new(&arena), SOURCE_DIR "/tests/codegen/diff/cases.yaml"));
    for (const oa_json *entry = cases.items; entry < cases.items + cases.count; entry++) {
        for (size_t i = 0; i < OA_COUNT(sides); i++) {
            const char *verdict = oa_json_string(oa_json_get(entry, sides[i])).ptr;
            if (verdict)
                OA_APPEND(&arena, &runs, {entry, oa_json_get(entry, "name")->string.ptr, sides[i], verdict});
        }
    }
    /* An unreadable file must not pass as one with no cases. */
    return runs.count > 0 ? (int)runs.count : 1;
}

static void write_contract(const char *path, const diff_run *run, const char *version)
{
    const char *part = oa_json_text(oa_json_get(run->entry, version), test_arena()).ptr;
    if (strcmp(run->side, "request") == 0)
        part = test_format(IN_REQUEST, part);
    if (strcmp(run->side, "reply") == 0)
        part = test_format(IN_REPLY, part);
    const oa_json *schemas = oa_json_get(run->entry, test_format("schemas %s", version));
    test_write_file(path, test_format(CONTRACT, schemas ? oa_json_text(schemas, test_arena()).ptr : "{}", part));
}

diff_run diff_run_prepare(int index)
{
    ck_assert_uint_lt(index, runs.count);
    write_contract("old.json", &runs.items[index], "before");
    write_contract("new.json", &runs.items[index], "after");
    return runs.items[index];
}
