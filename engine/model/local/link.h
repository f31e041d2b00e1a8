/* One run of the worker program, and the Host's end of the protocol in contracts/worker.yaml. */
#ifndef ENGINE_MODEL_LOCAL_LINK_H
#define ENGINE_MODEL_LOCAL_LINK_H

#include "engine/base/process.h"
#include "engine/model/waiting.h"
#include "worker_types.h"

/* For one thread at a time, but any may ask worker_link_is_alive(). */
typedef struct worker_link worker_link;

worker_link *worker_link_start(const process_command *command, oa_error *error);

/* Ends the worker if need be, and frees the link. Takes NULL. */
void worker_link_stop(worker_link *self);

bool worker_link_is_alive(worker_link *self);

/* After OA_ERROR_UNAVAILABLE from either of these, the link is only good for stopping. */
bool worker_link_send(worker_link *self, const worker_command *command, oa_arena *arena, oa_error *error);
bool worker_link_receive(worker_link *self, cancellation cancel, oa_arena *arena, worker_event *event, oa_error *error);

#endif
