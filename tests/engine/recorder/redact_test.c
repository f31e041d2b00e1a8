#include "engine/recorder/redact.h"
#include "tests/support/test.h"

#define BASE62 "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
#define HEX "0123456789abcdef"

/* Secrets are made up as the tests run, so that no file holds one. */
static const char *made_up(const char *alphabet, size_t length)
{
    char *text = OA_NEW_ARRAY(test_arena(), char, length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[(i * 7 + 3) % strlen(alphabet)];
    return text;
}

static const char *pem_line(const char *word)
{
    return test_format("-----%s RSA %s KEY-----", word, "PRIVATE");
}

/* NULL if the redactor is not whole, or gave up. */
static const char *try_redact(const char *source, oa_error *error)
{
    redact_rules *rules = redact_rules_new(error);
    assert_ok(rules, *error);
    redactor *secrets = redactor_new(rules, test_path(""), (oa_str_list){0});
    oa_str text = oa_cstr(source);
    bool done = redactor_is_whole(secrets, error) && redact(secrets, &text, test_arena());
    redactor_free(secrets);
    redact_rules_free(rules);
    return done ? text.ptr : NULL;
}

static const char *redacted(const char *source)
{
    oa_error error = {0};
    const char *text = try_redact(source, &error);
    ck_assert_msg(text, "%.60s: %s", source, error.message);
    return text;
}

static void assert_found(const char *before, const char *secret, const char *after)
{
    ck_assert_str_eq(redacted(test_format("%s%s%s", before, secret, after)),
                     test_format("%s" REDACTED "%s", before, after));
}

START_TEST(keys_that_name_their_issuer_are_found)
{
    static const struct {
        const char *prefix;
        const char *alphabet;
        size_t length;
    } kinds[] = {
        {"sk-ant-api03-", BASE62, 95}, {"sk-proj-", BASE62, 60},
        {"sk-svcacct-", BASE62, 60},   {"sk-admin-", BASE62, 60},
        {"sk-conifer-", HEX, 32},      {"sk-", BASE62, 48},
        {"hf_", BASE62, 34},           {"AKIA", CAPITALS, 16},
        {"ASIA", CAPITALS, 16},        {"ABSK", BASE62, 110},
        {"AIza", BASE62, 35},          {"dop_v1_", HEX, 64},
        {"hvs.", BASE62, 90},          {"ghp_", BASE62, 36},
        {"gho_", BASE62, 36},          {"ghu_", BASE62, 36},
        {"ghs_", BASE62, 36},          {"ghr_", BASE62, 36},
        {"github_pat_", BASE62, 82},   {"glpat-", BASE62, 20},
        {"npm_", BASE62, 36},          {"pypi-", BASE62, 70},
        {"xoxb-", BASE62, 50},         {"xoxp-", BASE62, 50},
        {"xapp-", BASE62, 50},         {"sk_live_", BASE62, 24},
        {"rk_live_", BASE62, 24},      {"AGE-SECRET-KEY-1", CAPITALS, 58},
    };
    for (size_t i = 0; i < OA_COUNT(kinds); i++) {
        const char *secret = test_format("%s%s", kinds[i].prefix, made_up(kinds[i].alphabet, kinds[i].length));
        assert_found("use é", secret, ", please");
        assert_found("", secret, "");
        assert_found("\033[32m", secret, "\033[0m");
        assert_found("\033[01;31m\033[K", secret, "\033[m");
        assert_found("?q=use%20", secret, "&n=1");
    }
    const char *part = made_up(BASE62, 22);
    assert_found("(", test_format("SG.%s.%s", part, made_up(BASE62, 43)), ")");
    assert_found("jwt ", test_format("eyJ%s.eyJ%s.%s", part, part, part), " ends");
}
END_TEST

START_TEST(secrets_that_their_surroundings_give_away_are_found)
{
    const char *random = made_up(BASE62, 24), *word = made_up("horse", 9);
    const char *const cases[][3] = {
        {"https://hooks.slack.com/services/", test_format("T1/B2/%s", random), " next"},
        {"postgres://app:", word, "@db:5432/main"},
        {"redis://:", test_format("%s@%s", word, word), "@cache"},
        {"postgres://app:", test_format("%s/%s", word, word), "@db/main"},
        {"tool login --api-key ", random, " --quiet"},
        {"<password>", word, "</password>"},
        {"DB_PASS=", random, "\n"},
        {"secret=", test_format("%.6s$%s", random, random), "\n"},
        {"api_key: str = \"", random, "\""},
        {"{\"Cookie\": \"", test_format("id=%s", word), "\"}"},
        {"kind: Secret\ndata:\n  ", test_format("a: %s\n\n  b: %s", word, word), "\n"},
        {"", test_format("%s\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A\n\n%s", pem_line("BEGIN"), random), ""},
        {"in a diff: ", test_format("%s\n-%s\n-%s", pem_line("BEGIN"), random, random), ""},
        {"curl -s -u me:", word, " localhost"},
        {"curl --user 'me:", word, "' localhost"},
        {"Authorization: Basic ", word, "\nAccept: */*"},
        {"send Bearer ", random, " along"},
        {"X-Conifer-Recorder-Write: ", word, ""},
        {"Cookie: ", test_format("id=%s; theme=dark", word), "\r\nHost: a"},
        {"export AWS_SECRET_ACCESS_KEY=", made_up(BASE62 "/+", 40), "\n"},
        {"{\"apiKey\": \"", made_up(HEX, 32), "\"}"},
        {"token := '", random, "'"},
        {"DB_PASSWORD=", word, "\n"},
        {"passwd: ", test_format("%.4s2", word), " it is"},
        {"password: \"", test_format("%s and \\\" %s", word, word), "\", next"},
        {"apiVersion: v1\ndata:\n  ", test_format("a: %s\n  b: %s", word, word), "\nkind: Secret\n"},
        {"{\"kind\": \"Secret\", \"data\": {", test_format("\"a\": \"%s\"", word), "}}"},
        {"id:\n", test_format("%s\nProc-Type: 4\n%s\n%s", pem_line("BEGIN"), random, pem_line("END")), "\nrest"},
        {"cut short: ", test_format("%s\n%s\n%s", pem_line("BEGIN"), random, random), ""},
    };
    for (size_t i = 0; i < OA_COUNT(cases); i++)
        assert_found(cases[i][0], cases[i][1], cases[i][2]);
}
END_TEST

START_TEST(escapes_hide_nothing_and_what_surrounds_a_secret_keeps_its_spelling)
{
    const char *body = made_up(BASE62, 36);
    assert_found("{\"a\": \"\\u00e9\\n", test_format("ghp_%s", body), "\\n\"}");
    assert_found("{\"a\": \"", test_format("\\u0067hp\\u005F%s", body), "\", \"cut\": \"sho");
    assert_found("[\"{\\\"secret\\\": \\\"", body, "\\\"}\"]");
    assert_found("\"", test_format("%s\\n%s\\n%s", pem_line("BEGIN"), body, pem_line("END")), "\\n\"");
    assert_found("\"https:\\/\\/me:", body, "@host\\");
}
END_TEST

START_TEST(prose_and_code_are_left_alone)
{
    const char *const texts[] = {
        "The task-management-dashboard-redesign is a risk-assessment-framework-update.",
        "The bearer of bad news has no password to give.",
        "token = get_access_token_from_cache(user)",
        "password = os.environ[name]; password: ${DB_PASSWORD}; password = \"<your password>\"",
        "max_tokens: 4096, key: value, author_email: jsmith@example.com, password: string",
        "See http://localhost:8080/users/@me and C:\\new\\table \\ud83d \\u12",
        test_format("commit %s", made_up(HEX, 40)),
        "serve --key /etc/ssl/server1.pem --token $ACCESS_TOKEN_2 --password option, at http://[::1]:80/@me",
        "kind: ConfigMap\ndata:\n  level: debug\n",
    };
    for (size_t i = 0; i < OA_COUNT(texts); i++)
        ck_assert_str_eq(redacted(texts[i]), texts[i]);
}
END_TEST

START_TEST(no_built_in_search_gives_up_on_a_large_and_repetitive_text)
{
    const char *const units[] = {"eyJ-",
                                 "key=",
                                 "key",
                                 "://a:",
                                 "\\",
                                 "a-",
                                 "password=\"\\\"",
                                 "curl -u ",
                                 " ",
                                 "SG.-",
                                 "kind: Secret\ndata:\n",
                                 "\n a",
                                 "cookie:",
                                 pem_line("BEGIN")};
    for (size_t i = 0; i < OA_COUNT(units); i++) {
        oa_buf text = {.arena = test_arena()};
        oa_buf_printf(&text, "kind: Secret %s.\ndata:\n a", pem_line("BEGIN"));
        while (text.len < 1 << 20)
            oa_buf_puts(&text, units[i]);
        ck_assert_ptr_null(strstr(redacted(oa_buf_str(&text).ptr), "BEGIN"));
    }
}
END_TEST

START_TEST(the_users_patterns_are_read_however_the_file_was_saved)
{
    static const char *const files[] = {"Zoë\nT-\\d+\n", "\xef\xbb\xbfZoë\r\n\r\n# (tickets\r\n  T-\\d+ ",
                                        "Zoë\rT-\\d+|\r"};
    for (size_t i = 0; i < OA_COUNT(files); i++) {
        test_write_file(test_path(REDACT_FILE), files[i]);
        ck_assert_str_eq(redacted("Zoë, Zo\\u00eb: T-12."), REDACTED ", " REDACTED ": " REDACTED ".");
    }
    oa_error error;
    test_write_file(test_path(REDACT_FILE), "Zo\xeb\n");
    ck_assert_ptr_null(try_redact("text", &error));
    assert_contains(error.message, "must be saved as UTF-8");
    test_write_file(test_path(REDACT_FILE), "a\r\n\r\n(\r\n");
    ck_assert_ptr_null(try_redact("text", &error));
    assert_contains(error.message, REDACT_FILE ":3: missing closing parenthesis");
}
END_TEST

START_TEST(a_comment_after_a_pattern_is_never_taken_for_a_part_of_it)
{
    oa_error error;
    test_write_file(test_path(REDACT_FILE), "Zoë\nT-\\d+  # tickets\n");
    ck_assert_ptr_null(try_redact("T-12", &error));
    assert_contains(error.message, REDACT_FILE ":2: give a comment a line of its own");

    test_write_file(test_path(REDACT_FILE), "order #\\d+\nroom \\# \\d+\n(?x) T-\\d+  # tickets\n");
    ck_assert_str_eq(redacted("order #1, room # 2, T-3"), REDACTED ", " REDACTED ", " REDACTED);
}
END_TEST

START_TEST(a_search_that_gives_up_fails_the_text)
{
    oa_error error;
    test_write_file(test_path(REDACT_FILE), "(a+)+$\n");
    ck_assert_str_eq(redacted("b aa"), "b " REDACTED);
    ck_assert_ptr_null(try_redact(test_format("%s!", made_up("a", 60)), &error));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("redact");
    TCase *tests = test_case(suite, "redact");
    tcase_add_test(tests, keys_that_name_their_issuer_are_found);
    tcase_add_test(tests, secrets_that_their_surroundings_give_away_are_found);
    tcase_add_test(tests, escapes_hide_nothing_and_what_surrounds_a_secret_keeps_its_spelling);
    tcase_add_test(tests, prose_and_code_are_left_alone);
    tcase_add_test(tests, no_built_in_search_gives_up_on_a_large_and_repetitive_text);
    tcase_add_test(tests, the_users_patterns_are_read_however_the_file_was_saved);
    tcase_add_test(tests, a_comment_after_a_pattern_is_never_taken_for_a_part_of_it);
    tcase_add_test(tests, a_search_that_gives_up_fails_the_text);
    return suite;
}
