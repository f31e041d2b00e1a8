// The events of the runs that this tab started. Only a run's starter gets them.
/** @import { RunEvent, RunWorkflowArguments } from "../../clients/host.js" */
import { host } from "../../shell/api.js";
import { changed, navigate, path } from "../../shell/visit.js";
import { h } from "../../ui/dom.js";
import { errorNotice, hasStatus } from "../../ui/errors.js";
import { duration } from "../../ui/format.js";
import { muted } from "../../ui/widgets.js";
import { eventLine, turnEvent } from "../tasks/turn.js";

/** @typedef {{ log: HTMLElement, states: Map<string, string> }} Trace */

const MAX_LINES = 500;

/** @type {Map<string, Trace>} */
const traces = new Map();

/** @param {string} id */
export const traceOf = (id) => traces.get(id);

/**
 * @param {Trace} trace
 * @param {RunEvent} event
 */
function record({ log, states }, event) {
  switch (event.type) {
    case "step_start":
      states.set(event.step, "running");
      return log.append(
        eventLine("play", "", h("strong", {}, event.step), event.attempt > 1 && muted(` attempt ${event.attempt}`)),
      );
    case "step_event":
      return log.append(h("div", "nested", turnEvent(event.event)));
    case "step_waiting":
      return log.append(eventLine("clock", "warn", `${event.step} waits for your review`));
    case "node_skipped":
      return void states.set(event.step, "skipped");
    case "step_end":
      states.set(event.step, event.ok ? "done" : "failed");
      return log.append(
        event.ok
          ? eventLine("check", "good", muted(`${event.step} took ${duration(event.ms)}`))
          : eventLine("close", "bad", `${event.step} failed`),
      );
  }
}

/**
 * @param {Trace} trace
 * @param {AsyncIterable<RunEvent>} events
 */
async function follow(trace, events) {
  try {
    for await (const event of events) {
      record(trace, event);
      if (trace.log.childElementCount > MAX_LINES) trace.log.firstElementChild?.remove();
      changed();
    }
  } catch (error) {
    trace.log.append(errorNotice(error));
  }
}

/**
 * Starts a run, and goes to its page.
 * @param {string} name
 * @param {RunWorkflowArguments["body"]} body
 */
export async function startRun(name, body) {
  const events = await host.runWorkflow({ name, body }).catch((error) => {
    if (!hasStatus(error, 404) || body?.retried_from) throw error;
    throw new Error(`This workflow is not enabled. Restart the Host with \`--enable ${name}\`.`);
  });
  const { value: first } = await events.next();
  if (first?.type !== "run_start") throw new Error("The run did not start. See the Host's log.");
  const trace = { log: h("div", { class: "events", role: "log" }), states: new Map() };
  traces.set(first.run_id, trace);
  follow(trace, events);
  navigate(path`/app/board/${first.run_id}`);
}
