#ifndef ENGINE_UPKEEP_DOCTOR_H
#define ENGINE_UPKEEP_DOCTOR_H

#include "upkeep_types.h"

/* Looks at a home, which need not exist, and at what the Host needs of this machine. It mends nothing. */
upkeep_checkup doctor_examine(const char *home, oa_arena *arena);

#endif
