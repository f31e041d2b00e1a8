/* A ready-made main() for one route table. */
#include "oa/server.h"

#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_PORT 8080
#define EXIT_USAGE 2

/* From read_flags(): there is no reason to exit. */
#define GO_ON (-1)

static int usage(FILE *out, const char *program, int status)
{
    fprintf(out,
            "usage: %s [--host ADDRESS] [--port PORT] [--base PATH] [--quiet]\n"
            "  --host   the IPv4 address to listen on (127.0.0.1; 0.0.0.0 is all of them)\n"
            "  --port   the port (%d; 0 picks a free one)\n"
            "  --base   what goes before each path, such as /api/v1\n"
            "  --quiet  log no requests\n",
            program, DEFAULT_PORT);
    return status;
}

static bool read_port(const char *text, int *port)
{
    int64_t value;
    if (!oa_str_to_int(oa_cstr(text), &value) || value < 0 || value > UINT16_MAX) {
        fprintf(stderr, "the port must be from 0 to 65535, not \"%s\"\n", text);
        return false;
    }
    *port = (int)value;
    return true;
}

static int read_flags(int argc, char **argv, oa_listener *listener, oa_mount *mount, bool *quiet)
{
    static const struct option flags[] = {
        {.name = "host", .has_arg = required_argument, .val = 'a'},
        {.name = "port", .has_arg = required_argument, .val = 'p'},
        {.name = "base", .has_arg = required_argument, .val = 'b'},
        {.name = "quiet", .val = 'q'},
        {.name = "help", .val = 'h'},
        {0},
    };
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 'a')
            listener->address = optarg;
        else if (flag == 'b')
            mount->prefix = optarg;
        else if (flag == 'q')
            *quiet = true;
        else if (flag == 'h')
            return usage(stdout, argv[0], EXIT_SUCCESS);
        else if (flag != 'p' || !read_port(optarg, &listener->port))
            return usage(stderr, argv[0], EXIT_USAGE);
    }
    return optind < argc ? usage(stderr, argv[0], EXIT_USAGE) : GO_ON;
}

/* A path that was parsed holds only printable ASCII, so it is safe on a terminal. */
static void log_request(void *context, const oa_log_entry *entry)
{
    (void)context;
    fprintf(stderr, "%s %s %s %d %.1f ms\n", entry->request->peer_address, entry->request->method,
            entry->request->path.ptr, entry->status, (double)entry->microseconds / 1000);
}

static int serve_until_signalled(const oa_server_options *options, const oa_api *api)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    oa_error error;
    oa_server *server = oa_server_start(options, &error);
    if (!server) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    printf("%s is listening on http://%s:%d\n", api->title, options->listeners->address, oa_server_port(server, 0));
    fflush(stdout);

    int received;
    sigwait(&signals, &received);
    /* A second signal need not wait for the handlers. */
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    oa_server_stop(server);
    return EXIT_SUCCESS;
}

int oa_server_main(const oa_route_table *table, void *context, int argc, char **argv)
{
    oa_listener listener = {.address = "127.0.0.1", .port = DEFAULT_PORT};
    oa_mount mount = {.table = table};
    bool quiet = false;
    int status = read_flags(argc, argv, &listener, &mount, &quiet);
    if (status != GO_ON)
        return status;
    oa_server_options options = {
        .listeners = &listener,
        .listener_count = 1,
        .mounts = &mount,
        .mount_count = 1,
        .context = context,
        .log = quiet ? NULL : log_request,
    };
    return serve_until_signalled(&options, table->api);
}
