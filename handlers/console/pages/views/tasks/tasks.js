// Starting a task, watching it, and reviewing what it staged.
/** @import { TaskRequest, ToolCatalogEntry, TurnEvent } from "../../clients/host.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { host } from "../../shell/api.js";
import { changed, path, poll } from "../../shell/visit.js";
import { button, form } from "../../ui/actions.js";
import { fill, h, region } from "../../ui/dom.js";
import { errorNotice } from "../../ui/errors.js";
import { headline } from "../../ui/format.js";
import {
  blank,
  byline,
  card,
  columns,
  field,
  link,
  loading,
  muted,
  notice,
  pageHeader,
  select,
  sentence,
  stateBadge,
} from "../../ui/widgets.js";
import { changeList, listChanges } from "./changes.js";
import { turnEvent } from "./turn.js";

/** Each holds one of the six connections that a browser opens to a Host. This leaves one for a run, and one free. */
const MAX_RUNNING = 4;

/** Hanging up ends a task, so this tab's tasks outlive the view. The newest is first. */
const started = h("div", "region");
let running = 0;

window.addEventListener("beforeunload", (event) => running > 0 && event.preventDefault());

/**
 * @param {string} task
 * @param {AsyncIterable<TurnEvent>} events
 * @param {AbortController} stop
 */
async function follow(task, events, stop) {
  const [about, status, working] = [h("div"), h("div", "row"), loading("Working…")];
  const log = h("div", { class: "events", role: "log" });
  let outcome = "failed";
  fill(
    status,
    button("Stop", () => stop.abort()),
  );
  started.prepend(
    h(
      "article",
      "card",
      h("header", {}, h("div", "grow", h("h2", { title: task }, headline(task)), about), status),
      h("div", "card-body stack", log, working),
    ),
  );
  running++;
  try {
    for await (const event of events) {
      if (event.type === "start")
        fill(about, byline(link(path`/app/board/${event.task_id}`, event.task_id), `Agent ${event.agent}`));
      if (event.type === "answer") outcome = "completed";
      if (event.type === "pending") changed();
      log.append(turnEvent(event));
    }
  } catch (error) {
    if (stop.signal.aborted) outcome = "stopped";
    log.append(stop.signal.aborted ? muted("You stopped this task.") : errorNotice(error));
  }
  running--;
  working.remove();
  fill(status, stateBadge(outcome));
  changed();
}

/** @param {TaskRequest} body */
async function start(body) {
  if (running >= MAX_RUNNING)
    throw new Error(`${running} tasks are running in this tab. Wait for one, stop one, or use \`conifer run\`.`);
  const stop = new AbortController();
  follow(body.task, await host.runTask({ body }, { signal: stop.signal }), stop);
}

/** @param {string[]} agents */
function composer(agents) {
  const task = h("textarea", { rows: 3, required: true, "data-focus": true, placeholder: "Fix the typo in README.md" });
  const agent = select([["", "The default"], ...agents]);
  return form({
    fields: [field("What should the agent do?", task), agents.length > 0 && field("Agent", agent)],
    submit: "Start",
    style: { kind: "primary", icon: "play" },
    beside: h("span", "muted grow", "Nothing is written until you approve it, unless the agent's policy says so."),
    async work() {
      await start({ task: task.value, ...(agent.value && { agent: agent.value }) });
      task.value = "";
    },
  });
}

/** @param {ToolCatalogEntry} tool */
function toolItem({ name, state, unlock_hint, reason }) {
  const hint = unlock_hint ?? reason;
  const title = [h("span", "mono grow", name), stateBadge(state)];
  return h(
    "li",
    {},
    hint ? h("details", {}, h("summary", "row", title), h("div", "help", sentence(hint))) : h("div", "row", title),
  );
}

/** @param {Visit} visit */
export default async function tasks({ signal }) {
  const [agents, tools, { model }] = await Promise.all([host.listProfiles(), host.toolCatalog(), host.hostInfo()]);
  const changes = changeList();
  const idle = region(
    (isIdle) =>
      Boolean(isIdle) && blank("check", "Nothing to review", "Changes that agents stage wait here, as diffs."),
  );
  await poll(signal, async () => {
    const staged = await listChanges(signal);
    changes.show(staged);
    idle.show(staged.length === 0 && started.childElementCount === 0);
  });
  return [
    pageHeader("Tasks", "Give an agent a job, and review what it wants to change."),
    !model && notice("warn", sentence("This Host has no model. Restart it with `--model` or `--upstream`.")),
    columns(
      [card("New task", composer(agents.map(({ name }) => name))), changes.element, started, idle.element],
      card("Tools", h("ul", "list", tools.map(toolItem))),
    ),
  ];
}
