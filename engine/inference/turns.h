/* Clients' requests to the model that are under way or have just ended. In memory only; any thread may call these. */
#ifndef ENGINE_INFERENCE_TURNS_H
#define ENGINE_INFERENCE_TURNS_H

#include "engine/base/clock.h"
#include "inference_types.h"

#define TURNS_LISTED 200
#define TURNS_KEPT_MS (10 * MS_PER_MINUTE)

typedef struct turn_log turn_log;
typedef struct turn_entry turn_entry;

/* `clock` outlives the log. */
turn_log *turn_log_open(wall_clock *clock);

/* Every turn has ended. Takes NULL. */
void turn_log_close(turn_log *self);

/* Copies the session, client, route and model of `turn`. The entry is the caller's until turn_log_end(). */
turn_entry *turn_log_begin(turn_log *self, const inference_turn *turn);

/* `model` is the one that served it in the end. `tokens` may be NULL. */
void turn_log_end(turn_log *self, turn_entry *entry, inference_turn_state state, oa_str model,
                  const inference_tokens *tokens);

/* Each is an inference_turn, and the newest is first. Ended turns give way to running ones. */
oa_json_list turn_log_list(turn_log *self, oa_arena *arena);

#endif
