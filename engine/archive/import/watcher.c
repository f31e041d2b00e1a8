#include "engine/archive/import/watcher.h"

#include "engine/archive/import/import.h"
#include "engine/archive/import/notices.h"
#include "engine/archive/import/own_work.h"
#include "engine/archive/import/walk.h"
#include "engine/archive/import/watches.h"
#include "engine/base/log.h"

#include <inttypes.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* An agent writes in bursts, and each import is a commit. */
#define SETTLE_MS 250

/* After a failure, and where inotify cannot follow everything. */
#define RETRY_MS 30000

#define MAX_OPERATIONS 100

typedef struct operation_slot {
    oa_arena arena;
    intake_operation state;
} operation_slot;

struct watcher {
    archive *store;
    journal *history;
    const char *root;
    int bell; /* an eventfd */
    pthread_t thread;
    bool has_thread;
    atomic_bool has_work;
    atomic_bool is_importing;
    _Atomic int64_t done_bytes;
    _Atomic int64_t total_bytes;

    pthread_mutex_t lock;
    int64_t started_at;
    int64_t queued; /* how many operations ever were, and how many of them have ended */
    int64_t ended;
    operation_slot operations[MAX_OPERATIONS];

    /* The thread's own. */
    notices notices;
    uint64_t roots_hash;
    int64_t changes_due; /* these two by clock_steady(), or 0 */
    int64_t retry_due;
};

watcher *watcher_open(archive *store, journal *history, const char *root, oa_error *error)
{
    watcher *self = calloc(1, sizeof *self);
    if (!self)
        abort();
    self->store = store;
    self->history = history;
    self->root = root;
    self->has_work = true;
    self->started_at = clock_now(archive_clock(store));
    pthread_mutex_init(&self->lock, NULL);
    self->bell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (self->bell >= 0)
        return self;
    oa_error_set_errno(error, "cannot start the archive's watcher");
    watcher_close(self);
    return NULL;
}

