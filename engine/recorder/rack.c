#include "engine/recorder/rack.h"

#include "engine/base/durable.h"
#include "engine/base/folder.h"
#include "engine/base/keychain.h"
#include "engine/base/secret.h"
#include "oa/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "recorder"
#define ID_PREFIX "rack_"
#define MAX_NAME 64

/* The store goes last, so that no log is ever left to be taken for a new store's. */
static const char *const store_suffixes[] = {".db-wal", ".db-shm", ".db"};

typedef struct path {
    char text[PATH_MAX];
} path;

static path path_of(const rack *self, const char *folder, const char *suffix)
{
    path file;
    snprintf(file.text, sizeof file.text, "%s/%s/%s%s", self->home, folder, self->id.ptr, suffix);
    return file;
}

bool rack_check_id(oa_str id, oa_error *error)
{
    oa_str name = oa_str_slice(id, strlen(ID_PREFIX), id.len);
    bool fits = oa_str_starts_with(id, ID_PREFIX) && name.len > 0 && name.len <= MAX_NAME;
    for (size_t i = 0; fits && i < name.len; i++)
        fits = name.ptr[i] && strchr("abcdefghijklmnopqrstuvwxyz0123456789-", name.ptr[i]);
    return fits ||
           oa_fail(error, OA_ERROR_INVALID,
                   "a rack_id is " ID_PREFIX " and then up to %d lower-case letters, digits and dashes", MAX_NAME);
}

bool rack_list_stored(const char *home, oa_arena *arena, oa_str_list *ids, oa_error *error)
{
    oa_str_list names;
    if (!folder_list(oa_str_format(arena, "%s/" FOLDER, home).ptr, ".db", arena, &names, error))
        return false;
    *ids = (oa_str_list){0};
    for (size_t i = 0; i < names.count; i++) {
        oa_error not_ours;
        if (rack_check_id(names.items[i], &not_ours))
            OA_APPEND(arena, ids, names.items[i]);
    }
    return true;
}

rack rack_at(const char *home, oa_str id, oa_arena *arena)
{
    rack self = {.home = home, .id = oa_str_copy(arena, id), .lock = -1};
    self.path = oa_str_format(arena, "%s/" FOLDER "/%s.db", home, self.id.ptr).ptr;
    return self;
}

/* 0 if there is no such file. */
static ino_t identity_of(const char *file)
{
    struct stat status;
    return stat(file, &status) == 0 ? status.st_ino : 0;
}

bool rack_has_store(const rack *self)
{
    return identity_of(self->path) != 0;
}

int64_t rack_size(const rack *self)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < OA_COUNT(store_suffixes); i++) {
        struct stat status;
        path file = path_of(self, FOLDER, store_suffixes[i]);
        bytes += stat(file.text, &status) == 0 ? status.st_size : 0;
    }
    return bytes;
}

static bool fail_as(rack *self, rack_fault fault, oa_error *error)
{
    self->fault = error->kind == OA_ERROR_BUSY ? RACK_FAULT(STORE_LOCKED) : fault;
    if (error->kind != OA_ERROR_BUSY)
        error->kind = OA_ERROR_UNAVAILABLE;
    return false;
}

static bool take_lock(rack *self, const char *file, oa_error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/" FOLDER, self->home);
    if (!durable_make_folder(folder, error))
        return false;
    int fd = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return oa_fail_errno(error, "cannot open %s", file);
    if (flock(fd, LOCK_EX | LOCK_NB) == 0) {
        self->lock = fd;
        return true;
    }
    if (errno == EWOULDBLOCK)
        oa_error_set(error, OA_ERROR_BUSY, "another Host is writing %s: it holds %s", self->id.ptr, file);
    else
        oa_error_set_errno(error, "cannot lock %s", file);
    close(fd);
    return false;
}

bool rack_lock(rack *self, oa_error *error)
{
    path file = path_of(self, FOLDER, ".lock");
    struct stat held;
    if (self->lock >= 0 && fstat(self->lock, &held) == 0 && held.st_ino == identity_of(file.text))
        return true;
    rack_close(self);
    return take_lock(self, file.text, error) || fail_as(self, RACK_FAULT(STORE_OPEN_FAILED), error);
}

