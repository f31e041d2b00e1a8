/* A Host with every plane set up for the load, and what stands around it. For the test's own thread. */
#ifndef TESTS_SOAK_SITE_H
#define TESTS_SOAK_SITE_H

#include "tests/handlers/canopy/rig.h"

#define SITE_TOKEN "open-sesame"

/* What the scripted model answers to GREETING, and after any tool's result. */
#define GREETING "Say hello"
#define GREETED "Hello"
#define DONE "Done."

/* It begins to answer this, and never ends. */
#define ENDLESS "Go on for ever"

/* What a site has, and so what an errand may need. */
typedef enum site_feature {
    SITE_SCRIPTED = 1 << 0, /* the Host's model is the scripted one */
    SITE_LOCAL = 1 << 1,    /* it is a tiny GGUF */
    SITE_SANDBOX = 1 << 2,
} site_feature;

typedef struct site {
    test_host *host;
    test_proxy proxy;
    scripted_model *model;
    unsigned features;
    const char *home;
    const char *repository;
    const char *operator_credential;
    const char *write_token; /* of rack_app */
} site;

/* `model` is SITE_SCRIPTED or SITE_LOCAL. */
site *site_start(site_feature model);
void site_stop(site *self);

/* These stop the Host and the proxy, and start them again. */
void site_pause(site *self);
void site_resume(site *self);

/* Fails the test unless `conifer doctor` finds every store whole. */
void site_assert_whole(void);

/* The number in the environment variable, which is how tools/soak makes a run long, or else `usual`. */
int64_t site_setting(const char *variable, int64_t usual);

/* A number in the Host's /proc/PID/status, such as "RssAnon", which is in KiB, or "Threads". */
int64_t site_status(const site *self, const char *key);

/* A sanitizer keeps memory of its own, so that the Host's cannot be measured or capped. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SITE_IS_SANITIZED true
#else
#define SITE_IS_SANITIZED false
#endif

#endif
