#include "engine/archive/import/format.h"

#include "oa/file.h"

#include <sys/stat.h>

#define MAX_SIDE_FILE_BYTES ((size_t)16 << 20)

static const format *const formats[] = {
    &claude_code_format, &codex_format, &gemini_format, &chatgpt_format, &claude_ai_format, &host_format,
};

const format *format_of(const oa_json *record, oa_str path, oa_arena *arena, identity *found)
{
    for (size_t i = 0; i < OA_COUNT(formats); i++) {
        *found = (identity){0};
        if (formats[i]->identify(record, path, arena, found))
            return formats[i];
    }
    return NULL;
}

const format *format_named(oa_str name)
{
    for (size_t i = 0; i < OA_COUNT(formats); i++)
        if (oa_str_is(name, formats[i]->name))
            return formats[i];
    return NULL;
}

oa_str format_read_side_file(oa_str path, oa_arena *arena)
{
    struct stat status;
    oa_str content;
    oa_error ignored;
    bool is_read = lstat(path.ptr, &status) == 0 && S_ISREG(status.st_mode) &&
                   oa_file_read(path.ptr, MAX_SIDE_FILE_BYTES, arena, &content, &ignored);
    return is_read ? content : (oa_str){0};
}

oa_str format_stem(oa_str path)
{
    oa_str name = OA_STR(""), stem;
    while (oa_str_split(&path, '/', &name))
        continue;
    oa_str_split(&name, '.', &stem);
    return stem;
}
