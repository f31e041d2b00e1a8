// From a response to a call's result. Nothing is validated, so whatever a newer server adds comes through.
/** @import { Media, Operation } from "./operation.js" */
import { ApiError, ConnectionError, ReplyError } from "./errors.js";
import { parseJson } from "./json.js";

/** @typedef {{operation: Operation, response: Response, signal: AbortSignal | undefined}} Exchange */

/**
 * @param {Response} response
 * @returns {Media}
 */
function mediaOf(response) {
  const type = (response.headers.get("content-type") ?? "").replace(/;.*/, "").trim().toLowerCase();
  if (/^application\/(x-ndjson|ndjson|jsonl)$/.test(type)) return "ndjson";
  if (/[/+]json$/.test(type)) return "json";
  return type === "text/plain" ? "text" : "bytes";
}

/**
 * What the reply says that it is, if the contract allows that, and otherwise what the contract expects.
 * @param {Exchange} exchange
 */
function chooseMedia({ operation: { reads }, response }) {
  const media = mediaOf(response);
  if (reads.includes(media)) return media;
  if (reads.includes("bytes")) return "bytes";
  if (reads.includes("any")) return media === "bytes" ? "text" : media;
  return reads[0];
}

/**
 * @template T
 * @param {Exchange} exchange
 * @param {Promise<T>} reading
 */
async function received({ operation, signal }, reading) {
  try {
    return await reading;
  } catch (cause) {
    signal?.throwIfAborted();
    throw new ConnectionError(operation.name, "the reply was cut off", cause);
  }
}

/**
 * @param {Exchange} exchange
 * @param {string} text
 */
function parse({ operation }, text) {
  try {
    return parseJson(text);
  } catch (cause) {
    throw new ReplyError(operation.name, `the reply is not JSON: ${JSON.stringify(text.slice(0, 80))}`, { cause });
  }
}

/** @param {Exchange} exchange */
async function* readLines(exchange) {
  const reader = exchange.response.body?.getReader();
  if (!reader) return;
  const decoder = new TextDecoder();
  let partial = "";
  try {
    for (let ended = false; !ended; ) {
      const { done, value } = await received(exchange, reader.read());
      const lines = (done ? decoder.decode() + "\n" : decoder.decode(value, { stream: true })).split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) {
        exchange.signal?.throwIfAborted();
        if (line.trim()) yield parse(exchange, line);
      }
      ended = done;
    }
  } finally {
    await reader.cancel().catch(() => {}); // a broken stream has already thrown its reason
  }
}

/** @param {Exchange} exchange */
async function readFailure(exchange) {
  const text = await received(exchange, exchange.response.text());
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/**
 * @param {Exchange} exchange
 * @returns {Promise<unknown>}
 */
export async function readReply(exchange) {
  const { operation, response } = exchange;
  if (!response.ok) throw new ApiError(operation, response, await readFailure(exchange));
  const media = chooseMedia(exchange);
  if (media === "bytes") return response;
  if (media === "ndjson") return readLines(exchange);
  const text = await received(exchange, response.text());
  if (text === "" && (operation.reads.includes("any") || operation.method === "HEAD")) return undefined;
  return media === "json" ? parse(exchange, text) : text;
}
