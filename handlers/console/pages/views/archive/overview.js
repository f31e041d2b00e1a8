// The archive at a glance.
import { path } from "../../shell/visit.js";
import { barChart } from "../../ui/charts.js";
import { h } from "../../ui/dom.js";
import { compact, count } from "../../ui/format.js";
import { card, columns, figures, link, notice, pageHeader } from "../../ui/widgets.js";
import { annotations, browse } from "./clients.js";
import { emptyArchive, originName, searchBox, sessionItem } from "./listing.js";

const MARKED_SHOWN = 8;

/** The pinned sessions, and then the starred ones. One that has since been forgotten is left out. */
async function markedCard() {
  const { items } = await annotations.listMarks({ target_type: "session" });
  const ids = ["pin", "star"].flatMap((type) =>
    items.filter((mark) => mark.mark_type === type).map((mark) => mark.session_id),
  );
  const wanted = [...new Set(ids)].slice(0, MARKED_SHOWN);
  const found = await Promise.allSettled(
    wanted.map((session_id) => browse.getSession({ session_id, shape: "summary" })),
  );
  const sessions = found.flatMap((result) => (result.status === "fulfilled" ? [sessionItem(result.value)] : []));
  return sessions.length > 0 && card("Pinned and starred", h("ul", "results", sessions));
}

export default async function overview() {
  const { totals, origins, recent, readiness } = await browse.getOverview();
  const header = pageHeader("Archive", "Every conversation with your agents, in one place.");
  if (totals.sessions === 0) return [header, emptyArchive()];
  const shares = Object.entries(origins)
    .map(([origin, value]) => ({ label: originName(origin), value, href: path`/app/sessions?origin=${origin}` }))
    .sort((a, b) => b.value - a.value);
  return [
    header,
    searchBox("", (text) => path`/app/search?q=${text}`).element,
    readiness.overall !== "ok" &&
      notice("warn", "Something needs attention. ", link("/app/observability", "See the archive's health")),
    figures({
      Sessions: count(totals.sessions),
      Messages: count(totals.messages),
      Words: compact(totals.words),
      "Source files": count(totals.sources),
    }),
    columns(
      card(
        "Latest",
        h(
          "ul",
          "results",
          recent.map((session) => sessionItem(session)),
        ),
        link("/app/sessions", "All sessions"),
      ),
      [card("Sessions by origin", barChart(shares)), await markedCard()],
    ),
  ];
}
