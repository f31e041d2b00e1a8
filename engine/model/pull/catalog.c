/* docs/pull.md says why these. */
#include "engine/model/pull/catalog.h"

const catalog_entry catalog[] = {
    {
        .name = "Qwen2.5-1.5B-Instruct",
        .source = "Qwen/Qwen2.5-1.5B-Instruct-GGUF:qwen2.5-1.5b-instruct-q8_0.gguf",
        .summary = "1.9 GB, Apache 2.0. Trained to call tools, and quick enough on any CPU.",
        .is_default = true,
    },
    {
        .name = "SmolLM2-135M-Instruct",
        .source = "HuggingFaceTB/SmolLM2-135M-Instruct",
        .summary = "0.3 GB, Apache 2.0. Shows that things work; too small for real tasks.",
        .is_default = true,
    },
    {
        .name = "Qwen3-4B-Instruct-2507",
        .source = "unsloth/Qwen3-4B-Instruct-2507-GGUF:Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
        .summary = "2.5 GB, Apache 2.0. Stronger, and slower.",
    },
    {0},
};

const catalog_entry *catalog_find(oa_str name)
{
    for (const catalog_entry *entry = catalog; entry->name; entry++) {
        if (oa_str_is_nocase(name, entry->name))
            return entry;
    }
    return NULL;
}
