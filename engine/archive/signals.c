/* How the threads and processes that share an archive take turns and wake each other. */
#include "engine/archive/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

bool archive_open_lock_file(archive *self, const char *home, oa_error *error)
{
    const char *path = oa_str_format(&self->arena, "%s/archive.lock", home).ptr;
    self->lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (self->lock_file < 0 || ftruncate(self->lock_file, sizeof *self->bell) != 0)
        return oa_fail_errno(error, "cannot open %s", path);
    void *bell = mmap(NULL, sizeof *self->bell, PROT_READ | PROT_WRITE, MAP_SHARED, self->lock_file, 0);
    if (bell == MAP_FAILED)
        return oa_fail_errno(error, "cannot map %s", path);
    self->bell = bell;
    return true;
}

void archive_close_lock_file(archive *self)
{
    if (self->bell)
        munmap((void *)self->bell, sizeof *self->bell);
    if (self->lock_file >= 0)
        close(self->lock_file);
}

/* It is only for fairness, so a failure does no harm: SQLite's own lock keeps writers apart. */
static void set_lock(const archive *self, archive_file file, short type)
{
    struct flock byte = {.l_type = type, .l_whence = SEEK_SET, .l_start = file, .l_len = 1};
    while (fcntl(self->lock_file, F_OFD_SETLKW, &byte) != 0 && errno == EINTR)
        continue;
}

void archive_enter_turnstile(archive *self, archive_file file)
{
    pthread_mutex_lock(&self->writers[file].turnstile);
    set_lock(self, file, F_WRLCK);
}

void archive_leave_turnstile(archive *self, archive_file file)
{
    set_lock(self, file, F_UNLCK);
    pthread_mutex_unlock(&self->writers[file].turnstile);
}

void archive_ring(archive *self)
{
    ++*self->bell;
    syscall(SYS_futex, self->bell, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

static int64_t read_generation(archive *self, int64_t fallback)
{
    oa_error ignored;
    sql *db = archive_read(self);
    int64_t generation = archive_generation(db);
    return archive_end(self, db, &ignored) ? generation : fallback;
}

int64_t archive_wait(archive *self, int64_t seen, int64_t timeout_ms)
{
    struct timespec deadline = clock_steady_after(timeout_ms < 0 ? 0 : timeout_ms);
    for (;;) {
        uint32_t rings = *self->bell;
        if (self->interrupted)
            return seen;
        int64_t generation = read_generation(self, seen);
        if (generation != seen)
            return generation;
        if (syscall(SYS_futex, self->bell, FUTEX_WAIT_BITSET, rings, timeout_ms < 0 ? NULL : &deadline, NULL,
                    FUTEX_BITSET_MATCH_ANY) != 0 &&
            errno == ETIMEDOUT)
            return seen;
    }
}

void archive_interrupt(archive *self)
{
    self->interrupted = true;
    archive_ring(self);
}

bool archive_is_interrupted(const archive *self)
{
    return self->interrupted;
}
