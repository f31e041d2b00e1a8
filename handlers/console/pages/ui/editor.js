// A code editor: a transparent textarea over a coloured copy of its text, with findings at their lines.
import { fill, h } from "./dom.js";
import { badge, muted, sentence } from "./widgets.js";

/** @typedef {{ line: number, column: number, severity: string, message: string }} Finding */

/** Each group is a class of token. */
const grammars = {
  toml: /(?<string>"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*')|(?<comment>#.*)|(?<keyword>^\[.*?\]+)|(?<number>\b(?:true|false|\d[\w.]*))/gm,
  c: /(?<string>"(?:\\.|[^"\\\n])*")|(?<comment>\/\*[^]*?(?:\*\/|$(?![^]))|\/\/.*)|(?<keyword>^#\w+|\b(?:bool|break|case|char|const|continue|double|else|float|for|if|inline|int|u?int\d+_t|return|size_t|sizeof|static|struct|switch|typedef|void|while)\b)|(?<number>\b\d[\w.]*)/gm,
};

/**
 * @param {string} text
 * @param {RegExp} grammar
 */
function colouredLines(text, grammar) {
  let line = h("div", "editor-line");
  const lines = [line];
  /** @type {(piece: string, kind?: string) => void} */
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push((line = h("div", "editor-line")));
      line.append(kind ? h("span", `token-${kind}`, part) : part);
    });
  let end = 0;
  for (const match of text.matchAll(grammar)) {
    add(text.slice(end, match.index));
    add(match[0], Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0]);
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}

/**
 * @param {string} label
 * @param {keyof typeof grammars} language
 * @param {string} text
 */
export function editor(label, language, text) {
  const input = h("textarea", { "aria-label": label, spellcheck: "false", autocapitalize: "off" });
  const copy = h("div", { class: "editor-copy", "aria-hidden": "true" });
  const list = h("ul", { class: "findings", "aria-label": "Findings", "aria-live": "polite" });
  /** @type {Finding[]} */
  let findings = [];

  function paint() {
    const lines = colouredLines(input.value, grammars[language]);
    for (const { line, severity } of findings) lines[line - 1]?.classList.add(severity);
    fill(copy, lines);
  }

  /** @param {Finding} finding */
  function goTo({ line, column }) {
    const lines = input.value.split("\n");
    const lead = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n");
    input.focus({ preventScroll: true });
    input.setSelectionRange(lead.length, lead.length);
    copy.children[line - 1]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Finding} finding */
  function findingItem(finding) {
    const severity = badge(finding.severity, finding.severity === "error" ? "bad" : "warn");
    const parts = [severity, muted(`Line ${finding.line}`), h("span", "grow", sentence(finding.message))];
    return h("li", {}, h("button", { type: "button", onclick: () => goTo(finding) }, parts));
  }

  input.value = text;
  input.addEventListener("input", paint);
  paint();
  return {
    input,
    element: h("div", "editor", h("div", "editor-scroll", h("div", "editor-layers", copy, input)), list),
    /** @param {Finding[]} found */
    mark(found) {
      findings = found;
      fill(list, found.map(findingItem));
      paint();
    },
  };
}
