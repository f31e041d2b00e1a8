/** @import { Content } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { h, uniqueId } from "./dom.js";
import { dateTime, fromNow, words } from "./format.js";
import { icon } from "./icons.js";

/** @typedef {"neutral" | "good" | "live" | "warn" | "bad"} Tone */

/** @type {Record<Exclude<Tone, "neutral">, string[]>} */
const statesByTone = {
  good: ["completed", "passed", "available", "synced", "ready", "healthy", "bound", "succeeded"],
  live: ["running", "recording", "reading"],
  warn: ["suspended", "paused", "waiting", "degraded", "stale", "warning", "locked"],
  bad: ["failed", "broken", "aborted", "error", "refused"],
};

/**
 * @param {string} text
 * @param {Tone} [tone]
 */
export const badge = (text, tone = "neutral") => h("span", `badge ${tone}`, text);

/** @param {string} state */
export function stateBadge(state) {
  const tone = Object.entries(statesByTone).find(([, states]) => states.includes(state))?.[0] ?? "neutral";
  return h("span", `badge state ${tone}`, words(state));
}

/**
 * @param {string} href
 * @param {...Content} content
 */
export const link = (href, ...content) => h("a", { href }, ...content);

/** @param {Content} text */
export const code = (text) => h("code", {}, text);

/** @param {...Content} content */
export const muted = (...content) => h("span", "muted", ...content);

/** @param {...Content} content */
export const row = (...content) => h("div", "row", ...content);

/** @param {...Content} content */
export const stack = (...content) => h("div", "stack", ...content);

/**
 * Text that keeps its spacing. It can take the focus, so that the keyboard can scroll it.
 * @param {Content} text
 */
export const preformatted = (text) => h("pre", { class: "code", tabindex: 0 }, text);

/**
 * Small facts, with dots between them.
 * @param {...(Node | string | false | null | undefined)} items
 */
export const byline = (...items) =>
  h(
    "div",
    "byline",
    items.map((item) => item && h("span", {}, item)),
  );

/**
 * A sentence in which `backticks` mark commands, as in the Host's messages.
 * @param {string} text
 */
export const sentence = (text) =>
  text
    .replace(/^[a-z]+ /, words)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? code(part) : part));

/**
 * A time as "5 min. ago", which the shell keeps current.
 * @param {number | string | null | undefined} time milliseconds since the epoch, or RFC 3339
 */
export function when(time) {
  const date = new Date(time ?? NaN);
  if (Number.isNaN(date.getTime())) return null;
  return h("time", { datetime: date.toISOString(), title: dateTime(date.getTime()) }, fromNow(date.getTime()));
}

/**
 * @param {Content} title
 * @param {Content} summary
 * @param {...Content} actions
 */
export function pageHeader(title, summary, ...actions) {
  const heading = h("div", "grow", h("h1", { tabindex: -1 }, title), summary && h("div", "summary", summary));
  return h("header", "page-header", heading, actions.length > 0 && row(...actions));
}

/**
 * @param {string} href
 * @param {string} name
 */
export const backLink = (href, name) => h("a", { href, class: "back" }, name);

/**
 * @param {string} title
 * @param {Content} body
 * @param {...Content} actions
 */
export function card(title, body, ...actions) {
  const header = h("header", {}, h("h2", "grow", title), ...actions);
  return h("section", "card", header, h("div", "card-body", body));
}

/**
 * A wide column and a narrow one.
 * @param {Content} main
 * @param {Content} side
 */
export const columns = (main, side) => h("div", "columns", stack(main), stack(side));

/**
 * Names and their values. One without a value is left out.
 * @param {Record<string, Content>} values
 */
export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  return h(
    "dl",
    "facts",
    given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/**
 * Headline figures.
 * @param {Record<string, Content>} values
 */
export function figures(values) {
  return h(
    "dl",
    "figures",
    Object.entries(values).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/**
 * @param {Tone} tone
 * @param {...Content} content
 */
export function notice(tone, ...content) {
  const symbol = icon(tone === "good" ? "check" : tone === "warn" || tone === "bad" ? "alert" : "info");
  return h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : null },
    symbol,
    h("div", "grow", ...content),
  );
}

/**
 * What a view shows in place of its content.
 * @param {IconName} symbol
 * @param {string} title
 * @param {string} nextStep
 * @param {...Content} more
 */
export function blank(symbol, title, nextStep, ...more) {
  return h("div", "blank", icon(symbol), h("p", "blank-title", title), h("p", {}, sentence(nextStep)), ...more);
}

/** @param {string} what */
export const loading = (what) => h("div", { class: "loading", role: "status" }, h("span", "spinner"), what);

/**
 * Content that is built when it is first unfolded.
 * @param {Content} summary
 * @param {() => Content} render
 */
export function fold(summary, render) {
  const details = h("details", "fold", h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(h("div", "fold-body", render())), { once: true });
  return details;
}

/**
 * Links to the variants of a view.
 * @param {string} label
 * @param {{ name: string, href: string, current: boolean }[]} choices
 */
export function tabs(label, choices) {
  const links = choices.map(({ name, href, current }) => h("a", { href, "aria-current": current && "true" }, name));
  return h("nav", { class: "tabs", "aria-label": label }, links);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Content} [help]
 */
export function field(label, control, help) {
  control.id = uniqueId();
  if (help) control.setAttribute("aria-describedby", `${control.id}-help`);
  const hint = help && h("div", { id: `${control.id}-help`, class: "help" }, help);
  return h("div", "field", h("label", { for: control.id }, label), control, hint);
}

/**
 * @param {readonly (string | [value: string, name: string])[]} choices
 * @param {string | null} [chosen]
 */
export function select(choices, chosen) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  return h(
    "select",
    {},
    pairs.map(([value, name]) => h("option", { value, selected: value === chosen }, name)),
  );
}

/**
 * A link that looks like a button.
 * @param {string} href
 * @param {string} name
 * @param {"primary"} [kind]
 */
export const buttonLink = (href, name, kind) => h("a", { href, class: `button ${kind ?? ""}` }, name);

/**
 * @template Row
 * @typedef {{ name: string, cell: (row: Row) => Content, kind?: "number" | "wide" | "minor" | undefined }} Column
 *   A wide column takes the room that is left, and a minor one is hidden in a narrow window.
 */

/**
 * @template Row
 * @param {readonly Column<Row>[]} fields
 * @param {Row} item
 */
export const tableRow = (fields, item) =>
  h(
    "tr",
    {},
    fields.map(({ cell, kind }) => h("td", kind, cell(item))),
  );

/**
 * @template Row
 * @param {string} label
 * @param {readonly Column<Row>[]} fields
 * @param {readonly Row[] | HTMLTableSectionElement} rows
 */
export function table(label, fields, rows) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      fields.map(({ name, kind }) => h("th", { scope: "col", class: kind }, name)),
    ),
  );
  const body =
    rows instanceof Element
      ? rows
      : h(
          "tbody",
          {},
          rows.map((item) => tableRow(fields, item)),
        );
  return h("div", { class: "table", tabindex: 0, role: "group", "aria-label": label }, h("table", {}, head, body));
}
