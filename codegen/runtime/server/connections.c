#include "connections.h"

#include "sockets.h"

#include <errno.h>
#include <sys/socket.h>

/* How long a client may keep a crowded server waiting. A new connection needs a moment to send its request. */
#define IDLE_GRACE_MS 250
#define TRANSFER_GRACE_MS 1000

/* When no thread is free, time in the listen queue counts against the shorter grace, down to this. */
#define LEAST_GRACE_MS 20

#define URGENT_ROUND_MS 10
#define CALM_ROUND_MS 1000

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* An eighth of the threads are kept free for newcomers. */
static size_t comfortable_count(const oa_connections *all)
{
    return all->capacity - (all->capacity + 7) / 8;
}

bool oa_connections_crowded(const oa_connections *all)
{
    return all->open > comfortable_count(all);
}

bool oa_connection_enter(oa_connection *connection, oa_phase phase)
{
    if (phase != OA_PHASE_WORKING)
        atomic_store_explicit(&connection->since_ms, now_ms(), memory_order_relaxed);
    oa_phase before = connection->phase;
    return before != OA_PHASE_CUT && atomic_compare_exchange_strong(&connection->phase, &before, phase);
}

static bool waits_for_client(oa_phase phase)
{
    return phase == OA_PHASE_IDLE || phase == OA_PHASE_READING || phase == OA_PHASE_WRITING;
}

/* Does nothing if the connection has moved on meanwhile. One that was reading can still say why it stopped. */
static void cut(oa_connection *connection, oa_phase seen)
{
    if (atomic_compare_exchange_strong(&connection->phase, &seen, OA_PHASE_CUT))
        shutdown(connection->socket, seen == OA_PHASE_READING ? SHUT_RD : SHUT_RDWR);
}

static int64_t patience_ms(const oa_connections *all, oa_phase phase)
{
    if (!all->stopping)
        return all->timeout_ms;
    return phase == OA_PHASE_WRITING ? TRANSFER_GRACE_MS : 0;
}

/* Unread input means that the delay is ours. */
static bool is_to_blame(const oa_connection *connection, oa_phase phase)
{
    return phase == OA_PHASE_WRITING || !oa_socket_has_input(connection->socket);
}

/* Any number may be queued behind a full server, so it clears out all that are stalled, not just a few. */
static bool blocks_queue(const oa_connections *all, const oa_connection *connection, oa_phase phase, int64_t waited_ms)
{
    return all->open == all->capacity && waited_ms >= LEAST_GRACE_MS &&
           waited_ms + connection->queued_ms >= IDLE_GRACE_MS && is_to_blame(connection, phase);
}

/* Returns how many connections stay. */
static size_t cut_overdue(oa_connections *all, int64_t now)
{
    size_t staying = 0;
    for (oa_connection *each = all->places; each < all->places + all->capacity; each++) {
        oa_phase phase = each->phase;
        int64_t waited_ms = now - each->since_ms;
        if (waits_for_client(phase) &&
            (waited_ms >= patience_ms(all, phase) || blocks_queue(all, each, phase, waited_ms)))
            cut(each, phase);
        else if (phase == OA_PHASE_CUT && waited_ms >= 2 * TRANSFER_GRACE_MS)
            shutdown(each->socket, SHUT_RDWR); /* its last words may be stuck too */
        else if (phase == OA_PHASE_WORKING && all->stopping)
            shutdown(each->socket, SHUT_RD); /* wakes a handler that polls for a hang-up */
        else
            staying += phase != OA_PHASE_FREE && phase != OA_PHASE_CUT;
    }
    return staying;
}

/* Cuts the connection that is furthest past its grace. False if none is past it. */
static bool cut_oldest(oa_connections *all, int64_t now)
{
    oa_connection *oldest = NULL;
    oa_phase oldest_phase = OA_PHASE_FREE;
    int64_t furthest = 0;
    for (oa_connection *each = all->places; each < all->places + all->capacity; each++) {
        oa_phase phase = each->phase;
        int64_t past = now - each->since_ms - (phase == OA_PHASE_IDLE ? IDLE_GRACE_MS : TRANSFER_GRACE_MS);
        if (waits_for_client(phase) && past > furthest && is_to_blame(each, phase)) {
            oldest = each;
            oldest_phase = phase;
            furthest = past;
        }
    }
    if (oldest)
        cut(oldest, oldest_phase);
    return oldest != NULL;
}

static void rest(oa_connections *all)
{
    long calm_ms = all->timeout_ms / 4 < CALM_ROUND_MS ? all->timeout_ms / 4 + 1 : CALM_ROUND_MS;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += (all->stopping || oa_connections_crowded(all) ? URGENT_ROUND_MS : calm_ms) * 1000000;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_clockwait(&all->changed, &all->lock, CLOCK_MONOTONIC, &until);
}

static void *watch(void *argument)
{
    oa_connections *all = argument;
    pthread_mutex_lock(&all->lock);
    while (!all->stopping || all->open > 0) {
        int64_t now = now_ms();
        size_t staying = cut_overdue(all, now);
        while (staying > comfortable_count(all) && cut_oldest(all, now))
            staying--;
        rest(all);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

bool oa_connections_start(oa_connections *all, size_t capacity, int timeout_ms, oa_arena *arena, oa_error *error)
{
    *all = (oa_connections){
        .places = OA_NEW_ARRAY(arena, oa_connection, capacity),
        .capacity = capacity,
        .timeout_ms = timeout_ms,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    errno = pthread_create(&all->watchdog, NULL, watch, all);
    return errno == 0 || oa_fail_errno(error, "cannot start a thread");
}

void oa_connections_stop(oa_connections *all)
{
    pthread_mutex_lock(&all->lock);
    all->stopping = true;
    pthread_cond_signal(&all->changed);
    pthread_mutex_unlock(&all->lock);
    pthread_join(all->watchdog, NULL);
}

void oa_connections_destroy(oa_connections *all)
{
    pthread_cond_destroy(&all->changed);
    pthread_mutex_destroy(&all->lock);
}

oa_connection *oa_connection_open(oa_connections *all, int socket)
{
    int64_t queued_ms = oa_socket_age_ms(socket);
    pthread_mutex_lock(&all->lock);
    oa_connection *connection = all->places;
    while (connection->phase != OA_PHASE_FREE)
        connection++;
    connection->socket = socket;
    connection->queued_ms = queued_ms;
    oa_connection_enter(connection, OA_PHASE_IDLE);
    all->open++;
    if (all->stopping)
        cut(connection, OA_PHASE_IDLE);
    if (oa_connections_crowded(all))
        pthread_cond_signal(&all->changed);
    pthread_mutex_unlock(&all->lock);
    return connection;
}

void oa_connection_close(oa_connections *all, oa_connection *connection)
{
    oa_arena_free(&connection->arena);
    oa_arena_free(&connection->reply_arena);
    pthread_mutex_lock(&all->lock);
    connection->phase = OA_PHASE_FREE;
    if (--all->open == 0 && all->stopping)
        pthread_cond_signal(&all->changed);
    pthread_mutex_unlock(&all->lock);
}
