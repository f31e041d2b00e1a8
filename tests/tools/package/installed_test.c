/* Conifer as a person gets it, away from the checkout. The worker's libraries are too large to copy on every run. */
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

static const char *shell(const char *script)
{
    test_output run = test_run("bash", "-euo", "pipefail", "-c", script);
    ck_assert_msg(run.status == 0, "%.1500s%.1500s", run.out, run.err);
    return run.out;
}

static void install(void)
{
    shell("'" CMAKE "' --install '" BUILD_DIR "' --component host --prefix usr");
}

static void assert_serves_a_task(void)
{
    shell("for folder in $PWD ${PWD%/*} ${PWD%/*/*}; do [[ $folder != */conifer-test-* ]] || chmod o+x $folder; done");
    scripted_model *llm = scripted_model_start();
    scripted_model_call(llm, "write_file", JSON({"path": "hello.txt", "content": "Bonjour"}));
    scripted_model_say(llm, "Written.");
    const char *out =
        shell(test_format("'" SOURCE_DIR "/tests/tools/package/serve_task.sh' $PWD/usr/bin/conifer --upstream %s",
                          scripted_model_url(llm)));
    assert_contains(out, "Written.");
    ck_assert(oa_str_ends_with(oa_cstr(out), "\nBonjour"));
    scripted_model_stop(llm);
}

START_TEST(an_installation_serves_a_task)
{
    install();
    assert_serves_a_task();
    assert_contains(test_read_file("usr/share/systemd/user/conifer.service"),
                    test_format("ExecStart=\"%s\" serve\n", test_path("usr/bin/conifer")));
}
END_TEST

START_TEST(the_deb_serves_a_task)
{
    shell("cpack --config '" BUILD_DIR "/CPackConfig.cmake' -D CPACK_COMPONENTS_ALL=host; dpkg-deb -x conifer_*.deb .");
    assert_contains(shell("dpkg-deb -f conifer_*.deb Depends"), "libsqlite3-0");
    assert_contains(test_read_file("usr/share/systemd/user/conifer.service"), "ExecStart=\"/usr/bin/conifer\" serve\n");
    assert_serves_a_task();
}
END_TEST

START_TEST(the_man_page_has_every_flag)
{
    install();
    const char *page = test_read_file("usr/share/man/man1/conifer.1");
    assert_contains(page, ".SS conifer archive search [QUERY...]\n");
    assert_contains(page, ".B \\-\\-control\\-port ");
    ck_assert_ptr_null(strstr(page, "conifer complete"));
}
END_TEST

static const char *completions_of(const char *words)
{
    return shell(test_format("source usr/share/bash-completion/completions/conifer; COMP_WORDS=(conifer %s);"
                             "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _conifer usr/bin/conifer; echo -n ${COMPREPLY[@]}",
                             words));
}

START_TEST(bash_completes_commands_and_flags)
{
    install();
    ck_assert_str_eq(completions_of("do"), "doctor");
    ck_assert_str_eq(completions_of("--json archive sea"), "search");
    ck_assert_str_eq(completions_of("archive search word --l"), "--lane --limit");
    ck_assert_str_eq(completions_of("backup ''"), "");
    ck_assert_str_eq(completions_of("nonsense ''"), "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("installed");
    TCase *tests = test_case(suite, "installed");
    tcase_add_test(tests, an_installation_serves_a_task);
    tcase_add_test(tests, the_deb_serves_a_task);
    tcase_add_test(tests, the_man_page_has_every_flag);
    tcase_add_test(tests, bash_completes_commands_and_flags);
    return suite;
}
