/* A request of the Responses protocol as a model_request. */
#ifndef HANDLERS_INFERENCE_RESPONSES_REQUEST_H
#define HANDLERS_INFERENCE_RESPONSES_REQUEST_H

#include "engine/model/model.h"
#include "responses_server.h"

/* Fails with `call->error`. */
bool responses_read_request(responses_create_response_call *call, model_request *request);

#endif
