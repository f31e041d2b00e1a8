#include "stack.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

#define STACK_SIZE ((size_t)8 << 20)

static _Thread_local bool enlarging;

void oa_stack_enlarge(bool on)
{
    enlarging = on;
}

/* The dynamic linker binds civetweb's call to this definition, ahead of the C library's. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones */
__attribute__((visibility("default"))) int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size)
{
    int (*next)(pthread_attr_t *, size_t);
    *(void **)&next = dlsym(RTLD_NEXT, "pthread_attr_setstacksize");
    return next ? next(attributes, enlarging ? STACK_SIZE : size) : ENOSYS;
}