/* A store never gets a second key, which would hide that the first is lost. */
static bool load_key(rack *self, bool may_create, oa_arena *arena, oa_error *error)
{
    oa_str secret;
    if (may_create ? !keychain_ensure(self->home, self->id.ptr, arena, &secret, NULL, error)
                   : !keychain_get(self->home, self->id.ptr, arena, &secret, error))
        return oa_fail_context(error, "the key of %s is unavailable", self->id.ptr);
    sealer_free(self->store.key);
    self->store.key = sealer_new(secret);
    return true;
}

static bool remove_store(const rack *self, oa_error *error)
{
    for (size_t i = 0; i < OA_COUNT(store_suffixes); i++) {
        path file = path_of(self, FOLDER, store_suffixes[i]);
        if (identity_of(file.text) && !durable_remove(file.text, error))
            return false;
    }
    return true;
}

static bool open_store(rack *self, bool to_write, oa_arena *arena, oa_error *error)
{
    bool is_new = to_write && !rack_has_store(self);
    if (self->file != identity_of(self->path))
        store_close(&self->store);
    if (!load_key(self, is_new, arena, error))
        return fail_as(self, RACK_FAULT(KEYCHAIN_UNAVAILABLE), error);
    if (is_new && !(remove_store(self, error) && durable_create(self->path, OA_STR(""), 0600, error)))
        return fail_as(self, RACK_FAULT(STORE_OPEN_FAILED), error);
    if (!self->store.db) {
        self->store = store_open(self->path, to_write, self->store.key);
        self->file = identity_of(self->path);
    }
    bool key_fits = store_key_fits(&self->store, arena);
    if (!store_settle(&self->store, error)) {
        store_close(&self->store);
        return fail_as(self, RACK_FAULT(STORE_OPEN_FAILED), error);
    }
    if (key_fits)
        return true;
    oa_error_set(error, OA_ERROR_UNAVAILABLE, "keys/%s is not the key that %s was sealed with", self->id.ptr,
                 self->path);
    return fail_as(self, RACK_FAULT(KEYCHAIN_UNAVAILABLE), error);
}

static bool open_for(rack *self, bool to_write, oa_error *error)
{
    oa_arena arena = {0};
    bool opened = open_store(self, to_write, &arena, error);
    oa_arena_free(&arena);
    return opened;
}

bool rack_open_to_write(rack *self, oa_error *error)
{
    return rack_lock(self, error) && open_for(self, true, error);
}

bool rack_open_to_read(rack *self, oa_error *error)
{
    return open_for(self, false, error);
}

static void close_store(rack *self)
{
    store_close(&self->store);
    sealer_free(self->store.key);
    self->store.key = NULL;
}

/* Removing the name alone would leave the key in its block, and under any other name that the file has. */
static bool overwrite_key(const char *file, oa_error *error)
{
    char noise[128];
    secret_random(noise, sizeof noise);
    int fd = open(file, O_WRONLY | O_CLOEXEC);
    bool overwritten = (fd >= 0 && oa_file_write_fd(fd, (oa_str){noise, sizeof noise}) && fsync(fd) == 0) ||
                       oa_fail_errno(error, "cannot destroy %s", file);
    if (fd >= 0)
        close(fd);
    return overwritten;
}

bool rack_shred(rack *self, bool *had_key, oa_error *error)
{
    close_store(self);
    path key = path_of(self, "keys", "");
    *had_key = chmod(key.text, 0600) == 0 || errno != ENOENT;
    if (*had_key && !(overwrite_key(key.text, error) && keychain_remove(self->home, self->id.ptr, error)))
        return fail_as(self, RACK_FAULT(KEYCHAIN_UNAVAILABLE), error);
    return remove_store(self, error) || fail_as(self, RACK_FAULT(STORE_OPEN_FAILED), error);
}

void rack_close(rack *self)
{
    close_store(self);
    if (self->lock >= 0)
        close(self->lock);
    self->lock = -1;
}
