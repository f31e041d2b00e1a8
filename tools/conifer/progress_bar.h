/* Shows a pull's progress on standard error: a bar on a terminal, and elsewhere a line for each step. */
#ifndef TOOLS_CONIFER_PROGRESS_BAR_H
#define TOOLS_CONIFER_PROGRESS_BAR_H

#include "engine/model/pull/progress.h"

#include <stdbool.h>

/* Start with a zeroed one. */
typedef struct progress_bar {
    pull_step step; /* as it was first reported */
    int64_t started_ms;
    int64_t drawn_ms;
    bool line_open;
} progress_bar;

/* A pull_progress whose context is the bar. */
void progress_bar_report(void *context, const pull_step *step);

/* Ends the bar's line, so that something else can be printed. */
void progress_bar_finish(progress_bar *bar);

#endif
