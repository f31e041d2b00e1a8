#include "tests/engine/model/chatting.h"

model *chatting_open(model_options options)
{
    oa_error error;
    model *opened = model_open(&options, &error);
    assert_ok(opened, error);
    return opened;
}

model *chatting_open_file(const char *path, int context_tokens)
{
    return chatting_open((model_options){
        .path = path,
        .context_tokens = context_tokens,
        .threads = 1,
        .worker_program = BUILD_DIR "/conifer-worker",
    });
}

static void keep_delta(void *context, oa_str delta)
{
    conversation *self = context;
    OA_APPEND(test_arena(), &self->deltas, oa_str_copy(test_arena(), delta));
    if (self->after_delta)
        self->after_delta(self);
}

static bool is_cancelled(void *context)
{
    return ((conversation *)context)->cancelled;
}

conversation *chatting_start(const char *question)
{
    conversation *self = OA_NEW(test_arena(), conversation);
    self->request = (model_request){.on_text = keep_delta, .is_cancelled = is_cancelled, .context = self};
    chatting_add(self, (model_message){.role = MODEL_ROLE_USER, .text = oa_cstr(question)});
    return self;
}

void chatting_add(conversation *self, model_message message)
{
    OA_APPEND(test_arena(), &self->request.messages, message);
}

void chatting_offer(conversation *self, const char *name, const char *description, const char *schema)
{
    model_tool tool = {oa_cstr(name), oa_cstr(description), schema ? test_json(schema) : NULL};
    OA_APPEND(test_arena(), &self->request.tools, tool);
}

void chatting_cancel(conversation *self)
{
    self->cancelled = true;
}

model_reply chatting_ask(model *target, conversation *self)
{
    self->deltas.count = 0;
    assert_ok(model_chat(target, &self->request, test_arena(), &self->reply, &self->error), self->error);
    oa_buf streamed = {.arena = test_arena()};
    for (size_t i = 0; i < self->deltas.count; i++) {
        ck_assert(self->deltas.items[i].len > 0 && oa_utf8_is_valid(self->deltas.items[i]));
        oa_buf_add(&streamed, self->deltas.items[i]);
    }
    ck_assert(oa_str_equal(oa_buf_str(&streamed), self->reply.text));
    return self->reply;
}

const char *chatting_refused(model *target, conversation *self, oa_error_kind kind)
{
    ck_assert(!model_chat(target, &self->request, test_arena(), &self->reply, &self->error));
    ck_assert_msg(self->error.kind == kind, "kind %d: %s", self->error.kind, self->error.message);
    return self->error.message;
}
