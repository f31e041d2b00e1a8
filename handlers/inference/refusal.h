/* Errors in the shape of the protocol that a path belongs to: OpenAI's, Ollama's or llama.cpp's. */
#ifndef HANDLERS_INFERENCE_REFUSAL_H
#define HANDLERS_INFERENCE_REFUSAL_H

#include "oa/server.h"

/* The server's oa_refusal_writer. Outside the inference routes it gives the Host's own shape. */
int inference_refuse(oa_exchange *exchange, int status, const oa_error *error);

/* Answers with `call->error`, as the last event or line if a stream has begun, and returns the status. */
#define inference_error(call) inference_fail((call)->exchange, &(call)->error)
int inference_fail(oa_exchange *exchange, const oa_error *error);

#endif
