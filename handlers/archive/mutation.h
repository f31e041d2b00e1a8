/* The reply to a change of what the user keeps. */
#ifndef HANDLERS_ARCHIVE_MUTATION_H
#define HANDLERS_ARCHIVE_MUTATION_H

#include "annotations_types.h"
#include "handlers/handlers.h"

/* 201 for something new, and otherwise 200. */
static inline int reply_mutation(oa_exchange *exchange, const annotations_mutation *outcome)
{
    bool is_new = outcome->status == ANNOTATIONS_MUTATION_STATUS_OK && !outcome->detail;
    return reply_value(exchange, is_new ? 201 : 200, &annotations_mutation_descriptor, outcome);
}

#endif
