// What a view is given, and how it moves to another or stays current.
/** @import { Content } from "../ui/dom.js" */

/**
 * @typedef {object} Visit
 * @property {string} id the part of the path that its route leaves open
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal ends when the person leaves the view
 */

/** @typedef {(visit: Visit) => Promise<Content>} View */

const POLL_MS = 1500;

/** Fires "navigate" when the address has changed, and "change" when something was done to the Host. */
export const shell = new EventTarget();

/**
 * @param {string} href
 * @param {{ replace?: boolean }} [options]
 */
export function navigate(href, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", href);
  shell.dispatchEvent(new CustomEvent("navigate", { detail: { replace } }));
}

/** Draws the current view again. */
export const reload = () => navigate(location.href, { replace: true });

/** Tells the views that poll to do so now. */
export const changed = () => void shell.dispatchEvent(new Event("change"));

/**
 * A path, with each value encoded as one segment.
 * @param {TemplateStringsArray} parts
 * @param {...string} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * This view's address with other query values. An empty one is left out.
 * @param {Record<string, string | number | null | undefined>} changes
 */
export function here(changes) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, String(value));
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

/**
 * Runs `update` now, and then again and again while the view can be seen. Only the first failure is thrown: after it
 * the view keeps what it has, and the sidebar says that the Host is away.
 * @param {AbortSignal} signal
 * @param {() => Promise<unknown>} update
 */
export async function poll(signal, update) {
  await update();
  if (signal.aborted) return;
  let running = false;
  let wanted = false;
  async function again() {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      await update().catch(() => {});
    }
    running = false;
  }
  const timer = setInterval(() => document.hidden || running || again(), POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  shell.addEventListener("change", again, { signal });
}
