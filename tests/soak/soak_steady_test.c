/* Under a mixed load every answer is right, and the Host holds no more at the end than half way. */
#include "tests/soak/load.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>

#define STAGES 10

/* The idle readers of the stores come and go, with their page caches and descriptors. */
#define MEMORY_SLACK_KIB (16 << 10)
#define DESCRIPTOR_SLACK 32
#define THREAD_SLACK 8

typedef struct holdings {
    int64_t memory_kib;
    int64_t descriptors;
    int64_t threads;
} holdings;

static holdings measure(const site *place)
{
    glob_t open_files;
    ck_assert_int_eq(glob(test_format("/proc/%d/fd/*", place->host->pid), GLOB_NOSORT, NULL, &open_files), 0);
    holdings held = {site_status(place, "RssAnon"), (int64_t)open_files.gl_pathc, site_status(place, "Threads")};
    globfree(&open_files);
    return held;
}

static void assert_flat(site *place, int64_t requests)
{
    load *crowd = load_new(place, false);
    holdings held[STAGES];
    load_run_each(crowd);
    for (int stage = 0; stage < STAGES; stage++) {
        load_begin(crowd, requests / STAGES);
        load_end(crowd, NULL);
        held[stage] = measure(place);
        printf("%8" PRId64 " requests: %6" PRId64 " KiB, %3" PRId64 " descriptors, %3" PRId64 " threads\n",
               load_requests(crowd), held[stage].memory_kib, held[stage].descriptors, held[stage].threads);
        fflush(stdout);
    }
    holdings half = held[STAGES / 2 - 1], last = held[STAGES - 1];
    ck_assert_int_le(last.descriptors, half.descriptors + DESCRIPTOR_SLACK);
    ck_assert_int_le(last.threads, half.threads + THREAD_SLACK);
    if (!SITE_IS_SANITIZED)
        ck_assert_int_le(last.memory_kib, half.memory_kib + MEMORY_SLACK_KIB);
    load_free(crowd);
    site_stop(place);
}

START_TEST(a_host_with_an_upstream_stays_flat)
{
    assert_flat(site_start(SITE_SCRIPTED), site_setting("SOAK_REQUESTS", 4000));
}
END_TEST

/* A model's work is slow, so it gets a tenth of the requests. */
START_TEST(a_host_with_a_local_model_stays_flat)
{
    assert_flat(site_start(SITE_LOCAL), site_setting("SOAK_REQUESTS", 4000) / 10);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("soak_steady");
    tcase_add_test(test_case(suite, "upstream"), a_host_with_an_upstream_stays_flat);
    if (test_file_exists(BUILD_DIR "/conifer-worker"))
        tcase_add_test(test_case(suite, "local"), a_host_with_a_local_model_stays_flat);
    return suite;
}
