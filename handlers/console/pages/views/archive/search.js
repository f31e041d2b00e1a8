// Searching the archive: sessions by their text, or rows by the query language.
/** @import { SearchEnvelope, SessionSearchHitPayload } from "../../clients/search.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { shaped } from "../../shell/api.js";
import { here, path, reload } from "../../shell/visit.js";
import { ask, button, toast } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { errorNotice, hasStatus } from "../../ui/errors.js";
import { plural } from "../../ui/format.js";
import { blank, card, code, columns, facts, field, link, muted, pageHeader } from "../../ui/widgets.js";
import { annotations, search } from "./clients.js";
import {
  facetsCard,
  filtersIn,
  moreButton,
  PAGE_SIZE,
  resultList,
  searchBox,
  sessionItem,
  sessionPath,
} from "./listing.js";
import { isUnitQuery, unitResults } from "./units.js";

const examples = {
  "Every word": "flaky test",
  "A phrase": '"connection refused"',
  "With filters": "migration since:30d",
  "Failed tool calls": "actions where is_error:true",
  Counts: "actions | group by tool | count",
};

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * A snippet marks a match as [match]. Brackets around anything but one of the terms are the text's own.
 * @param {string} snippet
 * @param {string[]} terms
 */
function highlighted(snippet, terms) {
  const stems = terms.flatMap((term) => folded(term).match(/[\p{L}\p{N}]+/gu) ?? []);
  return snippet.split(/\[([^[\]]+)\]/).map((part, index) => {
    if (index % 2 === 0) return part;
    return stems.some((stem) => folded(part).includes(stem)) ? h("mark", {}, part) : `[${part}]`;
  });
}

/** @param {SessionSearchHitPayload} hit */
function hitItem({ session, match: { message_id, snippet, matched_terms = [] } }) {
  const href = sessionPath(session.id) + (message_id ? path`?message=${message_id}` : "");
  return sessionItem(session, href, snippet && h("p", "snippet", highlighted(snippet, matched_terms)));
}

/**
 * @param {string} text
 * @param {Record<string, string>} filters
 */
function saveButton(text, filters) {
  const name = h("input", { required: true, value: text });
  const work = () =>
    annotations
      .saveSavedView({ body: { name: name.value, query: { query: text, ...filters } } })
      .then(() => toast("Saved."));
  return button(
    "Save this search",
    () => ask("Save this search", { fields: field("Name", name), submit: "Save", work }),
    { kind: "quiet", icon: "star" },
  );
}

/**
 * @param {string} text
 * @param {Record<string, string>} filters
 */
async function sessionResults(text, filters) {
  /** @type {string | undefined} */
  let cursor;
  async function next() {
    /** @type {SearchEnvelope} */
    const reply = await shaped(search.searchSessions({ query: text, limit: PAGE_SIZE, cursor }, { query: filters }));
    cursor = reply.next_cursor ?? undefined;
    return { items: reply.hits.map(hitItem), hasMore: cursor !== undefined, reply };
  }

  const [{ items, hasMore, reply }, facets] = await Promise.all([next(), facetsCard(text, filters)]);
  if (items.length === 0) {
    const reasons = reply.diagnostics?.reasons.map(({ summary }) => h("p", {}, summary));
    return columns(blank("search", "Nothing was found", "Try fewer words, or take a filter away.", reasons), facets);
  }
  const list = resultList(items);
  const found = `${(reply.exactness ?? "exact") === "exact" ? "" : "At least "}${plural(reply.total ?? items.length, "result")}`;
  return [
    h("div", "row", h("span", "grow", muted(found)), saveButton(text, filters)),
    columns([list, hasMore && moreButton(list, next)], facets),
  ];
}

async function suggestions() {
  const { items } = await annotations.listSavedViews();
  const saved = items.map(({ view_id: id, name, query: { query: q = "", ...filters } }) => {
    const values = new URLSearchParams(Object.entries({ q, ...filters }).map(([key, value]) => [key, String(value)]));
    const remove = button("", () => annotations.deleteSavedView({ id }).then(reload), {
      kind: "quiet",
      icon: "close",
      label: `Delete ${name}`,
    });
    return h("li", "row", h("span", "grow", link(`/app/search?${values}`, name)), remove);
  });
  const tries = Object.entries(examples).map(([name, text]) => [name, link(path`/app/search?q=${text}`, code(text))]);
  return columns(
    card("Ways to ask", facts(Object.fromEntries(tries))),
    card("Saved searches", saved.length > 0 ? h("ul", "list", saved) : muted("Save a search from its results.")),
  );
}

/** @param {Visit} visit */
export default async function searchView({ query }) {
  const text = query.get("q")?.trim() ?? "";
  const filters = filtersIn(query);
  const box = searchBox(text, (q) => here({ q }));
  box.input.dataset.focus = "";
  box.input.setSelectionRange(text.length, text.length);
  const results = !text
    ? suggestions()
    : isUnitQuery(text)
      ? unitResults(text, filters)
      : sessionResults(text, filters);
  const shown = await results.catch((error) => (hasStatus(error, 400) ? errorNotice(error) : Promise.reject(error)));
  return [pageHeader("Search", null), box.element, shown];
}
