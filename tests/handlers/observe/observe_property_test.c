/* Random queries over a random history, held against loops over the facts that the history was made from. */
#include "tests/handlers/observe/repos.h"

#include <stdlib.h>
#include <time.h>

#define COMMITS 80
#define QUERIES 300
#define MAX_FACTS (COMMITS * 4)
#define FIRST_TIME INT64_C(1890000000)
#define HOURS 1200

enum {
    REPO,
    AUTHOR,
    SUBJECT,
    PATH,
    DIMENSIONS
};
enum {
    EQ,
    NE,
    IN,
    CONTAINS,
    PREFIX,
    LT,
    LTE,
    GT,
    GTE,
    OPERATORS
};
enum {
    COMMIT_COUNT,
    MERGES,
    AUTHORS,
    ADDED,
    REMOVED,
    FILES,
    MEASURES
};

static const char *const dimension_names[] = {"repo", "author", "subject", "path"};
static const char *const operator_names[] = {"eq", "ne", "in", "contains", "prefix", "lt", "lte", "gt", "gte"};
static const char *const measure_names[] = {"commits",     "merges",        "authors",
                                            "lines_added", "lines_removed", "files_changed"};
static const char *const bucket_names[] = {NULL, "hour", "day", "week", "month", "year"};
static const char *const words[DIMENSIONS][4] = {
    {"app", "lib", "app", "lib"},
    {"Ann", "ann", "O'Hara", "Zoë"},
    {"wip", "100% done", "a_b", "fix wip'); --"},
    {"src/a.c", "src/b.c", "a_b", "Src%"},
};

/* One file of a commit, or a commit that has none. */
typedef struct fact {
    const char *values[DIMENSIONS];
    int commit;
    int author;
    bool is_merge;
    time_t time;
    int added;
    int removed;
} fact;

static fact facts[MAX_FACTS];
static size_t fact_count;
static unsigned short seed[3];

static int pick(int choices)
{
    return (int)(nrand48(seed) % choices);
}

/* Every line is new, so a change removes all that the file held. */
static void change_files(oa_buf *stream, fact commit, int *lengths)
{
    size_t before = fact_count;
    for (int file = 0; file < 4 && !commit.is_merge; file++) {
        if (pick(5) > 1)
            continue;
        fact *change = &facts[fact_count++];
        *change = commit;
        change->values[PATH] = words[PATH][file];
        change->removed = lengths[file];
        change->added = lengths[file] = 1 + pick(9);
        oa_buf_printf(stream, "M 644 inline %s\ndata <<END\n", words[PATH][file]);
        for (int line = 0; line < change->added; line++)
            oa_buf_printf(stream, "%d.%d\n", commit.commit, line);
        oa_buf_puts(stream, "END\n");
    }
    if (fact_count == before)
        facts[fact_count++] = commit;
}

static void make_history(const char *repo, int first)
{
    oa_buf stream = {.arena = test_arena()};
    int lengths[4] = {0};
    for (int id = first; id < first + COMMITS / 2; id++) {
        fact commit = {.commit = id, .values[REPO] = repo};
        commit.author = pick(4);
        commit.values[AUTHOR] = words[AUTHOR][commit.author];
        commit.values[SUBJECT] = words[SUBJECT][pick(4)];
        commit.is_merge = id > first + 1 && pick(6) == 0;
        commit.time = FIRST_TIME + 3600 * pick(HOURS);
        oa_buf_printf(&stream, "commit refs/heads/main\nmark :%d\ncommitter %s <a@b> %lld -0700\ndata <<END\n%s\nEND\n",
                      id + 1, commit.values[AUTHOR], (long long)commit.time, commit.values[SUBJECT]);
        if (commit.is_merge)
            oa_buf_printf(&stream, "merge :%d\n", first + 1);
        change_files(&stream, commit, lengths);
    }
    test_write_file(test_path("stream"), oa_buf_str(&stream).ptr);
    make_repo(repo, "git fast-import --quiet < ../stream");
    enrol(repo);
}

static bool holds(const char *value, int op, const char *operand, const char *second)
{
    if (!value)
        return op == NE;
    int order = strcmp(value, operand);
    const bool outcomes[] = {
        [EQ] = order == 0,
        [NE] = order != 0,
        [IN] = order == 0 || strcmp(value, second) == 0,
        [CONTAINS] = strstr(value, operand) != NULL,
        [PREFIX] = strstr(value, operand) == value,
        [LT] = (order < 0),
        [LTE] = order <= 0,
        [GT] = (order > 0),
        [GTE] = order >= 0,
    };
    return outcomes[op];
}

