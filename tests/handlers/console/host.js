// A real Host in a scratch home, and a model server that says what a test tells it to.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { HostClient } from "../../../generated/host/js/host.js";

export const TOKEN = "a-test-token";

const program = resolve(process.env.BUILD_DIR ?? "build", "conifer");

export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries === 1000) throw new Error(`never true: ${condition}`);
    await setTimeout(30);
  }
}

/** Waits until the verb has published its address, and gives the function that stops it. */
async function startVerb(args, options) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(child, "exit");
  process.on("exit", () => child.kill());
  await until(() => existsSync(join(options.env.CONIFER_HOME, `${args[0]}.json`)));
  return () => (child.kill(), exited);
}

export async function startHost(...flags) {
  const scratch = mkdtempSync(join(tmpdir(), "console-"));
  const [home, root] = [join(scratch, "home"), join(scratch, "root")];
  mkdirSync(root);
  const options = { cwd: root, env: { PATH: process.env.PATH, HOME: scratch, CONIFER_HOME: home } };
  const stop = await startVerb(["serve", "--port", "0", "--control-port", "0", "--quiet", ...flags], options);
  const url = `http://127.0.0.1:${JSON.parse(readFileSync(join(home, "serve.json"), "utf8")).control_port}`;
  return {
    url,
    home,
    root,
    env: options.env,
    api: new HostClient({ baseUrl: url, token: TOKEN }),
    run: (...args) => execFileSync(program, args, { ...options, encoding: "utf8", stdio: "pipe" }).trim(),
    read: (name) => readFileSync(join(root, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(resolve(root, name)), { recursive: true });
      writeFileSync(resolve(root, name), text);
    },
    startProxy: () => startVerb(["proxy", "--port", "0"], options),
    async stop() {
      await stop();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}

export async function startModel() {
  const replies = [];
  const server = createServer(async (request, response) => {
    await request.toArray();
    if (request.method === "GET") return response.end(JSON.stringify({ data: [{ id: "scripted" }] }));
    const { delta, released } = replies.shift() ?? { delta: { content: "The script has ended." } };
    await released;
    const choices = [{ index: 0, delta, finish_reason: delta.tool_calls ? "tool_calls" : "stop" }];
    const usage = { prompt_tokens: 1100, completion_tokens: 70, total_tokens: 1170 };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ model: "scripted", choices, usage })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    say: (content) => replies.push({ delta: { content } }),
    call(name, args) {
      const call = {
        index: 0,
        id: `call_${replies.length}`,
        type: "function",
        function: { name, arguments: JSON.stringify(args) },
      };
      replies.push({ delta: { tool_calls: [call] } });
    },
    /** Says it once the function that this returns is called. */
    hold(content) {
      let release;
      replies.push({ delta: { content }, released: new Promise((done) => (release = done)) });
      return release;
    },
  };
}
