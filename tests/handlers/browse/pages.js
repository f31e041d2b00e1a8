// Prints how many different hits the generated client's iterator finds, a few at a time, in each kind of ranking.
import { SearchClient } from "../../../generated/search/js/search.js";

const archive = new SearchClient({ baseUrl: process.argv[2] });

async function count(parameters) {
  const seen = new Set();
  for await (const hit of archive.search({ ...parameters, limit: 7 }).items()) {
    if (seen.has(hit.match.anchor)) throw new Error(`${hit.match.anchor} is repeated`);
    seen.add(hit.match.anchor);
  }
  return seen.size;
}

console.log(
  JSON.stringify({
    dialogue: await count({ query: "needle" }),
    hybrid: await count({ query: "needle", retrieval_lane: "hybrid" }),
    filter: await count({ query: "tool:bash" }),
  }),
);
