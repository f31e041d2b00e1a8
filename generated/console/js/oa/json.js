// JSON without rounding. Node 20 shows a reviver no source text, so a large integer passes through as a marked string.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const SIXTEEN_DIGITS = /(?:^|[:,[])\s*-?\d{16}/;

/** No text holds it but by a chance of one in 2^100. */
const newMark = () => `bigint${Math.random()}${Math.random()}:`.replaceAll(".", "");

/** @param {string} token */
const wouldRound = (token) => /^-?\d{16,20}$/.test(token) && !Number.isSafeInteger(Number(token));

/**
 * @param {string} text
 * @returns {unknown}
 */
export function parseJson(text) {
  const value = JSON.parse(text);
  if (!SIXTEEN_DIGITS.test(text)) return value;
  const mark = newMark();
  const marked = text.replace(STRING_OR_NUMBER, (token) => (wouldRound(token) ? `"${mark}${token}"` : token));
  return JSON.parse(marked, (_, part) =>
    typeof part === "string" && part.startsWith(mark) ? BigInt(part.slice(mark.length)) : part,
  );
}

/**
 * @param {unknown} value
 * @param {number} [indent]
 */
export function stringifyJson(value, indent) {
  const mark = newMark();
  /** @type {(key: string, part: unknown) => unknown} */
  const replacer = (key, part) => {
    if (typeof part === "number" && !Number.isFinite(part))
      throw new TypeError(`"${key}" is ${part}, which JSON lacks`);
    return typeof part === "bigint" ? mark + part : part;
  };
  return JSON.stringify(value, replacer, indent).replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}
