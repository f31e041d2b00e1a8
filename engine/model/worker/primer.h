/* What a model that was not trained on tools is told about them, in few and plain words. */
#ifndef ENGINE_MODEL_WORKER_PRIMER_H
#define ENGINE_MODEL_WORKER_PRIMER_H

#include "worker_types.h"

/* A line for each tool, as in "read_file(path, from_line?: integer): Read a file." */
oa_str primer_tool_list(worker_tool_list tools, oa_arena *arena);

/* The scenes for these tools, as messages. */
worker_message_list primer_examples(worker_tool_list tools, oa_arena *arena);

#endif
