// The rows of a query such as `actions where is_error:true`.
/** @import { QueryUnitAggregateEnvelope, QueryUnitEnvelope } from "../../clients/search.js" */
import { path } from "../../shell/visit.js";
import { barChart } from "../../ui/charts.js";
import { h } from "../../ui/dom.js";
import { plain, words } from "../../ui/format.js";
import { blank, byline, card, table, when } from "../../ui/widgets.js";
import { search } from "./clients.js";
import { moreButton, originName, PAGE_SIZE, resultList, sessionPath } from "./listing.js";

const EXCERPT_LENGTH = 400;
const MAX_GROUPS = 100;

/** Of the members that rows have, those that say what a row is, and those that say what it holds. */
const LABELS = ["role", "tool_name", "block_type", "kind", "status"];
const TEXTS = [
  "text",
  "tool_command",
  "tool_path",
  "path",
  "body_text",
  "summary",
  "instruction_preview",
  "output_text",
];

const SOURCE = "(message|action|block|assertion|file|run|observed-event|context-snapshot|delegation)s?";
const UNIT_QUERY = new RegExp(`^${SOURCE}(\\s+where\\b|\\s*\\|)|\\|\\s*${SOURCE}\\b`, "i");

/**
 * A source's name alone is a word to search for.
 * @param {string} text
 */
export const isUnitQuery = (text) => UNIT_QUERY.test(text);

/** @param {QueryUnitEnvelope["items"][number]} item */
function rowItem(item) {
  /** @type {Record<string, unknown>} */
  const row = item;
  const given = (/** @type {string[]} */ ...names) =>
    names
      .map((name) => row[name])
      .filter(Boolean)
      .map(plain);
  const [session] = given("session_id", "parent_session_id");
  const [message] = given("message_id");
  const [title] = given("title", "session_id", "parent_session_id", "target_ref");
  const href = session && sessionPath(session) + (message ? path`?message=${message}` : "");
  return h(
    "li",
    {},
    h(href ? "a" : "span", { href, class: "title clamp" }, title),
    h("p", "snippet", given(...TEXTS)[0]?.slice(0, EXCERPT_LENGTH)),
    byline(...given("origin").map(originName), ...given(...LABELS), when(Number(row.occurred_at_ms ?? NaN))),
  );
}

/** @param {QueryUnitAggregateEnvelope} reply */
function groups({ unit, items }) {
  const title = `${words(unit)}s${items[0]?.group_by ? ` by ${items[0].group_by}` : ""}`;
  const metrics = Object.keys(items[0]?.metrics ?? {});
  if (metrics.length === 0)
    return card(title, barChart(items.map((it) => ({ label: it.group_key ?? "All", value: it.count }))));
  return card(
    title,
    table(
      title,
      [
        { name: "Group", kind: "wide", cell: (it) => it.group_key ?? "All" },
        { name: "Count", kind: "number", cell: (it) => it.count },
        ...metrics.map((name) => ({
          name,
          cell: (/** @type {(typeof items)[number]} */ it) => it.metrics?.[name]?.toLocaleString(),
        })),
      ],
      items,
    ),
  );
}

/**
 * @param {string} expression
 * @param {Record<string, string>} filters
 */
export async function unitResults(expression, filters) {
  const limit = /\bgroup\s+by\b/i.test(expression) ? MAX_GROUPS : PAGE_SIZE;
  const first = await search.queryUnits({ expression, limit }, { query: filters });
  if (first.items.length === 0) return blank("search", "No row fits", "Loosen a condition.");
  if (first.mode === "query-unit-aggregate") return groups(first);
  let page = /** @type {QueryUnitEnvelope} */ (first);
  const list = resultList(page.items.map(rowItem));
  async function next() {
    page = /** @type {QueryUnitEnvelope} */ (await search.queryUnits({ continuation: page.continuation ?? "" }));
    return { items: page.items.map(rowItem), hasMore: Boolean(page.continuation) };
  }
  return [list, page.continuation && moreButton(list, next)];
}
