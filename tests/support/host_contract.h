/* Holds the Host's replies to its contracts. Only for the harness itself. */
#ifndef TESTS_SUPPORT_HOST_CONTRACT_H
#define TESTS_SUPPORT_HOST_CONTRACT_H

#include "oa/operation.h"
#include "tests/support/host.h"

/* NULL if no contract has the request's method and path. */
const oa_operation *contract_operation(const test_request *request);

/* Each fails the test on a breach. Checking a status also records it as exercised. */
void contract_check_status(const test_request *request, int status);
void contract_check_line(const test_request *request, int status, const oa_json *line);
void contract_check_reply(const test_request *request, const test_reply *reply);

#endif
