// Staged changes, for a person to approve or discard.
/** @import { PendingChange } from "../../clients/host.js" */
/** @import { ChangeDetails, Outcome } from "../../clients/tools.js" */
import { control, host, shaped } from "../../shell/api.js";
import { changed, path } from "../../shell/visit.js";
import { ask, button, tell, toast } from "../../ui/actions.js";
import { diffView, revealed } from "../../ui/diff.js";
import { h, keptList } from "../../ui/dom.js";
import { byline, field, link, notice, preformatted, row } from "../../ui/widgets.js";

/** @typedef {PendingChange & ChangeDetails} Change */

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Change[]>}
 */
export const listChanges = (signal) => shaped(host.listPending({}, { signal }));

/** @param {Change} change */
async function approve({ id, summary, diff }) {
  /** @type {Outcome} */
  const { ok, output } = await shaped(host.approvePending({ id }));
  changed();
  if (!diff && (output || ok === false))
    return tell(ok === false ? "It ran, and failed" : "It ran", preformatted(output));
  const undo = () =>
    control()
      .undoChange({ body: { id } })
      .then(() => toast(`Undid ${summary}.`));
  toast(`Approved: ${summary}`, "good", diff && button("Undo", undo));
}

/** @param {Change} change */
function discard({ id, summary }) {
  const note = h("textarea", { rows: 3 });
  ask("Discard this change?", {
    fields: [h("p", "mono", summary), field("Note", note, "Optional. It is kept with the change in the journal.")],
    submit: "Discard",
    style: { kind: "danger" },
    async work() {
      await host.discardPending({ id, body: note.value.trim() ? { note: note.value } : {} });
      toast(`Discarded: ${summary}`);
      changed();
    },
  });
}

/** @param {Change} change */
function changeCard(change) {
  const { id, summary, session, diff, args, truncated, in_doubt, added_lines, removed_lines } = change;
  const size =
    diff && h("span", {}, h("span", "plus", `+${added_lines ?? 0}`), " ", h("span", "minus", `−${removed_lines ?? 0}`));
  return h(
    "article",
    "card change",
    h(
      "header",
      {},
      h(
        "div",
        "grow",
        h("h2", "mono", revealed(summary)),
        byline(id, link(path`/app/board/${session}`, session), size),
      ),
      row(
        button("Discard", () => discard(change)),
        button("Approve", () => approve(change), { kind: "primary", icon: "check" }),
      ),
    ),
    in_doubt && notice("warn", "This call never finished before, so it may already have had its effect."),
    diff
      ? diffView(diff)
      : args !== undefined &&
          preformatted(revealed(JSON.stringify(args, (_, it) => (typeof it === "bigint" ? String(it) : it), 2))),
    truncated && notice("warn", "The diff is too long to show whole. Approving applies all of it."),
  );
}

export function changeList() {
  const element = h("div", "region");
  return { element, show: keptList(element, changeCard) };
}
