/* The lab without a resident model. */
#include "tests/support/host.h"
#include "tests/support/scripted_model.h"

static const test_request needing_a_model[] = {
    {.method = "GET", .path = "/lab/v1/graph"},
    {.method = "GET", .path = "/lab/v1/parts"},
    {.method = "GET", .path = "/lab/v1/kernels"},
    {.method = "POST",
     .path = "/lab/v1/kernels",
     .body = JSON({"name": "k", "source": ""})}, {.method = "GET", .path = "/lab/v1/ops"},
     {.method = "GET", .path = "/lab/v1/ops/nonesuch/stub"},
     {.method = "POST",
      .path = "/lab/v1/bindings",
      .body = JSON({"kernel": "k"})}, {.method = "DELETE", .path = "/lab/v1/bindings"},
      {.method = "GET", .path = "/lab/v1/parity"},
      {.method = "PUT",
       .path = "/lab/v1/parity",
       .body = JSON({"mode": "off"})},
       {.method = "POST",
        .path = "/lab/v1/parity",
        .body = JSON({"mode": "off"})}, {.method = "POST", .path = "/lab/v1/parity/run"},
        {.method = "POST",
         .path = "/lab/v1/validate",
         .body = JSON({"envelope_path": "a", "weights_path": "b"})}, {.method = "POST", .path = "/lab/v1/bench"},
         {.method = "POST",
          .path = "/lab/v1/configs",
          .body = JSON({"name": "c", "weights_path": "b"})}, {.method = "GET", .path = "/lab/v1/configs/c"},
};

static void expect_no_lab(test_host *host)
{
    for (size_t i = 0; i < OA_COUNT(needing_a_model); i++)
        assert_refused(test_send(host, needing_a_model[i]), 503, "--model");
    test_host_stop(host);
}

START_TEST(with_no_model_the_lab_is_unavailable)
{
    expect_no_lab(test_host_start(NULL));
}
END_TEST

START_TEST(an_upstream_is_no_resident_model)
{
    scripted_model *server = scripted_model_start();
    expect_no_lab(test_host_start("--upstream", scripted_model_url(server)));
    scripted_model_stop(server);
}
END_TEST

START_TEST(configs_are_listed_without_a_model)
{
    test_host *host = test_host_start(NULL);
    assert_json(test_get(host, "/lab/v1/configs").json, "[]");
    test_write_file(test_home_path("configs/fast.json"), "{}");
    test_write_file(test_home_path("configs/notes.txt"), "");
    assert_json(test_get(host, "/lab/v1/configs").json, JSON(["fast"]));
    test_host_stop(host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lab_absent");
    TCase *tests = test_case(suite, "absent");
    tcase_add_test(tests, with_no_model_the_lab_is_unavailable);
    tcase_add_test(tests, an_upstream_is_no_resident_model);
    tcase_add_test(tests, configs_are_listed_without_a_model);
    return suite;
}
