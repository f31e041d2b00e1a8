/* A damaged store is named by `conifer doctor` and by whatever needs it, and keeps its bytes for a repair. */
#include "tests/soak/load.h"

#include "oa/file.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

typedef enum damage {
    HEADER,
    PAGES,
    TAIL,
    DAMAGE_COUNT
} damage;

static const struct {
    const char *file;
    errand_function *use;
    bool can_be_deleted;
} databases[] = {
    {"journal.db", errand_peer, false},      {"archive.db", errand_import, false},
    {"archive-user.db", errand_note, false}, {"archive-cache.db", errand_import, true},
    {"observe.db", errand_commit, true},     {"recorder/rack_app.db", errand_record, false},
    {"proxy.db", errand_proxy_call, false},
};

static oa_str bytes_of(const char *path)
{
    oa_str bytes;
    oa_error error;
    assert_ok(oa_file_read(path, INT_MAX, test_arena(), &bytes, &error), error);
    return bytes;
}

static void overwrite(const char *path, oa_str bytes)
{
    int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    ck_assert(oa_file_write_fd(fd, bytes));
    close(fd);
}

static size_t page_size(oa_str database)
{
    return (size_t)(unsigned char)database.ptr[16] << 8;
}

/* Overwrites the header or every page after the first, or cuts the file after that page. Returns what is left. */
static oa_str spoil(const char *path, damage kind)
{
    oa_str bytes = bytes_of(path);
    char *spoilt = oa_arena_copy(test_arena(), bytes.ptr, bytes.len);
    size_t page = page_size(bytes);
    ck_assert_uint_gt(bytes.len, page);
    if (kind == HEADER)
        memset(spoilt, '?', 100);
    if (kind == PAGES)
        memset(spoilt + page, '?', bytes.len - page);
    bytes = (oa_str){spoilt, kind == TAIL ? page : bytes.len};
    overwrite(path, bytes);
    return bytes;
}

static void assert_doctor_names(const char *path)
{
    test_output checkup = conifer("doctor");
    ck_assert_int_eq(checkup.status, 1);
    assert_contains(checkup.out, path);
}

/* Starts a server that announces itself in `address_file`. Returns why it ended instead, or NULL. */
static const char *refusal_of(const char *const *argv, const char *address_file)
{
    oa_error error;
    oa_str said;
    process *server = process_start(&(process_command){.argv = argv}, (process_streams){.err = PROCESS_PIPE}, &error);
    assert_ok(server, error);
    test_wait_until(process_wait(server, 0) || test_file_exists(test_home_path(address_file)));
    bool started = test_file_exists(test_home_path(address_file));
    if (!started)
        assert_ok(oa_file_read_fd(server->err, argv[1], INT_MAX, test_arena(), &said, &error), error);
    process_stop(server, INT_MAX);
    return started ? NULL : said.ptr;
}

/* What a user meets first: a server that does not start, or else a request that fails. */
static const char *first_fault(site *place, load *crowd, errand_function *use)
{
    const char *fault =
        refusal_of(PROCESS_ARGV(CONIFER_PROGRAM, "serve", "--port=0", "--control-port=0"), "serve.json");
    if (!fault)
        fault = refusal_of(PROCESS_ARGV(CONIFER_PROGRAM, "proxy", "--port=0"), "proxy.json");
    if (fault)
        return fault;
    site_resume(place);
    fault = load_try(crowd, use);
    site_pause(place);
    ck_assert_msg(fault, "nothing failed");
    return fault;
}

START_TEST(a_damaged_database_is_named_and_kept)
{
    site *place = site_start(SITE_SCRIPTED);
    load *crowd = load_new(place, true);
    const char *path = test_home_path(databases[_i].file);
    load_run_each(crowd);
    site_pause(place);
    test_succeeds(test_run("cp", path, "copy"));

    for (damage kind = 0; kind < DAMAGE_COUNT; kind++) {
        oa_str spoilt = spoil(path, kind);
        assert_doctor_names(test_format("%s is damaged", path));
        const char *fault = first_fault(place, crowd, databases[_i].use);
        assert_contains(fault, test_format("%s is damaged", path));
        ck_assert_int_eq(strstr(fault, "delete it") != NULL, databases[_i].can_be_deleted);
        ck_assert_msg(oa_str_equal(bytes_of(path), spoilt), "%s was written to after damage %d", path, kind);

        unlink(test_format("%s-wal", path));
        unlink(test_format("%s-shm", path));
        test_succeeds(test_run("cp", "copy", path));
    }
    site_resume(place);
    load_check_promises(crowd, true);
    load_free(crowd);
    site_stop(place);
}
END_TEST

/* The archive reads its three files through one connection. */
START_TEST(damage_that_only_a_reader_meets_is_named)
{
    site *place = site_start(SITE_SCRIPTED);
    const char *path = test_home_path("archive-user.db");
    assert_status(test_post(place->host, "/api/user/saved-views",
                            JSON({"view_id": "birds", "name": "Herons", "query": {}}), .control = true), 201);
    site_pause(place);
    oa_str whole = bytes_of(path);
    char *spoilt = oa_arena_copy(test_arena(), whole.ptr, whole.len);
    size_t page = page_size(whole);
    for (char *start = spoilt; start < spoilt + whole.len; start += page)
        if (memmem(start, page, "Herons", strlen("Herons")))
            memset(start, '?', page);
    overwrite(path, (oa_str){spoilt, whole.len});

    site_resume(place);
    test_reply reply = test_get(place->host, "/api/user/saved-views/birds", .control = true);
    assert_status(reply, 500);
    assert_contains(reply.body, "archive-user.db or archive-cache.db is damaged");
    site_pause(place);
    assert_doctor_names(test_format("%s is damaged", path));
    ck_assert(oa_str_equal(bytes_of(path), (oa_str){spoilt, whole.len}));
    scripted_model_stop(place->model);
}
END_TEST

static const struct {
    const char *file;
    const char *const *change;
} lists[] = {
    {"canopy.json", PROCESS_ARGV(CONIFER_PROGRAM, "canopy", "add", "more", "--harness", "conifer", "--price", "0,0")},
    {"observe-roots.json", PROCESS_ARGV(CONIFER_PROGRAM, "observe", "add", "app", "--name", "more")},
};

START_TEST(a_torn_list_is_named_and_kept)
{
    site *place = site_start(SITE_SCRIPTED);
    const char *path = test_home_path(lists[_i].file), *whole = test_read_file(path);
    const char *torn = test_format("%.*s", (int)strlen(whole) / 2, whole);
    test_write_file(path, torn);
    test_host_restart(place->host);

    assert_doctor_names(path);
    test_output change = test_run_argv(lists[_i].change);
    ck_assert_int_ne(change.status, 0);
    assert_contains(change.err, path);
    ck_assert_str_eq(test_read_file(path), torn);
    test_write_file(path, whole);
    site_stop(place);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("soak_damage");
    tcase_add_loop_test(test_case(suite, "databases"), a_damaged_database_is_named_and_kept, 0, OA_COUNT(databases));
    tcase_add_test(test_case(suite, "reader"), damage_that_only_a_reader_meets_is_named);
    tcase_add_loop_test(test_case(suite, "lists"), a_torn_list_is_named_and_kept, 0, OA_COUNT(lists));
    return suite;
}
