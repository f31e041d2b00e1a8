/* libFuzzer's entry points. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); /* NOLINT(readability-identifier-naming) */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) /* NOLINT(readability-identifier-naming) */
{
    static oa_arena lasting;
    static bool is_open;
    if (!is_open)
        fuzz_open(&lasting);
    is_open = true;

    oa_arena arena = {0};
    fuzz_one(oa_str_copy(&arena, (oa_str){.ptr = size ? (const char *)data : "", .len = size}), &arena);
    oa_arena_free(&arena);
    return 0;
}
