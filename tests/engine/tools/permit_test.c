/* What grants keep the file tools from, and the fixes that they offer. */
#include "engine/workspace/keys.h"
#include "tests/engine/tools/workshop.h"

#include <limits.h>
#include <unistd.h>

static const char *const file_tools[] = {"read_file", "list_dir", "search", "write_file", "edit_file", "delete_file"};
static oa_error error;

START_TEST(no_path_leads_out_of_the_root)
{
    char scratch[PATH_MAX];
    test_write_file("outside/file", "old\n");
    workshop_open(NULL);
    ck_assert(symlink("../outside/file", "root/file-link") == 0 && symlink(test_path("outside"), "root/dir-link") == 0);
    const char *ways[] = {"../outside/file", "a/../../outside/file", test_path("outside/file"), "file-link",
                          "dir-link/file"};
    const char *grants = _i < 3 ? "read:root --grant read:outside/file --grant write:root"
                                : "read:root --grant write:root --grant write:outside/file";
    for (size_t i = 0; i < OA_COUNT(ways); i++) {
        tool_result result = use_path(file_tools[_i], ways[i]);
        assert_denied(result,
                      test_format("conifer serve --root %s --grant %s", getcwd(scratch, sizeof scratch), grants));
        assert_str(result.summary, test_format("%s %s", _i < 3 ? "read" : "write", ways[i]));
        assert_contains(result.text.ptr, "outside the root");
    }
    assert_done(use_path("search", "."), "");
    ck_assert_uint_eq(queued().count, 0);
}
END_TEST

START_TEST(the_fix_opens_that_path_and_no_other)
{
    test_write_file("outside/file", "wanted\n");
    test_write_file("outside/other", "private\n");
    shop.root = "outside/root";
    workshop_open(NULL);
    assert_denied(use_path("read_file", "../file"), "/outside --grant read:root --grant read:file --grant write:root");
    shop.root = "outside";
    workshop_open("read:root", "read:file", "write:root");
    assert_done(use_path("read_file", "file"), "wanted\n");
    assert_denied(use_path("read_file", "other"), "--grant read:other");
}
END_TEST

START_TEST(any_spelling_of_a_path_beneath_the_root_works)
{
    test_write_file("root/real/file", "old\n");
    ck_assert(symlink("real/file", "root/link") == 0);
    workshop_open(NULL);
    const char *ways[] = {"link", "../root/real/file", test_path("root/real/file"), "real/../real/./file"};
    for (size_t i = 0; i < OA_COUNT(ways); i++)
        assert_done(use_path("read_file", ways[i]), "old\n");
    approve(use_path("write_file", "link").change);
    assert_file("root/real/file", "new\n");
    char target[16];
    ck_assert_int_eq(readlink("root/link", target, sizeof target), strlen("real/file"));
}
END_TEST

static const char *const secrets[] = {
    ".env",        "app/.env.local", "prod.env",       ".ENV",        ".env_local",          ".env-prod",
    "id_ecdsa_sk", "id_ed25519",     "tls/server.key", ".ssh/config", "state/keys/operator", "notes.txt",
    "hard-link",
};

static void plant_secrets(void)
{
    shop.home = "root/state";
    for (size_t i = 0; i < OA_COUNT(secrets) - 2; i++)
        test_write_file(test_format("root/%s", secrets[i]), "old secret\n");
    test_write_file("root/notes.txt", FAKE_KEY);
    ck_assert_int_eq(link("root/.env", "root/hard-link"), 0);
}

START_TEST(a_secret_opens_only_to_a_grant_that_names_it)
{
    plant_secrets();
    workshop_open(NULL);
    const char *path = secrets[_i];
    assert_denied(use_path("read_file", path), test_format("--grant read:. --grant read:%s --grant write:.", path));
    for (size_t i = 0; i < OA_COUNT(file_tools); i++)
        assert_denied(use_path(file_tools[i], path), path);
    assert_done(use("search", JSON({"pattern": "secret"})), "");

    workshop_open("read:.", test_format("read:%s", path));
    assert_contains(use_path("read_file", path).text.ptr, "secret");
    assert_denied(use_path("write_file", path), test_format("--grant write:%s", path));
}
END_TEST

START_TEST(a_link_to_a_secret_or_named_as_one_is_one)
{
    test_write_file("root/.env", "secret\n");
    test_write_file("root/app/settings", "secret\n");
    ck_assert(symlink(".env", "root/innocent") == 0 && symlink("settings", "root/app/.env") == 0);
    workshop_open(NULL);
    test_write_file("root/.env~", "an editor's backup\n");
    assert_denied(use_path("read_file", ".env~"), "--grant 'read:.env~'");
    assert_denied(use_path("read_file", "innocent"), "--grant read:.env");
    assert_denied(use_path("read_file", "app/.env"), "--grant read:app/.env");
}
END_TEST

