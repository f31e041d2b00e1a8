/* The two halves of oa_client_call() that stand apart from the transfer. */
#ifndef OA_CLIENT_CALL_H
#define OA_CLIENT_CALL_H

#include "oa/client.h"

/* Fills in the method, the URL, the headers and the body. */
bool oa_call_compose(const oa_client *client, const oa_call *call, oa_arena *arena, oa_http_request *request,
                     oa_error *error);

/* Sets the error for a status that is no success. */
void oa_call_explain(const oa_operation *operation, const oa_http_reply *reply, oa_arena *arena, oa_error *error);

#endif
