/* The registry, canopy.json in the home. It is read anew each time, so an edit needs no restart and no Host. */
#ifndef ENGINE_CANOPY_INSTANCES_H
#define ENGINE_CANOPY_INSTANCES_H

#include "canopy_types.h"
#include "proxy_types.h"

/* A missing file is an empty registry, and a broken one is OA_ERROR_INTERNAL. */
bool instances_read(const char *home, oa_arena *arena, canopy_registry *registry, oa_error *error);

/* OA_ERROR_NOT_FOUND suggests a name. */
canopy_instance *instances_find(const canopy_registry *registry, oa_str name, oa_error *error);

/* A name that is taken is OA_ERROR_CONFLICT, unless it `replaces`. */
bool instances_add(const char *home, const canopy_instance *instance, bool replaces, oa_arena *arena, oa_error *error);
bool instances_remove(const char *home, oa_str name, oa_arena *arena, oa_error *error);

/* What every token of the instance shares, and the way back. */
proxy_terms instance_terms(const canopy_instance *instance);
canopy_instance instance_of_terms(const proxy_terms *terms);

#endif
