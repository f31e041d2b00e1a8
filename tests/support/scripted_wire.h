/* The bytes that the scripted model reads and writes. It spells out its JSON, so as to share no fault with the client.
 */
#ifndef TESTS_SUPPORT_SCRIPTED_WIRE_H
#define TESTS_SUPPORT_SCRIPTED_WIRE_H

#include "tests/support/scripted_model.h"

/* False if the client leaves before its request is whole. */
bool scripted_wire_read(int fd, oa_arena *arena, oa_str *head, oa_str *body);

/* A reply in two halves, between which it may be held. A client that has gone is no error. */
void scripted_wire_begin(int fd, const scripted_reply *reply, oa_arena *arena);
void scripted_wire_end(int fd, const scripted_reply *reply, size_t request_number, oa_arena *arena);

#endif
