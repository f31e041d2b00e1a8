import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { generateZoo, raw, serve } from "./support.js";

const folder = generateZoo();
const { ZooClient, ApiError, isApiError, parseJson, stringifyJson } = await import(`${folder}/zoo.js`);
const pen = { id: "a", name: "b" };

test("the package and the server come from the contract", async () => {
  const manifest = JSON.parse(readFileSync(`${folder}/package.json`));
  assert.deepEqual([manifest.name, manifest.version, manifest.dependencies], ["zoo-client", "2.1.0", undefined]);
  const echo = async (url) => Response.json(url);
  assert.equal(await new ZooClient({ fetch: echo }).putPen(pen), "http://127.0.0.1:9000/zoo/pens/a/b.json");
  assert.throws(() => new ZooClient({ baseUrl: "localhost:8080" }), /baseUrl must be a URL such as/);
  assert.throws(() => new ZooClient("http://localhost:8080"), /options go in an object/);
});

test("parameters are written in their styles, and stay text", async (t) => {
  const { baseUrl, requests } = await serve(t, {});
  await new ZooClient({ baseUrl: `${baseUrl}/base/`, query: { key: "k" } }).putPen({
    id: "a/b?c#d",
    name: "é%",
    id_query: 2n ** 62n,
    body_query: false,
    tag: ["x&y=z", "a b+"],
    sizes: [0, 1],
    deep: { min: 0 },
    spread: { max: 9, unset: undefined },
    filter: { a: [1] },
    "X-Trace": ["one", "two"],
    theme: "dark; admin=1",
  });
  const [{ url, headers, body }] = requests;
  assert.equal(
    url,
    "/base/pens/a%2Fb%3Fc%23d/%C3%A9%25.json?id=4611686018427387904&body=false&tag=x%26y%3Dz&tag=a%20b%2B" +
      "&sizes=0%7C1&deep%5Bmin%5D=0&max=9&filter=%7B%22a%22%3A%5B1%5D%7D&key=k",
  );
  assert.deepEqual([headers["x-trace"], headers.cookie], ["one,two", "theme=dark%3B%20admin%3D1"]);
  assert.deepEqual([headers["content-type"], body], [undefined, ""]);
});

