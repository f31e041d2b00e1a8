#include "engine/workspace/keys.h"

#include "oa/type.h"

#include <fcntl.h>
#include <time.h>
#include <unistd.h>

/* A larger file counts only if it begins with a key, as a bundle with its certificates does. */
#define LARGEST_KEY (16 << 10)
#define LONGEST_HEADER 80

/* A file that changed this lately could change again, and keep its timestamp. */
#define COARSEST_TIMESTAMP_SECS 2

#define HEADER_END "PRIVATE KEY"

static bool begins_with_key(oa_str text)
{
    oa_str rest = oa_str_trim(oa_str_skip_bom(oa_str_slice(text, 0, LONGEST_HEADER))), line = {0};
    return oa_str_starts_with(rest, "-----BEGIN ") && oa_str_split(&rest, '\n', &line) &&
           memmem(line.ptr, line.len, HEADER_END, strlen(HEADER_END));
}

/* A PEM header with a key behind it, bare or in a JSON string. Text that only mentions the header has none. */
static bool embeds_key(oa_str text)
{
    static oa_pattern key = {.source = OA_STR_INIT("^( BLOCK)?-----(\\s|\\\\[nr])+([A-Za-z0-9+/]{40}|[A-Za-z-]+: )")};
    for (const char *found; (found = memmem(text.ptr, text.len, HEADER_END, strlen(HEADER_END)));) {
        text = oa_str_slice(text, (size_t)(found - text.ptr) + strlen(HEADER_END), text.len);
        if (oa_pattern_matches(&key, oa_utf8_truncate(text, LONGEST_HEADER)))
            return true;
    }
    return false;
}

/* Absent if the file cannot be read. */
static oa_str read_start(const workspace *space, oa_str path, char *buffer, size_t size)
{
    int fd = workspace_open_file(space, path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        return (oa_str){0};
    ssize_t length = read(fd, buffer, size);
    close(fd);
    return length < 0 ? (oa_str){0} : (oa_str){buffer, (size_t)length};
}

/* No program can set a file's ctime, so every write changes this. */
static uint64_t fingerprint(const struct stat *status)
{
    const uint64_t facts[] = {status->st_dev, status->st_ino, (uint64_t)status->st_ctim.tv_sec,
                              (uint64_t)status->st_ctim.tv_nsec, (uint64_t)status->st_size};
    uint64_t mixed = 0;
    for (size_t i = 0; i < OA_COUNT(facts); i++)
        mixed = (mixed ^ mixed >> 32 ^ facts[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return mixed | 1;
}

bool keys_in_file(keys_memo *memo, const workspace *space, oa_str path, const struct stat *status)
{
    _Atomic uint64_t *slot = &memo->keyless[status->st_ino % OA_COUNT(memo->keyless)];
    if (*slot == fingerprint(status))
        return false;
    bool at_rest = time(NULL) - status->st_ctim.tv_sec > COARSEST_TIMESTAMP_SECS;
    char buffer[LARGEST_KEY];
    oa_str text = read_start(space, path, buffer, status->st_size <= LARGEST_KEY ? LARGEST_KEY : LONGEST_HEADER);
    if (!text.ptr)
        return false;
    if (begins_with_key(text) || embeds_key(text))
        return true;
    if (at_rest)
        *slot = fingerprint(status);
    return false;
}
