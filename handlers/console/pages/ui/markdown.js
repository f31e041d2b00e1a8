// Markdown, from marked's tokens straight to elements. HTML stays text, and an image becomes a link to it.
/** @import { marked } from "marked" */
import { h } from "./dom.js";
import { code, preformatted } from "./widgets.js";

const MAX_LENGTH = 50_000;

/** marked may scan the rest of a text from each of its markers and line breaks. This bounds the product of the two. */
const MAX_WORK = 30_000_000;

/** Shapes that take it far longer, or overflow its stack: a long run of blanks, deep nesting, a very wide table. */
const EXTREME = /[ \t]{200}|(?:(?:[-+*]|\d{1,9}[.)])[ \t]+|>[ \t]*){20}|(?:\|[ \t:-]*){30}/;

/** @type {Record<string, string>} */
const entities = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'" };

/**
 * marked's tokens come escaped for HTML.
 * @param {string} text
 */
const unescaped = (text) => text.replace(/&(?:amp|lt|gt|quot|#39);/g, (entity) => entities[entity] ?? entity);

/**
 * @param {string} href
 * @param {(Node | string)[]} content
 */
function outsideLink(href, content) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return h("span", { title: href }, content);
  return h("a", { href, title: href, target: "_blank", rel: "noopener noreferrer" }, content);
}

/** @param {marked.Tokens.List} list */
function renderList(list) {
  const items = list.items.map((item) =>
    h("li", {}, item.task && (item.checked ? "☑ " : "☐ "), renderAll(item.tokens)),
  );
  return list.ordered ? h("ol", { start: list.start }, items) : h("ul", {}, items);
}

/** @param {marked.Tokens.Table} table */
function renderTable(table) {
  const head = h(
    "tr",
    {},
    table.header.map((cell) => h("th", {}, renderAll(cell.tokens))),
  );
  const rows = table.rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, renderAll(cell.tokens))),
    ),
  );
  return h("div", { class: "table", tabindex: 0 }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows)));
}

/**
 * @param {marked.Token} token
 * @returns {Node | string}
 */
function render(token) {
  switch (token.type) {
    case "space":
      return "";
    case "paragraph":
      return h("p", {}, renderAll(token.tokens));
    case "heading":
      return h("p", `heading level-${token.depth}`, renderAll(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, {}, renderAll(token.tokens));
    case "hr":
    case "br":
      return h(token.type);
    case "list":
      return renderList(token);
    case "table":
      return renderTable(token);
    case "code":
      return preformatted(token.text);
    case "codespan":
      return code(unescaped(token.text));
    case "link":
      return outsideLink(token.href, renderAll(token.tokens));
    case "image":
      return outsideLink(token.href, [`Image: ${unescaped(token.text) || token.href}`]);
    case "escape":
    case "text":
      return "tokens" in token && token.tokens ? h("span", {}, renderAll(token.tokens)) : unescaped(token.text);
    default:
      return h("span", "verbatim", token.raw);
  }
}

/** @param {marked.Token[]} tokens */
const renderAll = (tokens) => tokens.map(render);

/** @param {string} text */
export function markdown(text) {
  const isTame =
    text.length <= MAX_LENGTH &&
    text.length * (text.match(/[*_[<>~`\n]/g)?.length ?? 0) <= MAX_WORK &&
    !EXTREME.test(text);
  if (!window.marked || !isTame) return h("div", "prose verbatim", text);
  return h("div", "prose", renderAll(window.marked.marked.lexer(text, { gfm: true, breaks: true, mangle: false })));
}
