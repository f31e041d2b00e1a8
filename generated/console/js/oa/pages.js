// Page iterators, as `x-polylogue-page` describes them.
/** @import { Coverage, Page, Pages } from "./index.js" */
/** @import { Arguments, Paging } from "./operation.js" */
import { ReplyError } from "./errors.js";

/** @typedef {Record<string, unknown>} Reply */
/** @typedef {(args: Arguments) => Promise<unknown>} PageReader */

/**
 * @param {Reply} reply
 * @param {string | undefined} property
 */
function textAt(reply, property) {
  const value = property && reply[property];
  return typeof value === "string" && value !== "" ? value : null;
}

/**
 * An exactness that this client does not know counts as qualified.
 * @param {Reply} reply
 * @param {Paging} paging
 * @returns {Coverage}
 */
function coverageOf(reply, { coverage: rules = {} }) {
  const count = rules.total_property && reply[rules.total_property];
  const total = typeof count === "number" ? count : null;
  const exactness = textAt(reply, rules.exactness_property);
  const isExact = exactness ? rules.exact_values?.includes(exactness) : rules.default_exact || rules.kind === "exact";
  if (isExact && total !== null) return { kind: "exact", total };
  return { kind: "qualified", total, qualification: (!isExact && exactness) || rules.qualification || "unknown" };
}

/**
 * @param {Reply} reply
 * @param {Paging} paging
 * @returns {Page<unknown, Reply>}
 */
function pageOf(reply, paging) {
  const items = reply[paging.items_property];
  if (!Array.isArray(items)) throw new ReplyError(paging.iterator, `the reply has no list "${paging.items_property}"`);
  return {
    items,
    cursor: textAt(reply, paging.cursor_property),
    coverage: coverageOf(reply, paging),
    queryRef: textAt(reply, paging.query_ref_property),
    resultRef: textAt(reply, paging.result_ref_property),
    reply,
  };
}

/**
 * @param {Paging} paging
 * @param {Arguments} args
 * @param {unknown} cursor
 */
function argumentsFrom(paging, args, cursor) {
  const isCursorOnly = paging.continuation_request === "cursor_only";
  const missing = paging.initial_required_parameters?.find((name) => (args[name] ?? "") === "");
  if (missing && !(cursor && isCursorOnly)) throw new TypeError(`${paging.iterator}: "${missing}" is required`);
  if (!cursor) return args;
  const kept = Object.entries(args).filter(([name]) => !isCursorOnly && !paging.reset_parameters?.includes(name));
  return { ...Object.fromEntries(kept), [paging.cursor_parameter]: cursor };
}

/**
 * @param {Paging} paging
 * @param {PageReader} read
 * @param {Arguments} args
 */
async function* readPages(paging, read, args) {
  const seen = new Set();
  let cursor = args[paging.cursor_parameter];
  do {
    if (seen.has(cursor)) throw new ReplyError(paging.iterator, "the server gave the same cursor twice");
    seen.add(cursor);
    const page = pageOf(Object(await read(argumentsFrom(paging, args, cursor))), paging);
    cursor = page.cursor;
    yield page;
  } while (cursor);
}

/**
 * @param {Paging} paging
 * @param {PageReader} read
 * @param {Arguments} [args]
 * @returns {Pages<unknown, Reply>}
 */
export function paginate(paging, read, args = {}) {
  return {
    [Symbol.asyncIterator]: () => readPages(paging, read, args),
    async *items() {
      for await (const page of readPages(paging, read, args)) yield* page.items;
    },
  };
}