START_TEST(what_a_guarded_link_leads_to_is_guarded_under_its_own_name)
{
    test_write_file("root/config/dev", "secret\n");
    test_write_file("root/dotfiles/ssh/config", "secret\n");
    test_write_file("root/apps/web/index.js", "old\n");
    ck_assert(symlink("../../config/dev", "root/apps/web/.env") == 0 && symlink("dotfiles/ssh", "root/.ssh") == 0);
    workshop_open(NULL);
    for (size_t i = 0; i < OA_COUNT(file_tools); i++) {
        assert_denied(use_path(file_tools[i], "config/dev"), ":config/dev");
        assert_denied(use_path(file_tools[i], "dotfiles/ssh/config"), ":dotfiles/ssh/config");
    }
    assert_contains(use_path("read_file", "config/dev").text.ptr, "an environment file, by the link apps/web/.env");
    assert_done(use("search", JSON({"pattern": "secret"})), "");

    workshop_open("read:.", _i ? "read:apps/web/.env" : "read:config/dev");
    assert_done(use_path("read_file", "config/dev"), "secret\n");
    assert_done(use_path("read_file", _i ? "apps/web/.env" : "config/dev"), "secret\n");
    assert_denied(use_path("read_file", "dotfiles/ssh/config"), "--grant read:dotfiles/ssh/config");
}
END_TEST

START_TEST(a_link_guards_no_more_than_its_name_would)
{
    test_write_file("root/repos/app/config", "old\n");
    test_write_file("root/venv/bin/activate", "old\n");
    ck_assert(symlink("repos/app", "root/.git") == 0 && symlink("venv", "root/.env") == 0);
    workshop_open(NULL);
    assert_done(use_path("read_file", "repos/app/config"), "old\n");
    assert_contains(use_path("write_file", "repos/app/hooks/pre-commit").text.ptr, "in .git, by the link .git");
    assert_done(use_path("list_dir", ".env"), "bin/\n");
    assert_done(use_path("read_file", "venv/bin/activate"), "old\n");
}
END_TEST

START_TEST(a_file_that_begins_as_a_key_is_one_at_any_size)
{
    test_write_file("root/deploy", "\xEF\xBB\xBF\r\n-----BEGIN RSA PRIVATE "
                                   "KEY-----\r\nshort\r\n");
    test_write_file("root/bundle.pem", test_format("%s%040000d", FAKE_KEY, 0));
    test_write_file("root/cert.pem", "-----BEGIN CERTIFICATE-----\nNo PRIVATE KEY here.\n");
    workshop_open(NULL);
    assert_denied(use_path("read_file", "deploy"), "--grant read:deploy");
    assert_denied(use_path("read_file", "bundle.pem"), "--grant read:bundle.pem");
    ck_assert_int_eq(use_path("read_file", "cert.pem").status, TOOL_DONE);
}
END_TEST

START_TEST(a_file_is_looked_into_again_unless_it_was_at_rest_and_is_unchanged)
{
    workshop_open(NULL);
    keys_memo *memo = OA_NEW(test_arena(), keys_memo);
    struct stat recent = {.st_ino = 1, .st_ctime = time(NULL) + 3600}, old = {.st_ino = 2, .st_ctime = 1};
    test_write_file("root/f", "plain\n");
    ck_assert(!keys_in_file(memo, shop.parts.workspace, OA_STR("f"), &recent));
    ck_assert(!keys_in_file(memo, shop.parts.workspace, OA_STR("f"), &old));
    test_write_file("root/f", FAKE_KEY);
    ck_assert(keys_in_file(memo, shop.parts.workspace, OA_STR("f"), &recent));
    ck_assert(!keys_in_file(memo, shop.parts.workspace, OA_STR("f"), &old));
    old.st_ctim.tv_nsec++;
    ck_assert(keys_in_file(memo, shop.parts.workspace, OA_STR("f"), &old));
}
END_TEST

START_TEST(lookalikes_of_secrets_stay_open)
{
    const char *paths[] = {".env.example", ".env/bin/activate", "id_rsa.pub", "environment.c", ".gitignore"};
    workshop_open(NULL);
    for (size_t i = 0; i < OA_COUNT(paths); i++) {
        test_write_file(test_format("root/%s", paths[i]), "old\n");
        assert_done(use_path("read_file", paths[i]), "old\n");
        ck_assert_int_eq(use_path("write_file", paths[i]).status, TOOL_STAGED);
    }
}
END_TEST

