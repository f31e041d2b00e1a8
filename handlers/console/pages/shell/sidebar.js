// The menu, what waits for a person, and whether the Host is there.
/** @import { IconName } from "../ui/icons.js" */
import { button, tell } from "../ui/actions.js";
import { fill, h } from "../ui/dom.js";
import { hasStatus } from "../ui/errors.js";
import { icon } from "../ui/icons.js";
import { facts } from "../ui/widgets.js";
import { host } from "./api.js";
import { navigate, poll, shell } from "./visit.js";

/** @type {Record<string, { name: string, href: string, icon: IconName, key: string }[]>} */
const menu = {
  Work: [
    { name: "Board", href: "/app/board", icon: "board", key: "b" },
    { name: "Tasks", href: "/app/tasks", icon: "task", key: "t" },
    { name: "Workflows", href: "/app/workflows", icon: "flow", key: "w" },
    { name: "Canopy", href: "/app/canopy", icon: "canopy", key: "c" },
  ],
  Archive: [
    { name: "Overview", href: "/app", icon: "archive", key: "o" },
    { name: "Search", href: "/app/search", icon: "search", key: "f" },
    { name: "Sessions", href: "/app/sessions", icon: "sessions", key: "s" },
    { name: "Usage", href: "/app/cost", icon: "chart", key: "u" },
    { name: "Health", href: "/app/observability", icon: "health", key: "h" },
  ],
  Host: [
    { name: "Team pulse", href: "/app/pulse", icon: "people", key: "p" },
    { name: "Recorder", href: "/app/recorder", icon: "record", key: "r" },
    { name: "Lab", href: "/app/lab", icon: "lab", key: "l" },
  ],
};
const entries = Object.values(menu).flat();

function showShortcuts() {
  const keys = (/** @type {string[]} */ ...names) => names.map((name) => h("kbd", {}, name));
  const views = Object.fromEntries(entries.map(({ name, key }) => [name, keys("g", key)]));
  tell(
    "Keyboard shortcuts",
    facts({ "Search the archive": keys("/"), "Send a form": keys("Ctrl", "Enter"), ...views }),
  );
}

function listenForShortcuts() {
  let previous = "";
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const chosen = previous === "g" ? entries.find(({ key }) => key === event.key)?.href : undefined;
    const href = event.key === "/" ? "/app/search" : chosen;
    previous = event.key;
    if (event.key === "?") showShortcuts();
    if (!href) return;
    event.preventDefault();
    navigate(href);
  });
}

/**
 * @param {HTMLElement} status
 * @param {HTMLElement} waiting
 */
async function showStatus(status, waiting) {
  // A screen reader speaks each write to it.
  const say = (/** @type {string} */ text) => status.title !== text && (status.textContent = status.title = text);
  try {
    const [{ model }, { sessions }, changes] = await Promise.all([
      host.hostInfo(),
      host.listSessions(),
      host.listPending(),
    ]);
    const total = changes.length + sessions.filter((session) => session.waiting_on === "input").length;
    fill(waiting, total > 0 && [total, h("span", "unseen-label", " waiting for you")]);
    status.dataset.state = "up";
    say(model ?? "No model");
  } catch (error) {
    status.dataset.state = "down";
    say(hasStatus(error, 401) ? "Locked" : "The Host is away");
  }
}

export function sidebar() {
  const waiting = h("span", "count");
  const status = h("span", { class: "host-status grow", role: "status" });
  const groups = Object.entries(menu).map(([group, items]) => [
    h("p", "menu-group", group),
    items.map(({ name, href, icon: symbol }) => h("a", { href }, icon(symbol), name, href === "/app/board" && waiting)),
  ]);
  const nav = h("nav", { "aria-label": "Views" }, groups);
  const toggle = button("", () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== "true")), {
    kind: "quiet",
    icon: "menu",
    label: "Menu",
  });

  function markCurrent() {
    const path = `${location.pathname.replace(/^\/s\//, "/app/sessions/").replace(/^\/$/, "/app")}/`;
    const current = entries
      .filter(({ href }) => path.startsWith(`${href}/`))
      .sort((a, b) => b.href.length - a.href.length)[0];
    for (const item of nav.querySelectorAll("a")) item.ariaCurrent = item.pathname === current?.href ? "page" : null;
    toggle.ariaExpanded = "false";
  }

  markCurrent();
  shell.addEventListener("navigate", markCurrent);
  listenForShortcuts();
  poll(new AbortController().signal, () => showStatus(status, waiting));
  const logo = h("img", { src: new URL("../icon.svg", import.meta.url).pathname, alt: "", width: 26, height: 26 });
  return h(
    "header",
    "sidebar",
    h("div", "brand", h("a", { href: "/app/board" }, logo, "Conifer"), toggle),
    nav,
    h(
      "div",
      "sidebar-foot",
      status,
      button("", showShortcuts, { kind: "quiet", icon: "keyboard", label: "Keyboard shortcuts" }),
    ),
  );
}
