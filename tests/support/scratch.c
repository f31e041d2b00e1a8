#include "tests/support/scratch.h"

#include "oa/file.h"
#include "tests/support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char root[] = "/tmp/conifer-test-XXXXXX";
static const char *folder;
static oa_arena arena;

void scratch_create_root(void)
{
    if (!mkdtemp(root)) {
        perror(root);
        exit(EXIT_FAILURE);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

void scratch_remove_root(void)
{
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void scratch_enter(void)
{
    folder = mkdtemp((char *)test_format("%s/XXXXXX", root));
    ck_assert(folder && chdir(folder) == 0 && mkdir("home", 0700) == 0);
    setenv("HOME", test_path("home"), 1);
    setenv("CONIFER_HOME", test_path("home/.conifer"), 1);
    unsetenv("CONIFER_SERVE_AUTH_TOKEN");
    unsetenv("HF_TOKEN");
}

void scratch_leave(void)
{
    oa_arena_free(&arena);
}

oa_arena *test_arena(void)
{
    return &arena;
}

const char *test_format(const char *format, ...)
{
    oa_buf text = {.arena = &arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&text, format, arguments);
    va_end(arguments);
    return oa_buf_str(&text).ptr;
}

const char *test_path(const char *name)
{
    return test_format("%s/%s", folder, name);
}

void test_write_file(const char *path, const char *content)
{
    oa_error error;
    const char *slash = strrchr(path, '/');
    if (slash)
        assert_ok(oa_file_make_folders(test_format("%.*s", (int)(slash - path), path), 0700, &error), error);
    FILE *file = fopen(path, "we");
    ck_assert_msg(file && fputs(content, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

const char *test_read_file(const char *path)
{
    oa_str content;
    oa_error error;
    assert_ok(oa_file_read(path, INT_MAX, &arena, &content, &error), error);
    return content.ptr;
}

bool test_file_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

const oa_json *test_json(const char *text)
{
    oa_error error;
    const oa_json *value = oa_json_parse(oa_cstr(text), &arena, &error);
    ck_assert_msg(value, "%s: %.500s", error.message, text);
    return value;
}
