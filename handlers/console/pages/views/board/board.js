// Every session, with those that need a person first.
/** @import { Session } from "../../clients/host.js" */
/** @import { Visit } from "../../shell/visit.js" */
/** @import { Detail } from "./controls.js" */
import { host } from "../../shell/api.js";
import { here, path, poll } from "../../shell/visit.js";
import { h, keptList, region } from "../../ui/dom.js";
import { compact, duration, plural } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { badge, blank, buttonLink, byline, card, figures, link, pageHeader, row, when } from "../../ui/widgets.js";
import { listChanges } from "../tasks/changes.js";
import { describe, hasEnded, kinds, runControls, standing, titleOf } from "./controls.js";

/** @typedef {Detail & { changes: number }} Entry */

const FINISHED_SHOWN = 20;

/** @type {Record<string, (entry: Entry) => boolean>} An entry goes in the first that takes it. */
const groups = {
  "Needs you": (entry) => entry.changes > 0 || entry.waiting_on === "input" || entry.state === "waiting",
  "Under way": (entry) => !hasEnded(entry) && entry.state !== "suspended",
  Parked: (entry) => !hasEnded(entry),
  Finished: () => true,
};

/**
 * Adds what the feed does not tell: what a task was asked, and whether a run that it calls failed was cancelled.
 * Neither changes, so each is asked for once.
 * @param {Entry} entry
 * @param {Map<string, Pick<Detail, "turn" | "outcome">>} known
 * @returns {Promise<Entry>}
 */
async function completed(entry, known) {
  const isLacking = entry.kind === "task" || (entry.kind === "workflow_run" && entry.state === "failed");
  if (isLacking && !known.has(entry.id)) {
    const { turn, outcome } = await describe(entry.id);
    known.set(entry.id, { turn: turn && { task: turn.task }, outcome });
  }
  return { ...entry, ...known.get(entry.id) };
}

/** @param {Session} session */
function particulars({ id, kind, harness, last_event, started_ts, ended_ts, ms, tokens, tokens_claimed }) {
  const used = tokens ?? tokens_claimed;
  return byline(
    kind === "external" ? (harness ?? kinds[kind].name) : `${kinds[kind].name} ${id}`,
    when((ended_ts ?? started_ts ?? NaN) * 1000),
    ms !== undefined && `took ${duration(ms)}`,
    used && `${compact((used.prompt ?? 0) + (used.completion ?? 0))} tokens`,
    last_event,
  );
}

/** @param {Entry} entry */
function entryItem(entry) {
  const href = path`/app/board/${entry.id}`;
  const step = entry.changes > 0 ? "Review" : entry.waiting_on === "input" && "Answer";
  return h(
    "li",
    "session",
    icon(kinds[entry.kind].icon),
    h("div", "grow", h("a", { href, class: "title clamp" }, titleOf(entry)), particulars(entry)),
    entry.changes > 0 ? badge(`${plural(entry.changes, "change")} to review`, "warn") : standing(entry),
    row(runControls(entry), step && buttonLink(href, step, "primary")),
  );
}

/**
 * @param {string} title
 * @param {number} limit
 */
function group(title, limit) {
  const list = h("ul", "results");
  const more = link(here({ all: 1 }), "Show all");
  const element = card(title, list, more);
  const update = keptList(list, entryItem);
  const known = new Map();
  /** @param {Entry[]} entries */
  async function show(entries) {
    const own = entries.filter((entry) => Object.keys(groups).find((name) => groups[name]?.(entry)) === title);
    update(await Promise.all(own.slice(0, limit).map((entry) => completed(entry, known))));
    [element.hidden, more.hidden] = [own.length === 0, own.length <= limit];
    return [title, own.length];
  }
  return { element, show };
}

/** @param {Record<string, number>} totals */
function overview(totals) {
  if (Object.values(totals).some(Boolean)) return figures(totals);
  return blank(
    "board",
    "Nothing has run yet",
    "Tasks and workflow runs appear here as they start.",
    link("/app/tasks", "Start a task"),
  );
}

/** @param {Visit} visit */
export default async function board({ query, signal }) {
  const sections = Object.keys(groups).map((title) =>
    group(title, title === "Finished" && !query.has("all") ? FINISHED_SHOWN : Infinity),
  );
  const totals = region(overview);
  await poll(signal, async () => {
    const [{ sessions }, changes] = await Promise.all([host.listSessions({}, { signal }), listChanges(signal)]);
    const entries = sessions
      .filter(({ kind }) => kind !== "host")
      .map((session) => ({ ...session, changes: changes.filter((change) => change.session === session.id).length }));
    totals.show(Object.fromEntries(await Promise.all(sections.map(({ show }) => show(entries)))));
  });
  const start = buttonLink("/app/tasks", "New task", "primary");
  return [
    pageHeader("Board", "What this Host is doing, and what waits for you.", start),
    totals.element,
    sections.map((it) => it.element),
  ];
}
