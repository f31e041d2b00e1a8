/* The racks as SQLite virtual tables, which unseal each row as a query reads it. */
#ifndef ENGINE_RECORDER_TABLES_H
#define ENGINE_RECORDER_TABLES_H

#include "engine/observe/surface.h"

/* A row for each event; and one for each message, or for an event that has none. */
#define TABLE_OF_EVENTS "events"
#define TABLE_OF_MESSAGES "messages"

/* Over the racks in `view->sources`. What cannot be read is left out, and told in `view->warnings`. */
bool tables_register(surface_view *view, const char *home, oa_arena *arena);

#endif
