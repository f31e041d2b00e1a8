/* Handing out C names, no two alike. Whoever asks first gets the plain one. */
#ifndef CODEGEN_MODEL_NAMER_H
#define CODEGEN_MODEL_NAMER_H

#include "codegen/model/api.h"

typedef struct namer {
    api *api;
    table taken; /* file-scope names have no scope, and a struct's members have the struct's */
    table numbers;
    table collections;
} namer;

/*
 * Takes the first of `base`, `base` + `fallback`, and numbered ones after that, which is free both alone and with each
 * of the space-separated `suffixes`.
 */
const char *namer_claim(namer *self, const char *base, const char *fallback, const char *suffixes);

/* `owner` and `name` as one identifier. */
const char *namer_join(const namer *self, const char *owner, oa_str name);

/* An enumerator of the type `owner`. */
const char *namer_enumerator(namer *self, const char *owner, oa_str name);

/* A member of the struct `scope`. */
const char *namer_member(namer *self, const void *scope, oa_str name, const char *fallback);

/* Keeps members of the struct `scope` from having these space-separated names. */
void namer_reserve_members(namer *self, const void *scope, const char *names);

/* Set the C type of a type, and of an object's `extra`, making the lists and maps that they need. */
void namer_hold(namer *self, api_type *type);
void namer_hold_extra(namer *self, api_type *type);

#endif
