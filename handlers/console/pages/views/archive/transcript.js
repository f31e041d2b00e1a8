// A session's messages, a page at a time, with each tool's result folded into its call.
/** @import { Block, Message, MessagePage } from "../../clients/browse.js" */
/** @import { Notebook } from "./notebook.js" */
import { button } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { count, words } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { markdown } from "../../ui/markdown.js";
import { firstLine, message } from "../../ui/message.js";
import { badge, fold, link, muted, preformatted, row, when } from "../../ui/widgets.js";
import { browse } from "./clients.js";
import { sessionPath } from "./listing.js";

export const MESSAGES_PER_PAGE = 50;

/** Roles and kinds of message that programs wrote for the model, and that people seldom want to read. */
const BACKGROUND = new Set(["system", "context", "protocol"]);

/**
 * @param {Block} call
 * @param {Block[]} results
 */
function toolCall({ tool_name, command, path, text, child_session_id }, results) {
  // A call's text is the tool's name, and then the values of its arguments.
  const input = tool_name && text.startsWith(tool_name) ? text.slice(tool_name.length).trim() : text;
  const hasFailed = results.some((result) => result.is_error);
  const child = child_session_id ?? results.find((result) => result.child_session_id)?.child_session_id;
  const summary = [
    icon("tool"),
    h("strong", {}, tool_name ?? "Tool"),
    firstLine(command ?? path ?? input),
    hasFailed && badge("Failed", "bad"),
  ];
  return fold(summary, () => [
    preformatted(input),
    results.map((result) => [
      muted(result.exit_code ? `Result, exit code ${result.exit_code}` : "Result"),
      preformatted(result.text),
    ]),
    child && link(sessionPath(child), "Read the subagent's session"),
  ]);
}

/**
 * @param {Block} block
 * @param {Block[]} results
 */
function blockView(block, results) {
  if (block.type === "text") return markdown(block.text);
  if (block.type === "code") return preformatted(block.text);
  if (block.type === "tool_use") return toolCall(block, results);
  if (!block.text.trim()) return row(badge(words(block.type)));
  const isThought = block.type === "thinking" || block.type === "reasoning";
  const summary = [h("strong", {}, words(block.type)), firstLine(block.text), block.is_error && badge("Failed", "bad")];
  return fold(summary, () => (isThought ? markdown(block.text) : preformatted(block.text)));
}

/**
 * @param {Message} it
 * @param {Element[]} body
 * @param {Notebook} notebook
 */
function messageView(it, body, notebook) {
  const isBackground = BACKGROUND.has(it.role) || BACKGROUND.has(it.message_type);
  const about = [
    it.model && h("span", {}, it.model),
    when(it.timestamp),
    !it.is_active_path && badge("Abandoned branch"),
    h("div", "row end grow tools", notebook.toolsFor(it.id)),
  ];
  const files = row(it.attachments.map(({ name, mime_type }) => badge(name ?? mime_type ?? "Attachment")));
  return message(isBackground ? "context" : it.role, about, [
    isBackground ? fold(firstLine(it.text), () => body) : body,
    files,
    notebook.notesOn(it.id),
  ]);
}

/**
 * @param {Message[]} messages
 * @param {Notebook} notebook
 * @param {string | null} target the message to show first
 */
function pageView(messages, notebook, target) {
  const blocks = messages.flatMap((it) => it.blocks);
  const calls = new Set(blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id));
  const isFoldedIn = (/** @type {Block} */ block) =>
    block.type === "tool_result" && calls.has(block.tool_use_block_id ?? "");
  const resultsOf = (/** @type {Block} */ call) =>
    blocks.filter((block) => isFoldedIn(block) && block.tool_use_block_id === call.id);
  const wanted = new Set(
    messages.find(({ id }) => id === target)?.blocks.flatMap((block) => [block.id, block.tool_use_block_id]),
  );
  return messages.flatMap((it) => {
    const own = it.blocks.filter((block) => !isFoldedIn(block));
    if (own.length === 0 && it.blocks.length > 0) return [];
    const body = own.map((block) => {
      const view = blockView(block, block.type === "tool_use" ? resultsOf(block) : []);
      view.toggleAttribute("open", wanted.has(block.id) && view instanceof HTMLDetailsElement);
      return view;
    });
    const element = messageView(it, body, notebook);
    element.toggleAttribute(
      "data-reveal",
      own.some(({ id }) => wanted.has(id)),
    );
    return [element];
  });
}

/**
 * @param {MessagePage} first
 * @param {Notebook} notebook
 * @param {string | null} target
 * @param {AbortSignal} signal
 */
export function transcript(first, notebook, target, signal) {
  const { session_id, total } = first;
  let [start, end] = [first.offset, first.next_offset];
  const earlier = button("", showEarlier);
  const later = button("", showLater);

  function updateButtons() {
    [earlier.hidden, later.hidden] = [start === 0, end === null];
    earlier.textContent = `Show earlier messages (${count(start)})`;
    later.textContent = `Show later messages (${count(total - (end ?? total))})`;
  }

  async function showEarlier() {
    const offset = Math.max(0, start - MESSAGES_PER_PAGE);
    const page = await browse.listMessages({ session_id, offset, limit: start - offset });
    earlier.after(...pageView(page.messages, notebook, null));
    start = offset;
    updateButtons();
  }

  async function showLater() {
    if (end === null) return;
    const page = await browse.listMessages({ session_id, offset: end, limit: MESSAGES_PER_PAGE });
    later.before(...pageView(page.messages, notebook, null));
    end = page.next_offset;
    updateButtons();
  }

  const nearEnd = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && later.click(), {
    rootMargin: "800px",
  });
  nearEnd.observe(later);
  signal.addEventListener("abort", () => nearEnd.disconnect());
  updateButtons();
  return h("div", "transcript", earlier, pageView(first.messages, notebook, target), later);
}
