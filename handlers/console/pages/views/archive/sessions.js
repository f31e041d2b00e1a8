// The archived sessions, newest first.
/** @import { SessionListResponse } from "../../clients/search.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { shaped } from "../../shell/api.js";
import { plural } from "../../ui/format.js";
import { blank, columns, link, pageHeader } from "../../ui/widgets.js";
import { search } from "./clients.js";
import { emptyArchive, facetsCard, filtersIn, moreButton, PAGE_SIZE, resultList, sessionItem } from "./listing.js";

/** @param {Visit} visit */
export default async function sessions({ query }) {
  const filters = filtersIn(query);
  let offset = 0;
  async function next() {
    /** @type {SessionListResponse} */
    const { items, total } = await shaped(search.searchSessions({ limit: PAGE_SIZE, offset }, { query: filters }));
    offset += items.length;
    return { items: items.map((session) => sessionItem(session)), hasMore: offset < total, total };
  }

  const [{ items, hasMore, total }, facets] = await Promise.all([next(), facetsCard(undefined, filters)]);
  const header = pageHeader("Sessions", total > 0 && `${plural(total, "session")}, newest first.`);
  if (total === 0 && Object.keys(filters).length === 0) return [header, emptyArchive()];
  const list = resultList(items);
  const none = blank("search", "No session fits", "Take a filter away.", link("/app/sessions", "Show all sessions"));
  return [header, columns(total > 0 ? [list, hasMore && moreButton(list, next)] : none, facets)];
}
