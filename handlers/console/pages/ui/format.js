import { stringifyJson } from "../clients/host.js";

const whole = new Intl.NumberFormat();
const short = new Intl.NumberFormat(undefined, { notation: "compact", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

export const DAY_MS = 86_400_000;

/** @param {number | bigint} value */
export const count = (value) => whole.format(value);

/** @param {number | bigint} value */
export const compact = (value) => short.format(value);

/** @param {number} ms */
export const dateTime = (ms) => full.format(ms);

/** @param {number} ms */
export const day = (ms) => calendar.format(ms);

/**
 * @param {number} value
 * @param {string} noun
 */
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/**
 * "lines_added" gives "Lines added".
 * @param {string} name
 */
export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

/**
 * A text's first line, cut to the length of a title.
 * @param {string} text
 */
export const headline = (text) =>
  text.trim().replace(/^(.{0,100})([^]*)/u, (_, start, rest) => (rest ? `${start}…` : start));

/** @param {number} ms */
export function fromNow(ms) {
  const minutes = (ms - Date.now()) / 60_000;
  if (Math.abs(minutes) < 1) return minutes > 0.05 ? "in under a minute" : "just now";
  if (Math.abs(minutes) < 60) return relative.format(Math.trunc(minutes), "minute");
  if (Math.abs(minutes) < 1440) return relative.format(Math.round(minutes / 60), "hour");
  if (Math.abs(minutes) < 43_200) return relative.format(Math.round(minutes / 1440), "day");
  return new Date(ms).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  const rest = (/** @type {number} */ value, /** @type {string} */ unit) =>
    value % 60 ? ` ${value % 60} ${unit}` : "";
  if (minutes < 60) return `${minutes} min${rest(Math.floor(ms / 1000), "s")}`;
  return `${count(Math.floor(minutes / 60))} h${rest(minutes, "min")}`;
}

/** @param {number} size */
export function bytes(size) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  return `${Number((size / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/**
 * Cents, but a sum below one keeps two significant digits.
 * @param {number} usd
 */
export function dollars(usd) {
  const digits = usd > 0 && usd < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD", ...digits });
}

/**
 * Any JSON value on one line, with a string as itself.
 * @param {unknown} value
 */
export const plain = (value) => (typeof value === "string" ? value : (stringifyJson(value ?? null) ?? ""));

/**
 * A tool's arguments in brief.
 * @param {unknown} args
 */
export function gist(args) {
  const { argv, command, path, file_path, url, pattern, query } = Object(args);
  const telling = Array.isArray(argv) ? argv.join(" ") : (command ?? pattern ?? path ?? file_path ?? url ?? query);
  return plain(telling ?? args ?? "").slice(0, 300);
}
