/* The parts of a model_request that every protocol builds alike. */
#ifndef HANDLERS_INFERENCE_REQUEST_H
#define HANDLERS_INFERENCE_REQUEST_H

#include "engine/model/model.h"

/* Reads the members of Sampling from `settings`, which lies at the JSON pointer `at` and may be NULL. */
bool request_read_sampling(model_request *request, const oa_json *settings, const char *at, oa_arena *arena,
                           oa_error *error);

/* A limit as clients write it, where anything below 1 is none. */
int64_t request_token_limit(oa_opt_int limit);

/* By its name, where a developer is the system. */
model_role request_role(oa_str name);

/* Adds one part of a message's content. Fails for one that holds no text. */
bool request_add_part(oa_buf *content, oa_str type, oa_str text, oa_error *error);

/* `parameters` may be NULL or null. */
bool request_add_tool(model_request *request, model_tool offered, oa_arena *arena, oa_error *error);

/* Applies a `tool_choice` that is "none", "auto" or "required", or one that names a tool. */
bool request_set_tool_mode(model_request *request, oa_str mode, oa_error *error);
bool request_require_tool(model_request *request, oa_str name, oa_error *error);

/* Keeps only the tools of these names, as `allowed_tools` asks. */
bool request_allow_tools(model_request *request, oa_str_list names, oa_arena *arena, oa_error *error);

/* Asks for JSON. `schema` may be NULL or null. */
bool request_set_json(model_request *request, const oa_json *schema, oa_error *error);

/* Gives ids to earlier calls that have none, and to their results in the same order. */
void request_pair_calls(model_request *request, oa_arena *arena);

/* Fails if the request uses `feature`, which would otherwise be ignored in silence. */
bool request_lacks(bool is_used, const char *feature, oa_error *error);

#endif
