/* The graph, and the parts, ops and stubs that come from it. */
#include "tests/handlers/lab/table.h"

static const lab_node *node_named(const lab_graph *graph, const char *id)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (oa_str_is(graph->nodes.items[i].id, id))
            return &graph->nodes.items[i];
    ck_abort_msg("there is no node %s", id);
    return NULL;
}

static const char *sources_of(const lab_graph *graph, const char *id)
{
    oa_buf text = {.arena = test_arena()};
    for (const lab_edge *edge = graph->edges.items; edge < graph->edges.items + graph->edges.count; edge++)
        if (oa_str_is(edge->to, id))
            oa_buf_printf(&text, "%s=%s ", edge->slot.ptr, edge->from.ptr);
    return oa_buf_str(&text).ptr;
}

START_TEST(the_graph_is_what_the_model_computes)
{
    lab_graph graph = read_graph();
    const lab_node *gate = node_named(&graph, "blk.1.swiglu.0");
    ck_assert(gate->swappable && gate->oracle && gate->layer.value == 1 && !gate->binding.ptr);
    ck_assert_int_eq(gate->phase, LAB_NODE_PHASE_FEED_FORWARD);
    ck_assert_int_eq(node_named(&graph, "blk.0.soft_max.0")->phase, LAB_NODE_PHASE_ATTENTION);
    ck_assert(!node_named(&graph, "blk.0.rope.0")->swappable);
    const lab_node *logits = node_named(&graph, "output.mul_mat.0");
    ck_assert(!logits->layer.set && logits->phase == LAB_NODE_PHASE_OUTPUT);
    ck_assert_int_eq(logits->shape.items[0], TINY_MODEL_VOCABULARY);
    assert_str(node_named(&graph, "blk.1.mul.1")->role, "ffn_norm");
    ck_assert_str_eq(sources_of(&graph, "blk.1.mul.1"), "src0=blk.1.rms_norm.1 src1=blk.1.ffn_norm.weight ");
}
END_TEST

START_TEST(ids_are_unique_and_edges_lead_forward)
{
    lab_graph graph = read_graph();
    for (size_t i = 0; i < graph.nodes.count; i++)
        ck_assert_ptr_eq(node_named(&graph, graph.nodes.items[i].id.ptr), &graph.nodes.items[i]);
    ck_assert_uint_ge(graph.edges.count, graph.nodes.count);
    for (size_t i = 0; i < graph.edges.count; i++)
        ck_assert(node_named(&graph, graph.edges.items[i].from.ptr) < node_named(&graph, graph.edges.items[i].to.ptr));
}
END_TEST

START_TEST(parts_count_every_site_and_kernels_is_their_alias)
{
    registered("plus", stub_of("add"));
    lab_parts parts = read_parts();
    oa_buf counts = {.arena = test_arena()};
    for (size_t i = 0; i < parts.components.count; i++)
        oa_buf_printf(&counts, "%s:%d ", parts.components.items[i].op.ptr, (int)parts.components.items[i].slots);
    assert_str(oa_buf_str(&counts), "rms_norm:5 mul:5 add:4 swiglu:2 soft_max:2 mul_mat:19 rms_norm+mul:5 ");
    for (const lab_slot *slot = parts.slots.items; slot < parts.slots.items + parts.slots.count; slot++) {
        ck_assert(slot->oracle && slot->swappable);
        ck_assert(oa_str_list_contains(slot->compatible, OA_STR("plus")) == oa_str_is(slot->op, "add"));
    }
    assert_str(parts.model.architecture, "llama");
    assert_json(test_get(host, LAB "/kernels").json, test_get(host, LAB "/parts").body);
}
END_TEST

START_TEST(ops_have_the_types_that_the_model_uses)
{
    const oa_json *ops = test_get(host, LAB "/ops").json;
    ck_assert_str_eq(test_text_at(ops, "/ops/5/op"), "mul_mat");
    assert_json(test_at(ops, "/ops/5/inputs/0"), JSON({"name": "matrix", "types": ["f32", "f16"]}));
    assert_json(test_at(ops, "/ops/0/parameters"), JSON(["epsilon"]));
}
END_TEST

START_TEST(a_stub_echoes_its_op_and_an_unknown_one_is_not_found)
{
    const oa_json *stub = test_get(host, LAB "/ops/rms_norm%2Bmul/stub").json;
    ck_assert_str_eq(test_text_at(stub, "/op"), "rms_norm+mul");
    ck_assert_str_eq(test_text_at(stub, "/target"), "cpu-c");
    assert_refused(test_get(host, LAB "/ops/rope/stub"), 404, "conifer lab ops");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lab_parts");
    TCase *tests = lab_case(suite, "parts");
    tcase_add_test(tests, the_graph_is_what_the_model_computes);
    tcase_add_test(tests, ids_are_unique_and_edges_lead_forward);
    tcase_add_test(tests, parts_count_every_site_and_kernels_is_their_alias);
    tcase_add_test(tests, ops_have_the_types_that_the_model_uses);
    tcase_add_test(tests, a_stub_echoes_its_op_and_an_unknown_one_is_not_found);
    return suite;
}
