/* Binding and clearing, and what parity and bench then say. */
#include "tests/handlers/lab/table.h"

#include <signal.h>

static const char *logits(void)
{
    return run_parity().logits_sha256.ptr;
}

static void clear(void)
{
    assert_json(test_delete(host, LAB "/bindings").json, JSON({"cleared": true}));
}

static const char *agents_answer(void)
{
    test_reply reply = test_post(host, "/agent/v1/tasks", JSON({"task": "Hello", "grants": {}}));
    return oa_json_text(test_at(test_find_line(reply, "/type", "answer"), "/text"), test_arena()).ptr;
}

START_TEST(clearing_restores_the_logits_bit_for_bit)
{
    const char *stock = logits(), *text = completion();
    set_mode("off");
    register_and_bind("wrong", wrong_add());
    ck_assert_str_ne(logits(), stock);
    register_and_bind("poison", replaced(stub_of("add"), "a[i] + b[i]", "0.0F / 0.0F"));
    ck_assert_str_ne(logits(), stock);
    complete();
    clear();
    ck_assert_str_eq(completion(), text);
    ck_assert_str_eq(logits(), stock);
}
END_TEST

START_TEST(a_binding_changes_what_an_agent_says)
{
    const char *stock = agents_answer();
    set_mode("off");
    register_and_bind("wrong", wrong_add());
    ck_assert_str_ne(agents_answer(), stock);
    clear();
    ck_assert_str_eq(agents_answer(), stock);
}
END_TEST

START_TEST(a_slot_is_bound_alone)
{
    set_mode("off");
    registered("wrong", wrong_add());
    assert_json(bind_to("wrong", ", \"components\": [\"blk.0.add.1\"]").json, JSON({"bound": true}));
    lab_finding finding = run_parity().findings.items[0];
    for (size_t i = 1; finding.built_in.value; i++)
        finding = run_parity().findings.items[i];
    ck_assert_int_eq(finding.calls, 4);
    assert_str(finding.worst_node, "blk.0.add.1");
    lab_graph graph = read_graph();
    for (size_t i = 0; i < graph.nodes.count; i++)
        ck_assert(oa_str_is(graph.nodes.items[i].binding, "wrong") ==
                  oa_str_is(graph.nodes.items[i].id, "blk.0.add.1"));
    assert_status(bind_to("wrong", ", \"components\": [\"add\"]"), 200);
    ck_assert_uint_eq(bound_slots("wrong"), 4);
}
END_TEST

START_TEST(a_span_is_computed_by_one_kernel)
{
    const char *stock = logits();
    set_mode("off");
    registered("fused", replaced(stub_of("rms_norm+mul"), " * weight[i]", ""));
    assert_status(bind_to("fused", ", \"span\": [\"blk.1.rms_norm.0\", \"blk.1.mul.0\"]"), 200);
    ck_assert_str_ne(logits(), stock);
    lab_graph graph = read_graph();
    assert_str(graph.spans.items[2].fused_component, "fused");
    size_t fused = 0;
    for (size_t i = 0; i < graph.nodes.count; i++)
        fused += oa_str_equal(graph.nodes.items[i].fused_span, graph.spans.items[2].id);
    ck_assert_uint_eq(fused, 2);

    assert_status(bind_to("fused", ", \"span\": [\"rms_norm\", \"mul\"]"), 200);
    ck_assert_uint_eq(bound_slots("fused"), 5);
    register_and_bind("times", stub_of("mul"));
    ck_assert_uint_eq(bound_slots("fused"), 0);
    ck_assert(run_parity().passed);
}
END_TEST

START_TEST(a_bad_request_binds_nothing)
{
    registered("plus", stub_of("add"));
    assert_refused(bind_to("minus", ""), 404, "minus");
    assert_refused(bind_to("plus", ", \"components\": [\"blk.0.add.0\", \"blk.9.add.0\"]"), 400, "blk.9.add.0");
    assert_refused(bind_to("plus", ", \"components\": [\"mul\"]"), 400, "computes add");
    assert_refused(bind_to("plus", ", \"components\": []"), 400, "name a component");
    assert_refused(bind_to("plus", ", \"span\": [\"blk.0.add.0\", \"blk.0.add.1\"]"), 400, "no span");
    ck_assert_uint_eq(bound_slots("plus"), 0);
}
END_TEST

