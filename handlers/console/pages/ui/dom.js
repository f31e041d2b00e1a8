// Elements are built, never parsed, so a string can only ever become text.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Content */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @param {Content[]} content
 * @returns {(Node | string)[]}
 */
function nodesOf(content) {
  return content
    .flat(3)
    .filter((leaf) => leaf !== false && leaf !== null && leaf !== undefined && leaf !== "")
    .map((leaf) => (leaf instanceof Node ? leaf : String(leaf)));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function furnish(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const node of nodesOf(content)) element.append(node);
  return element;
}

/**
 * An HTML element. A string in place of the attributes is its class, and `onclick` and its like add listeners.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes]
 * @param {...Content} content
 */
export function h(tag, attributes = {}, ...content) {
  const given = typeof attributes === "string" ? { class: attributes || null } : attributes;
  return furnish(document.createElement(tag), given, content);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Content} content
 */
export function svg(tag, attributes, ...content) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * @param {Element} element
 * @param {...Content} content
 */
export function fill(element, ...content) {
  element.replaceChildren();
  furnish(element, {}, content);
}

/**
 * Lets the keyboard go on from where a vanished item was. The focus goes to a heading or a link and never to a button,
 * so that a second Enter cannot approve the next change.
 * @param {Element | undefined} successor
 */
function keepPlace(successor) {
  const place = successor?.querySelector("h1, h2, a") ?? document.querySelector("h1");
  if (!(place instanceof HTMLElement)) return;
  if (!(place instanceof HTMLAnchorElement)) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/**
 * Keeps a container's children in step with a list. An item that has not changed keeps its element, and so its focus
 * and whatever was typed into it.
 * @template Item
 * @param {Element} container
 * @param {(item: Item) => Element} render
 * @returns {(items: readonly Item[]) => void}
 */
export function keptList(container, render) {
  /** @type {Map<string, Element>} */
  let kept = new Map();
  return (items) => {
    const before = kept;
    kept = new Map();
    for (const item of items) {
      const key = JSON.stringify(item, (_, value) => (typeof value === "bigint" ? String(value) : value));
      kept.set(key, before.get(key) ?? render(item));
    }
    const focusedAt = [...container.children].findIndex((child) => child.contains(document.activeElement));
    for (const [key, element] of before) if (!kept.has(key)) element.remove();
    let next = container.firstElementChild;
    for (const element of kept.values()) {
      if (element === next) next = next.nextElementSibling;
      else container.insertBefore(element, next);
    }
    if (focusedAt >= 0 && !container.contains(document.activeElement)) keepPlace(container.children[focusedAt]);
  };
}

/**
 * A part of a page that is drawn again only when its value changes.
 * @template Value
 * @param {(value: Value) => Content} render
 */
export function region(render) {
  const element = h("div", "region");
  const update = keptList(element, (/** @type {Value} */ value) => h("div", "region", render(value)));
  return { element, show: (/** @type {Value} */ value) => update([value]) };
}

let lastId = 0;

export function uniqueId() {
  return `id${++lastId}`;
}
