// What the archive's lists share: a session's row, the facets and the paging.
/** @import { Facets } from "../../clients/browse.js" */
/** @import { Content } from "../../ui/dom.js" */
import { here, navigate, path } from "../../shell/visit.js";
import { button } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { count, plural } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { badge, blank, byline, card, muted, when } from "../../ui/widgets.js";
import { browse } from "./clients.js";

/**
 * @typedef {object} Listed
 * @property {string} id
 * @property {string} origin
 * @property {string} [title]
 * @property {string | null} [repo]
 * @property {string | null} [updated_at]
 * @property {number | null} [message_count]
 * @property {string[]} [tags]
 */

export const PAGE_SIZE = 25;
const VALUES_SHOWN = 8;

/** @type {{ title: string, filter: string, family: "origins" | "repos" | "tags" | "action_types" }[]} */
const families = [
  { title: "Origin", filter: "origin", family: "origins" },
  { title: "Repository", filter: "repo", family: "repos" },
  { title: "Tag", filter: "tag", family: "tags" },
  { title: "Tool calls", filter: "action", family: "action_types" },
];

const ages = { "7d": "Past week", "30d": "Past month", "365d": "Past year" };

/** @param {string} id */
export const sessionPath = (id) => path`/app/sessions/${id}`.replaceAll("%3A", ":");

/** @param {string} origin */
export const originName = (origin) => origin.replace(/-(session|export)$/, "");

export const emptyArchive = () =>
  blank(
    "archive",
    "The archive is empty",
    "`conifer archive discover` finds your agents' logs, and `conifer archive import PATH` reads them.",
  );

/**
 * @param {Listed} session
 * @param {string} [href]
 * @param {Content} [excerpt]
 */
export function sessionItem(
  { id, title, origin, repo, updated_at, message_count, tags = [] },
  href = sessionPath(id),
  excerpt = null,
) {
  const size = typeof message_count === "number" && plural(message_count, "message");
  return h(
    "li",
    {},
    h(
      "div",
      "row",
      h("a", { href, class: "title clamp" }, title || id),
      tags.map((tag) => badge(tag)),
    ),
    excerpt,
    byline(originName(origin), repo, size, when(updated_at)),
  );
}

/** @param {Content} items */
export const resultList = (items) => h("ul", "card results", items);

/**
 * The filters in the address, as the archive's routes name them.
 * @param {URLSearchParams} query
 */
export function filtersIn(query) {
  return Object.fromEntries(
    [...query].filter(([name]) => name === "since" || families.some((it) => it.filter === name)),
  );
}

/**
 * @param {string} title
 * @param {string} filter
 * @param {[value: string, name: string, total?: number][]} values
 * @param {string | undefined} chosen
 */
function facet(title, filter, values, chosen) {
  const all = chosen && !values.some(([value]) => value === chosen) ? [[chosen, chosen], ...values] : values;
  const items = all.map(([value, name, total]) => {
    const isChosen = value === chosen;
    const attributes = {
      href: here({ [filter]: isChosen ? null : value }),
      class: "row",
      "aria-current": isChosen && "true",
    };
    return h(
      "li",
      {},
      h(
        "a",
        attributes,
        h("span", "grow", name),
        typeof total === "number" && muted(count(total)),
        isChosen && icon("close"),
      ),
    );
  });
  return items.length > 0 && h("div", "facet", h("h3", {}, title), h("ul", "choices", items));
}

/**
 * @param {string | undefined} query
 * @param {Record<string, string>} filters
 */
export async function facetsCard(query, filters) {
  /** @type {Facets} */
  const facets = await browse.getFacets({ query, include_deferred: "1" }, { query: filters });
  const lists = families.map(({ title, filter, family }) => {
    const commonest = Object.entries(facets[family] ?? {})
      .sort((a, b) => b[1] - a[1])
      .slice(0, VALUES_SHOWN);
    return facet(
      title,
      filter,
      commonest.map(([value, total]) => [value, filter === "origin" ? originName(value) : value, total]),
      filters[filter],
    );
  });
  return card("Narrow by", h("div", "stack", lists, facet("Time", "since", Object.entries(ages), filters.since)));
}

/**
 * A button that adds the next page to a list, and goes once there is none.
 * @param {HTMLElement} list
 * @param {() => Promise<{ items: Element[], hasMore: boolean }>} next
 */
export function moreButton(list, next) {
  const element = button("Show more", async () => {
    const { items, hasMore } = await next();
    list.append(...items);
    element.hidden = !hasMore;
    items[0]?.querySelector("a")?.focus({ preventScroll: true });
  });
  return element;
}

/**
 * @param {string} text
 * @param {(text: string) => string} destination
 */
export function searchBox(text, destination) {
  const input = h("input", {
    type: "search",
    value: text,
    "aria-label": "Search the archive",
    placeholder: "Search every conversation",
  });
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    navigate(destination(input.value.trim()));
  }
  const element = h(
    "form",
    { class: "search-box", role: "search", onsubmit },
    icon("search"),
    input,
    h("button", "button primary", "Search"),
  );
  return { element, input };
}
