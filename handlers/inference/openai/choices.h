/* What OpenAI's two kinds of completion share. */
#ifndef HANDLERS_INFERENCE_OPENAI_CHOICES_H
#define HANDLERS_INFERENCE_OPENAI_CHOICES_H

#include "handlers/inference/work.h"
#include "openai_types.h"

/* Adds `n` choices of `request` to the generation, each with a seed of its own. */
void choices_add(generation *work, const model_request *request, oa_opt_int n);

oa_str choices_finish_reason(const model_reply *reply);

openai_usage choices_usage(const generation *work);

bool choices_want_usage(const openai_stream_options *options);

/* Leaves the request as it is if `limit` is unset. */
bool choices_read_limit(model_request *request, oa_opt_int limit, oa_error *error);

/* `member` is their name in the request. */
bool choices_read_texts(const openai_texts *given, const char *member, oa_arena *arena, oa_str_list *texts,
                        oa_error *error);

#endif
