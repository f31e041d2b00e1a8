/* On a full disk a write fails with the file's name and the cause, and works again once there is room. */
#include "tests/soak/load.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

/* A store may have room inside its files for a while. */
#define MAX_TRIES 1000

#define BLOCK 4096

static const struct {
    errand_function *write;
    const char *disk;
    const char *file;
} writes[] = {
    {errand_task, "home", "journal.db"},          {errand_change, "home", "journal.db"},
    {errand_run, "home", "journal.db"},           {errand_gate, "home", "journal.db"},
    {errand_session, "home", "journal.db"},       {errand_peer, "home", "journal.db"},
    {errand_store_session, "home", "journal.db"}, {errand_agent_file, "home", "agents/"},
    {errand_ensemble_file, "home", "ensembles/"}, {errand_record, "home", "rack_app.db"},
    {errand_purge, "home", "rack_client"},        {errand_commit, "home", "observe.db"},
    {errand_import, "home", "archive.db"},        {errand_note, "home", "archive-user.db"},
    {errand_proxy_call, "home", "proxy.db"},      {errand_change, "root", "cannot write"},
    {errand_run, "root", "cannot write"},
};

static void mount_disk(const char *folder)
{
    ck_assert_int_eq(mkdir(folder, 0700), 0);
    ck_assert_msg(mount("none", folder, "tmpfs", 0, "size=64m,mode=700") == 0, "%s", strerror(errno));
}

/* The mounts are this process's and its children's alone. The clients write in the inbox, which so never fills. */
static void mount_disks(void)
{
    const char *users = test_format("%d %d 1", getuid(), getuid()),
               *groups = test_format("%d %d 1", getgid(), getgid());
    ck_assert_int_eq(unshare(CLONE_NEWUSER | CLONE_NEWNS), 0);
    test_write_file("/proc/self/setgroups", "deny");
    test_write_file("/proc/self/uid_map", users);
    test_write_file("/proc/self/gid_map", groups);
    mount_disk(test_path("home/.conifer"));
    mount_disk(test_home_path("inbox"));
    mount_disk(test_path("root"));
}

static const char *filler_on(const char *disk)
{
    return strcmp(disk, "home") == 0 ? test_home_path("filler") : test_path("root/filler");
}

