#include "tools/conifer/since.h"

#include "engine/base/clock.h"
#include "engine/base/timestamp.h"

bool since_parse(oa_str text, oa_opt_int *since, oa_error *error)
{
    since->set = true;
    if (memchr(text.ptr, ':', text.len))
        return timestamp_parse(text, &since->value, error);
    int64_t ago;
    if (!duration_parse(text, &ago, error))
        return oa_fail(error, OA_ERROR_INVALID, "%s; or give a time such as 2026-01-31T09:30:00Z", error->message);
    wall_clock clock;
    clock_init(&clock);
    since->value = clock_now(&clock) - ago;
    return true;
}
