/* Kernels that crash, hang or reach out. */
#include "tests/handlers/lab/table.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

static void expect_fault(const char *statement, const char *complaint)
{
    const char *stock = completion();
    register_and_bind("good", stub_of("mul"));
    set_mode("off");
    register_and_bind("bad", add_that_does(statement));
    assert_refused(complete(), 503, test_format("the kernel bad %s", complaint));
    ck_assert_str_eq(completion(), stock);
    ck_assert_uint_eq(bound_slots("bad"), 0);
    ck_assert_uint_eq(bound_slots("good"), 5);
    ck_assert(run_parity().passed);
    assert_refused(bind_to("bad", ""), 409, complaint);
}

static const struct {
    const char *statement, *complaint;
} faults[] = {
    {"*(volatile int *)8 = 0", "crashed on a bad address"},
    {"abort()", "crashed on abort()"},
    {"__builtin_trap()", "crashed on a trap"},
    {"exit(0)", "called exit()"},
    {"for (;;) *(volatile char *)__builtin_alloca(512) = 0", "crashed on a bad address or a full stack"},
    {"for (;;) usleep(1000)", "hung"},
};

START_TEST(a_fault_fails_one_request)
{
    expect_fault(faults[_i].statement, faults[_i].complaint);
}
END_TEST

START_TEST(a_kernel_cannot_write_a_file)
{
    expect_fault(test_format("fopen(%s, \"w\")", quoted(test_path("written"))), "reached for a file");
    ck_assert(!test_file_exists(test_path("written")));
}
END_TEST

START_TEST(a_kernel_cannot_reach_a_server)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(server >= 0 && bind(server, (struct sockaddr *)&address, size) == 0 && listen(server, 1) == 0 &&
              getsockname(server, (struct sockaddr *)&address, &size) == 0);
    expect_fault(test_format("struct sockaddr_in to = {AF_INET, %d, {htonl(INADDR_LOOPBACK)}};"
                             "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to)",
                             address.sin_port),
                 "reached for a file, the network");
    ck_assert_int_eq(poll(&(struct pollfd){.fd = server, .events = POLLIN}, 1, 0), 0);
    close(server);
}
END_TEST

START_TEST(a_fault_while_registering_keeps_the_earlier_version)
{
    register_and_bind("plus", stub_of("add"));
    assert_refused(offer("plus", add_that_does("abort()")), 400, "assert(), so it is not registered");
    const char *early = test_format("%s__attribute__((constructor)) static void early(void) { fopen(%s, \"w\"); }",
                                    add_that_does(""), quoted(test_path("written")));
    assert_refused(offer("plus", early), 400, "reached for a file");
    ck_assert_uint_eq(bound_slots("plus"), 4);
    ck_assert(run_parity().passed);
}
END_TEST

START_TEST(a_kernel_may_allocate_and_print)
{
    register_and_bind("chatty", add_that_does("void *volatile block = malloc(1 << 24); free(block);"
                                              "printf(\"rows: %d\\n\", (int)call->output.shape[1])"));
    assert_status(complete(), 200);
    assert_contains(test_host_log(host), "rows: 33");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lab_faults");
    TCase *tests = lab_case(suite, "faults");
    tcase_add_loop_test(tests, a_fault_fails_one_request, 0, OA_COUNT(faults));
    tcase_add_test(tests, a_kernel_cannot_write_a_file);
    tcase_add_test(tests, a_kernel_cannot_reach_a_server);
    tcase_add_test(tests, a_fault_while_registering_keeps_the_earlier_version);
    tcase_add_test(tests, a_kernel_may_allocate_and_print);
    return suite;
}
