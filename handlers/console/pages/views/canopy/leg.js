// One leg: its events as they come, and its spend.
/** @import { Event as LegEvent, Replay, Task } from "../../clients/canopy.js" */
/** @import { TurnEvent } from "../../clients/host.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { CanopyClient } from "../../clients/canopy.js";
import { asOperator, dataOf, host } from "../../shell/api.js";
import { changed, path, poll } from "../../shell/visit.js";
import { ask, button } from "../../ui/actions.js";
import { h, region } from "../../ui/dom.js";
import { count, duration } from "../../ui/format.js";
import { backLink, byline, card, columns, facts, link, muted, pageHeader, stack, when } from "../../ui/widgets.js";
import { eventLine, turnEvent } from "../tasks/turn.js";
import { listTasks, money, spend, standing } from "./task.js";

/** @param {LegEvent} event */
function eventView({ type, instance, event, cost_nanousd = 0 }) {
  if (type === "task_started") return eventLine("play", "", muted(`Started on ${instance}`));
  if (type === "task_settled") return eventLine("check", "", muted(`Settled at ${money(cost_nanousd)}`));
  return type === "leg_event" ? turnEvent(/** @type {TurnEvent} */ (event)) : "";
}

/** @param {string} id */
function askToKill(id) {
  ask(`Kill ${id}?`, {
    fields: h("p", {}, "The leg ends at once. What it has written stays, and so does what it has spent."),
    submit: "Kill the leg",
    style: { kind: "danger" },
    work: () => new CanopyClient(asOperator()).killTask({ id }).then(changed),
  });
}

/** @param {Task} task */
function header(task) {
  const summary = byline(standing(task), task.instance, task.harness, when(task.started_ms));
  return pageHeader(
    `Leg ${task.task}`,
    summary,
    task.disposition === "running" && button("Kill", () => askToKill(task.task)),
  );
}

/** @param {Task} task */
function spendCard(task) {
  const { turns, max_turns, input_tokens, output_tokens, started_ms, ended_ms, wall_clock_secs, cwd, rack_id } = task;
  const unreported = task.unreported_nanousd ?? 0;
  return card(
    "Spend",
    stack(
      spend(task),
      unreported > 0 && muted(`Calls that ended without their usage count at their most: ${money(unreported)}.`),
      facts({
        Turns: `${turns} of ${max_turns}`,
        Tokens: `${count(input_tokens)} in, ${count(output_tokens)} out`,
        Took: ended_ms && duration(ended_ms - started_ms),
        "Time limit": duration(wall_clock_secs * 1000),
        Folder: cwd,
        Cost: task.provisional && "The last known, since the proxy was away",
        Recording: rack_id && link(path`/app/recorder/${rack_id}?session=${task.task}`, "Play back"),
      }),
    ),
  );
}

/** @param {Visit} visit */
export default async function leg({ id, signal }) {
  const log = h("div", { class: "events", role: "log" });
  const [top, side] = [region(header), region(spendCard)];
  const goal = h("div", "verbatim");
  let after = 0;
  await poll(signal, async () => {
    /** @type {Replay} */
    const { events } = await dataOf(host.canopyTaskEvents({ id }, { signal, query: { after: String(after) } }));
    for (const event of events) log.append(eventView(event));
    after = events.at(-1)?.seq ?? after;
    goal.append(events.find((event) => event.goal)?.goal ?? "");
    const task = (await listTasks(signal)).find((it) => it.task === id);
    if (!task) return;
    top.show(task);
    side.show(task);
  });
  const isListed = top.element.childElementCount > 0;
  return [
    backLink("/app/canopy", "Canopy"),
    isListed ? top.element : pageHeader(`Leg ${id}`, null),
    columns([card("Goal", goal), card("Events", log)], side.element),
  ];
}
