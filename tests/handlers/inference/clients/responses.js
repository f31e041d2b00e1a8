import assert from "node:assert/strict";
import { test } from "node:test";
import OpenAI from "openai";
import { capital, collect, place, token, url, weather, weatherQuestion } from "./host.js";

const { responses } = new OpenAI({ baseURL: `${url}/v1`, apiKey: token, maxRetries: 0 });
const ask = (input, more) => ({ model: "any", input, temperature: 0, max_output_tokens: 40, ...more });

test("a stream's events add up to the response", async () => {
  const stream = responses.stream(ask(capital, { stop: "." }));
  const events = await collect(stream);
  const response = await stream.finalResponse();
  assert.match(response.output_text, /Paris/);
  assert.equal(events.map((event) => event.delta ?? "").join(""), response.output_text);
  assert.deepEqual(
    [...new Set(events.map((event) => event.type.replace("response.", "")))].join(" "),
    "created in_progress output_item.added content_part.added output_text.delta output_text.done content_part.done " +
      "output_item.done completed",
  );
  assert.ok(events.every((event, i) => event.sequence_number === i));
  assert.equal(response.usage.total_tokens, response.usage.input_tokens + response.usage.output_tokens);
});

test("a response follows its schema", async () => {
  const format = { type: "json_schema", name: "place", schema: place };
  const response = await responses.parse(ask(capital, { text: { format } }));
  assert.deepEqual(Object.keys(response.output_parsed), ["city", "continent"]);
});

test("a function is called, and its output is read", async () => {
  const tools = [{ type: "web_search" }, { type: "function", ...weather }];
  const first = ask(weatherQuestion, { tools, tool_choice: "required", parallel_tool_calls: false });
  const [call] = (await responses.stream(first).finalResponse()).output;
  assert.deepEqual([call.type, JSON.parse(call.arguments.toLowerCase())], ["function_call", { city: "paris" }]);

  const output = { type: "function_call_output", call_id: call.call_id, output: "It is snowing." };
  const input = [{ role: "user", content: weatherQuestion }, call, output];
  assert.match((await responses.create(ask(input, { tools, max_output_tokens: 16 }))).output_text, /snow/i);
});
