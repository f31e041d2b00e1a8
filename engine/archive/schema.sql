-- archive.db, format 1. A released format never changes: the next one is a script of its own.
--
-- Times are milliseconds since the Unix epoch. An `id` is private to this file, and a `public_id` is what users see.
--
-- The id of a message or block is its session's id << 20, plus its place in the session. So `id >> 20` gives the
-- session of a search hit with no look-up, and `id BETWEEN s.id << 20 AND (s.id << 20) + 1048575` walks a session in
-- order. Ids stay the same while a session grows, and through a rebuild.

-- What was imported, from where. ----------------------------------------------------------------------------------

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,            -- absolute; "conifer:" for the Host's own work
    origin TEXT,                          -- NULL if it holds no conversation
    size INTEGER NOT NULL DEFAULT -1,     -- these two as they were when it was last read to its end
    modified_ns INTEGER NOT NULL DEFAULT 0,
    acquired_at INTEGER NOT NULL,
    parsed_at INTEGER NOT NULL,
    error TEXT,                           -- why it could not be read to its end
    -- Where to go on in a log, which is a file of one session that grows by lines.
    session INTEGER,
    read_bytes INTEGER NOT NULL DEFAULT 0,
    read_lines INTEGER NOT NULL DEFAULT 0,
    read_hash INTEGER NOT NULL DEFAULT 0, -- of both ends of what was read
    copy_bytes INTEGER NOT NULL DEFAULT 0 -- the session's at that moment: another file may have added to it since
) STRICT;

-- What could not be used.
CREATE TABLE skips (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    session INTEGER NOT NULL,   -- 0 if it belongs to none
    reason TEXT NOT NULL,
    count INTEGER NOT NULL,
    first_record INTEGER NOT NULL, -- from 1: a log's line, or an export's conversation
    PRIMARY KEY (source, session, reason)
) STRICT, WITHOUT ROWID;
CREATE INDEX skips_by_session ON skips (session);

-- Each session's records as they were read, in zstd frames. All that follows `sessions` is rebuilt from these.
CREATE TABLE copies (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    start INTEGER NOT NULL, -- how many bytes come before it, uncompressed
    data BLOB NOT NULL,
    UNIQUE (session, start)
) STRICT;

CREATE TABLE watches (path TEXT PRIMARY KEY, added_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Sessions that no import brings back.
CREATE TABLE forgotten (public_id TEXT PRIMARY KEY, forgotten_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Conversations. ----------------------------------------------------------------------------------------------------

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    public_id TEXT NOT NULL UNIQUE,   -- ORIGIN:NATIVE_ID
    origin TEXT NOT NULL,             -- such as claude-code-session
    native_id TEXT NOT NULL,
    title TEXT,
    title_source TEXT,                -- user, origin, agent or prompt
    created_at INTEGER,
    updated_at INTEGER,
    sort_at INTEGER NOT NULL DEFAULT 0, -- updated_at, or 0: what "newest first" sorts by
    duration_ms INTEGER GENERATED ALWAYS AS (coalesce(updated_at - created_at, 0)),

    cwd TEXT,
    repo TEXT,                        -- a name, from the git remote or else the checkout's folder
    repo_url TEXT,
    git_branch TEXT,
    git_commit TEXT,
    project TEXT,                     -- the provider's own grouping
    model TEXT,                       -- that wrote the most messages
    agent TEXT,                       -- a subagent's kind or name

    parent_public_id TEXT,            -- as the source names it, archived or not
    parent INTEGER,                   -- NULL unless it is archived
    root INTEGER NOT NULL DEFAULT 0,  -- its furthest archived ancestor, or itself
    branch_type TEXT,                 -- subagent, sidechain, continuation or fork; NULL without a parent_public_id

    messages INTEGER NOT NULL DEFAULT 0,
    words INTEGER NOT NULL DEFAULT 0,
    user_messages INTEGER NOT NULL DEFAULT 0,
    user_words INTEGER NOT NULL DEFAULT 0,
    authored_user_messages INTEGER NOT NULL DEFAULT 0,
    authored_user_words INTEGER NOT NULL DEFAULT 0,
    assistant_messages INTEGER NOT NULL DEFAULT 0,
    assistant_words INTEGER NOT NULL DEFAULT 0,
    system_messages INTEGER NOT NULL DEFAULT 0,
    tool_messages INTEGER NOT NULL DEFAULT 0,
    tool_use_messages INTEGER NOT NULL DEFAULT 0,
    thinking_messages INTEGER NOT NULL DEFAULT 0,
    paste_messages INTEGER NOT NULL DEFAULT 0,
    blocks INTEGER NOT NULL DEFAULT 0,

    source INTEGER NOT NULL,          -- that last added to it
    format TEXT NOT NULL,             -- the reader of its copy
    reader_state TEXT,                -- what that reader needs to go on, in JSON
    copy_bytes INTEGER NOT NULL DEFAULT 0, -- uncompressed
    content_hash TEXT,                -- 16 hex digits, which change with the copy
    revision INTEGER NOT NULL DEFAULT 0    -- the `generation` of this file when the session last changed
) STRICT;
CREATE INDEX sessions_by_time ON sessions (sort_at);
CREATE INDEX sessions_by_native_id ON sessions (native_id);
CREATE INDEX sessions_by_parent ON sessions (parent_public_id) WHERE parent_public_id IS NOT NULL;
CREATE INDEX sessions_by_root ON sessions (root);
CREATE INDEX sessions_by_revision ON sessions (revision);
CREATE INDEX sessions_by_source ON sessions (source);

-- How often each value occurs in a session, for filters and facets that should not walk its messages.
CREATE TABLE session_counts (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    family TEXT NOT NULL, -- role, message_type, block_type, model, tool (in lower case) or action (other included)
    value TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (session, family, value)
) STRICT, WITHOUT ROWID;

-- Its public id is its session's, then `suffix`. Its text is that of its blocks, as `message_texts` joins it.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    session INTEGER GENERATED ALWAYS AS (id >> 20),
    position INTEGER GENERATED ALWAYS AS (id & 1048575),
    native_id TEXT,
    suffix TEXT GENERATED ALWAYS AS (coalesce(':n:' || native_id, ':p:' || (id & 1048575) || '.' || variant)),
    parent INTEGER,                -- a message
    variant INTEGER NOT NULL,      -- which of its parent's children it is, from 0
    is_active INTEGER NOT NULL,    -- is on the branch that the conversation went on with
    role TEXT NOT NULL,            -- user, assistant, system, tool or unknown
    type TEXT NOT NULL,            -- message, tool_use, tool_result, thinking, summary, context or protocol
    material_origin TEXT NOT NULL, -- such as human_authored
    time INTEGER,
    duration_ms INTEGER,
    model TEXT,
    words INTEGER NOT NULL,
    has_tool_use INTEGER NOT NULL,
    has_thinking INTEGER NOT NULL,
    has_paste INTEGER NOT NULL,
    first_block INTEGER NOT NULL,  -- its blocks are `id BETWEEN first_block AND last_block`, and it has at least one
    last_block INTEGER NOT NULL
) STRICT;

