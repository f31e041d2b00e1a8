#include "engine/archive/import/formats/tree.h"

#include "engine/archive/import/lookup.h"

#include <stdlib.h>

typedef struct branch {
    const tree_node *node;
    struct branch *parent;
    struct branch *waiting; /* the child that is to be added next */
    bool is_seen;
    bool is_active;
    oa_str nearest_id; /* of its message, or else of its closest ancestor's */
} branch;

static int by_time(const void *a, const void *b)
{
    const tree_node *left = ((const branch *)a)->node, *right = ((const branch *)b)->node;
    if (left->time.value != right->time.value)
        return left->time.value < right->time.value ? -1 : 1;
    return (left > right) - (left < right);
}

static branch *find(lookup *places, branch *branches, oa_str id)
{
    int64_t place = id.len > 0 ? *lookup_at(places, lookup_hash(0, id)) : 0;
    return place ? &branches[place - 1] : NULL;
}

static branch *link_branches(const tree *self, oa_arena *arena)
{
    branch *branches = OA_NEW_ARRAY(arena, branch, self->count);
    for (size_t i = 0; i < self->count; i++)
        branches[i].node = &self->items[i];
    qsort(branches, self->count, sizeof *branches, by_time);

    lookup places = {.arena = arena};
    for (size_t i = 0; i < self->count; i++)
        *lookup_at(&places, lookup_hash(0, branches[i].node->id)) = (int64_t)i + 1;
    for (size_t i = 0; i < self->count; i++)
        branches[i].parent = find(&places, branches, branches[i].node->parent_id);

    branch *leaf = find(&places, branches, self->leaf_id);
    for (branch *at = leaf ? leaf : &branches[self->count - 1]; at && !at->is_active; at = at->parent)
        at->is_active = true;
    return branches;
}

static void add_message(const tree *self, transcript *session, branch *at, oa_arena *arena)
{
    oa_str parent_id = at->parent ? at->parent->nearest_id : (oa_str){0};
    draft message = {
        .arena = arena,
        .native_id = at->node->id,
        .parent_id = parent_id,
        .is_root = !parent_id.ptr,
        .is_abandoned = !at->is_active,
        .time = at->node->time,
    };
    bool is_kept = at->node->message && self->fill(session, &message, at->node->message, self->conversation);
    if (is_kept)
        transcript_add(session, &message);
    at->nearest_id = is_kept ? at->node->id : parent_id;
}

void tree_add_messages(const tree *self, transcript *session, oa_arena *arena)
{
    branch *branches = self->count > 0 ? link_branches(self, arena) : NULL;
    for (size_t i = 0; i < self->count; i++) {
        branch *first = NULL;
        for (branch *at = &branches[i]; at && !at->is_seen; at = at->parent) {
            at->is_seen = true;
            at->waiting = first;
            first = at;
        }
        for (; first; first = first->waiting)
            add_message(self, session, first, arena);
    }
}
