// The Host that official_clients_test.c has started, and what the scripts beside this one ask of it.
export const url = process.env.HOST_URL;
export const token = process.env.HOST_TOKEN;
export const isLocal = process.env.HOST_BACK_END === "local";
if (!url) throw new Error("HOST_URL is not set; official_clients_test runs this");

export const capital = "What is the capital of France?";
export const weatherQuestion = "What is the weather in Paris?";

export const weather = {
  name: "get_weather",
  description: "Get the weather in a city.",
  parameters: { type: "object", properties: { city: { type: "string", maxLength: 20 } }, required: ["city"] },
};

export const place = {
  type: "object",
  properties: { city: { type: "string", maxLength: 20 }, continent: { enum: ["Europe", "Asia"] } },
  required: ["city", "continent"],
  additionalProperties: false,
};

export async function collect(stream) {
  const parts = [];
  for await (const part of stream) parts.push(part);
  return parts;
}

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
