/*
 * A run's events, on their way from the runner's thread to the request that started it.
 *
 * One thread writes and one reads. Each lets go of the feed once, and the second to do so frees it. The writer's
 * functions take NULL, for a segment that nobody watches.
 */
#ifndef ENGINE_WORKFLOW_RUN_FEED_H
#define ENGINE_WORKFLOW_RUN_FEED_H

#include "host_types.h"

typedef struct run_feed run_feed;

run_feed *run_feed_new(void);

/* Holds a copy of the event back until run_feed_publish(). */
void run_feed_add(run_feed *self, const host_run_event *event);

/* Forgets the events that are held back. */
void run_feed_retract(run_feed *self);

/* Waits while the reader is more than a few megabytes behind. */
void run_feed_publish(run_feed *self);

/* Publishes without waiting, and lets go. */
void run_feed_end(run_feed *self);

/* Waits for the next event, which lasts until the next call. False after the last. */
bool run_feed_next(run_feed *self, host_run_event *event);

/* The reader lets go, and the run goes on without it. */
void run_feed_leave(run_feed *self);

#endif
