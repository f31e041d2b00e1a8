/* Chats with a model, for its tests. */
#ifndef TESTS_ENGINE_MODEL_CHATTING_H
#define TESTS_ENGINE_MODEL_CHATTING_H

#include "engine/model/model.h"
#include "tests/support/test.h"

typedef struct conversation {
    model_request request;
    model_reply reply;
    oa_error error;
    oa_str_list deltas;
    bool cancelled;
    void (*after_delta)(struct conversation *self); /* may be NULL */
} conversation;

model *chatting_open(model_options options);

/* On the worker that was built, with one thread. */
model *chatting_open_file(const char *path, int context_tokens);

conversation *chatting_start(const char *question);
void chatting_add(conversation *self, model_message message);
void chatting_offer(conversation *self, const char *name, const char *description, const char *schema);

/* An `after_delta`. */
void chatting_cancel(conversation *self);

/* Fails the test unless there is a reply, whose text came in deltas of whole characters. */
model_reply chatting_ask(model *target, conversation *self);

/* Fails the test unless the chat fails with `kind`. Returns the sentence. */
const char *chatting_refused(model *target, conversation *self, oa_error_kind kind);

#endif
