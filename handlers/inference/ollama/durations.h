/* Ollama's durations are nanoseconds. */
#ifndef HANDLERS_INFERENCE_OLLAMA_DURATIONS_H
#define HANDLERS_INFERENCE_OLLAMA_DURATIONS_H

#include <stdint.h>

static inline int64_t nanoseconds_of(double ms)
{
    return ms > 0 ? (int64_t)(ms * 1e6) : 0;
}

#endif
