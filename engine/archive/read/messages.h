/* A session's messages. Each takes a transaction from archive_read(). */
#ifndef ENGINE_ARCHIVE_READ_MESSAGES_H
#define ENGINE_ARCHIVE_READ_MESSAGES_H

#include "engine/archive/read/session.h"

#define MESSAGES_DEFAULT_LIMIT 50
#define MESSAGES_MAX_LIMIT 1000

/* `limit` is lowered to MESSAGES_MAX_LIMIT. */
browse_message_page messages_page(sql *db, session_name session, int64_t offset, int64_t limit, oa_arena *arena);

/* The page that holds a message, given by its public id. If there is no such message, it fails the transaction. */
browse_message_page messages_around(sql *db, session_name session, oa_str message, int64_t limit, oa_arena *arena);

/* The session with its first 10,000 messages. */
browse_session messages_with_session(sql *db, session_name session, oa_arena *arena);

browse_attachments messages_attachments(sql *db, session_name session, oa_arena *arena);

#endif
