/* What the clients do. Each errand uses one feature from end to end, and checks the answers. */
#ifndef TESTS_SOAK_ERRANDS_H
#define TESTS_SOAK_ERRANDS_H

#include "tests/soak/client.h"

typedef void errand_function(client *self);

typedef struct errand {
    const char *name;
    errand_function *run;
    size_t weight;  /* its share of the draws */
    unsigned needs; /* site features */
    bool is_alone;  /* two clients at it would undo each other's work */
} errand;

extern const errand errands[];
extern const size_t errand_count;

bool errand_fits(const errand *self, const site *place);

/* errands_agent.c */
errand_function errand_task, errand_change, errand_agent_file, errand_ensemble_file, errand_run, errand_gate,
    errand_session;

/* errands_host.c */
errand_function errand_look, errand_blunder, errand_hang_up, errand_peer, errand_chat, errand_store_session,
    errand_completion, errand_kernel, errand_proxy_call, errand_leg;

/* errands_stores.c */
errand_function errand_record, errand_purge, errand_commit, errand_query, errand_import, errand_note, errand_search;

#endif
