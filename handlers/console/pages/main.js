/** @import { Route } from "./shell/router.js" */
import { signIn } from "./shell/credentials.js";
import { startRouter } from "./shell/router.js";
import { sidebar } from "./shell/sidebar.js";
import { toast, toasts } from "./ui/actions.js";
import { h } from "./ui/dom.js";
import { messageOf } from "./ui/errors.js";
import { fromNow } from "./ui/format.js";

/** @type {Route[]} */
const routes = [
  { path: "/app/board", name: "Board", load: () => import("./views/board/board.js") },
  { path: "/app/board/*", name: "Session", load: () => import("./views/board/session.js") },
  { path: "/app/tasks", name: "Tasks", load: () => import("./views/tasks/tasks.js") },
  { path: "/app/workflows", name: "Workflows", load: () => import("./views/workflows/list.js") },
  { path: "/app/workflows/*", name: "Workflow", load: () => import("./views/workflows/workflow.js") },
  { path: "/app/canopy", name: "Canopy", load: () => import("./views/canopy/legs.js") },
  { path: "/app/canopy/*", name: "Leg", load: () => import("./views/canopy/leg.js") },
  { path: "/", name: "Archive", load: () => import("./views/archive/overview.js") },
  { path: "/app", name: "Archive", load: () => import("./views/archive/overview.js") },
  { path: "/app/search", name: "Search", load: () => import("./views/archive/search.js") },
  { path: "/app/sessions", name: "Sessions", load: () => import("./views/archive/sessions.js") },
  { path: "/app/sessions/*", name: "Session", load: () => import("./views/archive/reader.js") },
  { path: "/s/*", name: "Session", load: () => import("./views/archive/reader.js") },
  { path: "/app/cost", name: "Usage", load: () => import("./views/archive/usage.js") },
  { path: "/app/observability", name: "Health", load: () => import("./views/archive/health.js") },
  { path: "/app/pulse", name: "Team pulse", load: () => import("./views/pulse/pulse.js") },
  { path: "/app/recorder", name: "Recorder", load: () => import("./views/recorder/racks.js") },
  { path: "/app/recorder/*", name: "Playback", load: () => import("./views/recorder/playback.js") },
  { path: "/app/lab", name: "Lab", load: () => import("./views/lab/model.js") },
  { path: "/app/lab/*", name: "Kernel", load: () => import("./views/lab/kernel.js") },
];

const TIMES_EVERY_MS = 20_000;

function refreshTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = fromNow(Date.parse(time.dateTime));
}

const main = h("main", { tabindex: -1 });
const skip = h("button", { type: "button", class: "skip button", onclick: () => main.focus() }, "Skip to the content");

await signIn().catch((error) => toast(messageOf(error), "bad"));
document.body.append(skip, sidebar(), main, toasts);
setInterval(refreshTimes, TIMES_EVERY_MS);
// A link that is pasted into a tab that is already at its path does not load the page again.
window.addEventListener("hashchange", () => location.hash.startsWith("#ticket=") && location.reload());
await startRouter(routes, main);
