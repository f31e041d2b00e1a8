#include "engine/base/durable.h"
#include "tests/engine/tools/workshop.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static oa_error error;
static tools_outcome outcome;

static void set_up(void)
{
    test_write_file("root/f", "old\n");
    workshop_open(NULL);
}

static oa_str stage_text(const char *text)
{
    return stage("write_file", test_format("{\"path\": \"f\", \"content\": \"%s\\n\"}", text));
}

static tools_change_state state_of(oa_str id)
{
    assert_ok(pending_find(shop.parts.pending, id, test_arena(), &outcome, &error), error);
    return outcome.state;
}

static void assert_unapprovable(oa_str id, oa_error_kind kind, const char *part)
{
    ck_assert(!pending_approve(shop.parts.pending, id, PENDING_BY_PERSON, test_arena(), &outcome, &error));
    assert_contains(error.message, part);
    ck_assert_int_eq(error.kind, kind);
}

static bool undo(oa_str id)
{
    return pending_undo(shop.parts.pending, id, test_arena(), &outcome, &error);
}

START_TEST(a_change_expires_an_hour_after_staging_whatever_restarts_come)
{
    oa_str id = stage_text("new");
    clock_advance(&shop.clock, MS_PER_HOUR - 1);
    workshop_open(NULL);
    ck_assert_uint_eq(queued().count, 1);
    clock_advance(&shop.clock, 1);
    assert_unapprovable(id, OA_ERROR_NOT_FOUND, "it is expired");
    assert_done(use_path("read_file", "f"), "old\n");
    ck_assert_uint_eq(queued().count, 0);
}
END_TEST

START_TEST(a_held_change_waits_and_then_gets_a_fresh_hour)
{
    oa_str id = stage_text("new"), subject = _i ? id : shop.caller.session;
    pending_hold(shop.parts.pending, subject);
    clock_advance(&shop.clock, MS_PER_DAY);
    ck_assert_int_eq(state_of(id), TOOLS_CHANGE_STATE_STAGED);
    pending_release(shop.parts.pending, subject);
    clock_advance(&shop.clock, MS_PER_HOUR - 1);
    ck_assert_int_eq(state_of(id), TOOLS_CHANGE_STATE_STAGED);
    clock_advance(&shop.clock, 1);
    ck_assert_int_eq(state_of(id), TOOLS_CHANGE_STATE_EXPIRED);
}
END_TEST

START_TEST(a_file_that_has_appeared_or_gone_is_a_conflict)
{
    oa_str edit = stage_text("new"), create = use_path("write_file", "g").change;
    ck_assert_int_eq(rename("root/f", "root/g"), 0);
    assert_unapprovable(edit, OA_ERROR_CONFLICT, "f has changed");
    assert_unapprovable(create, OA_ERROR_CONFLICT, "g has changed");
    assert_file("root/g", "old\n");
    ck_assert(!test_file_exists("root/f"));
    ck_assert_int_eq(rename("root/g", "root/f"), 0);
    approve(edit);
}
END_TEST

START_TEST(a_link_that_appears_after_staging_is_not_followed)
{
    oa_str outward = use_path("write_file", "a/new").change, inward = use_path("write_file", "b/new").change;
    test_write_file("outside/x", "");
    test_write_file("root/inside/x", "");
    ck_assert(symlink("../outside", "root/a") == 0 && symlink("inside", "root/b") == 0);
    assert_unapprovable(outward, OA_ERROR_DENIED, "outside the root");
    assert_unapprovable(inward, OA_ERROR_CONFLICT, "has changed");
    ck_assert(!test_file_exists("outside/new") && !test_file_exists("root/inside/new"));
}
END_TEST

START_TEST(changes_to_one_file_apply_in_order_and_undo_in_reverse)
{
    oa_str first = stage_text("one"), second = stage_text("two");
    assert_contains(queued().items[1].diff.ptr, "-one\n+two\n");
    assert_unapprovable(second, OA_ERROR_CONFLICT, test_format("builds on %s", first.ptr));
    approve(first);
    approve(second);
    ck_assert(!undo(first) && error.kind == OA_ERROR_CONFLICT);
    assert_ok(undo((oa_str){0}), error);
    assert_file("root/f", "one\n");
    assert_ok(undo((oa_str){0}), error);
    assert_file("root/f", "old\n");
    ck_assert(!undo((oa_str){0}) && error.kind == OA_ERROR_NOT_FOUND);
}
END_TEST

