#include "tests/soak/load.h"

#include <pthread.h>
#include <unistd.h>

#define CLIENTS 8
#define POLL_MICROSECONDS 1000

typedef struct worker {
    load *load;
    client client;
    pthread_t thread;
} worker;

struct load {
    const site *site;
    worker workers[CLIENTS];
    client own; /* of the test's thread */
    size_t total_weight;
    atomic_bool *is_taken; /* for each errand that is run alone */
    atomic_bool is_ending;
};

static size_t weight_of(const load *self, size_t index)
{
    return errand_fits(&errands[index], self->site) ? errands[index].weight : 0;
}

load *load_new(const site *place, bool takes_promises)
{
    load *self = OA_NEW(test_arena(), load);
    self->site = place;
    self->is_taken = OA_NEW_ARRAY(test_arena(), atomic_bool, errand_count);
    for (size_t i = 0; i < errand_count; i++)
        self->total_weight += weight_of(self, i);
    for (int i = 0; i <= CLIENTS; i++) {
        client *user = i < CLIENTS ? &self->workers[i].client : &self->own;
        client_open(user, place, i, site_setting("SOAK_SEED", 1));
        user->takes_promises = takes_promises;
    }
    return self;
}

void load_free(load *self)
{
    for (int i = 0; i < CLIENTS; i++)
        client_close(&self->workers[i].client);
    client_close(&self->own);
}

int64_t load_requests(const load *self)
{
    int64_t requests = self->own.requests;
    for (int i = 0; i < CLIENTS; i++)
        requests += self->workers[i].client.requests;
    return requests;
}

static size_t draw_errand(const load *self, client *user)
{
    size_t index = 0;
    for (size_t lot = client_draw(user, self->total_weight); lot >= weight_of(self, index); index++)
        lot -= weight_of(self, index);
    return index;
}

static void *work(void *argument)
{
    worker *self = argument;
    while (!self->load->is_ending && !self->client.failed) {
        size_t index = draw_errand(self->load, &self->client);
        if (errands[index].is_alone && atomic_exchange(&self->load->is_taken[index], true))
            continue;
        errands[index].run(&self->client);
        self->load->is_taken[index] = false;
        oa_arena_reset(&self->client.arena);
    }
    return NULL;
}

static void assert_sound(const load *self, const client *user)
{
    if (!user->failed)
        return;
    oa_str log = oa_cstr(test_host_log(self->site->host));
    const char *report = strstr(log.ptr, "Sanitizer");
    ck_abort_msg("%s\n%.1800s", user->fault, report ? report : "");
}

void load_begin(load *self, int64_t requests)
{
    int64_t goal = load_requests(self) + requests;
    self->is_ending = false;
    for (int i = 0; i < CLIENTS; i++) {
        self->workers[i].load = self;
        ck_assert_int_eq(pthread_create(&self->workers[i].thread, NULL, work, &self->workers[i]), 0);
    }
    while (load_requests(self) < goal) {
        usleep(POLL_MICROSECONDS);
        for (int i = 0; i < CLIENTS; i++)
            assert_sound(self, &self->workers[i].client);
    }
}

void load_await_fault(const load *self)
{
    for (int i = 0; !self->workers[i].client.failed; i = (i + 1) % CLIENTS)
        usleep(POLL_MICROSECONDS);
}

void load_end(load *self, const char *excuse)
{
    self->is_ending = true;
    for (int i = 0; i < CLIENTS; i++) {
        client *user = &self->workers[i].client;
        pthread_join(self->workers[i].thread, NULL);
        if (excuse && strstr(user->fault, excuse))
            user->failed = false;
        assert_sound(self, user);
    }
}

const char *load_try(load *self, errand_function *run)
{
    run(&self->own);
    oa_arena_reset(&self->own.arena);
    return atomic_exchange(&self->own.failed, false) ? test_format("%s", self->own.fault) : NULL;
}

void load_run_each(load *self)
{
    for (size_t i = 0; i < errand_count; i++) {
        const char *fault = errand_fits(&errands[i], self->site) ? load_try(self, errands[i].run) : NULL;
        ck_assert_msg(!fault, "%s: %s", errands[i].name, fault);
    }
}

size_t load_check_promises(load *self, bool all)
{
    size_t tried = 0;
    for (int i = 0; i <= CLIENTS; i++) {
        client *user = i < CLIENTS ? &self->workers[i].client : &self->own;
        tried += client_check_promises(user, all);
        ck_assert_msg(!user->failed, "something acknowledged was lost: %s", user->fault);
    }
    return tried;
}

size_t load_draw(load *self, size_t bound)
{
    return client_draw(&self->own, bound);
}
