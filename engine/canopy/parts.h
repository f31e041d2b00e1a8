/* What canopy works with. All of it outlives the module. */
#ifndef ENGINE_CANOPY_PARTS_H
#define ENGINE_CANOPY_PARTS_H

#include "engine/base/sandbox.h"
#include "engine/journal/arrears.h"
#include "engine/journal/journal.h"

typedef struct canopy_parts {
    const char *home;
    const char *root; /* where a relative cwd starts */
    journal *journal;
    wall_clock *clock;
    sandbox *sandbox;
    bool has_model;     /* so that an instance can use the Host as its upstream */
    arrears *unsettled; /* set by canopy_open() */
} canopy_parts;

#endif
