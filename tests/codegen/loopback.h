#ifndef TESTS_CODEGEN_LOOPBACK_H
#define TESTS_CODEGEN_LOOPBACK_H

#include "oa/http.h"
#include "tests/support/test.h"

/* Posts to a server that the test started, and gives "STATUS BODY". */
static inline const char *loopback_post(int port, const char *target, const char *media_type, const char *body)
{
    oa_http_request request = {
        .method = "POST",
        .url = test_format("http://127.0.0.1:%d%s", port, target),
        .body = oa_cstr(body),
    };
    oa_http_header_add(test_arena(), &request.headers, "Content-Type", oa_cstr(media_type));
    oa_http_reply reply;
    oa_error error;
    assert_ok(oa_http_send(NULL, &request, test_arena(), &reply, &error), error);
    return test_format("%d %s", reply.status, reply.body.ptr);
}

#endif
