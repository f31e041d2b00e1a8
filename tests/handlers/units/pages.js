// Prints what the generated client's iterator finds in queryUnits: rows one by one, and groups page by page.
import { SearchClient } from "../../../generated/search/js/search.js";

const archive = new SearchClient({ baseUrl: process.argv[2] });

let outputs = "";
for await (const row of archive.query({ expression: "actions | sort by time", limit: 7 }).items()) {
  if (row.unit === "action") outputs += `${row.output_text} `;
}

const groups = [];
for await (const page of archive.query({ expression: "actions | group by session.id | count", limit: 5 })) {
  groups.push(page.items.map((group) => ("count" in group ? group.count : null)));
}

console.log(JSON.stringify({ outputs, groups }));
