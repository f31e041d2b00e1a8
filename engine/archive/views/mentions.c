/* What a session's text refers to outside the archive. */
#include "engine/archive/views/view.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#define MAX_MENTIONS 200

/* Both spellings give the same groups: the repository, a word that marks a pull request, and the number. */
#define FORGE_PATTERN                                                                                                \
    "(?|\\bhttps?://[^\\s/]{1,255}/([\\w.-]{1,99}/[\\w.-]{1,99})/(?:-/)?(?:issues|(pull|merge_requests))/(\\d{1,9})" \
    "|(?<![\\w&/.-])(?:([\\w.-]{1,99}/[\\w.-]{1,99})|((?i:PR|MR|pull request)) ?)?#([1-9]\\d{0,4}))\\b"

/* The first line that `git commit` prints. */
#define COMMIT_PATTERN "(?m)^\\[[^\\]\\n]{1,255} ([0-9a-f]{7,40})\\] "

#define GROUPS 4

typedef struct mention {
    oa_str groups[GROUPS];
} mention;

typedef struct mention_list {
    OA_LIST_OF(mention);
} mention_list;

static void add_mention(mention_list *mentions, oa_str text, const PCRE2_SIZE *bounds, int set, oa_arena *arena)
{
    for (size_t i = 0; i < mentions->count; i++)
        if (oa_str_equal(mentions->items[i].groups[0], oa_str_slice(text, bounds[0], bounds[1])))
            return;
    mention *found = OA_PUSH(arena, mentions);
    for (size_t i = 0; i < (size_t)set; i++)
        if (bounds[2 * i] != PCRE2_UNSET)
            found->groups[i] = oa_str_copy(arena, oa_str_slice(text, bounds[2 * i], bounds[2 * i + 1]));
}

/* The different matches in the first column of the rows. */
static mention_list scan(sql_row *rows, const char *pattern, oa_arena *arena)
{
    int fault;
    PCRE2_SIZE fault_at;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &fault, &fault_at, NULL);
    pcre2_match_data *found = pcre2_match_data_create(GROUPS, NULL);
    if (!code || !found)
        abort();
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(found);
    mention_list mentions = {0};
    oa_arena scratch = {0};
    for (; sql_next(rows); oa_arena_reset(&scratch)) {
        oa_str text = sql_text(rows, 0, &scratch);
        for (size_t at = 0; mentions.count < MAX_MENTIONS; at = bounds[1]) {
            int set = pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, at, 0, found, NULL);
            if (set <= 0)
                break;
            add_mention(&mentions, text, bounds, set, arena);
        }
    }
    oa_arena_free(&scratch);
    pcre2_match_data_free(found);
    pcre2_code_free(code);
    return mentions;
}

static bool has_ref(browse_forge_ref_list refs, const browse_forge_ref *ref)
{
    for (size_t i = 0; i < refs.count; i++)
        if (refs.items[i].number == ref->number && oa_str_equal(refs.items[i].repo, ref->repo))
            return true;
    return false;
}

void mentions_find(view *self, browse_forge_ref_list *issues, browse_forge_ref_list *pull_requests)
{
    sql_row *rows = sql_query(self->db, "SELECT text FROM blocks WHERE id BETWEEN ? AND ? AND type = 'text'",
                              ARCHIVE_FIRST_ID(self->name.id), ARCHIVE_LAST_ID(self->name.id));
    mention_list mentions = scan(rows, FORGE_PATTERN, self->arena);
    for (size_t i = 0; i < mentions.count; i++) {
        const oa_str *groups = mentions.items[i].groups;
        browse_forge_ref ref = {.raw_match = groups[0], .repo = groups[1]};
        browse_forge_ref_list *refs = groups[2].ptr ? pull_requests : issues;
        if (oa_str_to_int(groups[3], &ref.number) && !has_ref(*refs, &ref))
            OA_APPEND(self->arena, refs, ref);
    }
}

oa_str_list mentions_find_commits(view *self)
{
    sql_row *rows = sql_query(self->db,
                              "SELECT b.text FROM actions a JOIN blocks b ON b.id = a.result_block"
                              " WHERE a.id BETWEEN ? AND ? AND a.command LIKE '%git %'",
                              ARCHIVE_FIRST_ID(self->name.id), ARCHIVE_LAST_ID(self->name.id));
    mention_list mentions = scan(rows, COMMIT_PATTERN, self->arena);
    oa_str_list commits = {0};
    for (size_t i = 0; i < mentions.count; i++)
        OA_APPEND(self->arena, &commits, mentions.items[i].groups[1]);
    return commits;
}
