// The verified questions about the enrolled repositories.
/** @import { ObserveEnvelope } from "../../clients/host.js" */
/** @import { MetaDetails, Query } from "../../clients/observe.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { dataOf, host, shaped } from "../../shell/api.js";
import { here, navigate } from "../../shell/visit.js";
import { barChart, columnChart } from "../../ui/charts.js";
import { h } from "../../ui/dom.js";
import { count } from "../../ui/format.js";
import { period } from "../../ui/periods.js";
import {
  badge,
  blank,
  byline,
  card,
  code,
  columns,
  figures,
  link,
  notice,
  pageHeader,
  select,
  table,
  when,
} from "../../ui/widgets.js";

/** @typedef {{ commits: number, lines_added: number, lines_removed: number, files_changed: number }} Totals */
/** @typedef {Totals & { author: string, author_email: string }} Author */
/** @typedef {Totals & { repo: string, first_commit_at: string, last_commit_at: string }} Contribution */
/** @typedef {{ time: string, repo: string, sha: string, author: string, subject: string }} Commit */
/**
 * @template Row
 * @typedef {{ data: Row[], meta: ObserveEnvelope["meta"] & MetaDetails }} Answer
 */

const COMMITS_SHOWN = 50;
const AUTHORS_CHARTED = 8;

/**
 * @template Row
 * @param {string} name
 * @param {Record<string, unknown>} params
 * @returns {Promise<Answer<Row>>}
 */
const question = (name, params) => shaped(host.observeQuestion({ name, body: { surface: "git", params } }));

/**
 * @template Row
 * @param {Query} query
 * @returns {Promise<Row[]>}
 */
const rowsOf = (query) => dataOf(host.observeQuery({ body: { surface: "git", query } }));

/** @param {Totals} totals */
const lines = ({ lines_added, lines_removed }) => [
  h("span", "plus", `+${count(lines_added)}`),
  " ",
  h("span", "minus", `−${count(lines_removed)}`),
];

/** @param {Answer<unknown>} answer */
const verified = ({ meta }) => meta.verified && badge("Verified", "good");

/** @param {Answer<Author>} team */
function teamCard(team) {
  return card(
    "Team activity",
    table(
      "Team activity",
      [
        {
          name: "Author",
          kind: "wide",
          cell: (it) => [link(here({ who: it.author_email || it.author }), it.author), byline(it.author_email)],
        },
        { name: "Commits", kind: "number", cell: (it) => count(it.commits) },
        { name: "Files", kind: "number", cell: (it) => count(it.files_changed) },
        { name: "Lines", kind: "number", cell: lines },
      ],
      team.data,
    ),
    verified(team),
  );
}

/** @param {Answer<Commit>} merged */
function mergedCard(merged) {
  return card(
    merged.meta.truncated ? `The latest ${merged.data.length} merged` : "What was merged",
    table(
      "Commits",
      [
        { name: "Commit", kind: "wide", cell: (it) => [it.subject, byline(it.author, it.repo)] },
        { name: "Id", kind: "minor", cell: (it) => code(it.sha.slice(0, 8)) },
        { name: "When", kind: "number", cell: (it) => when(it.time) },
      ],
      merged.data,
    ),
    verified(merged),
  );
}

/**
 * @param {string} who
 * @param {Answer<Contribution>} summary
 */
function contributorCard(who, summary) {
  const element = card(
    who,
    table(
      "Contributor summary",
      [
        { name: "Repository", kind: "wide", cell: (it) => it.repo },
        { name: "First commit", kind: "minor", cell: (it) => when(it.first_commit_at) },
        { name: "Last commit", cell: (it) => when(it.last_commit_at) },
        { name: "Commits", kind: "number", cell: (it) => count(it.commits) },
        { name: "Lines", kind: "number", cell: lines },
      ],
      summary.data,
    ),
    verified(summary),
    link(here({ who: null }), "Close"),
  );
  element.dataset.reveal = "";
  return element;
}

/**
 * @param {string[]} repos
 * @param {string | null} chosen
 */
function repoChoice(repos, chosen) {
  const choice = select([["", "All repositories"], ...repos], chosen);
  choice.ariaLabel = "Repository";
  choice.addEventListener("change", () => navigate(here({ repo: choice.value })));
  return choice;
}

/** @param {Visit} visit */
export default async function pulse({ query }) {
  /** @type {{ repo: string }[]} */
  const repos = await rowsOf({ dimensions: ["repo"] });
  if (repos.length === 0)
    return [
      pageHeader("Team pulse", null),
      blank("people", "No repository has been read", "Enrol one with `conifer observe add DIR`."),
    ];

  const { since, tabs, series } = period(query);
  const [repo, who] = [query.get("repo"), query.get("who")];
  const params = { since, ...(repo && { repo }) };
  /** @type {[Answer<Author>, Answer<Commit>, { bucket: string, commits: number }[], Answer<Contribution> | null]} */
  const [team, merged, daily, person] = await shaped(
    Promise.all([
      question("team_activity", params),
      question("whats_merged_since", { ...params, limit: COMMITS_SHOWN }),
      rowsOf({
        measures: ["commits"],
        bucket: "day",
        time_range: { since },
        ...(repo && { filters: { field: "repo", op: "eq", value: repo } }),
      }),
      who && question("contributor_summary", { ...params, identity: who }),
    ]),
  );
  const total = (/** @type {keyof Totals} */ name) => count(team.data.reduce((sum, author) => sum + author[name], 0));
  const synced = when((team.meta.freshness?.synced_at ?? NaN) * 1000);
  return [
    pageHeader(
      "Team pulse",
      ["Who changed what in your repositories.", synced && [" Read ", synced, "."]],
      repoChoice(
        repos.map((it) => it.repo),
        repo,
      ),
      tabs,
    ),
    team.meta.warnings.map((warning) => notice("warn", warning)),
    team.data.length === 0
      ? blank("people", "No commits in this period", "Choose a longer one.")
      : [
          figures({
            Commits: total("commits"),
            Authors: count(new Set(team.data.map((it) => it.author)).size),
            "Lines added": total("lines_added"),
            "Lines removed": total("lines_removed"),
          }),
          columns(
            card("Commits over time", columnChart("Commits", series(daily.map((it) => [it.bucket, it.commits])))),
            card(
              "Commits by author",
              barChart(team.data.slice(0, AUTHORS_CHARTED).map((it) => ({ label: it.author, value: it.commits }))),
            ),
          ),
          who && person && contributorCard(who, person),
          teamCard(team),
          mergedCard(merged),
        ],
  ];
}
