// Things that a person does: buttons, forms and dialogs. Each shows that it is busy, and why it failed.
/** @import { Content } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
import { fill, h, uniqueId } from "./dom.js";
import { errorNotice, messageOf } from "./errors.js";
import { icon } from "./icons.js";
import { notice, row, sentence } from "./widgets.js";

const TOAST_MS = 6000;

export const toasts = h("div", { class: "toasts", role: "status" });

/**
 * @param {string} text
 * @param {"good" | "bad"} [tone]
 * @param {Content} [action]
 */
export function toast(text, tone = "good", action = null) {
  const element = notice(tone, sentence(text));
  element.append(row(action));
  fill(toasts, element);
  setTimeout(() => element.remove(), tone === "bad" || action ? 2 * TOAST_MS : TOAST_MS);
}

/**
 * A disabled button would lose the focus, so a busy one only ignores clicks.
 * @param {HTMLElement} control
 * @param {() => unknown} work
 * @param {(error: unknown) => void} report
 */
async function whileBusy(control, work, report) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  try {
    await work();
  } catch (error) {
    report(error);
  } finally {
    control.ariaDisabled = null;
  }
}

/** @typedef {{ kind?: "primary" | "danger" | "quiet", icon?: IconName, label?: string }} ButtonStyle */

/**
 * @param {string} name
 * @param {ButtonStyle} style
 * @param {"button" | "submit"} type
 */
function styledButton(name, style, type) {
  const attributes = { type, class: `button ${style.kind ?? ""}`, "aria-label": style.label, title: style.label };
  return h("button", attributes, style.icon && icon(style.icon), name);
}

/**
 * @param {string} name
 * @param {() => unknown} work
 * @param {ButtonStyle} [style]
 */
export function button(name, work, style = {}) {
  const element = styledButton(name, style, "button");
  element.addEventListener("click", () => whileBusy(element, work, (error) => toast(messageOf(error), "bad")));
  return element;
}

/** @param {string} text */
export const copy = (text) => navigator.clipboard.writeText(text).then(() => toast("Copied."));

/**
 * A button that is on or off. It changes once the work has succeeded.
 * @param {string} name
 * @param {boolean} isOn
 * @param {(isOn: boolean) => Promise<unknown>} work
 * @param {ButtonStyle} style
 */
export function toggle(name, isOn, work, style) {
  const element = button(name, flip, style);
  async function flip() {
    await work(!isOn);
    isOn = !isOn;
    element.ariaPressed = String(isOn);
  }
  element.ariaPressed = String(isOn);
  return element;
}

/**
 * @typedef {object} FormParts
 * @property {Content} [fields]
 * @property {string} submit the name of its button
 * @property {ButtonStyle} [style]
 * @property {() => unknown} work
 * @property {Content} [beside] goes before the button
 */

/** @param {FormParts} parts */
export function form({ fields, submit, style = { kind: "primary" }, work, beside }) {
  const problem = h("div", "region");
  const send = styledButton(submit, style, "submit");
  const element = h("form", "form", fields, problem, h("div", "row end", beside, send));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(problem);
    whileBusy(send, work, (error) => fill(problem, errorNotice(error)));
  });
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.requestSubmit();
  });
  return element;
}

/**
 * @param {string} title
 * @param {(close: () => void) => Content} render
 */
export function dialog(title, render) {
  const id = uniqueId();
  const element = h("dialog", { "aria-labelledby": id });
  element.addEventListener("close", () => element.remove());
  fill(
    element,
    h("h2", { id }, title),
    render(() => element.close()),
  );
  document.body.append(element);
  element.showModal();
}

/**
 * A form in a dialog, which closes once the work has succeeded.
 * @param {string} title
 * @param {FormParts} parts
 */
export function ask(title, parts) {
  dialog(title, (close) =>
    form({ ...parts, beside: button("Go back", close), work: () => Promise.resolve(parts.work()).then(close) }),
  );
}

/**
 * @param {string} title
 * @param {...Content} content
 */
export function tell(title, ...content) {
  dialog(title, (close) =>
    h("div", "form", ...content, h("div", "row end", button("Done", close, { kind: "primary" }))),
  );
}
