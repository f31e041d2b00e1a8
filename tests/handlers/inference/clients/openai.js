import assert from "node:assert/strict";
import { test } from "node:test";
import OpenAI from "openai";
import { capital, collect, dot, place, token, url, weather, weatherQuestion } from "./host.js";

const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: token, maxRetries: 0 });
const ask = (content, more) => ({
  model: "any",
  messages: [{ role: "user", content }],
  temperature: 0,
  max_tokens: 12,
  ...more,
});
const textOf = async (request) => (await client.chat.completions.create(request)).choices[0].message.content;

test("the model is listed, and names itself in a chat", async () => {
  const [model, ...others] = await collect(client.models.list());
  assert.deepEqual(others, []);
  assert.deepEqual(await client.models.retrieve(model.id), model);
  const chat = await client.chat.completions.create(ask(capital, { stop: ["."] }));
  assert.equal(chat.model, model.id);
  assert.match(chat.choices[0].message.content, /Paris/);
  assert.equal(chat.choices[0].finish_reason, "stop");
  assert.ok(chat.usage.prompt_tokens > 7 && chat.usage.completion_tokens > 1);
  assert.equal(chat.usage.total_tokens, chat.usage.prompt_tokens + chat.usage.completion_tokens);
});

test("a stream ends before its stop, with usage and a reused prefix", async () => {
  const request = ask(capital, { stop: "is Par", stream_options: { include_usage: true } });
  const stream = client.chat.completions.stream(request);
  const chunks = await collect(stream);
  assert.equal(await stream.finalContent(), "The capital of France ");
  assert.ok(chunks.length > 5);
  assert.deepEqual(chunks.at(-1).choices, []);
  assert.ok(chunks.at(-1).usage.prompt_tokens_details.cached_tokens > 0);
});

test("a seed repeats a reply, and choices differ", async () => {
  const request = ask(capital, { temperature: 5, seed: 11, max_tokens: 5 });
  const { choices } = await client.chat.completions.create({ ...request, n: 2 });
  assert.notEqual(choices[0].message.content, choices[1].message.content);
  assert.equal(await textOf(request), choices[0].message.content);
  assert.equal(choices[0].finish_reason, "length");
});

test("a reply follows its schema", async () => {
  const response_format = { type: "json_schema", json_schema: { name: "place", schema: place, strict: true } };
  const chat = await client.chat.completions.parse(ask(capital, { response_format, max_tokens: 40 }));
  assert.deepEqual(Object.keys(chat.choices[0].message.parsed), ["city", "continent"]);
  assert.match(await textOf(ask(capital, { response_format: { type: "json_object" }, max_tokens: 3 })), /^\{/);
});

test("characters that take several tokens arrive whole", async () => {
  const response_format = { type: "json_schema", json_schema: { name: "tree", schema: { const: "🌲漢" } } };
  const stream = client.chat.completions.stream(ask(capital, { response_format }));
  assert.equal(await stream.finalContent(), '"🌲漢"');
});

test("a named tool is called in a stream, and its result is read", async () => {
  const tools = [{ type: "function", function: weather }];
  const request = ask(weatherQuestion, { tools, max_tokens: 40 });
  const tool_choice = { type: "function", function: { name: weather.name } };
  const [choice] = (await client.chat.completions.stream({ ...request, tool_choice }).finalChatCompletion()).choices;
  const [call] = choice.message.tool_calls;
  assert.equal(choice.finish_reason, "tool_calls");
  assert.equal(call.function.name, weather.name);
  assert.deepEqual(JSON.parse(call.function.arguments.toLowerCase()), { city: "paris" });

  const result = { role: "tool", tool_call_id: call.id, content: "It is snowing." };
  const messages = [...request.messages, choice.message, result];
  assert.match(await textOf({ ...request, messages, max_tokens: 16 }), /snow/i);
});

test("a completion goes on from its prompt", async () => {
  const request = { model: "any", prompt: "1, 2, 3, 4,", temperature: 0, max_tokens: 5 };
  const completion = await client.completions.create({ ...request, echo: true });
  assert.equal(completion.choices[0].text, "1, 2, 3, 4, 5, 6");
  const chunks = await collect(await client.completions.create({ ...request, stream: true }));
  assert.equal(chunks.map((chunk) => chunk.choices[0].text).join(""), " 5, 6");
  assert.equal(chunks.at(-1).choices[0].finish_reason, "length");
});

test("embeddings are the same in base64 and as floats, and follow the meaning", async () => {
  const input = ["The cat sat on the mat.", "A kitten lay on the rug.", "for (int i = 0; i < n; i++)"];
  const { data } = await client.embeddings.create({ model: "any", input });
  const [cat, kitten, code] = data.map((row) => row.embedding);
  assert.ok(dot(cat, kitten) > dot(cat, code));
  const floats = await client.embeddings.create({ model: "any", input: input[0], encoding_format: "float" });
  assert.ok(Math.abs(dot(floats.data[0].embedding, cat) - 1) < 1e-5);
  assert.equal(floats.usage.prompt_tokens, 7);
});

test("refusals become the package's own errors", async () => {
  await assert.rejects(textOf(ask("word ".repeat(9000))), { status: 400, code: "context_length_exceeded" });
  await assert.rejects(client.completions.create({ model: "any", prompt: "a", suffix: "b" }), /400 .*no infill tokens/);
  await assert.rejects(client.models.retrieve("org/other"), OpenAI.NotFoundError);
  await assert.rejects(client.files.list(), { status: 404, type: "invalid_request_error" });
  await assert.rejects(client.withOptions({ apiKey: "wrong" }).models.list(), OpenAI.AuthenticationError);
  const body = JSON.stringify({ input_prefix: "a", input_suffix: "b" });
  const infill = await fetch(`${url}/infill`, { method: "POST", body, headers: { authorization: `Bearer ${token}` } });
  assert.equal(infill.status, 400);
  assert.match((await infill.json()).error.message, /no infill tokens/);
});
