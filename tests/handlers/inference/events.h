/* Reads a reply of server-sent events. Link `test_events`. */
#ifndef TESTS_HANDLERS_INFERENCE_EVENTS_H
#define TESTS_HANDLERS_INFERENCE_EVENTS_H

#include "tests/support/host.h"

/* The data of each event but `[DONE]`. All but an error must be of the given type. */
oa_json_list test_events(test_reply reply, const oa_type *type);

/* The strings at a JSON pointer in each value that has one there, joined. */
const char *test_joined(oa_json_list values, const char *pointer);

const oa_json *test_last(oa_json_list values);

#endif
