#include "tests/fuzz/fuzz.h"

#include "engine/base/home.h"
#include "engine/config/config.h"
#include "engine/engine.h"
#include "oa/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static engine *opened;

void fuzz_require(bool holds, const char *why)
{
    if (holds)
        return;
    printf("a property does not hold: %s\n", why); /* tools/fuzz closes standard error */
    fflush(stdout);
    abort();
}

static void close_engine(void)
{
    engine_close(opened);
}

engine *fuzz_engine(oa_arena *arena)
{
    oa_error error;
    control_config *config = OA_NEW(arena, control_config);
    const char *home = home_open(arena, &error);
    fuzz_require(home && config_load(home, &(control_serve_settings){0}, arena, config, &error), error.message);
    opened = engine_open(home, config, OA_STR(""), &error);
    fuzz_require(opened, error.message);
    atexit(close_engine);
    return opened;
}

void fuzz_write(const char *name, oa_str content)
{
    int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    fuzz_require(fd >= 0 && oa_file_write_fd(fd, content), "the scratch folder can be written");
    close(fd);
}
