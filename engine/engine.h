/*
 * The engine: every module of a running Host, opened in order and closed in reverse.
 *
 * The struct does not change between engine_open() and engine_close(). Each module states its own threading.
 */
#ifndef ENGINE_ENGINE_H
#define ENGINE_ENGINE_H

#include "control_types.h"
#include "engine/served.h"

typedef struct engine {
    oa_arena arena; /* for what lives as long as the engine; used only while it opens */
    const control_config *config;
    oa_str serve_flags; /* as typed, but --root and --grant; a denial's fix repeats them */
    const char *home;   /* absolute */
    const char *root;   /* absolute, without symbolic links */
    oa_str endpoint_id; /* names this home's Host to others, across restarts */
    oa_str operator_credential;
    int64_t started_at;

    /* One line here for each module, and one each in engine_open() and engine_close(). */
    struct wall_clock *clock;
    struct served *served;
    struct sandbox *sandbox;
    struct journal *journal;
    const struct tools_grants *grants; /* the Host's own */
    struct workspace *workspace;
    struct pending *pending;
    struct mcp *mcp;
    struct observe *observe;
    struct git_sweeper *git_sweeper;
    struct toolbox *toolbox;
    struct registry *kernels;
    struct model *model;
    struct model *embedder; /* a second model, if one is configured */
    struct turn_log *turn_log;
    struct lab *lab;
    struct recorder *recorder;
    struct sessions *sessions;
    struct agents *agents;
    struct ensembles *ensembles;
    struct tasks *tasks;
    struct runs *runs;
    struct canopy *canopy;
    struct archive *archive;
    struct watcher *watcher;
    struct passes *passes;
    struct semantic *semantic;
} engine;

/* `home` exists, and the caller holds its lock. `config` comes from config_load(). All outlive the engine. */
engine *engine_open(const char *home, const control_config *config, oa_str serve_flags, oa_error *error);

/* The Host is listening: starts the work that nobody asks for. A start that fails before this has disturbed no run. */
void engine_begin(engine *self);

/* The Host is about to stop: ends or wakes whatever a request may be waiting for. Requests may still be running. */
void engine_interrupt(engine *self);

/* No request may be running. Takes NULL. */
void engine_close(engine *self);

#endif
