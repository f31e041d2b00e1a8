add_library(archive_import
    batch.c copy.c draft.c draft_call.c fields.c format.c import.c input.c lineage.c lookup.c messages.c records.c
    session.c sources.c stream.c totals.c upkeep.c walk.c census.c watches.c
    formats/anthropic.c formats/chatgpt.c formats/claude_ai.c formats/claude_code.c formats/codex.c formats/gemini.c
    formats/host.c formats/tree.c)
target_link_libraries(archive_import PUBLIC archive_store intake_types transcripts_types
    PRIVATE PkgConfig::libarchive PkgConfig::zstd)

add_library(archive_watcher notices.c own_work.c watcher.c)
target_link_libraries(archive_watcher PUBLIC archive_import PRIVATE runs sessions tasks)
