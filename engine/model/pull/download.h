/* Fetches one file of the hub, going on from where an earlier try stopped. */
#ifndef ENGINE_MODEL_PULL_DOWNLOAD_H
#define ENGINE_MODEL_PULL_DOWNLOAD_H

#include "engine/model/pull/hub.h"

/*
 * Makes `path` the whole file, checked and synced. What is there already counts as its start; if that proves wrong,
 * the file is fetched afresh. A failure keeps what arrived, unless it was the checksum that failed.
 */
bool download_file(hub *source, const hub_file *file, const char *path, oa_error *error);

#endif
