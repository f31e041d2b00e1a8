#include "tools/conifer/progress_bar.h"

#include "engine/base/clock.h"
#include "tools/conifer/cli.h"

#include <stdio.h>
#include <unistd.h>

#define MEGABYTE 1e6
#define REDRAW_MS 100
#define FULL_BAR "##############################"
#define BAR_WIDTH ((int)sizeof FULL_BAR - 1)

void progress_bar_finish(progress_bar *bar)
{
    if (bar->line_open)
        fputc('\n', stderr);
    bar->line_open = false;
}

static void begin(progress_bar *bar, const pull_step *step, int64_t now)
{
    progress_bar_finish(bar);
    *bar = (progress_bar){.step = *step, .started_ms = now};
    cli_note("%s %s (%.0f MB)\n", step->action, step->subject, (double)step->total / MEGABYTE);
}

static void draw(progress_bar *bar, const pull_step *step, int64_t now)
{
    double share = (double)step->done / (double)step->total;
    fprintf(stderr, "\r  [%-*.*s] %3d%%", BAR_WIDTH, (int)(share * BAR_WIDTH), FULL_BAR, (int)(share * 100));
    if (now > bar->started_ms && step->done > bar->step.done) {
        double per_second = (double)(step->done - bar->step.done) * MS_PER_SECOND / (double)(now - bar->started_ms);
        long long left = (long long)((double)(step->total - step->done) / per_second);
        fprintf(stderr, " %7.1f MB/s %4lld:%02lld left", per_second / MEGABYTE, left / 60, left % 60);
    }
    bar->line_open = true;
}

void progress_bar_report(void *context, const pull_step *step)
{
    progress_bar *bar = context;
    if ((double)step->total < MEGABYTE)
        return;
    int64_t now = clock_steady();
    if (step->action != bar->step.action || step->subject != bar->step.subject)
        begin(bar, step, now);
    if (now - bar->drawn_ms < REDRAW_MS && step->done < step->total)
        return;
    bar->drawn_ms = now;
    if (isatty(STDERR_FILENO))
        draw(bar, step, now);
}
