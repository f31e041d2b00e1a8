/* The verbs of `conifer canopy` that ask the Host. */
#ifndef TOOLS_CONIFER_CANOPY_H
#define TOOLS_CONIFER_CANOPY_H

#include "tools/conifer/cli.h"

extern const cli_verb canopy_events_verb;
extern const cli_verb canopy_kill_verb;
extern const cli_verb canopy_plan_verb;
extern const cli_verb canopy_run_verb;
extern const cli_verb canopy_tasks_verb;

#endif
