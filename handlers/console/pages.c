#include "handlers/console/pages.h"

#include "handlers/console/assets.h"
#include "handlers/gates/gates.h"
#include "handlers/listeners.h"

/* Trusted Types without a policy: the browser refuses to turn any string into markup or script. */
#define CONTENT_POLICY                                                                                               \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " \
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

static bool is_console_path(oa_str path)
{
    return oa_str_is(path, "/") || oa_str_is(path, "/app") || oa_str_starts_with(path, "/app/") ||
           oa_str_starts_with(path, "/s/");
}

static const console_asset *find_asset(oa_str path)
{
    for (const console_asset *asset = console_assets; asset->path; asset++) {
        if (oa_str_is(path, asset->path))
            return asset;
    }
    return NULL;
}

static int send_asset(oa_exchange *exchange, const console_asset *asset, const char *caching)
{
    oa_reply_header(exchange, "Cache-Control", oa_cstr(caching));
    oa_reply_header(exchange, "Content-Security-Policy", OA_STR(CONTENT_POLICY));
    oa_reply_header(exchange, "Cross-Origin-Opener-Policy", OA_STR("same-origin"));
    oa_reply_header(exchange, "Referrer-Policy", OA_STR("same-origin"));
    oa_reply_header(exchange, "X-Content-Type-Options", OA_STR("nosniff"));
    return oa_reply_bytes(exchange, 200, asset->media_type, asset->bytes);
}

int console_serve(oa_exchange *exchange)
{
    const oa_request *request = oa_exchange_request(exchange);
    if (request->listener != LISTENER_CONTROL || !is_console_path(request->path))
        return 0;
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0) {
        oa_reply_header(exchange, "Allow", OA_STR("GET, HEAD"));
        return gate_refuse(exchange, 405, "the console's pages take GET and HEAD");
    }
    if (!oa_str_starts_with(request->path, CONSOLE_ASSETS))
        return send_asset(exchange, &console_shell, "no-cache");
    const console_asset *asset = find_asset(request->path);
    return asset ? send_asset(exchange, asset, "max-age=31536000, immutable") : 0;
}
