/* A Host with a model, and the steps that the lab's tests take with it. */
#ifndef TESTS_HANDLERS_LAB_TABLE_H
#define TESTS_HANDLERS_LAB_TABLE_H

#include "lab_types.h"
#include "tests/support/host.h"
#include "tests/support/tiny_model.h"

#define LAB "/lab/v1"

extern test_host *host;
extern const char *weights;

/* Adds a case whose tests each get a Host with the tiny model. */
TCase *lab_case(Suite *suite, const char *name);

const char *quoted(const char *text);
const char *replaced(const char *text, const char *old, const char *new);
const char *stub_of(const char *op);

/* The stub for `add` but for a sign, and the same stub with `statement` before each call's work. */
const char *wrong_add(void);
const char *add_that_does(const char *statement);

test_reply offer(const char *name, const char *source);
lab_report registered(const char *name, const char *source);

/* `places` is further members of the request, each after a comma. */
test_reply bind_to(const char *kernel, const char *places);
void register_and_bind(const char *name, const char *source);
void set_mode(const char *mode);

lab_graph read_graph(void);
lab_parts read_parts(void);
lab_parity run_parity(void);
size_t bound_slots(const char *kernel);

test_reply complete(void);
const char *completion(void);

#define decode_reply(reply, status, type, out) decode_reply_as((reply), (status), &type##_descriptor, (out))
void decode_reply_as(test_reply reply, int status, const oa_type *type, void *out);

#endif
