/*
 * The folder that agents work in.
 *
 * workspace_resolve() turns what a model wrote into a canonical path: relative to the root, without "..", and through
 * no symbolic link. Grants are checked on that. Everything else here takes canonical paths and has the kernel refuse
 * any link on the way, so a link that appears after the check leads nowhere.
 *
 * A workspace is constant, and any thread may use it.
 */
#ifndef ENGINE_WORKSPACE_WORKSPACE_H
#define ENGINE_WORKSPACE_WORKSPACE_H

#include "oa/error.h"

#include <sys/stat.h>

/* The largest file that a tool reads or changes. */
#define WORKSPACE_FILE_LIMIT ((size_t)4 << 20)

typedef struct workspace {
    oa_arena arena;
    const char *root; /* both absolute, through no link */
    const char *home;
    int root_fd;
    unsigned new_file_mode;
} workspace;

/* `home` is the Host's, which agents must not see. It reads the umask, so call it before threads create files. */
workspace *workspace_open(const char *root, const char *home, oa_error *error);
void workspace_close(workspace *self);

typedef struct workspace_place {
    oa_str path;         /* canonical, with "." for the root; absolute if it lies outside. It need not exist */
    oa_str_list aliases; /* the same place, as spelled at each link that led to it */
    bool is_link;        /* the last name that was asked for is a link */
} workspace_place;

bool workspace_resolve(const workspace *self, oa_str asked, oa_arena *arena, workspace_place *place, oa_error *error);

/* `absolute` as seen from `folder`; unchanged if it lies outside. */
oa_str workspace_relative(const char *folder, oa_str absolute);
oa_str workspace_absolute(const workspace *self, oa_str path, oa_arena *arena);
oa_str workspace_join(oa_str folder, oa_str name, oa_arena *arena);

/* The last name of a path. */
oa_str workspace_name_of(oa_str path);

/* As open(2). Paths end in a NUL, here and below. */
int workspace_open_file(const workspace *self, oa_str path, int flags);

/* False if nothing is there. */
bool workspace_stat(const workspace *self, oa_str path, struct stat *status);

bool workspace_passes_link(const workspace *self, oa_str path);

typedef struct workspace_file {
    oa_str content; /* absent if there is no file */
    unsigned mode;  /* its permission bits; 0 for those of a new file */
} workspace_file;

/* A missing file is no failure. Anything but a regular file within the limit is. */
bool workspace_read(const workspace *self, oa_str path, oa_arena *arena, workspace_file *file, oa_error *error);

/* Replaces, creates or removes a file, atomically and durably. Creates the folders on the way. */
bool workspace_write(const workspace *self, oa_str path, workspace_file file, oa_error *error);

/* Removes what a crash in the middle of workspace_write() left beside `path`. */
void workspace_clear_drafts(const workspace *self, oa_str path);

typedef enum workspace_kind {
    WORKSPACE_FILE,
    WORKSPACE_FOLDER,
    WORKSPACE_LINK,
    WORKSPACE_SPECIAL, /* a socket, a pipe or a device */
} workspace_kind;

/* Makes an empty file or folder. The second removes it again, unless the file was written or the folder holds anything.
 */
bool workspace_reserve(const workspace *self, oa_str path, workspace_kind kind, oa_error *error);
void workspace_unreserve(const workspace *self, oa_str path);

typedef struct workspace_entry {
    oa_str name;
    workspace_kind kind;
} workspace_entry;

typedef struct workspace_entry_list {
    OA_LIST_OF(workspace_entry);
} workspace_entry_list;

/* In no order. */
bool workspace_list(const workspace *self, oa_str folder, oa_arena *arena, workspace_entry_list *entries,
                    oa_error *error);

/* Visits all that is beneath `folder`, and enters each folder for which `visit` says true. `path` is only lent. */
typedef bool workspace_visitor(void *context, oa_str path, workspace_kind kind);
void workspace_walk(const workspace *self, oa_str folder, workspace_visitor *visit, void *context);

#endif