test("a path has the marks of its styles, and no item may hold its list's separator", async (t) => {
  const { baseUrl, requests } = await serve(t, {});
  const zoo = new ZooClient({ baseUrl });
  const words = ["a&b", "c"];
  const args = { dot: 1.5, dots: words, one: 7, each: words, all: words };
  await zoo.mark(args);
  assert.equal(requests[0].url, "/marks/.1.5/.a%26b.c/;one=7/;each=a%26b;each=c/;all=a%26b,c");
  await assert.rejects(zoo.mark({ ...args, dots: ["a.b"] }), /"dots" has an item that holds the list's own separator/);
  await assert.rejects(zoo.putPen({ ...pen, "X-Trace": ["a,b"] }), /"X-Trace" has an item that holds/);
});

test("a header is sent as UTF-8", async (t) => {
  const { baseUrl, requests } = await serve(t, {});
  await new ZooClient({ baseUrl }).putPen({ ...pen, "X-Trace": ["é", "松"] });
  assert.equal(Buffer.from(requests[0].headers["x-trace"], "latin1").toString(), "é,松");
});

test("arguments that make no request are refused by name", async (t) => {
  const { baseUrl, requests } = await serve(t);
  const zoo = new ZooClient({ baseUrl });
  const refused = (call, message) => assert.rejects(call, { name: "TypeError", message });
  await refused(zoo.putPen({ id: "a" }), 'putPen: "name" is required');
  await refused(zoo.putPen("a"), /the arguments go in an object/);
  await refused(zoo.then2({ text: "hi" }), 'then2: there is no argument "text"; it takes { body }');
  await refused(zoo.then2(), 'then2: "body" is required');
  await refused(zoo.putPen({ ...pen, body: { id: NaN } }), '"id" is NaN, which JSON lacks');
  await refused(zoo.putPen(pen, { token: "sec\nret" }), "the token must be one line of ASCII");
  for (const id of ["", ".", ".."]) await refused(zoo.putPen({ ...pen, id }), `putPen: {id} cannot be "${id}"`);
  assert.equal(requests.length, 0);
});

test("each kind of body goes out and comes back", async (t) => {
  const replies = [{ new: "field" }, raw(200, "text/html", "<p>"), raw(204, "", ""), raw(200, "image/png", "PNG")];
  const { baseUrl, requests } = await serve(t, ...replies);
  const zoo = new ZooClient({ baseUrl });
  assert.deepEqual(await zoo.then2({ body: "é" }), { new: "field" });
  assert.deepEqual([requests[0].headers["content-type"], requests[0].body], ["text/plain", "é"]);
  assert.equal(await zoo.then2({ body: "" }), "<p>");
  assert.equal(await zoo.deleteAnimals(), undefined);
  assert.equal(await (await zoo.constructor2({ body: new FormData() })).text(), "PNG");
  assert.match(requests[3].headers["content-type"], /^multipart\/form-data; boundary=/);
});

test("large integers keep every digit", async (t) => {
  const wire =
    '{"id":9007199254740993,"size":9007199254740991,"class":"x\\":9007199254740993","n":[-9223372036854775808]}';
  const { baseUrl, requests } = await serve(t, raw(200, "application/json", wire), {});
  const zoo = new ZooClient({ baseUrl });
  const body = await zoo.putPen(pen);
  assert.deepEqual(body, { id: 2n ** 53n + 1n, size: 2 ** 53 - 1, class: 'x":9007199254740993', n: [-(2n ** 63n)] });
  await zoo.putPen({ ...pen, body });
  assert.equal(requests[1].body, wire);
  assert.deepEqual(parseJson("[1234567890123456789.5, 1e30]"), [Number("1234567890123456789.5"), 1e30]);
  assert.equal(stringifyJson(parseJson(" 18446744073709551615")), "18446744073709551615");
});

test("a failure carries its status, body and sentence", async (t) => {
  const problem = { error: { code: "not_found", message: "no pen", violations: [{ path: "/id", message: "is odd" }] } };
  const replies = [raw(404, "application/json", JSON.stringify(problem)), raw(503, "text/plain", "later\n")];
  const { baseUrl } = await serve(t, ...replies, raw(418, "application/json", ""));
  const fail = () => new ZooClient({ baseUrl }).putPen(pen).catch((error) => error);

  const missing = await fail();
  assert.ok(missing instanceof ApiError && isApiError(missing, "putPen", 404));
  assert.ok(!isApiError(missing, "watch") && !isApiError(missing, "putPen", "5XX") && !isApiError(new Error()));
  assert.deepEqual([missing.message, missing.code, missing.body], ["putPen: 404 no pen", "not_found", problem]);
  assert.deepEqual(missing.violations, problem.error.violations);
  const broken = await fail();
  assert.ok(isApiError(broken, "putPen", "5XX"));
  assert.equal(broken.message, "putPen: 503 later");
  const odd = await fail();
  assert.deepEqual([odd.message, odd.documentedAs], ["putPen: 418 I'm a Teapot", undefined]);
});

test("an unreadable reply, an abort and a lost connection are told apart", async (t) => {
  const controller = new AbortController();
  const replies = [raw(200, "text/html", "<html>"), () => controller.abort("enough"), (response) => response.destroy()];
  const { baseUrl } = await serve(t, ...replies);
  const zoo = new ZooClient({ baseUrl });
  await assert.rejects(zoo.putPen(pen), { name: "ReplyError", message: 'putPen: the reply is not JSON: "<html>"' });
  await assert.rejects(zoo.putPen(pen, { signal: controller.signal }), (reason) => reason === "enough");
  await assert.rejects(zoo.putPen(pen), { name: "ConnectionError", message: /no answer from http:.*closed/ });
});

test("a call's credentials replace the client's, and cookies last until they expire", async (t) => {
  const setting = (cookie) => raw(200, "application/json", "{}", { "set-cookie": cookie });
  const { baseUrl, requests } = await serve(t, setting("id=a=b; HttpOnly"), setting("id=; Max-Age=0"), {});
  const zoo = new ZooClient({ baseUrl, token: async () => "one\n", cookies: { old: "1" }, headers: { "x-a": "1" } });
  const statuses = [];
  await zoo.putPen(pen, { onResponse: (response) => statuses.push(response.status) });
  await zoo.putPen(pen, { token: "two", headers: { "X-A": "2" } });
  await zoo.putPen(pen, { token: "" });
  assert.deepEqual(statuses, [200]);
  assert.deepEqual(
    requests.map(({ headers }) => [headers.authorization, headers.cookie, headers["x-a"]]),
    [
      ["Bearer one", "old=1", "1"],
      ["Bearer two", "old=1; id=a=b", "2"],
      [undefined, "old=1", "1"],
    ],
  );
});
