/* One session, in the shapes that the routes give it. Each takes a transaction from archive_read(). */
#ifndef ENGINE_ARCHIVE_READ_SESSION_H
#define ENGINE_ARCHIVE_READ_SESSION_H

#include "browse_types.h"
#include "engine/archive/read/names.h"

/* Without its messages. The `id` is absent if there is no such session. */
browse_session session_read(sql *db, int64_t session, oa_arena *arena);

search_session_summary_envelope session_summary(sql *db, int64_t session, oa_arena *arena);
search_session_list_envelope session_list_item(sql *db, int64_t session, oa_arena *arena);

browse_raw session_raw(sql *db, int64_t session, oa_arena *arena);

/* What a reader may do with any session or message. */
search_reader_action_availability_payload_map session_reader_actions(oa_arena *arena);

/* The first column of each row. */
oa_str_list session_texts(sql_row *rows, oa_arena *arena);

#endif
