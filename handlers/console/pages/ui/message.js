/** @import { Content } from "./dom.js" */
import { h } from "./dom.js";
import { words } from "./format.js";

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
