/* Learns from inotify which files have changed under some folders. One thread uses it. */
#ifndef ENGINE_ARCHIVE_IMPORT_NOTICES_H
#define ENGINE_ARCHIVE_IMPORT_NOTICES_H

#include "engine/archive/archive.h"
#include "engine/archive/import/lookup.h"

typedef struct notices {
    const archive *store;
    int fd;              /* to poll; negative if there is none */
    int fault;           /* an errno, if some folder is not followed */
    bool is_stale;       /* changes were missed, or a root came or went: it has to be opened again */
    bool has_signal;     /* the list of watches may have changed */
    oa_str_list changed; /* files, and new folders */

    oa_arena arena;
    oa_arena changes_arena;
    int signal_watch;
    lookup places; /* from a watch descriptor to its place in `folders`, plus one */
    lookup seen;   /* the hashes of `changed` */
    struct {
        OA_LIST_OF(struct noticed_folder);
    } folders;
} notices;

/* Follows nothing but the list of watches. `self` must not move. */
void notices_open(notices *self, const archive *store);
void notices_close(notices *self);

/* Follows all that is under a root. One that does not exist is waited for. */
void notices_follow(notices *self, oa_str root);

/* Takes in the events that are waiting. */
void notices_read(notices *self);

/* Those among `changed`. Call it before reading them, so that no write falls in between. */
void notices_follow_new_folders(notices *self);

void notices_clear_changes(notices *self);

#endif
