/* The journal's history as one sequence: the record of acts, merged by time with every module's history_ view. */
#ifndef ENGINE_JOURNAL_EXPORT_H
#define ENGINE_JOURNAL_EXPORT_H

#include "records_types.h"

typedef struct journal_export_request {
    oa_opt_int since;  /* leaves out what is older */
    oa_str_list kinds; /* unless empty, only these: "session.ended", or "session" for all of its kinds */
    /* Gets each entry, oldest first, for the length of the call. Returning false ends the export early. */
    bool (*take)(void *context, const records_entry *entry);
    void *context;
} journal_export_request;

/* Reads one moment of the journal in `home`, and changes nothing. A Host may be running there, or not. */
bool journal_export(const char *home, const journal_export_request *request, oa_error *error);

#endif
