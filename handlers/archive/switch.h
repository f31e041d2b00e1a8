#ifndef HANDLERS_ARCHIVE_SWITCH_H
#define HANDLERS_ARCHIVE_SWITCH_H

#include "browse_types.h"

static inline bool switch_is_on(browse_switch value)
{
    return value == BROWSE_SWITCH_1 || value == BROWSE_SWITCH_TRUE;
}

#endif
