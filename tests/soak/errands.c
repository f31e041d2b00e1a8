#include "tests/soak/errands.h"

#define ERRAND(title, ...)                                           \
    {                                                                \
        .name = #title, .run = errand_##title, .weight = __VA_ARGS__ \
    }

/* clang-format off */
const errand errands[] = {
    ERRAND(task, 20, .needs = SITE_SCRIPTED),
    ERRAND(change, 10, .needs = SITE_SCRIPTED),
    ERRAND(agent_file, 10),
    ERRAND(ensemble_file, 10),
    ERRAND(run, 10, .needs = SITE_SCRIPTED),
    ERRAND(gate, 10),
    ERRAND(session, 20),
    ERRAND(look, 200),
    ERRAND(blunder, 100),
    ERRAND(hang_up, 15, .needs = SITE_SCRIPTED),
    ERRAND(peer, 10),
    ERRAND(chat, 40, .needs = SITE_SCRIPTED),
    ERRAND(store_session, 10, .needs = SITE_SCRIPTED),
    ERRAND(completion, 60, .needs = SITE_LOCAL),
#ifndef __SANITIZE_THREAD__ /* a worker that is built with it never finishes registering a kernel */
    ERRAND(kernel, 5, .needs = SITE_LOCAL | SITE_SANDBOX, .is_alone = true),
#endif
    ERRAND(proxy_call, 5),
    ERRAND(leg, 1, .needs = SITE_SANDBOX),
    ERRAND(record, 20),
    ERRAND(purge, 2),
    ERRAND(commit, 2, .is_alone = true),
    ERRAND(query, 20),
    ERRAND(import, 5),
    ERRAND(note, 10),
    ERRAND(search, 20),
};
/* clang-format on */

const size_t errand_count = OA_COUNT(errands);

bool errand_fits(const errand *self, const site *place)
{
    return (self->needs & ~place->features) == 0;
}