static void fill(const char *filler)
{
    static const char block[BLOCK];
    int fd = open(filler, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    while (write(fd, block, sizeof block) > 0)
        continue;
    ck_assert_int_eq(errno, ENOSPC);
    close(fd);
}

static const char *write_until_refused(load *crowd, errand_function *write, const char *filler)
{
    const char *fault = NULL;
    for (int i = 0; !fault && i < MAX_TRIES; i++) {
        fill(filler);
        fault = load_try(crowd, write);
    }
    ck_assert_msg(fault, "no write failed");
    return fault;
}

static void assert_healed(site *place, load *crowd)
{
    load_check_promises(crowd, true);
    load_run_each(crowd);
    test_host_restart(place->host);
    load_check_promises(crowd, true);
    load_free(crowd);
    site_stop(place);
}

START_TEST(a_write_is_refused_and_heals)
{
    mount_disks();
    site *place = site_start(SITE_SCRIPTED);
    load *crowd = load_new(place, true);
    const char *filler = filler_on(writes[_i].disk);
    ck_assert_pstr_eq(load_try(crowd, writes[_i].write), NULL);

    const char *fault = write_until_refused(crowd, writes[_i].write, filler);
    assert_contains(fault, writes[_i].file);
    assert_contains(fault, "No space left on device");
    if (writes[_i].write == errand_import)
        assert_contains(fault, "\"sessions_added\":0");
    ck_assert_pstr_eq(load_try(crowd, errand_look), NULL);

    ck_assert_int_eq(unlink(filler), 0);
    ck_assert_pstr_eq(load_try(crowd, writes[_i].write), NULL);
    assert_healed(place, crowd);
}
END_TEST

/* The disk fills at any point of any errand, not only at its first write. */
START_TEST(filling_under_load_loses_nothing_acknowledged)
{
    mount_disks();
    site *place = site_start(SITE_SCRIPTED);
    load *crowd = load_new(place, true);
    for (int64_t round = site_setting("SOAK_FILLS", 3); round > 0; round--) {
        load_begin(crowd, 1 + (int64_t)load_draw(crowd, 200));
        fill(filler_on("home"));
        load_await_fault(crowd);
        ck_assert_int_eq(unlink(filler_on("home")), 0);
        load_end(crowd, "No space left on device");
        load_check_promises(crowd, false);
    }
    assert_healed(place, crowd);
}
END_TEST

START_TEST(work_that_ends_on_a_full_disk_fails_once_there_is_room)
{
    static const struct {
        const char *start, *record;
    } kinds[] = {{"/agent/v1/tasks", "/agent/v1/tasks/t1"}, {"/agent/v1/workflows/wait/runs", "/agent/v1/runs/r1"}};
    mount_disks();
    site *place = site_start(SITE_SCRIPTED);
    test_write_file(test_home_path("ensembles/wait.toml"),
                    "[ensemble]\nname = 'wait'\nversion = 1\n[[step]]\nid = 'wait'\ntask = '" ENDLESS "'\n");
    test_stream *work = test_stream_post(place->host, kinds[_i].start, _i == 0 ? "{\"task\": \"" ENDLESS "\"}" : "{}");
    scripted_model_request_text(place->model, 0);
    fill(filler_on("home"));
    scripted_model_release(place->model);
    assert_contains(test_stream_finish(work).body, "No space left on device");

    ck_assert_int_eq(unlink(filler_on("home")), 0);
    test_wait_until(strcmp(test_text_at(test_get(place->host, kinds[_i].record).json, "/state"), "failed") == 0);
    assert_contains(test_get(place->host, kinds[_i].record).body, "No space left on device");
    site_stop(place);
}
END_TEST

START_TEST(a_leg_that_ends_on_a_full_disk_fails_once_there_is_room)
{
    mount_disks();
    site *place = site_start(SITE_SCRIPTED);
    grove app = {.model = place->model, .host = place->host, .proxy = place->proxy};
    const char *id = grove_run(app, ENDLESS, "");
    scripted_model_request_text(place->model, 0);
    fill(filler_on("home"));
    scripted_model_release(place->model);
    test_wait_until(strstr(test_host_log(place->host), "cannot settle"));

    ck_assert_int_eq(unlink(filler_on("home")), 0);
    assert_ended(grove_await(app, id), "settled", "failed");
    assert_contains(test_text_at(grove_task(app, id), "/reason"), "No space left on device");
    site_stop(place);
}
END_TEST

/* Room comes back a block at a time, so that one approval gets as far as its effect and no further. */
START_TEST(a_change_that_was_applied_on_a_full_disk_is_recorded_once_there_is_room)
{
    mount_disks();
    site *place = site_start(SITE_SCRIPTED);
    scripted_model_call(place->model, "write_file", JSON({"path": "new.txt", "content": "New"}));
    assert_status(test_post(place->host, "/agent/v1/tasks", JSON({"task": "Write."})), 200);
    fill(filler_on("home"));
    struct stat filler;
    ck_assert_int_eq(stat(filler_on("home"), &filler), 0);
    while (!test_file_exists(test_path("root/new.txt"))) {
        ck_assert_int_eq(truncate(filler_on("home"), filler.st_size -= BLOCK), 0);
        assert_refused(test_post(place->host, "/agent/v1/pending/p1/approve", NULL), 500, "No space left on device");
    }
    ck_assert_int_eq(unlink(filler_on("home")), 0);
    test_wait_until(conifer("undo", "p1").status == 0);
    ck_assert(!test_file_exists(test_path("root/new.txt")));
    site_stop(place);
}
END_TEST

START_TEST(a_host_that_cannot_start_says_why)
{
    mount_disks();
    site *place = site_start(SITE_SCRIPTED);
    load *crowd = load_new(place, true);
    load_run_each(crowd);
    test_host_stop(place->host);
    fill(filler_on("home"));
    test_output start = conifer("serve", "--port=0", "--control-port=0");
    ck_assert_int_ne(start.status, 0);
    assert_contains(start.err, "No space left on device");

    ck_assert_int_eq(unlink(filler_on("home")), 0);
    test_host_restart(place->host);
    assert_healed(place, crowd);
}
END_TEST

Suite *test_suite(void)
{
#ifdef __SANITIZE_THREAD__
    test_skip("ThreadSanitizer's own thread keeps a process from entering a user namespace");
#endif
    if (system("unshare --map-root-user --mount mount -t tmpfs none /tmp") != 0)
        test_skip("a tmpfs cannot be mounted in a user namespace here");
    grove_require_sandbox();
    Suite *suite = suite_create("soak_full_disk");
    tcase_add_loop_test(test_case(suite, "writes"), a_write_is_refused_and_heals, 0, OA_COUNT(writes));
    tcase_add_test(test_case(suite, "load"), filling_under_load_loses_nothing_acknowledged);
    TCase *late = test_case(suite, "late");
    tcase_add_loop_test(late, work_that_ends_on_a_full_disk_fails_once_there_is_room, 0, 2);
    tcase_add_test(late, a_leg_that_ends_on_a_full_disk_fails_once_there_is_room);
    tcase_add_test(late, a_change_that_was_applied_on_a_full_disk_is_recorded_once_there_is_room);
    tcase_add_test(test_case(suite, "start"), a_host_that_cannot_start_says_why);
    return suite;
}
