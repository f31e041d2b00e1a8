// Whether the archive is sound, and what it is made from.
/** @import { Sources } from "../../clients/intake.js" */
import { reload } from "../../shell/visit.js";
import { button } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { bytes, count, words } from "../../ui/format.js";
import {
  badge,
  card,
  columns,
  facts,
  figures,
  muted,
  notice,
  pageHeader,
  sentence,
  stateBadge,
  table,
  when,
} from "../../ui/widgets.js";
import { browse, intake } from "./clients.js";

const FILES_SHOWN = 50;

/** @param {Sources} all */
function filesCard({ files, total_files }) {
  return card(
    "Source files",
    table(
      "Source files",
      [
        {
          name: "File",
          kind: "wide",
          cell: (it) => [
            h("span", "mono", it.path),
            it.error && h("div", "minus", it.error),
            !it.exists && [" ", badge("Gone")],
          ],
        },
        { name: "Sessions", kind: "number", cell: (it) => count(it.sessions) },
        { name: "Read", kind: "minor", cell: (it) => when(it.parsed_at) },
      ],
      files,
    ),
    total_files > files.length && muted(`${files.length} of ${count(total_files)}`),
  );
}

/** @param {Sources} all */
function foldersCard({ sources }) {
  const items = sources
    .filter(({ name }) => name === "watch")
    .map(({ root, exists }) => h("li", "row", h("span", "mono grow", root), !exists && badge("Missing", "warn")));
  return card(
    "Watched folders",
    items.length > 0 ? h("ul", "list", items) : muted(sentence("None. Add one with `conifer archive watch PATH`.")),
  );
}

export default async function health() {
  const [{ totals, readiness }, store, { catchup }, sources] = await Promise.all([
    browse.getOverview(),
    browse.getHealth(),
    intake.getStatus(),
    intake.listSources({ limit: FILES_SHOWN }),
  ]);
  const checks = table(
    "Checks",
    [
      { name: "Check", cell: (check) => words(check.name) },
      { name: "State", cell: (check) => stateBadge(check.severity === "ok" ? "passed" : check.severity) },
      { name: "Finding", kind: "wide", cell: (check) => sentence(check.message) },
    ],
    readiness.checks,
  );
  const storage = facts({
    Folder: store.archive_root,
    "Free space": bytes(store.disk_free_bytes),
    Integrity: words(store.quick_check),
    Version: store.daemon_version,
  });
  return [
    pageHeader("Health", "Whether the archive is sound and up to date.", button("Check again", reload)),
    catchup.active &&
      notice("live", `Importing: ${bytes(catchup.done_bytes)} of ${bytes(catchup.total_bytes)} so far.`),
    figures({
      Sessions: count(totals.sessions),
      "Source files": count(totals.sources),
      "Failing files": count(totals.failing_sources),
      "On the disk": bytes(store.db_size_bytes + store.wal_size_bytes),
    }),
    columns(
      [card("Checks", checks), sources.files.length > 0 && filesCard(sources)],
      [card("Storage", storage), foldersCard(sources)],
    ),
  ];
}
