#include "engine/base/keychain.h"

#include "engine/base/durable.h"
#include "engine/base/folder.h"
#include "engine/base/secret.h"
#include "oa/file.h"

#define MAX_KEY_BYTES 16384

/* These come along when a key is copied from a web page, and no editor shows them. */
#define NO_BREAK_SPACE "\u00A0"
#define ZERO_WIDTH_SPACE "\u200B"

static const char *key_path(const char *home, const char *name, oa_arena *arena, oa_error *error)
{
    return folder_check_name(oa_cstr(name), error) ? oa_str_format(arena, "%s/keys/%s", home, name).ptr : NULL;
}

typedef bool file_writer(const char *path, oa_str content, unsigned mode, oa_error *error);

static bool store(const char *home, const char *name, oa_str secret, file_writer *write_file, oa_error *error)
{
    oa_arena arena = {0};
    const char *path = key_path(home, name, &arena, error);
    bool stored = path && durable_make_folder(oa_str_format(&arena, "%s/keys", home).ptr, error) &&
                  write_file(path, oa_str_format(&arena, "%.*s\n", OA_STR_ARG(secret)), 0600, error);
    oa_arena_free(&arena);
    return stored;
}

bool keychain_get(const char *home, const char *name, oa_arena *arena, oa_str *secret, oa_error *error)
{
    const char *path = key_path(home, name, arena, error);
    oa_str content;
    if (!path || !oa_file_read_text(path, MAX_KEY_BYTES, arena, &content, error))
        return false;
    *secret = oa_str_copy(arena, oa_str_trim(content));
    if (strchr(secret->ptr, '\n'))
        return oa_fail(error, OA_ERROR_INVALID, "%s has several lines: leave only the secret in it", path);
    if (strstr(secret->ptr, NO_BREAK_SPACE) || strstr(secret->ptr, ZERO_WIDTH_SPACE))
        return oa_fail(error, OA_ERROR_INVALID, "%s holds a no-break or zero-width space: remove it", path);
    return secret->len > 0 || oa_fail(error, OA_ERROR_INVALID, "%s is empty: put a secret in it, or delete it", path);
}

bool keychain_set(const char *home, const char *name, oa_str secret, oa_error *error)
{
    return store(home, name, secret, durable_replace, error);
}

bool keychain_ensure(const char *home, const char *name, oa_arena *arena, oa_str *secret, bool *created,
                     oa_error *error)
{
    oa_error attempt = {0};
    bool missing = !keychain_get(home, name, arena, secret, &attempt) && attempt.kind == OA_ERROR_NOT_FOUND;
    bool stored = missing && store(home, name, secret_new(arena), durable_create, &attempt);
    if (created)
        *created = stored;
    if (missing && !stored && attempt.kind != OA_ERROR_CONFLICT) {
        *error = attempt;
        return false;
    }
    return attempt.kind == OA_ERROR_NONE || keychain_get(home, name, arena, secret, error);
}

bool keychain_remove(const char *home, const char *name, oa_error *error)
{
    oa_arena arena = {0};
    const char *path = key_path(home, name, &arena, error);
    bool removed = path && durable_remove(path, error);
    oa_arena_free(&arena);
    return removed;
}