START_TEST(a_new_version_takes_over_the_bindings_if_it_may)
{
    const char *stock = completion();
    register_and_bind("plus", stub_of("add"));
    set_mode("warn");
    registered("plus", wrong_add());
    ck_assert_str_ne(completion(), stock);
    set_mode("strict");
    registered("plus", wrong_add());
    ck_assert_uint_eq(bound_slots("plus"), 0);
    ck_assert_str_eq(completion(), stock);
}
END_TEST

START_TEST(bindings_outlive_a_worker_that_was_killed)
{
    set_mode("off");
    register_and_bind("wrong", wrong_add());
    const char *bound = completion();
    pid_t worker = tiny_model_worker(host->pid);
    kill(worker, SIGKILL);
    test_wait_until(kill(worker, 0) != 0);
    ck_assert_str_eq(completion(), bound);
}
END_TEST

START_TEST(parity_that_ran_no_kernel_fails)
{
    host->flags = TEST_HEADERS("--model", weights, "--threads", "1", "--no-tuned-kernels");
    test_host_restart(host);
    lab_parity parity = run_parity();
    ck_assert(!parity.passed);
    assert_contains(parity.findings.items[0].message.ptr, "no kernel ran");
}
END_TEST

START_TEST(bench_runs_the_kernels_on_one_side_only)
{
    lab_bench bench;
    register_and_bind("plus", stub_of("add"));
    decode_reply(test_post(host, LAB "/bench", JSON({"context_length": 40, "tokens": 5, "rounds": 3})), 200, lab_bench,
                           &bench);
    ck_assert_int_eq(bench.context_length, 40);
    ck_assert_int_eq(bench.kernel_calls, 72); /* 3 rounds of 5 tokens and a warm-up, at 4 slots */
    ck_assert(bench.stock.runs.count == 3 && bench.bound.runs.count == 3);
    ck_assert(0 < bench.bound.min && bench.bound.min <= bench.bound.tok_s && bench.bound.tok_s <= bench.bound.max);
    ck_assert_double_eq_tol(bench.delta_tok_s, bench.bound.tok_s - bench.stock.tok_s, 1e-6);
    decode_reply(test_post(host, LAB "/bench", NULL), 200, lab_bench, &bench);
    ck_assert_int_eq(bench.context_length, 128);
    assert_refused(test_post(host, LAB "/bench", JSON({"context_length": 512})), 400, "do not fit");
    assert_refused(test_post(host, LAB "/bench", JSON({"context_length": 0})), 400, "context_length");
}
END_TEST

START_TEST(lab_runs_and_completions_take_turns)
{
    const char *stock = completion(), *digest = logits();
    test_stream *bench = test_stream_post(host, LAB "/bench", JSON({"tokens": 100}));
    test_stream *parity = test_stream_post(host, LAB "/parity/run", NULL);
    ck_assert_str_eq(completion(), stock);
    assert_status(test_stream_finish(bench), 200);
    ck_assert_str_eq(test_text_at(test_stream_finish(parity).json, "/logits_sha256"), digest);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lab_bindings");
    TCase *tests = lab_case(suite, "bindings");
    tcase_add_test(tests, clearing_restores_the_logits_bit_for_bit);
    tcase_add_test(tests, a_binding_changes_what_an_agent_says);
    tcase_add_test(tests, a_slot_is_bound_alone);
    tcase_add_test(tests, a_span_is_computed_by_one_kernel);
    tcase_add_test(tests, a_bad_request_binds_nothing);
    tcase_add_test(tests, a_new_version_takes_over_the_bindings_if_it_may);
    tcase_add_test(tests, bindings_outlive_a_worker_that_was_killed);
    tcase_add_test(tests, parity_that_ran_no_kernel_fails);
    tcase_add_test(tests, bench_runs_the_kernels_on_one_side_only);
    tcase_add_test(tests, lab_runs_and_completions_take_turns);
    return suite;
}
