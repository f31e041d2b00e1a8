/* The content of a message in Anthropic's API, which Claude Code and Claude.ai both keep. */
#ifndef ENGINE_ARCHIVE_IMPORT_FORMATS_ANTHROPIC_H
#define ENGINE_ARCHIVE_IMPORT_FORMATS_ANTHROPIC_H

#include "engine/archive/import/transcript.h"

/* `content` is a string, a block, or an array of either. */
void anthropic_add_content(transcript *session, draft *message, const oa_json *content);

#endif
