// Anthropic's SDK, as `conifer record` sets it up. proxy_anthropic_test.c scripts the upstream.
import Anthropic from "@anthropic-ai/sdk";
import assert from "node:assert/strict";

const client = new Anthropic();
const question = { role: "user", content: "What is the weather in Paris?" };
const request = { model: "large", max_tokens: 500, system: "Be brief.", messages: [question] };

const first = await client.messages.stream(request).finalMessage();
assert.equal(first.content[0].thinking, "Look it up.");
assert.deepEqual(first.content[1].input, { city: "Paris" });

assert.equal((await client.messages.countTokens({ model: "large", messages: [question] })).input_tokens, 9);

request.messages.push(
  { role: "assistant", content: first.content },
  { role: "user", content: [{ type: "tool_result", tool_use_id: first.content[1].id, content: "Sunny" }] },
);
const second = await client.beta.messages.create({ ...request, betas: ["some-beta"] }, { query: { beta: true } });
assert.equal(second.content[0].text, "It is sunny.");

await assert.rejects(client.messages.create(request), (error) => {
  assert.ok(error instanceof Anthropic.APIError);
  assert.equal(error.status, 402);
  assert.match(error.message, /used its 2 turns/);
  return true;
});
