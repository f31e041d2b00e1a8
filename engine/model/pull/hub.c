/* The hub's addresses, its listing of a repository, and what its refusals mean. */
#include "engine/model/pull/hub.h"

#include "hub_types.h"

#include <stdlib.h>

#define DEFAULT_ENDPOINT "https://huggingface.co"
#define STALL_TIMEOUT_MS 120000
#define MAX_PAGES 20

bool hub_open(hub *self, pull_progress progress, oa_arena *arena, oa_error *error)
{
    oa_str endpoint = oa_str_trim(oa_cstr(getenv("HF_ENDPOINT")));
    while (oa_str_ends_with(endpoint, "/"))
        endpoint.len--;
    endpoint = endpoint.len ? oa_str_copy(arena, endpoint) : OA_STR(DEFAULT_ENDPOINT);
    oa_url url;
    if (!oa_url_parse(endpoint.ptr, arena, &url, error))
        return oa_fail_context(error, "HF_ENDPOINT");
    *self = (hub){
        .arena = arena,
        .http = oa_http_open(),
        .endpoint = endpoint,
        .token = oa_str_trim(oa_cstr(getenv("HF_TOKEN"))),
        .progress = progress,
    };
    return true;
}

void hub_close(hub *self)
{
    oa_http_close(self->http);
}

static oa_http_request request_for(const hub *self, oa_str url)
{
    oa_http_request request = {.url = url.ptr, .stall_timeout_ms = STALL_TIMEOUT_MS, .on_redirect = oa_http_follow_any};
    oa_http_header_add(self->arena, &request.headers, "User-Agent", OA_STR("conifer"));
    if (self->token.len)
        oa_http_header_add(self->arena, &request.headers, "Authorization",
                           oa_str_format(self->arena, "Bearer %.*s", OA_STR_ARG(self->token)));
    return request;
}

oa_http_request hub_file_request(const hub *self, const hub_file *file)
{
    oa_buf url = {.arena = self->arena};
    oa_buf_printf(&url, "%s/%.*s/resolve/main/", self->endpoint.ptr, OA_STR_ARG(file->repository));
    oa_url_escape_path(&url, file->path);
    return request_for(self, oa_buf_str(&url));
}

bool hub_fail(const hub *self, const oa_http_reply *reply, oa_error *error)
{
    const char *fix = self->token.len ? "check that HF_TOKEN may read it" : "set HF_TOKEN";
    switch (reply->status) {
    case 401: /* also the hub's answer for a repository that does not exist */
    case 403:
        return oa_fail(error, OA_ERROR_DENIED, "the hub answered %d; check the name, and if it is private or gated, %s",
                       reply->status, fix);
    case 404:
        return oa_fail(error, OA_ERROR_NOT_FOUND, "the hub does not have it (404)");
    case 429:
        return oa_fail(error, OA_ERROR_BUSY, "the hub has had too many requests from here (429); try again later");
    default:
        return oa_fail(error, OA_ERROR_UNAVAILABLE, "the hub answered %d", reply->status);
    }
}

/* From `<URL>; rel="next"`. Only the query is kept: a mirror may link to the hub itself, and the token must not go. */
static oa_str next_query(const oa_http_reply *reply)
{
    oa_str links = oa_http_header_find(reply->headers, "Link"), link, address, query;
    while (oa_str_split(&links, ',', &link)) {
        if (oa_str_ends_with(oa_str_trim(link), "rel=\"next\"") && oa_str_split(&link, '>', &query) &&
            oa_str_split(&query, '?', &address))
            return query;
    }
    return (oa_str){0};
}

static bool list_page(hub *self, oa_str repository, oa_str *query, hub_file_list *files, oa_error *error)
{
    oa_http_request request =
        request_for(self, oa_str_format(self->arena, "%s/api/models/%.*s/tree/main?%.*s", self->endpoint.ptr,
                                        OA_STR_ARG(repository), OA_STR_ARG(*query)));
    oa_http_reply reply;
    hub_listing listing;
    if (!oa_http_send(self->http, &request, self->arena, &reply, error))
        return false;
    if (reply.status != 200)
        return hub_fail(self, &reply, error);
    if (!hub_listing_decode(reply.body, self->arena, &listing, error))
        return oa_fail_context(error, "the hub's answer is not a list of files");
    for (size_t i = 0; i < listing.count; i++) {
        const hub_entry *entry = &listing.items[i];
        hub_file file = {.repository = repository, .path = entry->path, .size = entry->size.value};
        file.checksum = entry->lfs ? entry->lfs->oid : entry->oid;
        if (oa_str_is(entry->type, "file"))
            OA_APPEND(self->arena, files, file);
    }
    *query = next_query(&reply);
    return true;
}

bool hub_list(hub *self, oa_str repository, hub_file_list *files, oa_error *error)
{
    *files = (hub_file_list){0};
    oa_str query = OA_STR("recursive=true");
    for (int page = 0; query.ptr; page++) {
        if (page == MAX_PAGES)
            return oa_fail(error, OA_ERROR_TOO_LARGE, "its list of files is longer than %d pages", MAX_PAGES);
        if (!list_page(self, repository, &query, files, error))
            return false;
    }
    return true;
}
