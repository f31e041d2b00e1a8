/* A client of Hugging Face's model hub, or of a mirror. For one thread at a time. */
#ifndef ENGINE_MODEL_PULL_HUB_H
#define ENGINE_MODEL_PULL_HUB_H

#include "oa/http.h"

#include "engine/model/pull/progress.h"

typedef struct hub {
    oa_arena *arena; /* for all results */
    oa_http *http;
    oa_str endpoint; /* without a last slash */
    oa_str token;    /* may be empty; never follows a redirect to another origin */
    pull_progress progress;
} hub;

typedef struct hub_file {
    oa_str repository;
    oa_str path;
    int64_t size;
    oa_str checksum; /* as the hub gave it, so not always a checksum: see checksum.h */
} hub_file;

typedef struct hub_file_list {
    OA_LIST_OF(hub_file);
} hub_file_list;

/* Reads HF_ENDPOINT and HF_TOKEN. */
bool hub_open(hub *self, pull_progress progress, oa_arena *arena, oa_error *error);
void hub_close(hub *self);

/* Every file on the repository's main branch. */
bool hub_list(hub *self, oa_str repository, hub_file_list *files, oa_error *error);

/* A request for a file's content, to which the caller adds its callbacks. */
oa_http_request hub_file_request(const hub *self, const hub_file *file);

/* Explains a reply that is no success, and returns false. */
bool hub_fail(const hub *self, const oa_http_reply *reply, oa_error *error);

#endif
