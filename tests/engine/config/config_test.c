#include "engine/base/keychain.h"
#include "engine/config/config.h"
#include "tests/support/test.h"

#include <stdlib.h>

static bool load(const char *toml, control_serve_settings flags, control_config *config, oa_error *error)
{
    test_write_file(test_path("state/config.toml"), toml);
    return config_load(test_path("state"), &flags, test_arena(), config, error);
}

#define settings_of(toml, ...) settings_with((toml), (control_serve_settings){__VA_ARGS__})
static const control_serve_settings *settings_with(const char *toml, control_serve_settings flags)
{
    control_config config;
    oa_error error;
    assert_ok(load(toml, flags, &config, &error), error);
    return config.serve;
}

#define complaint_about(toml, ...) complaint_with((toml), (control_serve_settings){__VA_ARGS__})
static const char *complaint_with(const char *toml, control_serve_settings flags)
{
    control_config config;
    oa_error error;
    ck_assert(!load(toml, flags, &config, &error));
    return test_format("%s", error.message);
}

START_TEST(without_a_file_the_defaults_hold)
{
    control_config config;
    oa_error error;
    assert_ok(config_load(test_path("nowhere"), NULL, test_arena(), &config, &error), error);
    ck_assert_int_eq(config.serve->port.value, 8080);
    ck_assert_int_eq(config.serve->control_port.value, 8765);
    ck_assert_int_eq(config.serve->heartbeat_secs.value, 30);
    ck_assert_int_eq(config.serve->bind, CONTROL_SERVE_SETTINGS_BIND_LOOPBACK);
    assert_str(config.serve->host, "127.0.0.1");
    assert_str(config.serve->root, ".");
    ck_assert_ptr_null(config.serve->auth_token.ptr);
}
END_TEST

START_TEST(a_flag_beats_the_file_even_with_zero_or_false)
{
    oa_str grant = OA_STR("exec:make");
    const control_serve_settings *serve =
        settings_of("[serve]\nport = 1\ncontrol_port = 2\nsweep = true\ngrant = ['read:a', 'read:b']\nmodel = 'm'",
                    .port = oa_some_int(0), .sweep = oa_some_bool(false), .grant = {.items = &grant, .count = 1},
                    .upstream = OA_STR("http://127.0.0.1:1/v1"));
    ck_assert_int_eq(serve->port.value, 0);
    ck_assert_int_eq(serve->control_port.value, 2);
    ck_assert(!serve->sweep.value);
    ck_assert_uint_eq(serve->grant.count, 1);
    assert_str(serve->grant.items[0], "exec:make");
    ck_assert_ptr_null(serve->model.ptr);
}
END_TEST

static const char *const same_settings[] = {
    "\xef\xbb\xbf# mine\r\n[serve]\r\nport = 9000 # here\r\nroot = \"~/src\"\r\n",
    "serve = { port = 9_000, root = '~/src' }",
    "serve.port=9000\n\n\tserve.\"root\" = '~/src'   \n",
};

START_TEST(a_file_is_read_as_people_save_it)
{
    const control_serve_settings *serve = settings_of(same_settings[_i], 0);
    ck_assert_int_eq(serve->port.value, 9000);
    assert_str(serve->root, test_format("%s/src", getenv("HOME")));
}
END_TEST

static const struct {
    const char *toml;
    const char *place;
    const char *words;
} faults[] = {
    {"[serve]\nport = = 1", "config.toml:2:8: ", ""},
    {"[serve]\n\n  port = 70000", "config.toml:3:3: serve.port ", "65535"},
    {"[serve]\nport = '80'", "config.toml:2:1: serve.port ", "integer"},
    {"[serve]\nprot = 80", "config.toml:2:1: serve.prot ", "did you mean `port`?"},
    {"[serve]\ncontrol-port = 80", "config.toml:2:1: ", "did you mean `control_port`?"},
    {"# top\nport = 80", "config.toml:2:1: port ", "put it under [serve]"},
    {"[server]\nport = 80", "config.toml:1:", "did you mean `serve`?"},
    {"[serve]\nbind = 'all'", "config.toml:2:1: serve.bind ", "lan"},
    {"[serve]\nhost = 'my.lan'", "config.toml:2:1: serve.host ", "IPv4"},
    {"[serve]\nmodel = 'a'\nupstream = 'b'", "config.toml:3:1: ", "together with a model"},
    {"[serve]\nauth_token = 'two words'", "config.toml:2:1: ", "without spaces"},
    {"[serve]\nallowed_hosts = ['my.lan:8080']", "config.toml:2:1: ", "without a scheme or a port"},
    {"[serve]\nallowed_origins = ['*']", "config.toml:2:1: ", "whole origins"},
    {"[serve]\nroot = \"a\\u0000b\"", "config.toml:2:1: serve.root ", "NUL"},
};

