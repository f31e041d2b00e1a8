// One archived session.
/** @import { Cost, Session, Topology } from "../../clients/browse.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { here, path, reload } from "../../shell/visit.js";
import { ask, button } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { compact, count, dateTime, dollars, headline, plural } from "../../ui/format.js";
import {
  backLink,
  byline,
  card,
  columns,
  facts,
  field,
  link,
  muted,
  notice,
  pageHeader,
  row,
  when,
} from "../../ui/widgets.js";
import { annotations, browse } from "./clients.js";
import { originName, sessionPath } from "./listing.js";
import { openNotebook } from "./notebook.js";
import { MESSAGES_PER_PAGE, transcript } from "./transcript.js";

const MAX_INDENT = 5;

/** @param {Topology} topology */
function lineageCard({ nodes, edges, target_id, truncated }) {
  if (nodes.length < 2) return null;
  const parentOf = new Map(edges.map((edge) => [edge.child_id, edge]));
  const known = new Set(nodes.map((node) => node.session_id));
  /** @type {(node: Topology["nodes"][number]) => Element[]} */
  const branch = ({ session_id, title, depth }) => {
    const attributes = { href: sessionPath(session_id), "aria-current": session_id === target_id && "true" };
    const item = h(
      "li",
      {},
      h("a", attributes, h("span", "clamp", title || session_id), byline(parentOf.get(session_id)?.kind ?? "root")),
    );
    item.style.marginLeft = `${Math.min(depth, MAX_INDENT) * 14}px`;
    return [
      item,
      ...nodes
        .filter((it) => it.depth > depth && parentOf.get(it.session_id)?.parent_id === session_id)
        .flatMap(branch),
    ];
  };
  const tops = nodes.filter((node) => node.depth === 0 || !known.has(parentOf.get(node.session_id)?.parent_id ?? ""));
  return card("Lineage", h("ul", "choices", tops.flatMap(branch)), truncated && muted(`The first ${nodes.length}`));
}

/**
 * @param {Session} session
 * @param {Cost | null} cost
 */
function detailsCard({ id, model, repo, git_branch, cwd_display, created_at, word_count }, cost) {
  return card(
    "Details",
    facts({
      Began: created_at && dateTime(Date.parse(created_at)),
      Model: model,
      Repository: repo && link(path`/app/sessions?repo=${repo}`, repo),
      Branch: git_branch,
      Folder: cwd_display,
      Words: count(word_count),
      Tokens: cost && cost.usage.total_tokens > 0 && compact(cost.usage.total_tokens),
      "At API prices": cost && cost.total_usd > 0 && dollars(cost.total_usd),
      Id: h("span", "mono", id),
    }),
  );
}

/** @param {Session} session */
function tagsCard({ id: session_id, tags }) {
  const name = h("input", { required: true });
  const work = () => annotations.addSessionTag({ body: { session_id, tag: name.value.trim() } }).then(reload);
  const items = tags.map((tag) => {
    const remove = () => annotations.deleteSessionTag({ session_id, tag }).then(reload);
    return h(
      "span",
      "badge neutral tag",
      link(path`/app/sessions?tag=${tag}`, tag),
      button("", remove, { kind: "quiet", icon: "close", label: `Remove ${tag}` }),
    );
  });
  const add = button("", () => ask("Add a tag", { fields: field("Tag", name), submit: "Add", work }), {
    kind: "quiet",
    icon: "plus",
    label: "Add a tag",
  });
  return card("Tags", tags.length > 0 ? row(items) : muted("None yet."), add);
}

/** @param {Visit} visit */
export default async function reader({ id, query, signal }) {
  const session = await browse.getSession({ session_id: id, shape: "summary" }, { signal });
  const { id: session_id, title, origin, message_count, updated_at } = session;
  const target = query.get("message");
  const lastPage = Math.max(0, message_count - MESSAGES_PER_PAGE);
  const offset = query.get("at") === "end" ? lastPage : 0;
  const [page, topology, cost, notebook] = await Promise.all([
    browse.listMessages({ session_id, limit: MESSAGES_PER_PAGE, ...(target ? { around: target } : { offset }) }),
    browse.getTopology({ session_id }),
    // A fault in prices.toml is the usage view's to tell.
    browse.getCost({ session_id }).catch(() => null),
    openNotebook(session_id),
  ]);
  const jump =
    lastPage > 0 &&
    (page.offset > 0
      ? link(here({ at: null, message: null }), "Go to the start")
      : link(here({ at: "end", message: null }), "Go to the end"));
  return [
    backLink("/app/sessions", "Sessions"),
    pageHeader(
      headline(title) || session_id,
      byline(originName(origin), plural(message_count, "message"), when(updated_at), jump),
      notebook.sessionTools(),
    ),
    columns(
      [
        !page.lineage_complete && notice("neutral", "This continues a session that is not in the archive."),
        notebook.notesOn(null),
        transcript(page, notebook, target, signal),
      ],
      [detailsCard(session, cost), tagsCard(session), lineageCard(topology)],
    ),
  ];
}
