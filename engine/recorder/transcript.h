/* The `transcript` surface of the observe plane: the turns and gaps of every rack. Its context is the recorder. */
#ifndef ENGINE_RECORDER_TRANSCRIPT_H
#define ENGINE_RECORDER_TRANSCRIPT_H

#include "engine/observe/surface.h"

extern const surface transcript_surface;

#endif
