/* What the recorder's tests share. Link `recorder_rig`. */
#ifndef TESTS_HANDLERS_RECORDER_RIG_H
#define TESTS_HANDLERS_RECORDER_RIG_H

#include "tests/support/clock.h"
#include "tests/support/host.h"

#define RACKS "/recorder/v1/racks"
#define INGEST "/recorder/v1/ingest"
#define WRITE_HEADER "x-conifer-recorder-write"
#define APP RACKS "/rack_app"
#define ARM JSON({"armed": "true"})
#define DISARM JSON({"armed": "false"})
#define APP_STORE test_home_path("recorder/rack_app.db")
#define APP_KEY test_home_path("keys/rack_app")

/* A Host with a token, on a stopped clock, and its armed rack_app. */
typedef struct rig {
    test_host *host;
    const char *rack_id;
    const char *token;
    const char *session;
} rig;

/* `grant` is the body of the PUT. */
rig rig_start(const char *grant);
rig rig_arm(test_host *host, const char *rack_id, const char *grant);

/* Events as JSON, with the id evt_SEQ. `text` is the inside of a JSON string, and the reply is always "Noted." */
const char *rig_turn(int seq, const char *text);
const char *rig_gap(int seq, const char *kind);

/* A turn whose one message has this role and these parts. */
const char *rig_turn_of(int seq, const char *role, const char *parts);

/* `count` turns from `first` on, with commas between. */
const char *rig_turns(int first, int count, const char *text);

const char *rig_batch(rig self, const char *events);
test_reply rig_post(rig self, const char *body);

/* Sends the events, which have commas between, and returns the `data` of the 200. */
const oa_json *rig_ingest(rig self, const char *events);

/* The rack's row in the review, or NULL. */
const oa_json *rig_row(rig self);

/* The lines of `conifer recorder export`, which must succeed. `flag` may be NULL. */
oa_json_list rig_export(rig self, const char *flag);

/* The first turn, as the store holds it. */
const char *rig_stored_turn(rig self);

const char *rig_repeat(const char *text, size_t times);

/* Whether any file in the home has these bytes. */
bool rig_home_holds(const char *text);

#define assert_code(reply, status, code)                                   \
    do {                                                                   \
        test_reply refusal = (reply);                                      \
        assert_status(refusal, (status));                                  \
        ck_assert_str_eq(test_text_at(refusal.json, "/error/code"), code); \
        assert_json(test_at(refusal.json, "/data"), "null");               \
    } while (0)

#define assert_health(self, health) ck_assert_str_eq(test_text_at(rig_row(self), "/health"), (health))
#define assert_broken(self, reason) ck_assert_str_eq(test_text_at(rig_row(self), "/broken_reason"), (reason))

#endif
