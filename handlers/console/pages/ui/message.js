/** @import { Content } from "./dom.js" */
import { h } from "./dom.js";
import { words } from "./format.js";

/**
 * What stands for a text while it is folded.
 * @param {string} text
 */
export const firstLine = (text) => h("span", "one-line muted", text.trim().slice(0, 300) || "No text");

/**
 * One message of a transcript.
 * @param {string} role
 * @param {Content} about goes beside the role
 * @param {Content} body
 */
export function message(role, about, body) {
  return h(
    "article",
    { class: "message", "data-role": role },
    h("header", {}, h("strong", {}, words(role)), about),
    body,
  );
}
