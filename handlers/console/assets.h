/* What embed.cmake writes. */
#ifndef HANDLERS_CONSOLE_ASSETS_H
#define HANDLERS_CONSOLE_ASSETS_H

#include "oa/str.h"

typedef struct console_asset {
    const char *path; /* as it is requested. It holds a hash of all the assets, so its bytes never change. */
    const char *media_type;
    oa_str bytes;
} console_asset;

/* The one page, whose script shows the view that the path names. */
extern const console_asset console_shell;

/* Ends with {0}. */
extern const console_asset console_assets[];

#endif
