#include "engine/lab/worker/kernel_set.h"

#include "oa/file.h"
#include "worker_types.h"

#include <dlfcn.h>
#include <mbedtls/base64.h>
#include <sys/mman.h>
#include <unistd.h>

#define LONGEST_OP_NAME 64

typedef struct loaded_library {
    int file; /* stays open, since the loader knows a library by its path */
    void *handle;
    const guard_suspect *loading;
} loaded_library;

static const char *const fault_texts[GUARD_FAULT_COUNT] = {
    [GUARD_BAD_ACCESS] = "crashed on a bad address or a full stack",
    [GUARD_BAD_INSTRUCTION] = "crashed on a trap or an instruction that this processor lacks",
    [GUARD_BAD_DIVISION] = "crashed on an integer division",
    [GUARD_ABORTED] = "crashed on abort() or a failed assert()",
    [GUARD_EXITED] = "called exit()",
    [GUARD_HUNG] = "hung",
    [GUARD_TRESPASSED] = "reached for a file, the network or another part of the system",
};

static guard_suspect *suspect_for(const lab_code *code, bool is_loading, oa_arena *arena)
{
    guard_suspect *suspect = OA_NEW(arena, guard_suspect);
    suspect->is_loading = is_loading;
    for (size_t fault = 0; fault < GUARD_FAULT_COUNT; fault++) {
        worker_event event = {.which = WORKER_EVENT_IS_FAULTED, .faulted.serial = code->serial};
        event.faulted.message = oa_str_format(arena, "the kernel %s %s", code->name.ptr, fault_texts[fault]);
        suspect->last_words[fault] = oa_str_format(arena, "%s\n", worker_event_encode(&event, arena).ptr);
    }
    return suspect;
}

static bool write_library(oa_str base64, int file, oa_arena *arena)
{
    size_t size;
    unsigned char *bytes = oa_arena_alloc(arena, base64.len);
    return mbedtls_base64_decode(bytes, base64.len, &size, (const unsigned char *)base64.ptr, base64.len) == 0 &&
           oa_file_write_fd(file, (oa_str){(const char *)bytes, size});
}

/* Loading runs a library's constructors, and what it exports may point anywhere, so all this is watched. */
static bool open_library(loaded_library *library, oa_arena *arena, conifer_kernel *kernel, oa_error *error)
{
    const char *path = oa_str_format(arena, "/proc/self/fd/%d", library->file).ptr;
    guard_enter(library->loading, 0);
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const conifer_kernel *exported = library->handle ? dlsym(library->handle, "conifer_exported_kernel") : NULL;
    *kernel = exported ? *exported : (conifer_kernel){0};
    kernel->op = oa_str_format(arena, "%.*s", LONGEST_OP_NAME, kernel->op ? kernel->op : "").ptr;
    guard_leave();
    if (!library->handle)
        return oa_fail(error, OA_ERROR_INVALID, "the kernel does not load: %s", dlerror());
    if (!exported)
        return oa_fail(error, OA_ERROR_INVALID, "the source has no CONIFER_KERNEL; start from `conifer lab stub OP`");
    return kernel->run || oa_fail(error, OA_ERROR_INVALID, "the source's CONIFER_KERNEL has no `run`");
}

static bool load_one(kernel_set *self, const lab_placement *placement, binder *owner, oa_error *error)
{
    const lab_code *code = &placement->code;
    int file = memfd_create("kernel", MFD_CLOEXEC);
    if (file < 0)
        return oa_fail_errno(error, "cannot load the kernel %s", code->name.ptr);
    loaded_library *library = OA_PUSH(&self->arena, &self->libraries);
    *library = (loaded_library){.file = file, .loading = suspect_for(code, true, &self->arena)};
    if (!write_library(code->library, file, &self->arena))
        return oa_fail_errno(error, "cannot load the kernel %s", code->name.ptr);
    conifer_kernel functions;
    if (!open_library(library, &self->arena, &functions, error))
        return false;

    bound_kernel *kernel = binder_adopt(owner, code->name, &functions, &self->arena);
    kernel->suspect = suspect_for(code, false, &self->arena);
    OA_APPEND(&self->arena, &self->kernels, kernel);
    for (size_t i = 0; i < placement->sites.count; i++)
        OA_APPEND(&self->arena, &self->bindings, (site_binding){placement->sites.items[i], kernel});
    return true;
}

bool kernel_set_load(kernel_set *self, lab_placement_list setup, binder *owner, int host, oa_error *error)
{
    for (size_t i = 0; i < setup.count; i++) {
        if (!guard_start(host, error) || !load_one(self, &setup.items[i], owner, error)) {
            kernel_set_unload(self);
            return false;
        }
    }
    binder_sort(self->bindings);
    return true;
}

void kernel_set_unload(kernel_set *self)
{
    for (size_t i = 0; i < self->libraries.count; i++) {
        const loaded_library *library = &self->libraries.items[i];
        guard_enter(library->loading, 0);
        if (library->handle)
            dlclose(library->handle);
        guard_leave();
        /* One that stays in memory keeps its path, which the next must not get. */
        void *kept = dlopen(oa_str_format(&self->arena, "/proc/self/fd/%d", library->file).ptr, RTLD_NOW | RTLD_NOLOAD);
        if (!kept)
            close(library->file);
    }
    guard_acquit();
    oa_arena_free(&self->arena);
    *self = (kernel_set){0};
}
