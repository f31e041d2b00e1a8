// A unified diff, coloured and with its lines numbered.
import { h } from "./dom.js";

/** Characters that hide or reorder text. A reviewer has to see them. */
const UNSEEN = /((?![\t\u200c\u200d])[\p{Cc}\p{Cf}])/u;

/** @param {string} text */
export function revealed(text) {
  return text.split(UNSEEN).map((part, index) => {
    if (index % 2 === 0 || part === "\n") return part;
    const name = part === "\r" ? "CR" : `U+${part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
    return h("span", "unseen", name);
  });
}

/**
 * @param {string} kind
 * @param {string} text
 * @param {number} [before]
 * @param {number} [after]
 */
function line(kind, text, before, after) {
  const numbers = [before, after].map((number) => h("span", { class: "line-number", "data-number": number }));
  return h("div", `diff-line ${kind}`, numbers, h("span", "grow", revealed(text)));
}

/** @param {string} diff */
export function diffView(diff) {
  let before = 0;
  let after = 0;
  let inHunk = false;
  const lines = diff
    .replace(/\n$/, "")
    .split("\n")
    .map((text) => {
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
      if (hunk) {
        [before, after, inHunk] = [Number(hunk[1]), Number(hunk[2]), true];
        return line("hunk", text);
      }
      if (!inHunk) return !/^(---|\+\+\+) /.test(text) && line("hunk", text);
      if (text.startsWith("+")) return line("added", text, undefined, after++);
      if (text.startsWith("-")) return line("removed", text, before++);
      return text.startsWith(" ") ? line("", text, before++, after++) : line("hunk", text);
    });
  return h("div", { class: "diff", tabindex: 0, role: "group", "aria-label": "Diff" }, lines);
}