/* Each of these gives a filter as JSON, and sets `kept` for each fact. */
static const char *random_condition(bool *kept)
{
    static const char *const fragments[] = {"", "%", "_", "src", "wip", "n", "'"};
    int field = pick(DIMENSIONS), op = pick(OPERATORS);
    const char *operand = pick(3) ? words[field][pick(4)] : fragments[pick(OA_COUNT(fragments))];
    const char *second = words[field][pick(4)];
    for (size_t i = 0; i < fact_count; i++)
        kept[i] = holds(facts[i].values[field], op, operand, second);
    const char *value = op == IN ? test_format("[\"%s\", \"%s\"]", operand, second) : test_format("\"%s\"", operand);
    return test_format(JSON({"field": "%s", "op": "%s", "value": %s}), dimension_names[field], operator_names[op],
                            value);
}

static const char *random_filter(int depth, bool *kept)
{
    int form = depth > 0 ? pick(4) : 0;
    if (form == 0)
        return random_condition(kept);
    if (form == 1) {
        const char *inner = random_filter(depth - 1, kept);
        for (size_t i = 0; i < fact_count; i++)
            kept[i] = !kept[i];
        return test_format(JSON({"not": %s}), inner);
    }
    bool all = form == 2, part[MAX_FACTS] = {0};
    const char *parts = "";
    memset(kept, all, fact_count);
    for (int left = pick(4); left > 0; left--) {
        parts = test_format("%s%s%s", parts, random_filter(depth - 1, part), left > 1 ? "," : "");
        for (size_t i = 0; i < fact_count; i++)
            kept[i] = all ? kept[i] && part[i] : kept[i] || part[i];
    }
    return test_format("{\"%s\": [%s]}", all ? "and" : "or", parts);
}

static const char *bucket_of(time_t time, int bucket)
{
    struct tm at;
    gmtime_r(&time, &at);
    if (bucket == 3) {
        time -= (at.tm_wday + 6) % 7 * 86400;
        gmtime_r(&time, &at);
    }
    return test_format("%d-%02d-%02d%s", at.tm_year + 1900, bucket == 5 ? 1 : at.tm_mon + 1,
                       bucket >= 4 ? 1 : at.tm_mday, bucket == 1 ? test_format("T%02d:00:00Z", at.tm_hour) : "");
}

typedef struct group {
    const char *key;     /* its values, each before a byte that sorts first */
    const char *members; /* the same as JSON */
    int64_t rank;
    int64_t totals[MEASURES];
    bool commits[COMMITS];
    bool authors[4];
} group;

typedef struct plan {
    int bucket;
    unsigned dimensions; /* a bit for each */
    unsigned measures;
    int order;
    bool descending;
    size_t limit;
    bool kept[MAX_FACTS];
} plan;

static void count_in(group *into, const fact *counted)
{
    into->totals[COMMIT_COUNT] += !into->commits[counted->commit];
    into->totals[MERGES] += counted->is_merge;
    into->totals[AUTHORS] += !into->authors[counted->author];
    into->totals[ADDED] += counted->added;
    into->totals[REMOVED] += counted->removed;
    into->totals[FILES] += counted->values[PATH] != NULL;
    into->commits[counted->commit] = into->authors[counted->author] = true;
}

static void add_value(group *to, const char *name, const char *value)
{
    to->key = test_format("%s%s\001", to->key, value);
    to->members = test_format("%s\"%s\": \"%s\",", to->members, name, value);
}

static size_t gather(const plan *asked, group *groups)
{
    size_t count = !asked->bucket && !asked->dimensions; /* totals are one row, even of nothing */
    groups[0] = (group){.key = "", .members = ""};
    for (size_t i = 0; i < fact_count; i++) {
        if (!asked->kept[i] || (asked->dimensions >> PATH & 1 && !facts[i].values[PATH]))
            continue;
        group own = {.key = "", .members = ""};
        if (asked->bucket)
            add_value(&own, "bucket", bucket_of(facts[i].time, asked->bucket));
        for (int field = 0; field < DIMENSIONS; field++)
            if (asked->dimensions >> field & 1)
                add_value(&own, dimension_names[field], facts[i].values[field]);
        size_t at = 0;
        while (at < count && strcmp(groups[at].key, own.key) != 0)
            at++;
        if (at == count)
            groups[count++] = own;
        count_in(&groups[at], &facts[i]);
    }
    return count;
}