void watcher_close(watcher *self)
{
    if (!self)
        return;
    if (self->has_thread) {
        archive_interrupt(self->store);
        eventfd_write(self->bell, 1);
        pthread_join(self->thread, NULL);
    }
    if (self->bell >= 0)
        close(self->bell);
    for (size_t i = 0; i < MAX_OPERATIONS; i++)
        oa_arena_free(&self->operations[i].arena);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void watcher_notice_work(void *self)
{
    ((watcher *)self)->has_work = true;
    eventfd_write(((watcher *)self)->bell, 1);
}

intake_catchup watcher_catchup(const watcher *self)
{
    if (!self->is_importing)
        return (intake_catchup){0};
    return (intake_catchup){.active = true, .done_bytes = self->done_bytes, .total_bytes = self->total_bytes};
}

static void keep_progress(void *context, int64_t done, int64_t total)
{
    watcher *self = context;
    self->done_bytes = done;
    self->total_bytes = total;
}

static bool import(watcher *self, import_request request, oa_arena *arena, intake_report *report, oa_error *error)
{
    request.progress = (import_progress){keep_progress, self};
    keep_progress(self, 0, 0);
    self->is_importing = true;
    bool imported = import_paths(self->store, &request, arena, report, error);
    self->is_importing = false;
    return imported;
}

static void retry_later(watcher *self, const oa_error *error)
{
    if (!archive_is_interrupted(self->store))
        log_warning("the archive is behind, and tries again in %d s: %s", RETRY_MS / 1000, error->message);
    self->retry_due = clock_steady() + RETRY_MS;
}

static void catch_up(watcher *self, oa_str_list paths)
{
    oa_arena arena = {0};
    intake_report report;
    oa_error error;
    if (!import(self, (import_request){.paths = paths, .is_following = true}, &arena, &report, &error))
        retry_later(self, &error);
    oa_arena_free(&arena);
}

/* 0 for none. */
static uint64_t read_roots(watcher *self, oa_arena *arena, oa_str_list *roots)
{
    oa_error error;
    sql *db = archive_read(self->store);
    *roots = watches_list(db, arena);
    if (!archive_end(self->store, db, &error))
        retry_later(self, &error);
    uint64_t hash = 0;
    for (size_t i = 0; i < roots->count; i++)
        hash = lookup_hash(hash, roots->items[i]);
    return hash;
}

static bool have_roots_changed(watcher *self)
{
    oa_arena arena = {0};
    oa_str_list roots;
    self->notices.has_signal = false;
    bool have_changed = read_roots(self, &arena, &roots) != self->roots_hash;
    oa_arena_free(&arena);
    return have_changed;
}

/* Follows each folder before it reads it, so that no change falls in between. */
static void start_over(watcher *self)
{
    oa_arena arena = {0};
    oa_str_list roots;
    int earlier_fault = self->notices.fault;
    self->changes_due = self->retry_due = 0;
    self->has_work = true;
    notices_close(&self->notices);
    notices_open(&self->notices, self->store);
    self->roots_hash = read_roots(self, &arena, &roots);
    for (size_t i = 0; i < roots.count; i++)
        notices_follow(&self->notices, roots.items[i]);
    if (self->notices.fault)
        self->retry_due = clock_steady() + RETRY_MS;
    if (self->notices.fault && !earlier_fault)
        log_warning("the archive looks for changes every %d s, since inotify is at a limit (%s): raise those in "
                    "/proc/sys/fs/inotify",
                    RETRY_MS / 1000, strerror(self->notices.fault));
    catch_up(self, roots);
    oa_arena_free(&arena);
}

static void take_changes(watcher *self)
{
    self->changes_due = 0;
    notices_follow_new_folders(&self->notices);
    if (self->notices.fault && !self->retry_due)
        self->retry_due = clock_steady() + RETRY_MS;
    catch_up(self, self->notices.changed);
    notices_clear_changes(&self->notices);
}

/* Until it has ended, only this thread uses an operation's arena. */
static void run_operation(watcher *self, operation_slot *slot)
{
    intake_report *report = OA_NEW(&slot->arena, intake_report);
    oa_error error;
    import_request request = {.paths = {.items = &slot->state.path, .count = 1}};
    oa_str fault = {0};
    if (!import(self, request, &slot->arena, report, &error))
        fault = oa_str_copy(&slot->arena, oa_cstr(error.message));
    else if (report->failures.count > 0)
        fault = report->failures.items[0].error;

    pthread_mutex_lock(&self->lock);
    slot->state.status = fault.ptr ? INTAKE_OPERATION_STATUS_FAILED : INTAKE_OPERATION_STATUS_COMPLETED;
    slot->state.report = report;
    slot->state.error = fault;
    self->ended++;
    pthread_mutex_unlock(&self->lock);
}

static operation_slot *start_operation(watcher *self)
{
    pthread_mutex_lock(&self->lock);
    operation_slot *slot = self->ended < self->queued ? &self->operations[self->ended % MAX_OPERATIONS] : NULL;
    if (slot)
        slot->state.status = INTAKE_OPERATION_STATUS_RUNNING;
    pthread_mutex_unlock(&self->lock);
    return slot;
}

static bool is_due(int64_t time)
{
    return time && time <= clock_steady();
}

static void sleep_until_needed(watcher *self)
{
    int64_t due = self->changes_due ? self->changes_due : self->retry_due, now = clock_steady();
    struct pollfd sources[] = {{.fd = self->bell, .events = POLLIN}, {.fd = self->notices.fd, .events = POLLIN}};
    poll(sources, OA_COUNT(sources), !due ? -1 : due > now ? (int)(due - now) : 0);
    eventfd_read(self->bell, &(eventfd_t){0});
    notices_read(&self->notices);
    if (self->notices.has_signal && have_roots_changed(self))
        self->notices.is_stale = true;
    if (!self->changes_due && (self->notices.changed.count > 0 || self->notices.is_stale))
        self->changes_due = clock_steady() + SETTLE_MS;
}

static void *run(void *context)
{
    watcher *self = context;
    self->notices.fd = -1;
    self->retry_due = clock_steady();
    for (; !archive_is_interrupted(self->store); sleep_until_needed(self)) {
        oa_error error;
        if (is_due(self->retry_due) || (is_due(self->changes_due) && self->notices.is_stale))
            start_over(self);
        else if (is_due(self->changes_due))
            take_changes(self);
        if (atomic_exchange(&self->has_work, false) &&
            !own_work_archive(self->store, self->history, self->root, &error))
            retry_later(self, &error);
        for (operation_slot *slot; (slot = start_operation(self));)
            run_operation(self, slot);
    }
    notices_close(&self->notices);
    return NULL;
}

void watcher_begin(watcher *self)
{
    int fault = pthread_create(&self->thread, NULL, run, self);
    self->has_thread = fault == 0;
    if (fault)
        log_error("cannot start the archive's watcher: %s", strerror(fault));
}

static bool find_in_inbox(const watcher *self, oa_str path, oa_arena *arena, oa_str *found, oa_error *error)
{
    oa_str name = OA_STR("");
    for (oa_str part; oa_str_split(&path, '/', &part);)
        name = part.len > 0 ? part : name;
    const char *inbox = walk_inbox(self->store, arena);
    *found = oa_str_format(arena, "%s/%.*s", inbox, OA_STR_ARG(name));
    bool is_name = name.len > 0 && !oa_str_is(name, ".") && !oa_str_is(name, "..") && !oa_str_has_nul(name);
    return (is_name && access(found->ptr, F_OK) == 0) ||
           oa_fail(error, OA_ERROR_NOT_FOUND, "%s has no \"%.*s\": put it there first, or run `conifer archive import`",
                   inbox, OA_STR_ARG(oa_utf8_truncate(name, 100)));
}

bool watcher_ingest(watcher *self, oa_str path, oa_arena *arena, intake_accepted *accepted, oa_error *error)
{
    *accepted = (intake_accepted){0};
    intake_preflight *preflight = &accepted->preflight;
    if (!find_in_inbox(self, path, arena, &preflight->path, error) ||
        !import_inspect(self->store, preflight->path, &preflight->origin, error))
        return false;
    pthread_mutex_lock(&self->lock);
    bool has_room = self->queued - self->ended < MAX_OPERATIONS;
    if (has_room) {
        operation_slot *slot = &self->operations[self->queued++ % MAX_OPERATIONS];
        accepted->operation_id = oa_str_format(arena, "ingest-%" PRId64 "-%" PRId64, self->started_at, self->queued);
        oa_arena_reset(&slot->arena);
        slot->state = (intake_operation){.operation_id = oa_str_copy(&slot->arena, accepted->operation_id),
                                         .status = INTAKE_OPERATION_STATUS_PENDING,
                                         .path = oa_str_copy(&slot->arena, preflight->path)};
    }
    pthread_mutex_unlock(&self->lock);
    eventfd_write(self->bell, 1);
    return has_room || oa_fail(error, OA_ERROR_BUSY, "%d imports are waiting already", MAX_OPERATIONS);
}

bool watcher_find_operation(watcher *self, oa_str id, oa_arena *arena, intake_operation *operation, oa_error *error)
{
    oa_str text = {0};
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < MAX_OPERATIONS; i++)
        if (self->operations[i].state.status && oa_str_equal(self->operations[i].state.operation_id, id))
            text = intake_operation_encode(&self->operations[i].state, arena);
    pthread_mutex_unlock(&self->lock);
    if (!text.ptr)
        return oa_fail(error, OA_ERROR_NOT_FOUND, "since it started, the Host has had no operation \"%.*s\"",
                       OA_STR_ARG(oa_utf8_truncate(id, 100)));
    return intake_operation_decode(text, arena, operation, error);
}
