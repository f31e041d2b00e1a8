/* @conifer/client as its users get it: packed, installed in an empty folder, and run against a real Host. */
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

#include <stdlib.h>
#include <unistd.h>

static const char tsc[] = SOURCE_DIR "/tests/node_modules/typescript/bin/tsc";
static const char package[] = BUILD_DIR "/js";

static const char *succeeds(test_output output)
{
    ck_assert_msg(output.status == 0, "%d: %.1500s%.1500s", output.status, output.out, output.err);
    return output.out;
}

static void install_in_empty_folder(void)
{
    setenv("npm_config_offline", "true", 1);
    setenv("npm_config_update_notifier", "false", 1);
    oa_str tarball = oa_str_trim(oa_cstr(succeeds(test_run("npm", "pack", "--silent", package))));
    test_write_file("app/package.json", "{}");
    ck_assert_int_eq(chdir("app"), 0);
    succeeds(test_run("npm", "install", "--no-audit", "--no-fund", test_format("../%.*s", OA_STR_ARG(tarball))));
    ck_assert_str_eq(succeeds(test_run("ls", "node_modules")), "@conifer\n");
}

START_TEST(the_tarball_drives_a_host)
{
    install_in_empty_folder();
    test_write_file("drive.mts", test_read_file(SOURCE_DIR "/tests/tools/package/consumer/drive.mts"));
    test_write_file("main.mjs", "import { drive } from './drive.mjs';\nawait drive(...process.argv.slice(2));\n");
    succeeds(test_run("node", tsc, "--strict", "--target", "es2022", "--module", "nodenext", "drive.mts"));

    scripted_model *llm = scripted_model_start();
    scripted_model_call(llm, "write_file", "{\"path\": \"note.txt\", \"content\": \"héllo\\n\"}");
    scripted_model_say(llm, "I wrote it.");
    scripted_model_reply(llm, .text = "Half", .held = true);
    test_host *host =
        test_host_start("--upstream", scripted_model_url(llm), "--auth-token", "a-token-for-the-test", "--enable-all");
    const char *url = test_format("http://127.0.0.1:%d", host->control_port);

    ck_assert_str_eq(succeeds(test_run("node", "main.mjs", url, host->token, test_host_operator(host))),
                     "health: ok\n"
                     "no token: 401, one ApiError: true\n"
                     "task: start, write_file, staged, I wrote it.\n"
                     "diff: +héllo, then 0 pending\n"
                     "invalid: 400 /task\n"
                     "agents: scribe, then 404\n"
                     "workflow: run_start to run_end\n"
                     "peers: as the operator\n"
                     "left: AbortError\n");
    ck_assert_str_eq(test_read_file(test_path("root/note.txt")), "héllo\n");
    test_host_stop(host);
    scripted_model_stop(llm);
}
END_TEST

Suite *test_suite(void)
{
    if (access(tsc, R_OK) != 0)
        test_skip("the Node packages are not installed; tools/test installs them");
    Suite *suite = suite_create("npm");
    tcase_add_test(test_case(suite, "npm"), the_tarball_drives_a_host);
    return suite;
}
