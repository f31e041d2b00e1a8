#include "tests/support/host.h"

#include <stdio.h>
#include <stdlib.h>

#define CONSUMER SOURCE_DIR "/tests/tools/package/consumer"

static const char *succeed(test_output output)
{
    ck_assert_msg(output.status == 0, "%.1500s%.1500s", output.out, output.err);
    return output.out;
}

/* It is used from another place than it was installed to. */
static void install(void)
{
    succeed(test_run(CMAKE, "--install", BUILD_DIR, "--component", "host", "--prefix", test_path("first")));
    ck_assert_int_eq(rename(test_path("first"), test_path("prefix")), 0);
    setenv("PKG_CONFIG_PATH", test_path("prefix/" LIBDIR "/pkgconfig"), 1);
}

static void assert_drives_a_host(const char *program)
{
    test_host *host = test_host_start("--auth-token", "sesame");
    const char *url = test_format("http://127.0.0.1:%d", host->port);
    ck_assert_str_eq(succeed(test_run(program, url, "sesame")), "nightly build is running\n");
    test_output refused = test_run(program, url, "barley");
    ck_assert_int_eq(refused.status, 1);
    ck_assert_str_eq(refused.err, "a valid bearer token is required\n");
    test_host_stop(host);
}

START_TEST(a_cmake_project_finds_the_package)
{
    succeed(test_run(CMAKE, "-S", CONSUMER, "-B", "build", "-DCMAKE_C_COMPILER=" C_COMPILER, "-DCMAKE_C_FLAGS=" FLAGS,
                     test_format("-DCMAKE_PREFIX_PATH=%s", test_path("prefix"))));
    succeed(test_run(CMAKE, "--build", "build"));
    assert_drives_a_host(test_path("build/report"));
}

START_TEST(pkg_config_gives_all_that_a_compiler_needs)
{
    succeed(test_run("sh", "-c",
                     C_COMPILER " -std=c11 " FLAGS " \"$0\" -o report $(pkg-config --cflags --libs conifer-host-client"
                                " conifer-search-client conifer-oa-testing)",
                     CONSUMER "/report.c"));
    assert_drives_a_host(test_path("report"));
}

START_TEST(a_cxx_program_includes_every_header_and_links)
{
    test_write_file("main.cpp", "int main() {\n"
                                "    oa_client client{}; oa_arena arena{}; oa_error error{};\n"
                                "    host_list_sessions_result result;\n"
                                "    bool listed = host_client_list_sessions(&client, NULL, &arena, &result, &error);\n"
                                "    oa_arena_free(&arena);\n"
                                "    return listed || error.kind != OA_ERROR_INVALID;\n"
                                "}\n");
    succeed(test_run("sh", "-c",
                     CXX_COMPILER " " FLAGS " $(printf -- '-include %s ' prefix/include/*/*.h) main.cpp -o main"
                                  " $(pkg-config --cflags --libs conifer-host-client)"));
    succeed(test_run(test_path("main")));
}

START_TEST(the_installed_command_runs)
{
    ck_assert_str_eq(succeed(test_run(test_path("prefix/bin/conifer"), "--version")),
                     succeed(test_run(CONIFER_PROGRAM, "--version")));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("package");
    TCase *tests = test_case(suite, "package");
    tcase_add_checked_fixture(tests, install, NULL);
    tcase_add_test(tests, a_cmake_project_finds_the_package);
    tcase_add_test(tests, pkg_config_gives_all_that_a_compiler_needs);
    tcase_add_test(tests, a_cxx_program_includes_every_header_and_links);
    tcase_add_test(tests, the_installed_command_runs);
    return suite;
}
