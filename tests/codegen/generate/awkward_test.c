/* Generated code, compiled and run. */
#include "awkward_server.h"
#include "oa/server.h"
#include "tests/codegen/loopback.h"

#define DECODE(type, value, text)                                                                 \
    type value;                                                                                   \
    oa_error value##_error;                                                                       \
    assert_ok(type##_decode(oa_cstr(text), test_arena(), &value, &value##_error), value##_error); \
    assert_json(type##_to_json(&value, test_arena()), text)

int awkward_post_uploads(awkward_post_uploads_call *call)
{
    oa_str body = call->body ? oa_str_format(call->arena, "width %d", (int)call->body->width) : call->bytes;
    return awkward_post_uploads_ok(call, oa_str_format(call->arena, "%.*s as %.*s, %d, %zu, %d", OA_STR_ARG(body),
                                                       OA_STR_ARG(call->media_type), (int)call->default_,
                                                       call->where.count, call->span ? (int)call->span->width : 0));
}

START_TEST(names_that_c_refuses_keep_their_spelling_on_the_wire)
{
    DECODE(awkward_keywords, names,
           JSON({"enum" : "a", "class" : false, "linux" : 0, "content-type" : "b", "content_type" : "c", "3d" : 0.1, "extra" : "d", "unnamed" : [ {"x" : null} ]}));
    assert_str(names.enum_, "a");
    ck_assert(names.class_.set && !names.class_.value && names.linux_.set);
    assert_str(names.content_type, "b");
    ck_assert_uint_eq(names.extra.count, 1);
}

START_TEST(punctuation_makes_distinct_enumerators)
{
    assert_str(awkward_operator_name(AWKWARD_OPERATOR_GT_EQ), ">=");
    ck_assert_int_eq(awkward_operator_named(OA_STR("off")), AWKWARD_OPERATOR_OFF);
    ck_assert_int_ne(awkward_operator_named(OA_STR("")), 0);
    ck_assert_int_eq(awkward_operator_named(OA_STR("<")), 0);
}

START_TEST(absent_null_and_zero_differ)
{
    DECODE(awkward_counts, absent, JSON({"sure" : 9007199254740993, "maybe" : null}));
    DECODE(awkward_counts, null, JSON({"sure" : 0, "maybe" : 0, "either" : null, "tags" : []}));
    ck_assert(absent.sure == 9007199254740993 && !absent.maybe.set && !absent.either_is_null && !absent.tags.items);
    ck_assert(null.maybe.set && !null.either.set && null.either_is_null && null.tags.items);
}

START_TEST(every_violation_is_listed)
{
    awkward_counts counts;
    oa_error error;
    ck_assert(!awkward_counts_decode(OA_STR(JSON({"sure" : 1.5, "tags" : [ "a", 2, "c" ], "a/b" : 1})), test_arena(),
                                            &counts, &error));
    static const char *const paths[] = {"/sure", "/tags", "/tags/1", "/a~1b", "/maybe"};
    oa_str_list found = {0};
    for (size_t i = 0; i < error.violations.count; i++)
        OA_APPEND(test_arena(), &found, error.violations.items[i].path);
    ck_assert_uint_eq(found.count, OA_COUNT(paths));
    for (size_t i = 0; i < OA_COUNT(paths); i++)
        ck_assert_msg(oa_str_list_contains(found, oa_cstr(paths[i])), "nothing at %s", paths[i]);
}

START_TEST(a_type_may_hold_itself)
{
    DECODE(awkward_node, node,
           "{\"name\": \"a\", \"next\": {\"name\": \"b\\u0000c\", \"by_name\": {\"k\": {\"name\": \"d\"}}}}");
    ck_assert_uint_eq(node.next->name.len, 3);
    assert_str(node.next->by_name->extra.items[0].value.name, "d");
}

START_TEST(a_union_of_heirs_goes_by_the_discriminator_of_their_base)
{
    DECODE(awkward_companion, companion, JSON({"kind" : "Dog"}));
    ck_assert_int_eq(companion.which, AWKWARD_COMPANION_IS_DOG);
}

START_TEST(a_discriminator_chooses_by_schema_name)
{
    DECODE(awkward_shape, shape, JSON({"kind" : "Square", "width" : 2, "radius" : 1}));
    ck_assert_int_eq(shape.which, AWKWARD_SHAPE_IS_SQUARE);
    ck_assert_int_eq(shape.square.width, 2);
}

static const char *post(const char *query, const char *media_type, const char *body)
{
    oa_error error;
    oa_server *server = oa_server_start(&(oa_server_options){.listeners = &(oa_listener){0},
                                                             .listener_count = 1,
                                                             .mounts = &(oa_mount){.table = &awkward_routes},
                                                             .mount_count = 1},
                                        &error);
    assert_ok(server, error);
    const char *reply = loopback_post(oa_server_port(server, 0), test_format("/uploads%s", query), media_type, body);
    oa_server_stop(server);
    return reply;
}

START_TEST(other_media_types_reach_the_handler_as_bytes)
{
    ck_assert_str_eq(post("", "application/json", JSON({"width" : 3})), "200 width 3 as application/json, 7, 0, 0");
    ck_assert_str_eq(post("", "application/xml; a=b", "<w/>"), "200 <w/> as application/xml; a=b, 7, 0, 0");
    ck_assert_str_eq(post("", "image/png", "PNG"), "200 PNG as image/png, 7, 0, 0");
    assert_contains(post("", "text/csv", "a,b"), "415 ");
    assert_contains(post("", "application/json", JSON({"width" : 0})), "400 ");
}

START_TEST(structured_parameters_are_typed)
{
    assert_contains(post("?default=1&where=%5B4,5%5D&span%5Bwidth%5D=6", "image/png", "x"), ", 1, 2, 6");
    assert_contains(post("?where=%5Btrue%5D", "image/png", "x"), "\"/query/where/0\"");
    assert_contains(post("?where=4,5", "image/png", "x"), "\"/query/where\"");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("awkward");
    TCase *tests = test_case(suite, "awkward");
    tcase_add_test(tests, names_that_c_refuses_keep_their_spelling_on_the_wire);
    tcase_add_test(tests, punctuation_makes_distinct_enumerators);
    tcase_add_test(tests, absent_null_and_zero_differ);
    tcase_add_test(tests, every_violation_is_listed);
    tcase_add_test(tests, a_type_may_hold_itself);
    tcase_add_test(tests, a_union_of_heirs_goes_by_the_discriminator_of_their_base);
    tcase_add_test(tests, a_discriminator_chooses_by_schema_name);
    tcase_add_test(tests, other_media_types_reach_the_handler_as_bytes);
    tcase_add_test(tests, structured_parameters_are_typed);
    return suite;
}
