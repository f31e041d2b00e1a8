#include "engine/observe/git/store.h"

#include "engine/journal/connection.h"

#include <unistd.h>

/* Step N turns format N into N + 1. A released step never changes. */
static const char *const migrations[] = {
    "CREATE TABLE repos ("
    "    name TEXT PRIMARY KEY, path TEXT NOT NULL, tip TEXT, shallow INTEGER NOT NULL, commits INTEGER NOT NULL,"
    "    synced_at INTEGER, fault TEXT"
    ") STRICT;"
    "CREATE TABLE people ("
    "    id INTEGER PRIMARY KEY, repo TEXT NOT NULL, signed_name TEXT NOT NULL, signed_email TEXT NOT NULL,"
    "    name TEXT NOT NULL, email TEXT NOT NULL, UNIQUE (repo, signed_name, signed_email)"
    ") STRICT;"
    "CREATE TABLE commits ("
    "    id INTEGER PRIMARY KEY, repo TEXT NOT NULL, at INTEGER NOT NULL, person INTEGER NOT NULL,"
    "    author TEXT NOT NULL, email TEXT NOT NULL, is_merge INTEGER NOT NULL, added INTEGER NOT NULL,"
    "    removed INTEGER NOT NULL, files INTEGER NOT NULL, sha TEXT NOT NULL, parents TEXT NOT NULL,"
    "    subject TEXT NOT NULL"
    ") STRICT;"
    /* Totals by author are one pass over this, with no sorting. */
    "CREATE INDEX commits_by_author ON commits (author, email, repo, at, is_merge, added, removed, files);"
    /* A range reads only its own commits. */
    "CREATE INDEX commits_by_time ON commits (at, repo, is_merge, added, removed, files);"
    "CREATE TABLE files ("
    "    commit_id INTEGER NOT NULL, position INTEGER NOT NULL, path TEXT NOT NULL, added INTEGER NOT NULL,"
    "    removed INTEGER NOT NULL, PRIMARY KEY (commit_id, position)"
    ") STRICT, WITHOUT ROWID;"
    "CREATE TRIGGER files_go_too AFTER DELETE ON commits BEGIN DELETE FROM files WHERE commit_id = old.id; END;"
    "PRAGMA user_version = 1;",
};

static size_t read_format(sql *db)
{
    size_t format = (size_t)sql_number(db, "PRAGMA user_version");
    if (format > OA_COUNT(migrations))
        sql_fail(db, OA_ERROR_CONFLICT, "%s was written by a newer Conifer: upgrade Conifer", db->path);
    return format;
}

static sql *connect_to(const char *path, int flags)
{
    sql *db = sql_connect(path, flags);
    db->is_rebuildable = true;
    return db;
}

static sql *abandon(sql *db)
{
    sql_disconnect(db);
    return NULL;
}

sql *git_store_open_writer(const char *path, oa_error *error)
{
    sql *db = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    size_t format = read_format(db);
    if (format == 0)
        sql_script(db, "PRAGMA auto_vacuum = FULL"); /* which writes, even to a damaged file */
    sql_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                   "PRAGMA journal_size_limit = 4194304; PRAGMA cache_size = -16384");
    git_store_begin(db);
    for (; format < OA_COUNT(migrations); format++)
        sql_script(db, migrations[format]);
    return git_store_end(db, true, error) ? db : abandon(db);
}

sql *git_store_open_reader(const char *path, oa_error *error)
{
    if (access(path, F_OK) != 0) {
        oa_error_set_errno(error, "cannot open %s", path);
        return NULL;
    }
    sql *db = connect_to(path, SQLITE_OPEN_READONLY);
    sql_script(db, "BEGIN");
    if (read_format(db) < OA_COUNT(migrations))
        sql_fail(db, OA_ERROR_NOT_FOUND, "%s is not ready", path);
    return sql_settle(db, error) ? db : abandon(db);
}

void git_store_begin(sql *db)
{
    sql_script(db, "BEGIN IMMEDIATE");
}

