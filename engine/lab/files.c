#include "engine/lab/files.h"

#include "engine/base/folder.h"
#include "engine/lab/digest.h"
#include "oa/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_CONFIG ((size_t)64 << 20)
#define CHUNK ((size_t)1 << 20)

/* A pipe or a device would never end. */
static int open_regular(oa_str path, oa_error *error)
{
    struct stat status;
    int fd = oa_str_has_nul(path) ? -1 : open(path.ptr, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        return fd;
    if (fd >= 0 || oa_str_has_nul(path))
        oa_error_set(error, OA_ERROR_INVALID, "%s is not a file", path.ptr);
    else
        oa_error_set_errno(error, "cannot read %s", path.ptr);
    if (fd >= 0)
        close(fd);
    return -1;
}

const char *files_config_path(const char *home, oa_str name, oa_arena *arena, oa_error *error)
{
    return folder_check_name(name, error) ? oa_str_format(arena, "%s/configs/%s.json", home, name.ptr).ptr : NULL;
}

bool files_read_config(oa_str path, oa_arena *arena, lab_config *config, oa_error *error)
{
    oa_str text;
    int fd = open_regular(path, error);
    if (fd < 0)
        return false;
    bool was_read = oa_file_read_fd(fd, path.ptr, MAX_CONFIG, arena, &text, error);
    close(fd);
    if (!was_read)
        return false;
    const oa_json *value = oa_json_parse(text, arena, error);
    if (oa_json_numeric(oa_json_get(value, "format")) > LAB_CONFIG_FORMAT)
        return oa_fail(error, OA_ERROR_INVALID, "%s was written by a newer Conifer", path.ptr);
    return (value && lab_config_from_json(value, arena, config, error)) ||
           oa_fail_context(error, "%s is not a Config", path.ptr);
}

bool files_read_named_config(const char *home, oa_str name, oa_arena *arena, lab_config *config, oa_error *error)
{
    const char *path = files_config_path(home, name, arena, error);
    if (!path || files_read_config(oa_cstr(path), arena, config, error))
        return path != NULL;
    if (error->kind == OA_ERROR_NOT_FOUND)
        return oa_fail(error, OA_ERROR_NOT_FOUND, "no Config is named %s; `conifer lab configs` lists them", name.ptr);
    return oa_fail(error, OA_ERROR_CONFLICT, "%s", error->message);
}

/* Writers put this key among the first. The number of the string type follows it, and then a string's length. */
static oa_str architecture_in(oa_str head, oa_arena *arena)
{
    static const char key[] = "general.architecture\x08\0\0";
    const char *found = oa_str_starts_with(head, "GGUF") ? memmem(head.ptr, head.len, key, sizeof key) : NULL;
    oa_str rest = oa_str_slice(head, found ? (size_t)(found - head.ptr) + sizeof key : head.len, head.len);
    uint64_t length;
    if (rest.len < sizeof length)
        return (oa_str){0};
    memcpy(&length, rest.ptr, sizeof length);
    return oa_str_copy(arena, oa_str_slice(oa_str_slice(rest, sizeof length, rest.len), 0, length));
}

static bool hash_weights(int fd, mbedtls_md_context_t *hash, cancellation cancel, oa_arena *arena,
                         weights_identity *identity, oa_error *error)
{
    char *chunk = oa_arena_alloc(arena, CHUNK);
    ssize_t count = read(fd, chunk, CHUNK);
    identity->architecture = architecture_in((oa_str){chunk, count > 0 ? (size_t)count : 0}, arena);
    if (count >= 0 && !identity->architecture.ptr)
        return oa_fail(error, OA_ERROR_INVALID, "it is not a GGUF model");
    for (; count > 0; count = read(fd, chunk, CHUNK)) {
        if (cancellation_requested(cancel))
            return oa_fail(error, OA_ERROR_CANCELLED, "the request was cancelled");
        mbedtls_md_update(hash, (const unsigned char *)chunk, (size_t)count);
    }
    if (count < 0)
        return oa_fail_errno(error, "cannot read it");
    unsigned char digest[DIGEST_SIZE];
    mbedtls_md_finish(hash, digest);
    identity->sha256 = digest_text(digest, arena);
    return true;
}

bool files_identify_weights(oa_str path, cancellation cancel, oa_arena *arena, weights_identity *identity,
                            oa_error *error)
{
    int fd = open_regular(path, error);
    if (fd < 0)
        return false;
    mbedtls_md_context_t hash;
    mbedtls_md_init(&hash);
    mbedtls_md_setup(&hash, mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), 0);
    mbedtls_md_starts(&hash);
    bool hashed = hash_weights(fd, &hash, cancel, arena, identity, error);
    mbedtls_md_free(&hash);
    close(fd);
    return hashed || oa_fail_context(error, "%s", path.ptr);
}
