// Shows the view that the address names, or why it cannot be shown.
/** @import { View } from "./visit.js" */
import { button, form } from "../ui/actions.js";
import { fill, h } from "../ui/dom.js";
import { HOST_IS_AWAY, hasStatus, messageOf } from "../ui/errors.js";
import { blank, field, link, loading, pageHeader } from "../ui/widgets.js";
import { host } from "./api.js";
import { keepCredentials } from "./credentials.js";
import { changed, navigate, reload, shell } from "./visit.js";

/**
 * @typedef {object} Route
 * @property {string} path a closing "/*" takes one more segment, as the visit's id
 * @property {string} name
 * @property {() => Promise<{ default: View }>} load
 */

/** A view that comes sooner than this replaces the old one with no flash between. */
const LOADING_AFTER_MS = 200;

function tokenForm() {
  const token = h("input", { type: "password", required: true, autocomplete: "off" });
  async function work() {
    await host.hostInfo({}, { token: token.value });
    keepCredentials({ token: token.value });
    changed();
    reload();
  }
  return form({ fields: field("Token", token), submit: "Unlock", work });
}

/** @param {unknown} error */
function failure(error) {
  const message = messageOf(error);
  if (hasStatus(error, 401, 403) && message.includes("`conifer token`"))
    return blank(
      "lock",
      "This needs a Host with a token",
      "Run `conifer token`, restart the Host, and run `conifer open`.",
    );
  if (hasStatus(error, 401))
    return blank(
      "lock",
      "The console is locked",
      "Run `conifer open`, or paste what `conifer token` prints.",
      tokenForm(),
    );
  if (hasStatus(error, 404)) return blank("search", "Not found", message, link("/app/board", "Go to the board"));
  return blank("alert", "This view cannot be shown", message, button("Try again", reload));
}

/**
 * @param {Route[]} routes
 * @param {string} pathname
 */
function match(routes, pathname) {
  const path = pathname.replace(/(.)\/$/, "$1");
  const cut = path.lastIndexOf("/") + 1;
  const exact = routes.find((route) => route.path === path);
  return {
    route: exact ?? routes.find((route) => route.path === `${path.slice(0, cut)}*`),
    id: exact ? "" : path.slice(cut),
  };
}

/** @type {Set<Route>} */
const unfetched = new Set();

/**
 * A browser remembers a module that it could not fetch, so only a new page can try it again.
 * @param {Route} route
 */
async function load(route) {
  try {
    if (unfetched.has(route) && (await fetch("/health")).ok) location.reload();
    return (await route.load()).default;
  } catch (cause) {
    unfetched.add(route);
    throw new Error(HOST_IS_AWAY, { cause });
  }
}

/**
 * @param {Route[]} routes
 * @param {AbortSignal} signal
 */
async function render(routes, signal) {
  const { route, id } = match(routes, location.pathname);
  if (!route)
    return [
      pageHeader("Not found", null),
      blank("search", "There is no such page", "Check the address, or pick a view from the menu."),
    ];
  try {
    const view = await load(route);
    return await view({ id: decodeURIComponent(id), query: new URLSearchParams(location.search), signal });
  } catch (error) {
    return [pageHeader(route.name, null), failure(error)];
  }
}

/** @param {MouseEvent} event */
function followLink(event) {
  const href = event.target instanceof Element ? event.target.closest("a")?.getAttribute("href") : null;
  if (!href?.startsWith("/") || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
    return;
  event.preventDefault();
  navigate(href);
}

/**
 * @param {Route[]} routes
 * @param {HTMLElement} main
 */
export function startRouter(routes, main) {
  let visit = new AbortController();
  let shown = "";

  async function show() {
    visit.abort();
    const { signal } = (visit = new AbortController());
    const isElsewhere = location.pathname !== shown;
    main.ariaBusy = "true";
    const timer = setTimeout(() => isElsewhere && !signal.aborted && fill(main, loading("Loading…")), LOADING_AFTER_MS);
    const content = await render(routes, signal);
    clearTimeout(timer);
    if (signal.aborted) return;
    const { scrollY } = window;
    const focused = document.activeElement?.getAttribute("href");
    fill(main, content);
    main.ariaBusy = null;
    window.scrollTo(0, isElsewhere ? 0 : scrollY);
    const heading = main.querySelector("h1");
    document.title = `${heading?.textContent} · Conifer`;
    const same = !isElsewhere && focused ? main.querySelector(`a[href="${CSS.escape(focused)}"]`) : null;
    const next = same ?? main.querySelector("[data-focus]") ?? heading;
    if (next instanceof HTMLElement || next instanceof SVGElement) next.focus({ preventScroll: true });
    main.querySelector("[data-reveal]")?.scrollIntoView({ block: "center" });
    shown = location.pathname;
  }

  document.addEventListener("click", followLink);
  window.addEventListener("popstate", () => shell.dispatchEvent(new Event("navigate")));
  shell.addEventListener("navigate", show);
  return show();
}