bool git_store_end(sql *db, bool keep, oa_error *error)
{
    bool sound = sql_settle(db, error);
    if (sound && keep) {
        sql_script(db, "COMMIT");
        sound = sql_settle(db, error);
    }
    if (db->handle && !sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return sound;
}

git_repo_list git_store_repos(sql *db, oa_arena *arena)
{
    git_repo_list repos = {0};
    sql_row *row = sql_query(db, "SELECT name, path, tip, shallow, commits, synced_at, fault FROM repos ORDER BY name");
    while (sql_next(row))
        *OA_PUSH(arena, &repos) = (git_repo){
            .name = sql_text(row, 0, arena),
            .path = sql_text(row, 1, arena),
            .tip = {.sha = sql_text(row, 2, arena), .shallow = sql_int(row, 3)},
            .commits = sql_int(row, 4),
            .synced_at = sql_opt_int(row, 5),
            .fault = sql_text(row, 6, arena),
        };
    return repos;
}

void git_store_put_repo(sql *db, const git_repo *repo)
{
    sql_run(db, "REPLACE INTO repos (name, path, tip, shallow, commits, synced_at, fault) VALUES (?, ?, ?, ?, ?, ?, ?)",
            repo->name, repo->path, repo->tip.sha, repo->tip.shallow, repo->commits, repo->synced_at, repo->fault);
}

void git_store_remove_repo(sql *db, oa_str name)
{
    sql_run(db, "DELETE FROM commits WHERE repo = ?", name);
    sql_run(db, "DELETE FROM people WHERE repo = ?", name);
    sql_run(db, "DELETE FROM repos WHERE name = ?", name);
}

void git_store_prune(sql *db, oa_str repo, bool (*keeps)(void *context, oa_str lineage), void *context)
{
    oa_arena scratch = {0};
    sql_row *row = sql_query(db, "SELECT id, sha || parents FROM commits NOT INDEXED WHERE repo = ?", repo);
    for (; sql_next(row); oa_arena_reset(&scratch))
        if (!keeps(context, sql_text(row, 1, &scratch)))
            sql_run(db, "DELETE FROM commits WHERE id = ?", sql_int(row, 0));
    oa_arena_free(&scratch);
}

static int64_t person_of(sql *db, oa_str repo, const history_commit *commit)
{
    history_person signer = commit->signer;
    int64_t id = sql_number(db, "SELECT id FROM people WHERE repo = ? AND signed_name = ? AND signed_email = ?", repo,
                            signer.name, signer.email);
    if (id)
        return id;
    return sql_number(db,
                      "INSERT INTO people (repo, signed_name, signed_email, name, email) VALUES (?, ?, ?, ?, ?)"
                      " RETURNING id",
                      repo, signer.name, signer.email, commit->author.name, commit->author.email);
}

void git_store_add_commit(sql *db, oa_str repo, const history_commit *commit)
{
    int64_t added = 0, removed = 0;
    for (size_t i = 0; i < commit->count; i++) {
        added += commit->items[i].added;
        removed += commit->items[i].removed;
    }
    sql_run(db,
            "INSERT INTO commits (repo, at, person, author, email, is_merge, added, removed, files, sha, parents,"
            " subject) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            repo, commit->committed_at, person_of(db, repo, commit), commit->author.name, commit->author.email,
            commit->is_merge, added, removed, commit->count, commit->sha,
            oa_str_slice(commit->lineage, commit->sha.len, commit->lineage.len), commit->subject);
    int64_t id = sqlite3_last_insert_rowid(db->handle);
    for (size_t i = 0; i < commit->count; i++)
        sql_run(db, "INSERT INTO files (commit_id, position, path, added, removed) VALUES (?, ?, ?, ?, ?)", id, i,
                commit->items[i].path, commit->items[i].added, commit->items[i].removed);
}

void git_store_people(sql *db, oa_str repo, oa_arena *arena, history_person_list *signers, history_person_list *authors)
{
    *signers = *authors = (history_person_list){0};
    sql_row *row = sql_query(db, "SELECT signed_name, signed_email, name, email FROM people WHERE repo = ?", repo);
    while (sql_next(row)) {
        OA_APPEND(arena, signers, {sql_text(row, 0, arena), sql_text(row, 1, arena)});
        OA_APPEND(arena, authors, {sql_text(row, 2, arena), sql_text(row, 3, arena)});
    }
}

void git_store_remap(sql *db, oa_str repo, history_person signer, history_person author)
{
    sql_run(db,
            "UPDATE commits SET author = ?1, email = ?2 WHERE (author, email, repo, person) ="
            " (SELECT name, email, repo, id FROM people WHERE repo = ?3 AND signed_name = ?4 AND signed_email = ?5)",
            author.name, author.email, repo, signer.name, signer.email);
    sql_run(db, "UPDATE people SET name = ?, email = ? WHERE repo = ? AND signed_name = ? AND signed_email = ?",
            author.name, author.email, repo, signer.name, signer.email);
}
