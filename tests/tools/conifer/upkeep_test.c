#include "tests/tools/conifer/typing.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_home(void)
{
    scene_start("--auth-token", "sesame");
    scripted_model_say(llm, "Remembered.");
    assert_status(test_post(host, "/agent/v1/tasks", JSON({"task": "Remember."})), 200);
    assert_status(test_post(host, "/agent/v1/agents", JSON({"name": "scribe"})), 201);
    ck_assert_int_eq(conifer("recorder", "arm", "rack_desk").status, 0);
}

static void damage(const char *store)
{
    static const char noise[8192] = {[0] = 13, [3] = 99, [4096] = 13, [4099] = 99};
    int file = open(test_home_path(store), O_WRONLY | O_CLOEXEC);
    ck_assert_int_eq(pwrite(file, noise, sizeof noise, 8192), sizeof noise);
    close(file);
}

START_TEST(a_backup_of_a_running_host_is_a_home)
{
    make_home();
    test_write_file(test_home_path("models/big.gguf"), "GGUF");
    test_output made = conifer("backup", "copy", "--json");
    ck_assert_msg(made.status == 0, "%s", made.err);
    assert_json(test_at(test_json(made.out), "/left_out"), JSON(["keys/rack_desk", "models/big.gguf"]));
    ck_assert(!test_file_exists("copy/keys/rack_desk") && !test_file_exists("copy/serve.json"));
    ck_assert_int_eq(conifer("backup", "whole/", "--models").status, 0);
    ck_assert_str_eq(test_read_file("whole/models/big.gguf"), "GGUF");

    test_host_stop(host);
    ck_assert_int_eq(test_run("sh", "-c", "rm -r \"$CONIFER_HOME\" && mv copy \"$CONIFER_HOME\"").status, 0);
    ck_assert_int_eq(conifer("doctor").status, 0);
    test_host_restart(host);
    assert_contains(test_get(host, "/agent/v1/tasks/t1").body, "Remembered.");
    assert_status(test_get(host, "/agent/v1/agents/scribe"), 200);
}
END_TEST

START_TEST(a_backup_replaces_nothing_and_is_whole_or_absent)
{
    make_home();
    test_write_file("taken/mine", "");
    assert_contains(conifer("backup", "taken").err, "exists");
    assert_contains(conifer("backup", test_home_path("inside")).err, "lies in the home");
    assert_contains(conifer("backup", "no/such").err, "No such file");
    test_host_stop(host);
    damage("journal.db");
    assert_contains(conifer("backup", "taken/copy").err, "journal.db");
    ck_assert_str_eq(test_run("ls", "-A", "taken").out, "mine\n");
}
END_TEST

START_TEST(the_doctor_names_each_fault)
{
    make_home();
    assert_contains(conifer("doctor").out, "running at http://127.0.0.1");
    test_host_stop(host);
    test_write_file(test_home_path("agents/torn.toml"), "name = ");
    test_write_file(test_home_path("ensembles/torn.toml"), "[ensemble");
    ck_assert_int_eq(chmod(test_home_path("keys/operator"), 0644), 0);
    test_output warned = conifer("doctor");
    ck_assert_int_eq(warned.status, 0);
    assert_contains(warned.out, "warning  agents");
    assert_contains(warned.out, "warning  ensembles");
    assert_contains(warned.out, "keys/operator is open to other users");

    damage("journal.db");
    test_write_file(test_home_path("config.toml"), "[serve]\nprot = 1\n");
    test_output failed = conifer("doctor");
    ck_assert_int_eq(failed.status, 1);
    assert_contains(failed.out, "failure  journal.db");
    assert_contains(failed.out, "config.toml:2");
    assert_contains(failed.out, "ok       archive.db");
}
END_TEST

START_TEST(the_doctor_makes_no_home)
{
    setenv("CONIFER_HOME", test_path("unborn"), true);
    assert_json(test_at(test_json(conifer("doctor", "--json").out), "/healthy"), "true");
    ck_assert(!test_file_exists("unborn"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("upkeep");
    TCase *tests = scene_case(suite, "upkeep");
    tcase_add_test(tests, a_backup_of_a_running_host_is_a_home);
    tcase_add_test(tests, a_backup_replaces_nothing_and_is_whole_or_absent);
    tcase_add_test(tests, the_doctor_names_each_fault);
    tcase_add_test(tests, the_doctor_makes_no_home);
    return suite;
}
