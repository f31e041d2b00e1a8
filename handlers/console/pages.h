/* The console's files. They hold nothing of the user's, so they need no credential. */
#ifndef HANDLERS_CONSOLE_PAGES_H
#define HANDLERS_CONSOLE_PAGES_H

#include "oa/server.h"

#define CONSOLE_ASSETS "/app/assets/"

/* The server's `fallback`. Returns 0 for a request that is not for the console. */
int console_serve(oa_exchange *exchange);

#endif
