/* fetch_url: a GET, with the grants checked at every hop. */
#include "engine/tools/call.h"
#include "oa/http.h"

#define FETCH_TIMEOUT_MS 60000

/* As a network grant spells it. */
static oa_str address_of(const oa_url *url, oa_arena *arena)
{
    oa_buf address = {.arena = arena};
    if (memchr(url->host.ptr, ':', url->host.len))
        oa_buf_printf(&address, "[%.*s]", OA_STR_ARG(url->host));
    else
        oa_buf_add(&address, oa_str_slice(url->host, 0, url->host.len - oa_str_ends_with(url->host, ".")));
    oa_buf_printf(&address, ":%d", url->port);
    return oa_buf_str(&address);
}

/* `error` is the call's own. */
static bool permit_url(void *context, const char *text, oa_error *error)
{
    tool_call *call = context;
    oa_url url;
    if (!oa_url_parse(text, call->arena, &url, error))
        return false;
    if (url.has_user)
        return oa_fail(error, OA_ERROR_INVALID, "a URL must not hold a user name or a password");
    oa_str action = oa_str_format(call->arena, "fetch %s", text);
    return permit_scope(call, TOOLS_GRANT_KIND_NETWORK, address_of(&url, call->arena), action);
}

bool fetch_url_run(tool_call *call)
{
    const tools_fetch_url *args = call->args;
    if (oa_str_has_nul(args->url))
        return oa_fail(&call->error, OA_ERROR_INVALID, "a URL must not hold a NUL");
    oa_http_request request = {
        .url = oa_str_copy(call->arena, oa_str_trim(args->url)).ptr,
        .max_body = call_output_limit(call) + 4, /* a whole character past the limit, so that the cut is made cleanly */
        .truncate = true,
        .timeout_ms = FETCH_TIMEOUT_MS,
        .context = call,
        .on_redirect = permit_url,
        .cancelled = call_is_cancelled,
    };
    oa_http_header_add(call->arena, &request.headers, "User-Agent", OA_STR("conifer"));
    oa_http_reply reply;
    if (!permit_url(call, request.url, &call->error) ||
        !oa_http_send(NULL, &request, call->arena, &reply, &call->error))
        return false;
    if (oa_str_has_nul(reply.body))
        return oa_fail(&call->error, OA_ERROR_INVALID, "%s is not text", reply.url);

    oa_str summary = oa_str_format(call->arena, "status %d from %s", reply.status, reply.url);
    if (reply.status / 100 == 2)
        return call_answer(call, summary, reply.body);
    call_answer_failure(call, summary, reply.body);
    call_remark(call, "status %d", reply.status);
    return true;
}
