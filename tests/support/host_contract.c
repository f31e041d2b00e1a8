#include "tests/support/host_contract.h"

#include "annotations_operations.h"
#include "browse_operations.h"
#include "canopy_operations.h"
#include "console_operations.h"
#include "control_operations.h"
#include "host_operations.h"
#include "intake_operations.h"
#include "llamacpp_operations.h"
#include "oa/router.h"
#include "observe_operations.h"
#include "ollama_operations.h"
#include "openai_operations.h"
#include "responses_operations.h"
#include "search_operations.h"
#include "tests/support/exercised.h"
#include "units_operations.h"

#include <stdio.h>

/* clang-format off */
static const oa_api *const contracts[] = {
    &annotations_api,
    &browse_api,
    &console_api,
    &control_api, &canopy_api,
    &host_api,
    &intake_api,
    &llamacpp_api,
    &observe_api,
    &ollama_api,
    &openai_api,
    &responses_api,
    &search_api,
    &units_api,
};
/* clang-format on */

/* Any operation may answer these, whether its contract lists them or not. */
static const int general_refusals[] = {400, 401, 403, 404, 405, 409, 413, 415, 431};

static oa_router route_contracts(void)
{
    oa_router router = {.arena = test_arena()};
    oa_error error;
    for (size_t i = 0; i < OA_COUNT(contracts); i++) {
        for (size_t j = 0; j < contracts[i]->operation_count; j++)
            assert_ok(oa_router_add(&router, NULL, contracts[i]->operations[j], NULL, &error), error);
    }
    return router;
}

/* Those of the main listener alone. */
static bool is_inference(const oa_operation *operation)
{
    const oa_api *const apis[] = {&openai_api, &responses_api, &ollama_api, &llamacpp_api};
    for (size_t i = 0; i < OA_COUNT(apis); i++) {
        if (oa_api_find(apis[i], operation->id) == operation)
            return true;
    }
    return false;
}

const oa_operation *contract_operation(const test_request *request)
{
    static oa_router router; /* each test is a process of its own */
    if (!router.root)
        router = route_contracts();
    oa_str path = {request->path, strcspn(request->path, "?")};
    const oa_operation *operation = oa_router_match(&router, request->method, path, test_arena()).operation;
    return operation && request->control && is_inference(operation) ? NULL : operation;
}

static bool is_general_refusal(int status)
{
    for (size_t i = 0; i < OA_COUNT(general_refusals); i++) {
        if (status == general_refusals[i])
            return true;
    }
    return status >= 500;
}

void contract_check_status(const test_request *request, int status)
{
    const oa_operation *operation = contract_operation(request);
    if (!operation || !oa_operation_response(operation, status)) {
        bool is_preflight = status == 204 && strcmp(request->method, "OPTIONS") == 0;
        ck_assert_msg(is_general_refusal(status) || is_preflight || (request->is_page && status == 200),
                      "no contract lets %s %s answer %d", request->method, request->path, status);
        return;
    }
    FILE *record = fopen(EXERCISED_FILE, "ae");
    ck_assert_ptr_nonnull(record);
    fprintf(record, "%s %d\n", operation->id, status);
    fclose(record);
}

/* What the contract says of the body, else the Host's error shape, else what the test says. */
static oa_content expected_content(const test_request *request, int status, oa_str media_type)
{
    const oa_operation *operation = contract_operation(request);
    for (size_t i = 0; operation && i < operation->response_count; i++) {
        oa_content content = operation->responses[i].content;
        if (operation->responses[i].status == status && content.media_type &&
            oa_str_starts_with(media_type, content.media_type))
            return content;
    }
    const oa_response *response = operation ? oa_operation_response(operation, status) : NULL;
    if (response && response->content.media != OA_MEDIA_NONE)
        return response->content;
    if (status >= 400 && operation && oa_str_starts_with(oa_cstr(operation->path), "/recorder/v1/"))
        return oa_operation_response(operation, 200)->content;
    if (operation && (oa_str_starts_with(oa_cstr(operation->path), "/observe/v1/") ||
                      oa_str_starts_with(oa_cstr(operation->path), "/canopy/v1/")))
        return operation->responses[0].content;
    if (status >= 400 && request->control && oa_str_starts_with(oa_cstr(request->path), "/api/"))
        return (oa_content){.media_type = "application/json", .ref = {.type = &search_query_error_payload_descriptor}};
    if (status >= 400)
        return (oa_content){.media_type = "application/json", .ref = {.type = &control_error_reply_descriptor}};
    return (oa_content){.ref = {.type = request->shape}};
}

static void check_value(const test_request *request, int status, oa_ref shape, const oa_json *value)
{
    oa_decoder decoder = {.arena = test_arena()};
    oa_error error;
    if (shape.type)
        oa_decoder_bind(&decoder, shape, value, NULL);
    ck_assert_msg(oa_decoder_finish(&decoder, &error), "the %d of %s %.200s breaks its schema: %s\n%.2500s", status,
                  request->method, request->path, error.message, oa_json_text(value, test_arena()).ptr);
}

void contract_check_line(const test_request *request, int status, const oa_json *line)
{
    check_value(request, status, expected_content(request, status, OA_STR("application/x-ndjson")).ref, line);
}

void contract_check_reply(const test_request *request, const test_reply *reply)
{
    contract_check_status(request, reply->status);
    oa_str media_type = oa_cstr(test_header(*reply, "Content-Type"));
    oa_content expected = expected_content(request, reply->status, media_type);
    ck_assert_msg(!expected.media_type || oa_str_starts_with(media_type, expected.media_type),
                  "the %d of %s %.200s is not %s: %.2500s", reply->status, request->method, request->path,
                  expected.media_type, reply->body);
    if (oa_str_starts_with(media_type, "application/json") && strcmp(request->method, "HEAD") != 0) {
        ck_assert_msg(reply->json, "the %d of %s %.200s is empty", reply->status, request->method, request->path);
        check_value(request, reply->status, expected.ref, reply->json);
    }
}
