#include "sample_server.h"

static oa_server *running;

TCase *sample_case(Suite *suite, const char *name)
{
    TCase *tests = test_case(suite, name);
    tcase_add_checked_fixture(tests, NULL, sample_stop);
    return tests;
}

oa_server *sample_start(oa_server_options options)
{
    static const oa_listener any_port = {0};
    static const oa_mount everything = {.table = &sample_routes};
    if (!options.listeners) {
        options.listeners = &any_port;
        options.listener_count = 1;
    }
    if (!options.mounts) {
        options.mounts = &everything;
        options.mount_count = 1;
    }
    if (options.max_connections == 0)
        options.max_connections = 16;
    oa_error error = {0};
    running = oa_server_start(&options, &error);
    assert_ok(running, error);
    return running;
}

void sample_stop(void)
{
    oa_server_stop(running);
    running = NULL;
}

void sample_start_acting(int (*action)(oa_exchange *exchange))
{
    sample_start(
        (oa_server_options){.context = oa_arena_copy(test_arena(), &(sample_action){action}, sizeof(sample_action))});
}

int sample_port(void)
{
    return oa_server_port(running ? running : sample_start((oa_server_options){0}), 0);
}

wire_reply sample_ask(const char *method_and_target, const char *headers, const char *body)
{
    return wire_ask(sample_port(), wire_request(method_and_target, headers, body));
}