START_TEST(git_is_readable_but_not_writable)
{
    test_write_file("root/.git/config", "old\n");
    ck_assert(symlink(".git", "root/repo") == 0);
    workshop_open(NULL);
    assert_done(use_path("read_file", ".git/config"), "old\n");
    const char *paths[] = {".git/config", ".git/hooks/pre-commit", "vendor/lib/.git", ".GIT/config", "repo/config"};
    for (size_t i = 0; i < OA_COUNT(paths); i++)
        assert_contains(use_path("write_file", paths[i]).text.ptr, "it is in .git");
    workshop_open("write:.git/config");
    ck_assert_int_eq(use_path("edit_file", ".git/config").status, TOOL_STAGED);
    assert_denied(use_path("write_file", ".git/hooks/pre-commit"), "--grant write:.git/hooks/pre-commit");
}
END_TEST

START_TEST(narrow_grants_show_only_the_way_to_what_they_open)
{
    test_write_file("root/src/lib/a.c", "old\n");
    test_write_file("root/src/main.c", "old\n");
    test_write_file("root/docs/a.md", "old\n");
    workshop_open("read:src/lib", "write:docs");
    assert_done(use("list_dir", "{}"), "src/\n");
    assert_done(use_path("list_dir", "src"), "lib/\n");
    assert_done(use_path("search", "."), "src/lib/a.c:1:old\n");
    assert_denied(use_path("list_dir", "docs"), "--grant read:docs");
    assert_denied(use_path("edit_file", "docs/a.md"), "--grant read:docs/a.md");
    assert_denied(use_path("write_file", "src/lib/a.c"), "--grant write:src/lib/a.c");
}
END_TEST

START_TEST(a_task_gets_only_the_grants_that_it_names)
{
    workshop_open("network:example.com");
    workshop_narrow(JSON({"read": ["src"]}));
    assert_denied(use_path("write_file", "a"), "conifer run --grant read:src --grant write:a TASK");
    tool_list offered = toolbox_offer(shop.toolbox, shop.caller.grants, test_arena());
    ck_assert_uint_eq(offered.count, 3);
    for (size_t i = 0; i < offered.count; i++)
        ck_assert_str_eq(offered.items[i]->name, file_tools[i]);
}
END_TEST

START_TEST(a_task_cannot_widen_the_hosts_grants)
{
    workshop_open("write:src");
    tools_grants grants;
    const oa_json *asked = test_json(JSON({"read": ["src", ".env"], "write": ["."], "exec": ["make"]}));
    ck_assert(!toolbox_narrow(shop.toolbox, asked, test_arena(), &grants, &error));
    const char *expected[][2] = {
        {"/read/1", "--grant read:.env"}, {"/write/0", "--grant write:."}, {"/exec/0", "--grant exec:make"}};
    ck_assert_uint_eq(error.violations.count, OA_COUNT(expected));
    for (size_t i = 0; i < OA_COUNT(expected); i++) {
        assert_str(error.violations.items[i].path, expected[i][0]);
        assert_contains(error.violations.items[i].message.ptr, expected[i][1]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("permit");
    TCase *tests = workshop_case(suite, "permit");
    tcase_add_loop_test(tests, no_path_leads_out_of_the_root, 0, OA_COUNT(file_tools));
    tcase_add_test(tests, the_fix_opens_that_path_and_no_other);
    tcase_add_test(tests, any_spelling_of_a_path_beneath_the_root_works);
    tcase_add_loop_test(tests, a_secret_opens_only_to_a_grant_that_names_it, 0, OA_COUNT(secrets));
    tcase_add_test(tests, a_link_to_a_secret_or_named_as_one_is_one);
    tcase_add_loop_test(tests, what_a_guarded_link_leads_to_is_guarded_under_its_own_name, 0, 2);
    tcase_add_test(tests, a_link_guards_no_more_than_its_name_would);
    tcase_add_test(tests, a_file_that_begins_as_a_key_is_one_at_any_size);
    tcase_add_test(tests, a_file_is_looked_into_again_unless_it_was_at_rest_and_is_unchanged);
    tcase_add_test(tests, lookalikes_of_secrets_stay_open);
    tcase_add_test(tests, git_is_readable_but_not_writable);
    tcase_add_test(tests, narrow_grants_show_only_the_way_to_what_they_open);
    tcase_add_test(tests, a_task_gets_only_the_grants_that_it_names);
    tcase_add_test(tests, a_task_cannot_widen_the_hosts_grants);
    return suite;
}
