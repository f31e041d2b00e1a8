#include "codegen/model/namer.h"

#include "codegen/model/words.h"

#include <ctype.h>

static const char *concat(const namer *self, const char *a, oa_str b)
{
    oa_buf joined = {.arena = self->api->arena};
    oa_buf_puts(&joined, a);
    oa_buf_add(&joined, b);
    return oa_buf_str(&joined).ptr;
}

static bool is_taken(const namer *self, const void *scope, const char *name)
{
    return table_get(&self->taken, scope, oa_cstr(name));
}

static bool try_claim(namer *self, const void *scope, const char *name, const char *suffixes)
{
    if (is_taken(self, scope, name) || is_taken(self, NULL, name))
        return false;
    oa_str rest = oa_cstr(suffixes);
    for (oa_str suffix; oa_str_split(&rest, ' ', &suffix);)
        if (is_taken(self, scope, concat(self, name, suffix)))
            return false;

    table_add(&self->taken, scope, oa_cstr(name), self);
    rest = oa_cstr(suffixes);
    for (oa_str suffix; oa_str_split(&rest, ' ', &suffix);)
        table_add(&self->taken, scope, oa_cstr(concat(self, name, suffix)), self);
    return true;
}

static const char *claim_in(namer *self, const void *scope, const char *base, const char *fallback,
                            const char *suffixes)
{
    if (try_claim(self, scope, base, suffixes))
        return base;
    const char *name = base = concat(self, base, oa_cstr(fallback));
    while (!try_claim(self, scope, name, suffixes))
        name = oa_str_format(self->api->arena, "%s_%d", base, table_count_up(&self->numbers, scope, oa_cstr(base))).ptr;
    return name;
}

const char *namer_claim(namer *self, const char *base, const char *fallback, const char *suffixes)
{
    return claim_in(self, NULL, base, fallback, suffixes);
}

/* A leading sign or operator is the point of a name, as in "-1" or "<10". */
static const char *word_for(const namer *self, oa_str name)
{
    const char *plain = words_snake(name, self->api->arena);
    return *plain && !strchr("+-<>=!", name.ptr[0]) ? plain : words_spelled(name, self->api->arena);
}

const char *namer_join(const namer *self, const char *owner, oa_str name)
{
    return oa_str_format(self->api->arena, "%s_%s", owner, word_for(self, name)).ptr;
}

const char *namer_enumerator(namer *self, const char *owner, oa_str name)
{
    oa_arena *arena = self->api->arena;
    const char *enumerator = words_upper(namer_join(self, owner, name), arena);
    if (is_taken(self, NULL, enumerator))
        enumerator = words_upper(namer_join(self, owner, oa_cstr(words_spelled(name, arena))), arena);
    return namer_claim(self, enumerator, NULL, NULL);
}

/* In C++ a member cannot share its name with a type that the struct uses, so it avoids every file-scope name. */
const char *namer_member(namer *self, const void *scope, oa_str name, const char *fallback)
{
    const char *word = word_for(self, name);
    if (is_taken(self, scope, word) && !fallback)
        word = words_spelled(name, self->api->arena);
    if (isdigit((unsigned char)*word))
        word = concat(self, "_", oa_cstr(word));
    else if (words_is_reserved(word) || is_taken(self, NULL, word))
        word = concat(self, word, OA_STR("_"));
    return claim_in(self, scope, word, fallback, NULL);
}

void namer_reserve_members(namer *self, const void *scope, const char *names)
{
    oa_str rest = oa_cstr(names);
    for (oa_str name; oa_str_split(&rest, ' ', &name);)
        table_add(&self->taken, scope, name, self);
}
