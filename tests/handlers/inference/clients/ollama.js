import assert from "node:assert/strict";
import { test } from "node:test";
import { Ollama } from "ollama";
import { capital, collect, dot, isLocal, place, token, url } from "./host.js";

const client = new Ollama({ host: url, headers: { authorization: `Bearer ${token}` } });
const { model } = (await client.list()).models[0];
const options = { temperature: 0, num_predict: 40, num_ctx: 2048 };
const ask = (content, more) => ({ model, messages: [{ role: "user", content }], options, keep_alive: "5m", ...more });

// Ollama cannot force a call, and a model this small makes one by itself only for the plainest tool.
test("a tool is called with an object, and its result is read", async () => {
  const parameters = { type: "object", properties: { path: { type: "string" } }, required: ["path"] };
  const tools = [{ type: "function", function: { name: "read_file", description: "Read a file.", parameters } }];
  const request = ask("Read notes.txt and tell me when the meeting is.", { tools });
  const parts = await collect(await client.chat({ ...request, stream: true }));
  const { message } = parts.find((part) => part.message.tool_calls);
  assert.deepEqual(message.tool_calls[0].function, { index: 0, name: "read_file", arguments: { path: "notes.txt" } });

  const result = { role: "tool", tool_name: "read_file", content: "The meeting is on Tuesday at 3pm in room 42." };
  const answer = await client.chat({ ...request, messages: [...request.messages, message, result] });
  assert.match(answer.message.content, /Tuesday/);
});

test("the server describes itself and its model", async () => {
  assert.match((await client.version()).version, /^\d+\.\d+\.\d+$/);
  assert.equal((await client.ps()).models[0].model, model);
  const shown = await client.show({ model });
  assert.deepEqual(shown.capabilities, ["completion", "tools"]);
  if (isLocal) {
    assert.equal(shown.parameters, `num_ctx ${shown.model_info["llama.context_length"]}`);
    assert.match(`${shown.details.parameter_size} ${shown.details.quantization_level}`, /^\d+\.\d+M [QF]\d\w*$/);
  }
  await assert.rejects(client.show({ model: "other" }), { status_code: 404, error: /`other` not found/ });
});

test("a chat streams, and ends with its counts", async () => {
  const parts = await collect(await client.chat(ask(capital, { stream: true, options: { ...options, stop: ["."] } })));
  assert.match(parts.map((part) => part.message.content).join(""), /Paris/);
  const last = parts.pop();
  assert.ok(parts.length > 3 && parts.every((part) => !part.done));
  assert.deepEqual([last.done, last.done_reason], [true, "stop"]);
  assert.ok(last.prompt_eval_count > 7 && last.eval_count >= parts.length);
  assert.ok(last.total_duration > last.eval_duration && last.eval_duration > 0);
});

test("a prompt is answered in a format, gone on from, or only loads the model", async () => {
  const answer = await client.generate({ model, prompt: capital, format: place, options });
  assert.deepEqual(Object.keys(JSON.parse(answer.response)), ["city", "continent"]);
  const twoTokens = { ...options, num_predict: 2 };
  const raw = await client.generate({ model, prompt: "1, 2, 3, 4,", raw: true, options: twoTokens });
  assert.deepEqual([raw.response, raw.done_reason], [" 5", "length"]);
  assert.equal((await client.generate({ model, prompt: "" })).done_reason, "load");
});

test("both routes give the same embedding", async () => {
  const { embeddings } = await client.embed({ model, input: ["A cat.", "A dog."] });
  const { embedding } = await client.embeddings({ model, prompt: "A dog." });
  assert.ok(Math.abs(dot(embeddings[1], embedding) - 1) < 1e-6 && dot(embeddings[0], embedding) < 0.9999);
});
