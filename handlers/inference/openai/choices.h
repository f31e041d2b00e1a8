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

oa_str_list choices_texts(openai_texts *texts);

#endif
