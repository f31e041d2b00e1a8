/* A Host that is killed under load loses nothing that it acknowledged, and leaves every store whole. */
#include "tests/soak/load.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_REQUESTS_IN_A_LIFE 400

START_TEST(kills_lose_nothing_acknowledged)
{
    site *place = site_start(SITE_SCRIPTED);
    load *crowd = load_new(place, true);
    int64_t kills = site_setting("SOAK_KILLS", 6);
    size_t promises = 0;
    load_run_each(crowd);
    for (int64_t round = 0; round < kills; round++) {
        load_begin(crowd, 1 + (int64_t)load_draw(crowd, MAX_REQUESTS_IN_A_LIFE));
        test_host_kill(place->host);
        load_end(crowd, CLIENT_CUT_OFF);
        /* Whichever opens a store first recovers its log, so the two take turns at being first. */
        if (round % 2 == 0)
            site_assert_whole();
        test_host_restart(place->host);
        if (round % 2 == 1)
            site_assert_whole();
        promises += load_check_promises(crowd, false);
    }
    size_t lasting = load_check_promises(crowd, true);
    ck_assert_uint_gt(lasting, 0);
    printf("%" PRId64 " kills in %" PRId64
           " requests: %zu checks held after the next start, and %zu again at the end\n",
           kills, load_requests(crowd), promises, lasting);
    load_free(crowd);
    site_stop(place);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("soak_kills");
    tcase_add_test(test_case(suite, "kills"), kills_lose_nothing_acknowledged);
    return suite;
}
