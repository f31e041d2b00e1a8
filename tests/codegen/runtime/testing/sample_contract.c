/* Runs contract tests that hold or, given any argument, ones that must each fail. */
#include "oa/contract_test.h"
#include "tests/codegen/runtime/server/sample_api.h"

#define NOTE                            \
    {                                   \
        .type = &sample_note_descriptor \
    }
#define LIST(...)         \
    (const char *const[]) \
    {                     \
        __VA_ARGS__, NULL \
    }

static const oa_value_case good_values[] = {
    {"valid", NOTE, "{\"stars\": 1.0, \"title\": \"a\"}", NULL},
    {"invalid", NOTE, "{\"stars\": \"1\"}", LIST("/title", "/stars")},
};

static const oa_exchange_case good_exchanges[] = {
    {.name = "posted",
     .operation = &sample_add_note,
     .target = "/notes?limit=1",
     .body = "{\"title\": \"a\"}",
     .status = 201,
     .reply = "{\"title\": \"a\"}"},
    {.name = "refused",
     .operation = &sample_get_item,
     .target = "/items/a?limit=x",
     .headers = LIST("Trace", "x"),
     .violations = LIST("/query/limit", "/header/trace/0"),
     .status = 400},
    {.name = "streamed", .operation = &sample_count, .target = "/count", .status = 200, .reply = "1\n2\n"},
};

static const oa_value_case bad_values[] = {
    {"refused", NOTE, "{}", NULL},
    {"accepted", NOTE, "{\"title\": \"a\"}", LIST("/title")},
    {"more", NOTE, "{\"stars\": \"1\"}", LIST("/title")},
    {"fewer", NOTE, "{}", LIST("/title", "/stars")},
    {"rounded", {.type = &oa_number_descriptor}, "9007199254740993", NULL},
};

static const oa_exchange_case bad_exchanges[] = {
    {.name = "unbound", .operation = &sample_add_note, .target = "/notes", .body = "{}", .status = 201},
    {.name = "undocumented", .operation = &sample_count, .target = "/count", .status = 418},
    {.name = "line", .operation = &sample_count, .target = "/count", .status = 200, .reply = "1\ntrue\n"},
};

int main(int argc, char **argv)
{
    (void)argv;
    const oa_contract_tests good = {
        .api = &sample_api,
        .values = good_values,
        .value_count = OA_COUNT(good_values),
        .exchanges = good_exchanges,
        .exchange_count = OA_COUNT(good_exchanges),
        .routes = &(oa_route_case){&sample_get_item, "/items/a"},
        .route_count = 1,
    };
    const oa_contract_tests bad = {
        .api = &sample_api,
        .values = bad_values,
        .value_count = OA_COUNT(bad_values),
        .exchanges = bad_exchanges,
        .exchange_count = OA_COUNT(bad_exchanges),
        .routes = &(oa_route_case){&sample_get_item, "/count"},
        .route_count = 1,
    };
    return oa_contract_tests_run(argc > 1 ? &bad : &good);
}
