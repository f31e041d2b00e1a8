// From a call's arguments to the parts of a request.
/** @import { Arguments, Body, Operation, Parameter } from "./operation.js" */
import { stringifyJson } from "./json.js";

/** @typedef {[name: string, text: string]} Pair */

/** @param {Parameter} parameter */
const keyOf = (parameter) => parameter.key ?? parameter.name;

/**
 * @param {Arguments} args
 * @param {string} key
 */
const given = (args, key) => (Object.hasOwn(args, key) ? args[key] : undefined);

/**
 * @param {Operation} operation
 * @param {Arguments} args
 */
function checkArguments({ name, parameters = [], body }, args) {
  const known = [...parameters.map(keyOf), ...(body ? ["body"] : [])];
  const takes = known.length > 0 ? `{ ${known.join(", ")} }` : "none";
  if (typeof args !== "object" || args === null)
    throw new TypeError(`${name}: the arguments go in an object; it takes ${takes}`);
  const stray = Object.keys(args).find((key) => !known.includes(key));
  if (stray !== undefined) throw new TypeError(`${name}: there is no argument "${stray}"; it takes ${takes}`);
  const missing = parameters.find((parameter) => parameter.required && given(args, keyOf(parameter)) == null);
  if (missing) throw new TypeError(`${name}: "${keyOf(missing)}" is required`);
  if (body?.required && args.body === undefined) throw new TypeError(`${name}: "body" is required`);
}

/** @param {unknown} value */
function textOf(value) {
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" ? stringifyJson(value) : String(value);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {Pair[]}
 */
function repeated(name, value) {
  return [value].flat().flatMap((item) => (item == null ? [] : [[name, textOf(item)]]));
}

/**
 * The items of a list that is written between delimiters, or the text of a single value.
 * @param {Parameter} parameter
 * @param {unknown} value
 */
function itemsOf(parameter, value) {
  const items = repeated(parameter.name, value).map(([, text]) => text);
  if (Array.isArray(value) && items.some((item) => item.includes(parameter.delimiter ?? ",")))
    throw new TypeError(`"${keyOf(parameter)}" has an item that holds the list's own separator`);
  return items;
}

/**
 * @param {Parameter} parameter
 * @param {unknown} value
 * @returns {Pair[]}
 */
function pairsOf(parameter, value) {
  const { name, in: place, style, delimiter } = parameter;
  if (value == null) return [];
  if (style === "json") return [[name, stringifyJson(value)]];
  if (style && typeof value === "object")
    return Object.entries(value).flatMap(([key, part]) => repeated(style === "deep" ? `${name}[${key}]` : key, part));
  if (place === "query" && !delimiter) return repeated(name, value);
  const items = itemsOf(parameter, value);
  return items.length > 0 ? [[name, items.join(delimiter ?? ",")]] : [];
}

/**
 * A path parameter, escaped but for the marks of its style.
 * @param {Parameter} parameter
 * @param {unknown} value
 */
function pathTextOf(parameter, value) {
  const { name, style, delimiter = "," } = parameter;
  if (style === "json") return encodeURIComponent(stringifyJson(value));
  const lead = style === "matrix" ? `;${encodeURIComponent(name)}=` : style === "label" ? "." : "";
  const items = itemsOf(parameter, value).map(encodeURIComponent);
  return lead + items.join(delimiter === ";" ? lead : delimiter);
}

/**
 * fetch sends each character of a header as one byte.
 * @param {string} text
 */
const utf8Of = (text) => Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");

/**
 * URLs resolve "." and ".." even when they are escaped, so such a value would reach another operation.
 * @param {Operation} operation
 * @param {Arguments} args
 */
function fillPath(operation, args) {
  const values = new Map(
    (operation.parameters ?? [])
      .filter((parameter) => parameter.in === "path")
      .map((parameter) => [parameter.name, pathTextOf(parameter, given(args, keyOf(parameter)))]),
  );
  /** @param {string} template */
  const fillSegment = (template) => {
    const segment = template.replace(/\{([^}]*)\}/g, (_, name) => values.get(name) ?? "");
    if (segment !== template && /^\.{0,2}$/.test(segment))
      throw new TypeError(`${operation.name}: ${template} cannot be "${segment}"`);
    return segment;
  };
  return operation.path.split("/").map(fillSegment).join("/");
}

/**
 * A form's type holds its boundary and a wildcard names no type, so those are left to fetch.
 * @param {Body | undefined} body
 * @param {unknown} value
 * @returns {{body?: BodyInit, type?: string}}
 */
function contentOf(body, value) {
  if (!body || value === undefined) return {};
  return {
    body: body.media === "json" ? stringifyJson(value) : /** @type {BodyInit} */ (value),
    type: value instanceof FormData || body.type.includes("*") ? undefined : body.type,
  };
}

/**
 * Throws a TypeError for arguments that make no request. Their values are the server's to judge.
 * @param {Operation} operation
 * @param {Arguments} args
 */
export function describeRequest(operation, args) {
  checkArguments(operation, args);
  /** @param {Parameter["in"]} place */
  const pairsIn = (place) =>
    (operation.parameters ?? [])
      .filter((parameter) => parameter.in === place)
      .flatMap((parameter) => pairsOf(parameter, given(args, keyOf(parameter))));
  return {
    path: fillPath(operation, args),
    query: pairsIn("query"),
    headers: pairsIn("header").map(([name, text]) => /** @type {Pair} */ ([name, utf8Of(text)])),
    cookies: pairsIn("cookie").map(([name, text]) => `${name}=${encodeURIComponent(text)}`),
    ...contentOf(operation.body, args.body),
  };
}
