#include "walk.h"

/* A long key repeats in the path of every violation beneath it, so their total is bounded as well as their number. */
#define MAX_REPORTED_BYTES ((size_t)256 << 10)

/*
 * Nested unions and allOf visit a value once for each way down to it, which is exponential. Remembering verdicts makes
 * it linear. Those cheaper than this many steps are not worth their memory.
 */
#define MEMO_THRESHOLD 32

#define MAX_NAMES_LISTED 24

typedef struct walk_verdict {
    const oa_type *type;
    const oa_json *value;
    bool tolerant;
    bool valid;
    bool reported;
} walk_verdict;

static bool is_full(const walk *w)
{
    return w->decoder->violations.count > OA_MAX_VIOLATIONS || w->reported_bytes == SIZE_MAX;
}

bool oa_walk_is_reporting(const walk *w)
{
    return !w->probing && !is_full(w);
}

static void write_path(oa_buf *pointer, const walk_path *at)
{
    if (!at)
        return;
    write_path(pointer, at->parent);
    if (at->key.ptr)
        oa_json_pointer_add(pointer, at->key);
    else
        oa_buf_printf(pointer, "/%zu", at->index);
}

static void record(walk *w, oa_violation violation)
{
    oa_violation_list *all = &w->decoder->violations;
    /* The parts of an allOf often say the same thing. */
    for (size_t i = 0; i < all->count; i++)
        if (oa_str_equal(all->items[i].path, violation.path) && oa_str_equal(all->items[i].message, violation.message))
            return;

    if (all->count == OA_MAX_VIOLATIONS || w->reported_bytes > MAX_REPORTED_BYTES) {
        violation = (oa_violation){OA_STR(""), OA_STR("has more violations than are listed")};
        w->reported_bytes = SIZE_MAX;
    } else {
        w->reported_bytes += violation.path.len;
    }
    OA_APPEND(w->decoder->arena, all, violation);
}

bool oa_walk_refuse(walk *w, const walk_path *at, const char *format, ...)
{
    if (!oa_walk_is_reporting(w))
        return false;
    oa_buf pointer = {.arena = w->decoder->arena};
    oa_buf_add(&pointer, w->decoder->root);
    write_path(&pointer, at);

    oa_buf message = {.arena = w->decoder->arena};
    va_list arguments;
    va_start(arguments, format);
    oa_buf_vprintf(&message, format, arguments);
    va_end(arguments);
    record(w, (oa_violation){oa_buf_str(&pointer), oa_buf_str(&message)});
    return false;
}

bool oa_walk_refuse_kind(walk *w, const walk_path *at, unsigned accepts, const oa_json *value)
{
    if (!oa_walk_is_reporting(w))
        return false;
    if (accepts == 0)
        return oa_walk_refuse(w, at, "is not allowed");
    oa_arena *arena = w->decoder->arena;
    return oa_walk_refuse(w, at, "must be %s, not %s", oa_json_describe_kinds(accepts, arena).ptr,
                          oa_json_describe_kinds(value->kind, arena).ptr);
}

bool oa_walk_refuse_name(walk *w, const walk_path *at, const oa_str *names, size_t count)
{
    if (!oa_walk_is_reporting(w))
        return false;
    oa_buf list = {.arena = w->decoder->arena};
    for (size_t i = 0; i < count && i < MAX_NAMES_LISTED; i++) {
        oa_buf_puts(&list, i > 0 ? ", " : "");
        oa_json_write_string(&list, names[i]);
    }
    if (count > MAX_NAMES_LISTED)
        oa_buf_printf(&list, " and %zu more", count - MAX_NAMES_LISTED);
    return oa_walk_refuse(w, at, "must be %s%s", count > 1 ? "one of " : "", oa_buf_str(&list).ptr);
}

/* The slot that holds this verdict, or the empty one where it belongs. */
static walk_verdict *memo_slot(const walk *w, const oa_type *type, const oa_json *value, bool tolerant)
{
    uint64_t hash = ((uint64_t)(uintptr_t)type * 31 + (uintptr_t)value) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = (size_t)(hash >> 32);; i++) {
        walk_verdict *slot = &w->memo[i & (w->memo_capacity - 1)];
        if (!slot->type || (slot->type == type && slot->value == value && slot->tolerant == tolerant))
            return slot;
    }
}

static walk_verdict *recall(const walk *w, const oa_type *type, const oa_json *value, bool tolerant)
{
    walk_verdict *slot = w->memo_count > 0 ? memo_slot(w, type, value, tolerant) : NULL;
    return slot && slot->type ? slot : NULL;
}

static void remember(walk *w, walk_verdict verdict)
{
    if (2 * w->memo_count >= w->memo_capacity) {
        const walk_verdict *old = w->memo;
        size_t old_capacity = w->memo_capacity;
        w->memo_capacity = old_capacity > 0 ? 2 * old_capacity : 64;
        w->memo = OA_NEW_ARRAY(w->decoder->arena, walk_verdict, w->memo_capacity);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].type)
                *memo_slot(w, old[i].type, old[i].value, old[i].tolerant) = old[i];
    }
    *memo_slot(w, verdict.type, verdict.value, verdict.tolerant) = verdict;
    w->memo_count++;
}

bool oa_walk_probe(walk *w, oa_ref ref, const oa_json *value, bool tolerant)
{
    if (ref.nullable && value->kind == OA_JSON_NULL)
        return true;
    const walk_verdict *known = recall(w, ref.type, value, tolerant);
    if (known)
        return known->valid;

    walk outer = *w;
    w->probing = true;
    w->tolerant = tolerant;
    bool valid = oa_walk_value(w, ref, value, NULL, NULL);
    w->probing = outer.probing;
    w->tolerant = outer.tolerant;

    if (w->steps - outer.steps > MEMO_THRESHOLD)
        remember(w, (walk_verdict){.type = ref.type, .value = value, .tolerant = tolerant, .valid = valid});
    return valid;
}

bool oa_walk_check(walk *w, oa_ref ref, const oa_json *value, const walk_path *at)
{
    if (oa_walk_probe(w, ref, value, w->tolerant))
        return true;
    walk_verdict *known = recall(w, ref.type, value, w->tolerant);
    if (!oa_walk_is_reporting(w) || (known && known->reported))
        return false;
    if (known)
        known->reported = true;
    return oa_walk_value(w, ref, value, at, NULL);
}
