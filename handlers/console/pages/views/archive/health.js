// Whether the archive is sound, and what it is made of.
import { reload } from "../../shell/visit.js";
import { button } from "../../ui/actions.js";
import { bytes, count, words } from "../../ui/format.js";
import { card, columns, facts, figures, pageHeader, sentence, stateBadge, table } from "../../ui/widgets.js";
import { browse } from "./clients.js";

export default async function health() {
  const [{ totals, readiness }, files] = await Promise.all([browse.getOverview(), browse.getHealth()]);
  return [
    pageHeader("Health", "Whether the archive is sound and up to date.", button("Check again", reload)),
    figures({
      Sessions: count(totals.sessions),
      "Source files": count(totals.sources),
      "Failing files": count(totals.failing_sources),
      "On the disk": bytes(files.db_size_bytes + files.wal_size_bytes),
    }),
    columns(
      card(
        "Checks",
        table(
          "Checks",
          [
            { name: "Check", cell: (check) => words(check.name) },
            { name: "State", cell: (check) => stateBadge(check.severity === "ok" ? "passed" : check.severity) },
            { name: "Finding", kind: "wide", cell: (check) => sentence(check.message) },
          ],
          readiness.checks,
        ),
      ),
      card(
        "Storage",
        facts({
          Folder: files.archive_root,
          "Free space": bytes(files.disk_free_bytes),
          Integrity: words(files.quick_check),
          Version: files.daemon_version,
        }),
      ),
    ),
  ];
}