static int compare_groups(const void *a, const void *b)
{
    const group *left = a, *right = b;
    return left->rank != right->rank ? (int)(left->rank - right->rank) : strcmp(left->key, right->key);
}

static const char *evaluate(const plan *asked, bool *truncated)
{
    static group groups[MAX_FACTS];
    size_t count = gather(asked, groups);
    for (size_t i = 0; i < count; i++)
        groups[i].rank = groups[i].totals[asked->order] * (asked->descending ? -1 : 1);
    qsort(groups, count, sizeof *groups, compare_groups);
    *truncated = count > asked->limit;
    oa_buf rows = {.arena = test_arena()};
    for (size_t i = 0; i < count && i < asked->limit; i++) {
        oa_buf_printf(&rows, "%s{%s", i ? "," : "", groups[i].members);
        for (int measure = 0; measure < MEASURES; measure++)
            if (asked->measures >> measure & 1)
                oa_buf_printf(&rows, "\"%s\": %d,", measure_names[measure], (int)groups[i].totals[measure]);
        rows.data[rows.len - 1] = '}';
    }
    return test_format("[%s]", oa_buf_str(&rows).ptr);
}

static const char *names_in(unsigned bits, const char *const *names)
{
    const char *list = "";
    for (; bits; bits >>= 1, names++)
        if (bits & 1)
            list = test_format("%s%s\"%s\"", list, *list ? "," : "", *names);
    return list;
}

static const char *random_query(plan *asked)
{
    asked->bucket = pick(2) ? pick(OA_COUNT(bucket_names)) : 0;
    asked->dimensions = pick(4) ? (unsigned)pick(1 << DIMENSIONS) : 0;
    asked->order = pick(MEASURES);
    asked->measures = (unsigned)pick(1 << MEASURES) | 1U << asked->order;
    asked->descending = pick(2);
    asked->limit = pick(2) ? 1000 : 1 + (size_t)pick(10);
    const char *filter = random_filter(3, asked->kept);
    long long since = FIRST_TIME + 3600 * pick(HOURS / 3);
    long long until = since + 3600 * (HOURS / 3 + pick(HOURS));
    for (size_t i = 0; i < fact_count; i++)
        asked->kept[i] &= facts[i].time >= since && facts[i].time < until;
    return test_format("{%s\"dimensions\": [%s], \"measures\": [%s], \"filters\": %s, \"limit\": %zu,"
                       " \"time_range\": {\"since\": %lld, \"until\": %lld},"
                       " \"order\": [{\"field\": \"%s\", \"direction\": \"%s\"}]}",
                       asked->bucket ? test_format("\"bucket\": \"%s\", ", bucket_names[asked->bucket]) : "",
                       names_in(asked->dimensions, dimension_names), names_in(asked->measures, measure_names), filter,
                       asked->limit, since, until, measure_names[asked->order], asked->descending ? "desc" : "asc");
}

START_TEST(random_queries_agree_with_plain_loops)
{
    seed[1] = (unsigned short)_i;
    fact_count = 0;
    observe_start("--quiet");
    make_history("app", 0);
    make_history("lib", COMMITS / 2);
    int with_rows = 0;
    for (int round = 0; round < QUERIES; round++) {
        plan asked = {0};
        bool truncated;
        const char *query = random_query(&asked);
        const char *expected = evaluate(&asked, &truncated);
        test_reply reply = try_query(query);
        ck_assert_msg(oa_json_equal(rows_of(reply), test_json(expected)), "%.1200s\ngave %.1000s\nnot %.1000s", query,
                      reply.body, expected);
        ck_assert_int_eq(oa_json_is_true(test_at(reply.json, "/meta/truncated")), truncated);
        with_rows += rows_of(reply)->array.count > 1;
    }
    ck_assert_int_gt(with_rows, QUERIES / 3);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("observe property");
    tcase_add_loop_test(scene_case(suite, "seeds"), random_queries_agree_with_plain_loops, 1, 4);
    return suite;
}
