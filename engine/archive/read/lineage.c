#include "engine/archive/read/lineage.h"

#define NODE_LIMIT 200

/* Sources may name each other as parents, so each walk stops when it is back at its start. */
#define DESCENDANTS_OF_FIRST_ARGUMENT                                                                     \
    "WITH RECURSIVE below (id, public_id, depth) AS (SELECT id, public_id, 0 FROM sessions WHERE id = ?1" \
    " UNION ALL SELECT c.id, c.public_id, depth + 1 FROM below JOIN sessions c"                           \
    " ON c.parent_public_id = below.public_id WHERE c.id <> ?1 ORDER BY 3, 1) "

static int64_t root_of(sql *db, int64_t session)
{
    return sql_number(db, "SELECT root FROM sessions WHERE id = ?", session);
}

bool lineage_is_complete(sql *db, int64_t session)
{
    return sql_number(db, "SELECT parent_public_id IS NULL FROM sessions WHERE id = ?", root_of(db, session));
}

static void add_node(sql_row *row, oa_arena *arena, browse_topology *tree)
{
    browse_node node = {
        .session_id = sql_text(row, 0, arena),
        .origin = sql_text(row, 1, arena),
        .title = sql_text(row, 2, arena),
        .depth = sql_int(row, 3),
        .is_root = sql_int(row, 3) == 0,
    };
    browse_edge edge = {
        .child_id = node.session_id,
        .parent_id = sql_text(row, 4, arena),
        .kind = sql_text(row, 5, arena),
        .resolved = sql_int(row, 6),
    };
    OA_APPEND(arena, &tree->nodes, node);
    if (edge.parent_id.ptr)
        OA_APPEND(arena, &tree->edges, edge);
    if (node.is_root) {
        tree->root_id = node.session_id;
        tree->cycle_detected = edge.resolved;
    }
}

browse_topology lineage_topology(sql *db, session_name session, oa_arena *arena)
{
    browse_topology tree = {.target_id = session.public_id, .node_limit = NODE_LIMIT};
    sql_row *row = sql_query(db,
                             DESCENDANTS_OF_FIRST_ARGUMENT
                             "SELECT s.public_id, s.origin, coalesce(s.title, s.native_id), depth, s.parent_public_id,"
                             " s.branch_type, EXISTS (SELECT 1 FROM sessions WHERE public_id = s.parent_public_id)"
                             " FROM below CROSS JOIN sessions s ON s.id = below.id",
                             root_of(db, session.id));
    while (tree.nodes.count < NODE_LIMIT && sql_next(row))
        add_node(row, arena, &tree);
    tree.truncated = tree.nodes.count == NODE_LIMIT && sql_next(row);
    tree.node_count = (int64_t)tree.nodes.count;
    return tree;
}

browse_parent_chain lineage_chain(sql *db, session_name session, oa_arena *arena)
{
    sql_row *above = sql_query(db,
                               "WITH RECURSIVE above (id, height) AS (SELECT ?, 0 UNION ALL SELECT s.parent, height + 1"
                               " FROM above JOIN sessions s USING (id) WHERE s.id <> s.root AND s.parent NOT NULL)"
                               " SELECT public_id FROM above JOIN sessions USING (id) ORDER BY height DESC",
                               session.id);
    oa_str_list chain = session_texts(above, arena);
    sql_row *below =
        sql_query(db, DESCENDANTS_OF_FIRST_ARGUMENT "SELECT public_id FROM below WHERE depth > 0", session.id);
    sql_row *beside = sql_query(db,
                                "SELECT o.public_id FROM sessions s JOIN sessions o USING (parent_public_id)"
                                " WHERE s.id = ? AND o.id <> s.id ORDER BY o.id",
                                session.id);
    return (browse_parent_chain){
        .target_id = session.public_id,
        .root_id = chain.items[0],
        .chain_ids = chain,
        .ancestors = {.items = chain.items, .count = chain.count > 0 ? chain.count - 1 : 0},
        .descendants = session_texts(below, arena),
        .siblings = session_texts(beside, arena),
    };
}