START_TEST(a_fault_in_the_file_is_named_with_its_place)
{
    const char *complaint = complaint_about(faults[_i].toml, 0);
    assert_contains(complaint, faults[_i].place);
    assert_contains(complaint, faults[_i].words);
}
END_TEST

START_TEST(a_fault_in_a_flag_names_the_flag)
{
    assert_contains(complaint_about("", .control_port = oa_some_int(-1)), "--control-port must");
    assert_contains(complaint_about("", .host = OA_STR("::1")), "--host must be an IPv4 address");
    assert_contains(complaint_about("", .auth_token = OA_STR("")), "--auth-token must");
}
END_TEST

START_TEST(the_token_comes_from_flag_then_environment_then_file_then_keychain)
{
    const char *file = "[serve]\nauth_token = 'filed'";
    oa_error error;
    test_write_file(test_path("state/config.toml"), "");
    assert_ok(keychain_set(test_path("state"), CONFIG_TOKEN_KEY, OA_STR("stored"), &error), error);
    setenv(CONFIG_TOKEN_VARIABLE, "", 1);
    assert_str(settings_of("", 0)->auth_token, "stored");
    assert_str(settings_of(file, 0)->auth_token, "filed");
    setenv(CONFIG_TOKEN_VARIABLE, "exported\r\n", 1);
    assert_str(settings_of(file, 0)->auth_token, "exported");
    assert_str(settings_of(file, .auth_token = OA_STR("flagged"))->auth_token, "flagged");
}
END_TEST

START_TEST(a_damaged_stored_token_does_not_leave_the_host_open)
{
    test_write_file(test_path("state/keys/token"), "\n");
    assert_contains(complaint_about("", 0), "keys/token");
}
END_TEST

START_TEST(bind_and_host_imply_each_other)
{
    assert_str(settings_of("serve.bind = 'lan'", 0)->host, "0.0.0.0");
    ck_assert_int_eq(settings_of("serve.host = '0.0.0.0'", 0)->bind, CONTROL_SERVE_SETTINGS_BIND_LAN);
    ck_assert_int_eq(settings_of("serve.host = '192.0.2.7'", 0)->bind, CONTROL_SERVE_SETTINGS_BIND_LAN);
    ck_assert_int_eq(settings_of("serve.host = 'localhost'", 0)->bind, CONTROL_SERVE_SETTINGS_BIND_LOOPBACK);
    assert_contains(complaint_about("serve.host = '192.0.2.7'", .bind = CONTROL_SERVE_SETTINGS_BIND_LOOPBACK),
                    "not a loopback address");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("config");
    TCase *tests = test_case(suite, "config");
    tcase_add_test(tests, without_a_file_the_defaults_hold);
    tcase_add_test(tests, a_flag_beats_the_file_even_with_zero_or_false);
    tcase_add_loop_test(tests, a_file_is_read_as_people_save_it, 0, OA_COUNT(same_settings));
    tcase_add_loop_test(tests, a_fault_in_the_file_is_named_with_its_place, 0, OA_COUNT(faults));
    tcase_add_test(tests, a_fault_in_a_flag_names_the_flag);
    tcase_add_test(tests, the_token_comes_from_flag_then_environment_then_file_then_keychain);
    tcase_add_test(tests, a_damaged_stored_token_does_not_leave_the_host_open);
    tcase_add_test(tests, bind_and_host_imply_each_other);
    return suite;
}
