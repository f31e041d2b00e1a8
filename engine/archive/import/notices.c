#include "engine/archive/import/notices.h"

#include "engine/archive/import/walk.h"
#include "engine/archive/import/watches.h"

#include <errno.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

#define ARRIVALS (IN_CREATE | IN_MOVED_TO)
#define DEPARTURES (IN_DELETE_SELF | IN_MOVE_SELF | IN_UNMOUNT)

struct noticed_folder {
    oa_str path;
    bool is_followed;
    bool is_anchor; /* a root, or the nearest folder above a missing one */
    bool awaits_a_root;
};

void notices_open(notices *self, const archive *store)
{
    *self = (notices){.store = store, .places.arena = &self->arena, .seen.arena = &self->changes_arena};
    self->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    self->signal_watch =
        self->fd < 0 ? -1 : inotify_add_watch(self->fd, watches_signal_path(store, &self->arena), IN_ATTRIB);
    if (self->signal_watch < 0)
        self->fault = errno;
}

void notices_close(notices *self)
{
    if (self->fd >= 0)
        close(self->fd);
    oa_arena_free(&self->arena);
    oa_arena_free(&self->changes_arena);
}

/* NULL if it cannot be watched. The address holds until the next call. */
static struct noticed_folder *watch(notices *self, const char *path, uint32_t events)
{
    int descriptor = inotify_add_watch(self->fd, path, events | IN_MASK_ADD | IN_ONLYDIR);
    if (descriptor < 0) {
        if (errno == ENOSPC || errno == ENOMEM)
            self->fault = errno;
        return NULL;
    }
    int64_t *place = lookup_at(&self->places, (uint64_t)descriptor);
    if (!*place) {
        OA_APPEND(&self->arena, &self->folders, (struct noticed_folder){0});
        *place = (int64_t)self->folders.count;
    }
    struct noticed_folder *folder = &self->folders.items[*place - 1];
    folder->path = oa_str_copy(&self->arena, oa_cstr(path));
    return folder;
}

static void follow_folder(void *context, const char *path, const struct stat *status)
{
    struct noticed_folder *folder =
        status && S_ISDIR(status->st_mode) ? watch(context, path, ARRIVALS | IN_MODIFY) : NULL;
    if (folder)
        folder->is_followed = true;
}

void notices_follow(notices *self, oa_str root)
{
    char *path = oa_arena_copy(&self->arena, root.ptr, root.len + 1);
    struct noticed_folder *anchor;
    while (!(anchor = watch(self, *path ? path : "/", ARRIVALS | DEPARTURES)) && strrchr(path, '/'))
        *strrchr(path, '/') = '\0';
    if (anchor) {
        anchor->is_anchor = true;
        anchor->awaits_a_root |= strlen(path) < root.len;
    }
    walk_tree(self->store, root.ptr, follow_folder, self);
}

static void note_change(notices *self, const struct noticed_folder *folder, const struct inotify_event *event)
{
    oa_str name = oa_cstr(event->name);
    if (walk_leaves_out(name) || (*lookup_at(&self->seen, lookup_hash((uint64_t)event->wd, name)))++ > 0)
        return;
    oa_str path = oa_str_format(&self->changes_arena, "%s/%s", folder->path.ptr, event->name);
    if (!walk_is_private(self->store, path))
        OA_APPEND(&self->changes_arena, &self->changed, path);
}

static void take_event(notices *self, const struct inotify_event *event)
{
    int64_t place = event->wd > 0 ? *lookup_at(&self->places, (uint64_t)event->wd) : 0;
    self->is_stale |= (event->mask & IN_Q_OVERFLOW) != 0;
    self->has_signal |= event->wd == self->signal_watch;
    if (!place)
        return;
    const struct noticed_folder *folder = &self->folders.items[place - 1];
    self->is_stale |= folder->is_anchor && event->mask & DEPARTURES;
    self->is_stale |= folder->awaits_a_root && event->mask & IN_ISDIR;
    if (folder->is_followed && event->len > 0)
        note_change(self, folder, event);
}

void notices_read(notices *self)
{
    alignas(struct inotify_event) char events[16384];
    ssize_t size = read(self->fd, events, sizeof events);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(events + at);
        take_event(self, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
}

void notices_follow_new_folders(notices *self)
{
    for (size_t i = 0; i < self->changed.count; i++)
        walk_tree(self->store, self->changed.items[i].ptr, follow_folder, self);
}

void notices_clear_changes(notices *self)
{
    oa_arena_reset(&self->changes_arena);
    self->changed = (oa_str_list){0};
    self->seen = (lookup){.arena = &self->changes_arena};
}
