import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const source = fileURLToPath(new URL("../../..", import.meta.url));
export const build = process.env.BUILD_DIR ?? join(source, "build");
export const scratch = mkdtempSync(join(tmpdir(), "conifer-js-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Generates a contract into the scratch folder, and returns its package's folder. */
export function generate(contract, prefix) {
  const out = join(scratch, prefix);
  const flags = ["--out", out, "--prefix", prefix, "--quiet"];
  execFileSync(join(build, "conifer-codegen"), ["generate", contract, ...flags], { stdio: "pipe" });
  return join(out, "js");
}

export const generateZoo = () => generate(join(source, "tests/codegen/js/zoo.yaml"), "zoo");

/** What `tsc --strict` has against the files. */
export function typeErrors(...files) {
  const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
  const tsc = join(source, "tests/node_modules/typescript/bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, ...flags, ...files], { cwd: scratch });
  return status === 0 ? "" : `${status}: ${stdout}${stderr}`;
}

/**
 * A server that lasts as long as the test. Each request takes the next reply: a function that gets the response, or a
 * value to send as JSON.
 */
export async function serve(test, ...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers, body: await text(request) });
    const reply = replies.shift();
    (typeof reply === "function" ? reply : raw(200, "application/json", JSON.stringify(reply)))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, requests };
}

export const raw = (status, type, body, headers) => (response) =>
  response.writeHead(status, { "content-type": type, ...headers }).end(body);

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
