#include "engine/config/ticket.h"

#include "engine/base/keychain.h"
#include "engine/base/secret.h"

#include <inttypes.h>

#define TICKET_KEY "console-ticket"

bool ticket_issue(const char *home, int64_t now, oa_arena *arena, oa_str *ticket, oa_error *error)
{
    *ticket = oa_str_format(arena, "%" PRId64 "-%s", now + TICKET_LIFETIME_MS, secret_new(arena).ptr);
    return keychain_set(home, TICKET_KEY, *ticket, error);
}

static bool is_fresh(oa_str ticket, int64_t now)
{
    oa_str digits;
    int64_t expiry;
    return oa_str_split(&ticket, '-', &digits) && oa_str_to_int(digits, &expiry) && now < expiry;
}

/* Of two callers with the same ticket, only one can remove it. */
bool ticket_redeem(const char *home, int64_t now, oa_str ticket, oa_arena *arena, oa_error *error)
{
    oa_str issued;
    if (keychain_get(home, TICKET_KEY, arena, &issued, error) && secret_equal(ticket, issued) &&
        keychain_remove(home, TICKET_KEY, error) && is_fresh(issued, now))
        return true;
    return oa_fail(error, OA_ERROR_UNAUTHENTICATED, "this link has been used or has expired: run `conifer open` again");
}