START_TEST(undo_brings_back_a_deleted_file_and_removes_a_created_one)
{
    ck_assert_int_eq(chmod("root/f", 0710), 0);
    oa_str deleted = use_path("delete_file", "f").change, created = use_path("write_file", "g").change;
    approve(deleted);
    approve(created);
    assert_ok(undo(deleted) && undo(created), error);
    assert_file("root/f", "old\n");
    struct stat status;
    ck_assert(stat("root/f", &status) == 0 && (status.st_mode & 0777) == 0710 && !test_file_exists("root/g"));
}
END_TEST

START_TEST(a_pre_image_is_dropped_after_thirty_days)
{
    oa_str id = stage_text("new");
    approve(id);
    clock_advance(&shop.clock, 31 * MS_PER_DAY);
    approve(use_path("write_file", "g").change);
    ck_assert(!undo(id));
    assert_contains(error.message, "too old");
    assert_file("root/f", "new\n");
}
END_TEST

START_TEST(a_host_with_fewer_grants_or_another_root_does_not_approve)
{
    oa_str id = stage_text("new");
    workshop_open("write:docs");
    assert_unapprovable(id, OA_ERROR_DENIED, "--grant write:docs --grant write:f");
    shop.parts.serve_flags = oa_cstr(test_format(" --upstream-model %0500d", 0));
    workshop_open("write:docs");
    assert_unapprovable(id, OA_ERROR_DENIED, "cannot write f: it is not granted; start the Host with that grant");
    test_write_file("other/f", "old\n");
    shop.root = "other";
    workshop_open(NULL);
    assert_unapprovable(id, OA_ERROR_CONFLICT, test_format("--root %s", test_path("root")));
    assert_file("root/f", "old\n");
    assert_file("other/f", "old\n");
}
END_TEST

static const struct {
    const char *journaled, *on_disk;
    tools_change_state settled;
} crashes[] = {
    {"applying", "old\n", TOOLS_CHANGE_STATE_STAGED},
    {"applying", "new\n", TOOLS_CHANGE_STATE_APPROVED},
    {"undoing", "new\n", TOOLS_CHANGE_STATE_APPROVED},
    {"undoing", "old\n", TOOLS_CHANGE_STATE_UNDONE},
};

START_TEST(after_a_crash_the_file_says_whether_it_was_written)
{
    oa_str id = stage_text("new");
    sql *db = journal_write(shop.journal);
    sql_run(db, "UPDATE changes SET state = ?", crashes[_i].journaled);
    assert_ok(journal_end(db, &error), error);
    test_write_file("root/f", crashes[_i].on_disk);
    test_write_file("root/" DURABLE_DRAFT "1", "ne");
    test_write_file("state/" DURABLE_DRAFT "2", "old\n");
    workshop_open(NULL);
    ck_assert(!test_file_exists("root/" DURABLE_DRAFT "1") && !test_file_exists("state/" DURABLE_DRAFT "2"));
    ck_assert_int_eq(state_of(id), crashes[_i].settled);
    assert_file("root/f", crashes[_i].on_disk);
}
END_TEST

static void *try_to_approve(void *id)
{
    oa_arena arena = {0};
    tools_outcome own;
    oa_error lost;
    bool won = pending_approve(shop.parts.pending, *(oa_str *)id, PENDING_BY_PERSON, &arena, &own, &lost);
    oa_arena_free(&arena);
    return won ? id : NULL;
}

