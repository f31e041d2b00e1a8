#include "handlers/problem.h"

#include "oa/server.h"

control_error_reply problem_of_error(const oa_error *error, int status, oa_arena *arena)
{
    control_problem problem = {.code = oa_cstr(oa_status_code(status)), .message = oa_cstr(error->message)};
    for (size_t i = 0; i < error->violations.count; i++) {
        const oa_violation *violation = &error->violations.items[i];
        OA_APPEND(arena, &problem.violations,
                  (control_violation){.path = violation->path, .message = violation->message});
    }
    return (control_error_reply){.error = problem};
}

int problem_send(oa_exchange *exchange, int status, const oa_error *error)
{
    control_error_reply reply = problem_of_error(error, status, oa_exchange_arena(exchange));
    return oa_reply_json(exchange, status, &control_error_reply_descriptor, &reply);
}
