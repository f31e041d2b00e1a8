/* The git surface: a fact is a commit, and its details are its files. The tables are those of store.c. */
#include "engine/observe/git/sweeper.h"

static const surface_field measures[] = {
    {.name = "commits",
     .description = "Commits, merges included.",
     .sql = "count(*)",
     .detail_sql = "count(DISTINCT c.id)"},
    /* A merge has no files, so it is one row either way. */
    {.name = "merges", .description = "Commits with two or more parents.", .sql = "ifnull(sum(c.is_merge), 0)"},
    {.name = "authors", .description = "Distinct author names.", .sql = "count(DISTINCT c.author)"},
    {.name = "lines_added",
     .description = "Merges and binary files add none.",
     .sql = "ifnull(sum(c.added), 0)",
     .detail_sql = "ifnull(sum(f.added), 0)"},
    {.name = "lines_removed",
     .description = "As lines_added.",
     .sql = "ifnull(sum(c.removed), 0)",
     .detail_sql = "ifnull(sum(f.removed), 0)"},
    {.name = "files_changed",
     .description = "A file counts once for each commit that changes it.",
     .sql = "ifnull(sum(c.files), 0)",
     .detail_sql = "count(f.path)"},
    {.name = "first_commit_at", .description = "The earliest time.", .sql = "min(c.at)", .type = SURFACE_TIME},
    {.name = "last_commit_at", .description = "The latest time.", .sql = "max(c.at)", .type = SURFACE_TIME},
};

static const surface_field dimensions[] = {
    {.name = "repo", .description = "The name that it was enrolled under.", .sql = "c.repo", .type = SURFACE_TEXT},
    {.name = "author",
     .description = "The author's name, after .mailmap.",
     .sql = "c.author",
     .type = SURFACE_TEXT,
     .external = true},
    {.name = "author_email",
     .description = "The author's address, after .mailmap.",
     .sql = "c.email",
     .type = SURFACE_TEXT,
     .external = true},
    {.name = "sha", .description = "The full commit id.", .sql = "c.sha", .type = SURFACE_TEXT},
    {.name = "subject",
     .description = "The message's title.",
     .sql = "c.subject",
     .type = SURFACE_TEXT,
     .external = true},
    {.name = "path",
     .description = "A changed file. With it, lines and files count matching files only.",
     .sql = "f.path",
     .type = SURFACE_TEXT,
     .external = true,
     .detail = true,
     .skips_null = true},
    {.name = "time", .description = "When it was committed.", .sql = "c.at", .type = SURFACE_TIME},
    {.name = "is_merge", .description = "Whether it is a merge.", .sql = "c.is_merge", .type = SURFACE_BOOLEAN},
};

/* clang-format off */
#define SINCE .name = "since", .role = SURFACE_SINCE
#define UNTIL_REPO_AND_LIMIT                                    \
    {.name = "until", .role = SURFACE_UNTIL},                   \
    {.name = "repo", .fields = {"repo"}, .names_source = true}, \
    {.name = "limit", .role = SURFACE_LIMIT}
/* clang-format on */

static const surface_parameter team_parameters[] = {{SINCE}, UNTIL_REPO_AND_LIMIT};
static const surface_parameter merged_parameters[] = {{SINCE, .required = true}, UNTIL_REPO_AND_LIMIT};
static const surface_parameter contributor_parameters[] = {
    {.name = "identity",
     .description = "An author or author_email.",
     .fields = {"author", "author_email"},
     .required = true},
    {SINCE},
    UNTIL_REPO_AND_LIMIT,
};

#define TOTALS "\"commits\", \"merges\", \"lines_added\", \"lines_removed\", \"files_changed\""

static const surface_question questions[] = {
    {
        .name = "team_activity",
        .description = "Each author's totals, most commits first.",
        .query = "{\"dimensions\": [\"author\", \"author_email\"], \"measures\": [" TOTALS "]}",
        .parameters = team_parameters,
        .parameter_count = OA_COUNT(team_parameters),
    },
    {
        .name = "whats_merged_since",
        .description = "The commits on HEAD since a time, newest first.",
        .query = "{\"dimensions\": [\"time\", \"repo\", \"sha\", \"author\", \"subject\", \"is_merge\"],"
                 " \"order\": [{\"field\": \"time\", \"direction\": \"desc\"}]}",
        .parameters = merged_parameters,
        .parameter_count = OA_COUNT(merged_parameters),
    },
    {
        .name = "contributor_summary",
        .description = "One person's totals in each repository.",
        .query = "{\"dimensions\": [\"author\", \"repo\"],"
                 " \"measures\": [" TOTALS ", \"first_commit_at\", \"last_commit_at\"]}",
        .parameters = contributor_parameters,
        .parameter_count = OA_COUNT(contributor_parameters),
    },
};

const surface git_surface = {
    .name = "git",
    .title = "Git activity",
    .description = "The commits that HEAD reaches in each enrolled repository.",
    .schema_version = 1,
    .from = "commits c",
    .detail_from = "commits c LEFT JOIN files f ON f.commit_id = c.id",
    .time = "c.at",
    .measures = measures,
    .measure_count = OA_COUNT(measures),
    .dimensions = dimensions,
    .dimension_count = OA_COUNT(dimensions),
    .questions = questions,
    .question_count = OA_COUNT(questions),
    .open = git_sweeper_view,
};