START_TEST(of_racing_approvals_one_wins_and_a_waiter_wakes)
{
    oa_str id = stage_text("new");
    pthread_t threads[8];
    for (size_t i = 0; i < OA_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, try_to_approve, &id);
    assert_ok(pending_wait(shop.parts.pending, (oa_str_list){&id, 1, 0}, NULL, NULL, &error), error);
    assert_file("root/f", "new\n");
    int winners = 0;
    for (size_t i = 0; i < OA_COUNT(threads); i++) {
        void *won;
        pthread_join(threads[i], &won);
        winners += won != NULL;
    }
    ck_assert_int_eq(winners, 1);
}
END_TEST

START_TEST(a_wait_ends_when_it_is_cancelled_or_the_host_stops)
{
    oa_str id = stage_text("new");
    ck_assert(!pending_wait(shop.parts.pending, (oa_str_list){&id, 1, 0}, once_file_exists, "root/f", &error));
    pending_interrupt(shop.parts.pending);
    ck_assert(!pending_wait(shop.parts.pending, (oa_str_list){&id, 1, 0}, NULL, NULL, &error));
    ck_assert_int_eq(error.kind, OA_ERROR_CANCELLED);
}
END_TEST

START_TEST(git_applies_a_diff_to_the_same_result)
{
    test_write_file("root/a dir/crlf", "one\r\n-- two\r\nno ending");
    stage("edit_file", JSON({"path": "a dir/crlf", "old": "-- two\nno", "new": "++ 2\nstill no"}));
    use_path("write_file", "new/file");
    use_path("write_file", "odd\\n@@ \\\"\\\\\\n+é");
    use_path("delete_file", "f");
    host_pending_change_list changes = queued();
    ck_assert(changes.items[0].added_lines.value == 2 && changes.items[0].removed_lines.value == 2);
    ck_assert_int_eq(changes.items[2].added_lines.value, 1);
    ck_assert_int_eq(test_run("cp", "-r", "root", "copy").status, 0);
    for (size_t i = 0; i < changes.count; i++) {
        test_write_file("patch", changes.items[i].diff.ptr);
        test_output applied = test_run("git", "-C", "copy", "apply", "../patch");
        ck_assert_msg(applied.status == 0, "%s", applied.err);
        approve(changes.items[i].id);
    }
    ck_assert_int_eq(test_run("diff", "-r", "root", "copy").status, 0);
}
END_TEST

START_TEST(a_conflict_names_its_true_cause)
{
    oa_str first = stage_text("one"), second = stage_text("two");
    assert_ok(pending_discard(shop.parts.pending, first, (oa_str){0}, test_arena(), &outcome, &error), error);
    assert_unapprovable(second, OA_ERROR_CONFLICT, test_format("builds on %s, which is discarded", first.ptr));
    oa_str create = use_path("write_file", "g").change;
    ck_assert_int_eq(mkdir("root/g", 0700), 0);
    assert_unapprovable(create, OA_ERROR_CONFLICT, "g is a folder");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pending");
    TCase *tests = workshop_case(suite, "pending");
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, a_change_expires_an_hour_after_staging_whatever_restarts_come);
    tcase_add_loop_test(tests, a_held_change_waits_and_then_gets_a_fresh_hour, 0, 2);
    tcase_add_test(tests, a_file_that_has_appeared_or_gone_is_a_conflict);
    tcase_add_test(tests, a_link_that_appears_after_staging_is_not_followed);
    tcase_add_test(tests, changes_to_one_file_apply_in_order_and_undo_in_reverse);
    tcase_add_test(tests, undo_brings_back_a_deleted_file_and_removes_a_created_one);
    tcase_add_test(tests, a_pre_image_is_dropped_after_thirty_days);
    tcase_add_test(tests, a_host_with_fewer_grants_or_another_root_does_not_approve);
    tcase_add_loop_test(tests, after_a_crash_the_file_says_whether_it_was_written, 0, OA_COUNT(crashes));
    tcase_add_test(tests, of_racing_approvals_one_wins_and_a_waiter_wakes);
    tcase_add_test(tests, a_wait_ends_when_it_is_cancelled_or_the_host_stops);
    tcase_add_test(tests, git_applies_a_diff_to_the_same_result);
    tcase_add_test(tests, a_conflict_names_its_true_cause);
    return suite;
}
