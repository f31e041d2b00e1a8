/*
 * The open connections, and the watchdog that keeps idle and slow ones from locking others out.
 *
 * civetweb gives each connection a thread, and when all are taken the next client waits in silence. It also lets a
 * trickled body hold one for ever. So each connection says what it is waiting for, and the watchdog shuts down the
 * socket of one that has waited too long, which ends the read or write that its thread is in.
 */
#ifndef OA_CONNECTIONS_H
#define OA_CONNECTIONS_H

#include "oa/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

typedef enum oa_phase {
    OA_PHASE_FREE,    /* no connection has this place */
    OA_PHASE_IDLE,    /* waiting for a request's head */
    OA_PHASE_READING, /* waiting for more of a body */
    OA_PHASE_WRITING, /* waiting for the client to take more of a reply */
    OA_PHASE_WORKING, /* not waiting for the client */
    OA_PHASE_CUT,     /* by the watchdog, for good */
} oa_phase;

/* The watchdog reads the first four members. The rest belong to the connection's thread. */
typedef struct oa_connection {
    _Atomic oa_phase phase;
    _Atomic int64_t since_ms;
    int socket;
    int64_t queued_ms; /* how long it waited for a thread */

    struct mg_connection *civet;
    size_t listener;
    bool peer_is_loopback;
    oa_arena arena;       /* the request's; reset after each */
    oa_arena reply_arena; /* apart, so that the reply grows in place */
    time_t date_second;
    char date[32]; /* the Date header for `date_second` */
} oa_connection;

typedef struct oa_connections {
    oa_connection *places;
    size_t capacity;
    int timeout_ms;
    atomic_size_t open;
    atomic_bool stopping;
    pthread_mutex_t lock;   /* held to take or free a place, and while the watchdog looks at them */
    pthread_cond_t changed; /* wakes the watchdog */
    pthread_t watchdog;
} oa_connections;

bool oa_connections_start(oa_connections *all, size_t capacity, int timeout_ms, oa_arena *arena, oa_error *error);

/* Returns once every connection has closed. Replies in progress still go out; later connections are cut at once. */
void oa_connections_stop(oa_connections *all);

/* Once no thread can open a connection. */
void oa_connections_destroy(oa_connections *all);

/* Whether so few threads are free that connections should close after their reply. */
bool oa_connections_crowded(const oa_connections *all);

/* At most `capacity` may be open at once. Close one before its socket, lest the watchdog hit a reused descriptor. */
oa_connection *oa_connection_open(oa_connections *all, int socket);
void oa_connection_close(oa_connections *all, oa_connection *connection);

/* Starts a phase, and its clock. False if the connection has been cut. */
bool oa_connection_enter(oa_connection *connection, oa_phase phase);

#endif
