/* A small archive with one of everything, and ways to ask its Host. */
#ifndef TESTS_HANDLERS_UNITS_SCENE_H
#define TESTS_HANDLERS_UNITS_SCENE_H

#include "tests/handlers/browse/logs.h"

/* Imports the sessions `fix`, `fix:agent-scout` and `site`, whose messages are u1 to u22. */
void scene_import(void);

/* The same, with a Host whose clock stands still. */
void scene_start(void);
void scene_stop(void);

/* Text as a query's value. */
const char *escaped(const char *text);

/* queryUnits. `more` is the rest of its query string. */
test_reply ask(const char *expression, const char *more);

/* The member at `pointer` of each item that the expression finds, as each_of() lists them. */
const char *found(const char *expression, const char *pointer);

test_reply post(const char *path, const char *body);

#endif
