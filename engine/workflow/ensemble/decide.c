/* What a run asks of its switches and gates. */
#include "engine/workflow/ensemble/ensemble.h"

#include <strings.h>
#include <time.h>

static const ensemble_arm *find_arm(const ensemble_switch *choice, oa_str value, bool any_case)
{
    for (size_t i = 0; i < choice->arms.count; i++) {
        oa_str when = choice->arms.items[i].when;
        if (!when.ptr || when.len != value.len)
            continue;
        if (oa_str_equal(when, value) || (any_case && strncasecmp(when.ptr, value.ptr, value.len) == 0))
            return &choice->arms.items[i];
    }
    return NULL;
}

const ensemble_arm *ensemble_switch_choose(const ensemble_switch *choice, oa_str value)
{
    value = oa_str_trim(value);
    const ensemble_arm *arm = find_arm(choice, value, false);
    if (!arm)
        arm = find_arm(choice, value, true);
    if (!arm && choice->arms.count > 0 && !choice->arms.items[choice->arms.count - 1].when.ptr)
        arm = &choice->arms.items[choice->arms.count - 1];
    return arm;
}

/* By the calendar, not by adding 24 hours, so that 09:00 stays 09:00 when the clocks change. */
static int64_t local_time_of_day(int64_t now_ms, int days_ahead, int64_t ms_past_midnight)
{
    time_t now = (time_t)(now_ms / 1000);
    int seconds = (int)(ms_past_midnight / 1000);
    struct tm local;
    localtime_r(&now, &local);
    local.tm_mday += days_ahead;
    local.tm_hour = seconds / 3600;
    local.tm_min = seconds / 60 % 60;
    local.tm_sec = seconds % 60;
    local.tm_isdst = -1;
    return (int64_t)mktime(&local) * 1000;
}

int64_t ensemble_gate_due(const ensemble_gate *gate, int64_t now_ms)
{
    if (gate->timing == ENSEMBLE_AT_INSTANT)
        return gate->ms;
    if (gate->timing != ENSEMBLE_AT_TIME_OF_DAY)
        return now_ms + gate->ms;
    int64_t today = local_time_of_day(now_ms, 0, gate->ms);
    return today > now_ms ? today : local_time_of_day(now_ms, 1, gate->ms);
}

bool ensemble_gate_matches(const ensemble_gate *gate, oa_str result)
{
    /* Trimmed, so that ^ready$ matches a file or a command that ends its line. */
    oa_pattern pattern = {.source = gate->matches};
    bool found = oa_pattern_matches(&pattern, oa_str_trim(result));
    oa_pattern_release(&pattern);
    return found;
}
