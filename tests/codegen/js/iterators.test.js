import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { build, collect, generateZoo, raw, serve } from "./support.js";

const { ZooClient } = await import(`${generateZoo()}/zoo.js`);
const { SearchClient } = await import(`${build}/js/search.js`);
const NDJSON = "application/x-ndjson";

/** A stream that sends one line and stays open. `response` is the server's end of it. */
async function openStream(t, options) {
  let response;
  const { baseUrl } = await serve(t, (it) => (response = it).writeHead(200, { "content-type": NDJSON }).write("1\n"));
  const lines = await new ZooClient({ baseUrl }).watch({}, options);
  assert.equal((await lines.next()).value, 1);
  return { lines, response };
}

test("lines come whole however they are cut, unknown variants among them", async () => {
  const bytes = new TextEncoder().encode('\uFEFF{"kind":"house","name":"é🐈"}\r\n\n{"kind":"new"}\n{"kind":"wild"}');
  const start = (controller) => {
    for (const byte of bytes) controller.enqueue(Uint8Array.of(byte));
    controller.close();
  };
  const zoo = new ZooClient({ fetch: async () => new Response(new ReadableStream({ start })) });
  assert.deepEqual(await collect(zoo.watch()), [{ kind: "house", name: "é🐈" }, { kind: "new" }, { kind: "wild" }]);
});

test("a stream that is refused or garbled throws", async (t) => {
  const { baseUrl } = await serve(t, raw(409, "text/plain", "busy"), raw(200, NDJSON, '1\n{"kind'));
  await assert.rejects(collect(new ZooClient({ baseUrl }).watch()), { name: "ApiError", status: 409 });
  await assert.rejects(collect(new ZooClient({ baseUrl }).watch()), { name: "ReplyError" });
});

test("a broken connection is not the end of a stream", async (t) => {
  const { lines, response } = await openStream(t);
  response.destroy();
  await assert.rejects(lines.next(), { name: "ConnectionError", message: /watch: the reply was cut off/ });
});

test("leaving the loop hangs up", async (t) => {
  const { lines, response } = await openStream(t);
  await Promise.all([once(response, "close"), lines.return()]);
  assert.equal(response.writableEnded, false);
});

test("an abort hangs up and throws its reason", async (t) => {
  const controller = new AbortController();
  const { lines, response } = await openStream(t, { signal: controller.signal });
  const outcome = Promise.all([once(response, "close"), assert.rejects(lines.next(), { name: "AbortError" })]);
  controller.abort();
  await outcome;
});

test("later pages keep the search and drop the offset", async (t) => {
  const first = { rows: ["a"], next: "c1", total: 3 };
  const { baseUrl, requests } = await serve(t, first, { rows: [], next: "c2" }, { rows: ["b"], next: null }, first);
  const pages = new ZooClient({ baseUrl }).visits({ q: "x", offset: 4 });
  assert.deepEqual(await collect(pages.items()), ["a", "b"]);
  for await (const page of pages) {
    assert.deepEqual([page.cursor, page.coverage, page.reply], ["c1", { kind: "exact", total: 3 }, first]);
    break;
  }
  assert.deepEqual(
    requests.map(({ url }) => url),
    ["/visits?q=x&offset=4", "/visits?q=x&after=c1", "/visits?q=x&after=c2", "/visits?q=x&offset=4"],
  );
});

test("the archive's query continues by its cursor alone", async (t) => {
  const first = { items: [1], total: 1, continuation: "c1", query_ref: "q", result_ref: "r" };
  const { baseUrl, requests } = await serve(t, first, { items: [2] }, { items: [2] });
  const archive = new SearchClient({ baseUrl });
  const [page] = await collect(archive.query({ expression: "runs", limit: 1 }));
  assert.deepEqual([page.queryRef, page.resultRef], ["q", "r"]);
  assert.deepEqual(page.coverage, { kind: "qualified", total: 1, qualification: "page" });
  assert.deepEqual(await collect(archive.query({ continuation: "c1" }).items()), [2]);
  assert.deepEqual(
    requests.map(({ url }) => url.split("?")[1]),
    ["expression=runs&limit=1", "continuation=c1", "continuation=c1"],
  );
});

test("a total is exact only when the server says nothing against it", async (t) => {
  const pages = ["exact", "capped", "novel"].map((it) => ({ hits: [], total: 5, exactness: it, next_cursor: it }));
  const { baseUrl } = await serve(t, ...pages, { hits: [], total: null });
  const read = await collect(new SearchClient({ baseUrl }).search({ query: "x" }));
  assert.deepEqual(
    read.map(({ coverage }) => coverage.qualification ?? coverage.kind),
    ["exact", "capped", "novel", "unknown"],
  );
});

test("pages that cannot go on throw", async (t) => {
  const stuck = { rows: [], next: "same" };
  const { baseUrl } = await serve(t, stuck, stuck, { sessions: [] });
  const zoo = new ZooClient({ baseUrl });
  await assert.rejects(collect(zoo.visits({})), { name: "TypeError", message: 'visits: "q" is required' });
  await assert.rejects(collect(zoo.visits({ q: "x" })), /the same cursor twice/);
  await assert.rejects(collect(zoo.visits({ q: "x" })), /no list "rows"/);
});
