#include "engine/proxy/upstream.h"

#include "engine/config/address.h"
#include "engine/proxy/credential.h"

bool upstream_parse(oa_str text, oa_arena *arena, upstream_target *target, oa_error *error)
{
    *target = (upstream_target){0};
    text = oa_str_trim(text);
    while (oa_str_ends_with(text, "/"))
        text.len--;
    text = oa_str_copy(arena, text);
    if (oa_str_has_nul(text))
        return oa_fail(error, OA_ERROR_INVALID, "the upstream's URL holds a NUL");
    if (!oa_url_parse(text.ptr, arena, &target->url, error))
        return oa_fail_context(error, "the upstream");
    if (target->url.has_user || strpbrk(text.ptr, "?#"))
        return oa_fail(error, OA_ERROR_INVALID,
                       "the upstream's URL may hold no user, password or query; name its key as a credential");
    target->base = oa_str_is(target->url.path, "/") ? oa_str_format(arena, "%s/v1", text.ptr) : text;
    return true;
}

/* By its exact address, since its token must go nowhere else. */
static bool names_the_host(const upstream_target *target, const control_address *host, oa_arena *arena)
{
    oa_url own;
    oa_error ignored;
    oa_str name = oa_str_is(target->url.host, "localhost") ? OA_STR("127.0.0.1") : target->url.host;
    return oa_url_parse(host->url.ptr, arena, &own, &ignored) && own.port == target->url.port &&
           oa_str_equal(own.host, name);
}

bool upstream_resolve(const char *home, const proxy_terms *terms, oa_str secret, oa_arena *arena,
                      upstream_target *target, oa_error *error)
{
    control_address host = {0};
    bool has_host = address_find(home, arena, &host, error);
    if ((!terms->upstream.ptr && !has_host) ||
        !upstream_parse(terms->upstream.ptr ? terms->upstream : host.url, arena, target, error))
        return false;
    if (has_host && names_the_host(target, &host, arena)) {
        target->is_host = true;
        target->base = oa_str_format(arena, "%s/v1", host.url.ptr);
    }
    target->secret = secret;
    if (terms->credential.ptr)
        return secret.ptr || credential_find(home, terms->credential, arena, &target->secret, error);
    return !target->is_host || address_find_token(home, arena, &target->secret, error);
}

/* Anthropic takes a bearer for an OAuth token, while the servers that imitate it differ in which they read. */
void upstream_authorize(const upstream_target *target, bool is_anthropic, oa_http_header_list *headers, oa_arena *arena)
{
    if (!target->secret.ptr)
        return;
    if (is_anthropic)
        oa_http_header_add(arena, headers, "x-api-key", target->secret);
    if (!is_anthropic || !oa_str_is(target->url.host, "api.anthropic.com"))
        oa_http_header_add(arena, headers, "Authorization",
                           oa_str_format(arena, "Bearer %.*s", OA_STR_ARG(target->secret)));
}

bool upstream_send(upstream_pool *pool, const oa_http_request *request, oa_arena *arena, oa_http_reply *reply,
                   oa_error *error)
{
    pthread_mutex_lock(&pool->lock);
    oa_http *line = pool->count > 0 ? pool->idle[--pool->count] : NULL;
    pthread_mutex_unlock(&pool->lock);
    line = line ? line : oa_http_open();

    bool answered = oa_http_send(line, request, arena, reply, error);

    pthread_mutex_lock(&pool->lock);
    bool kept = pool->count < UPSTREAM_IDLE_LINES;
    if (kept)
        pool->idle[pool->count++] = line;
    pthread_mutex_unlock(&pool->lock);
    if (!kept)
        oa_http_close(line);
    return answered;
}

void upstream_pool_close(upstream_pool *pool)
{
    while (pool->count > 0)
        oa_http_close(pool->idle[--pool->count]);
}