-- Its public id is its message's, then ':' and `position`.
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY,
    session INTEGER GENERATED ALWAYS AS (id >> 20),
    message INTEGER NOT NULL,
    position INTEGER NOT NULL, -- in the message
    type TEXT NOT NULL,        -- text, thinking, reasoning, tool_use, tool_result, image, code or document
    action INTEGER,            -- of a tool_use, which is its own id, or of the tool_result that answers one
    text TEXT NOT NULL         -- of a tool_use: the tool's name, then each value of its input on a line
) STRICT;

-- Words fold case and accents. Each character of a script without spaces is a word, so a quoted run finds itself.
CREATE VIRTUAL TABLE blocks_fts USING fts5 (text, content = blocks, content_rowid = id, tokenize = conifer);
-- With room for a whole commit's words, an import writes one segment for it, and has less to merge.
INSERT INTO blocks_fts (blocks_fts, rank) VALUES ('hashsize', 8388608);

-- A call of a tool, with its result. `id` is the tool_use block's.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    session INTEGER GENERATED ALWAYS AS (id >> 20),
    message INTEGER NOT NULL,
    time INTEGER,
    call_id TEXT,
    tool TEXT NOT NULL COLLATE NOCASE,
    kind TEXT,               -- file_read, file_write, file_edit, search, shell, git, subagent, agent, web; NULL for others
    command TEXT,
    path TEXT,
    result_block INTEGER,    -- these four are NULL until it is answered
    result_message INTEGER,
    is_error INTEGER,
    exit_code INTEGER,
    child_public_id TEXT,    -- the session that a subagent call started
    requested_model TEXT
) STRICT;
CREATE INDEX actions_that_delegate ON actions (child_public_id) WHERE kind = 'subagent';

CREATE TABLE attachments (
    message INTEGER NOT NULL,
    position INTEGER NOT NULL,
    session INTEGER GENERATED ALWAYS AS (message >> 20),
    native_id TEXT,
    name TEXT,
    media_type TEXT,
    size INTEGER,
    PRIMARY KEY (message, position)
) STRICT, WITHOUT ROWID;

-- What each reply of a model cost. Sum `usage`, not this: a fork repeats its parent's replies.
CREATE TABLE replies (
    message INTEGER NOT NULL,
    key INTEGER NOT NULL,       -- a hash that is the same wherever the reply is repeated
    is_inherited INTEGER NOT NULL, -- the source says that it came from another session
    is_counted INTEGER NOT NULL,   -- true for one row of each key
    model TEXT,
    input_tokens INTEGER NOT NULL, -- without those read from the cache or written to it
    output_tokens INTEGER NOT NULL, -- with reasoning
    cache_read_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    reasoning_tokens INTEGER NOT NULL,
    PRIMARY KEY (message, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX replies_by_key ON replies (key);

-- Each reply once. A message may have several rows. For one session, ask for a range of `message`.
CREATE VIEW usage AS
SELECT message >> 20 AS session, message, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
       reasoning_tokens
FROM replies WHERE is_counted;

CREATE VIEW message_texts AS
SELECT m.id AS message,
       coalesce((SELECT group_concat(b.text, char(10)) FROM blocks b
                 WHERE b.id BETWEEN m.first_block AND m.last_block AND b.text <> ''), '') AS text
FROM messages m;

-- One for each call that starts a subagent, and one for each subagent that no call names.
CREATE VIEW delegations AS
SELECT a.session AS parent, c.id AS child, a.child_public_id, a.id AS action, 'action' AS basis,
       iif(c.id IS NULL, 'unresolved', 'resolved') AS mapping_state
FROM actions a LEFT JOIN sessions c ON c.public_id = a.child_public_id
WHERE a.kind = 'subagent'
UNION ALL
SELECT c.parent, c.id, c.public_id, NULL, 'edge', 'edge_only'
FROM sessions c
WHERE c.branch_type = 'subagent' AND c.parent IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM actions a WHERE a.kind = 'subagent' AND a.child_public_id = c.public_id);
