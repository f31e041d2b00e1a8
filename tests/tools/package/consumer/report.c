/* A program of someone else's: `report URL TOKEN` registers a session with a Host, and lists the feed. */
#include <conifer/host_client.h>
#include <stdio.h>

static bool report(const oa_client *client, oa_arena *arena, oa_error *error)
{
    host_register_session_args work = {.body = {.name = OA_STR("nightly build")}};
    host_register_session_result registered;
    host_list_sessions_result feed;
    if (!host_client_register_session(client, &work, arena, &registered, error) ||
        !host_client_list_sessions(client, NULL, arena, &feed, error))
        return false;
    for (size_t i = 0; i < feed.ok->sessions.count; i++) {
        const host_session *session = &feed.ok->sessions.items[i];
        if (oa_str_equal(session->id, registered.created->id))
            printf("%s is %s\n", session->name.ptr, host_session_state_name(session->state).ptr);
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    oa_arena arena = {0};
    oa_error error;
    bool reported = report(&(oa_client){.base_url = argv[1], .bearer = oa_cstr(argv[2])}, &arena, &error);
    if (!reported)
        fprintf(stderr, "%s\n", error.message);
    oa_arena_free(&arena);
    return reported ? 0 : 1;
}
