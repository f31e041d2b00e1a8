// Every session, with those that need a person first.
/** @import { Session } from "../../clients/host.js" */
/** @import { Visit } from "../../shell/visit.js" */
/** @import { Column } from "../../ui/widgets.js" */
import { host } from "../../shell/api.js";
import { path, poll } from "../../shell/visit.js";
import { h, keptList, region } from "../../ui/dom.js";
import { compact, duration, plural } from "../../ui/format.js";
import {
  badge,
  blank,
  buttonLink,
  byline,
  card,
  figures,
  link,
  pageHeader,
  table,
  tableRow,
  when,
} from "../../ui/widgets.js";
import { listChanges } from "../tasks/changes.js";
import { hasEnded, kindNames, runControls, standing } from "./controls.js";

/** @typedef {Session & { changes: number }} Entry */

/** @param {Entry} entry */
const needsPerson = (entry) => entry.changes > 0 || entry.waiting_on === "input" || entry.state === "waiting";

/** @type {Record<string, (entry: Entry) => boolean>} An entry goes in the first that takes it. */
const groups = {
  "Needs you": needsPerson,
  "Under way": (entry) => !hasEnded(entry) && entry.state !== "suspended",
  Parked: (entry) => !hasEnded(entry),
  Finished: () => true,
};

/** @param {Entry} entry */
function nameCell({ id, name, kind, harness, last_event }) {
  return [
    h("a", { href: path`/app/board/${id}`, class: "title clamp" }, name),
    byline(kindNames[kind], id, harness, last_event),
  ];
}

/** @param {Entry} entry */
function actionsCell(entry) {
  const step = entry.changes > 0 ? "Review" : entry.waiting_on === "input" && "Answer";
  return h("div", "row end", runControls(entry), step && buttonLink(path`/app/board/${entry.id}`, step, "primary"));
}

/** @param {Entry} entry */
function tokensCell({ tokens, tokens_claimed }) {
  const used = tokens ?? tokens_claimed;
  return used && compact((used.prompt ?? 0) + (used.completion ?? 0));
}

/** @type {Column<Entry>[]} */
const leading = [
  { name: "Session", kind: "wide", cell: nameCell },
  {
    name: "State",
    cell: (it) => (it.changes > 0 ? badge(`${plural(it.changes, "change")} to review`, "warn") : standing(it)),
  },
  { name: "Started", kind: "minor", cell: ({ started_ts }) => when(started_ts && started_ts * 1000) },
];

/** @type {Column<Entry>[]} */
const openColumns = [...leading, { name: "Actions", kind: "number", cell: actionsCell }];

/** @type {Column<Entry>[]} */
const finishedColumns = [
  ...leading,
  { name: "Took", kind: "number", cell: ({ ms }) => ms !== undefined && duration(ms) },
  { name: "Tokens", kind: "number", cell: tokensCell },
];

/** @param {string} title */
function group(title) {
  const fields = title === "Finished" ? finishedColumns : openColumns;
  const body = h("tbody");
  const element = card(title, table(title, fields, body));
  element.classList.add("sessions");
  return { title, element, show: keptList(body, (/** @type {Entry} */ entry) => tableRow(fields, entry)) };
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
export default async function board({ signal }) {
  const sections = Object.keys(groups).map(group);
  const totals = region(overview);
  await poll(signal, async () => {
    const [{ sessions }, changes] = await Promise.all([host.listSessions({}, { signal }), listChanges(signal)]);
    const entries = sessions
      .filter(({ kind }) => kind !== "host")
      .map((session) => ({ ...session, changes: changes.filter((change) => change.session === session.id).length }));
    const sizes = sections.map(({ title, element, show }) => {
      const own = entries.filter((entry) => Object.keys(groups).find((name) => groups[name]?.(entry)) === title);
      element.hidden = own.length === 0;
      show(own);
      return [title, own.length];
    });
    totals.show(Object.fromEntries(sizes));
  });
  const start = buttonLink("/app/tasks", "New task", "primary");
  return [
    pageHeader("Board", "What this Host is doing, and what waits for you.", start),
    totals.element,
    sections.map((it) => it.element),
  ];
}
