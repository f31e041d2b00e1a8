/* How a pull tells its caller what it is doing. */
#ifndef ENGINE_MODEL_PULL_PROGRESS_H
#define ENGINE_MODEL_PULL_PROGRESS_H

#include <stdint.h>

typedef struct pull_step {
    const char *action;  /* "Downloading", "Checking" or "Converting" */
    const char *subject; /* a file's or a model's name, which may come from the hub */
    int64_t done;        /* bytes; a resumed download starts above 0 */
    int64_t total;
} pull_step;

/* `report` runs on the caller's thread, very often. It may be NULL. */
typedef struct pull_progress {
    void (*report)(void *context, const pull_step *step);
    void *context;
} pull_progress;

static inline void pull_progress_advance(pull_progress progress, pull_step *step, int64_t bytes)
{
    step->done += bytes;
    if (progress.report)
        progress.report(progress.context, step);
}

#endif
