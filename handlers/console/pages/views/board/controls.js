// Finding a session, saying where it stands, and what can be done to it.
/** @import { RunDetail, Session } from "../../clients/host.js" */
/** @import { Detail as RunMore } from "../../clients/runs.js" */
/** @import { Turn } from "../../clients/tasks.js" */
import { control, host, shaped } from "../../shell/api.js";
import { changed } from "../../shell/visit.js";
import { ask, button, toast } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { headline } from "../../ui/format.js";
import { badge, stateBadge } from "../../ui/widgets.js";

export const kinds = /** @type {const} */ ({
  task: { name: "Task", icon: "task" },
  workflow_run: { name: "Run", icon: "flow" },
  external: { name: "External", icon: "tool" },
  host: { name: "Host", icon: "health" },
});

const waits = { input: "Needs input", time: "Scheduled", value: "Watching a value", event: "Awaits an event" };

/** @typedef {RunDetail & RunMore & { turn?: Turn }} Detail */

/**
 * An external session that has ended is nothing but its receipt.
 * @param {string} id
 * @returns {Promise<Session>}
 */
async function findElsewhere(id) {
  const live = (await host.listSessions()).sessions.find((session) => session.id === id);
  if (live) return live;
  const { kind, name, outcome, started_ts } = await host.getWorkReceipt({ id });
  return { id, kind, name, state: outcome ?? "failed", started_ts };
}

/**
 * @param {string} id
 * @returns {Promise<Detail>}
 */
export const describe = (id) =>
  shaped(/^r\d/.test(id) ? host.getRun({ id }) : /^t\d/.test(id) ? host.getTask({ id }) : findElsewhere(id));

/** @param {Detail} session */
export const titleOf = ({ name, turn }) => (turn && headline(turn.task)) || name;

/** @param {Session} session */
export const hasEnded = ({ state }) => ["completed", "failed", "cancelled"].includes(state);

/** @param {Detail} session */
export function standing({ state, outcome, waiting_on, stale }) {
  if (stale) return stateBadge("stale");
  if (state === "suspended" && waiting_on) return badge(waits[waiting_on], waiting_on === "input" ? "warn" : "neutral");
  return stateBadge(outcome ?? state);
}

/**
 * @param {Promise<unknown>} call
 * @param {string} done
 */
async function steer(call, done) {
  await call;
  toast(done);
  changed();
}

/** @param {Session} session */
function confirmCancel({ id, name, cancellable }) {
  ask(`Cancel ${name}?`, {
    fields: h("p", {}, "The run ends at its next step. Changes that it has already applied stay."),
    submit: "Cancel the run",
    style: { kind: "danger" },
    work: () => steer(cancellable ? host.cancelSession({ id }) : control().cancelRun({ id }), `Cancelling ${id}.`),
  });
}

/** @param {Session} session */
export function runControls(session) {
  const { id, state } = session;
  if (session.kind !== "workflow_run" || hasEnded(session)) return [];
  const isScheduled = state === "suspended" && session.suspend_kind === "entry_time_gate";
  return [
    state === "running" &&
      button("Pause", () => steer(host.pauseRun({ id }), `${id} pauses after this step.`), { icon: "pause" }),
    state === "paused" && button("Resume", () => steer(host.resumeRun({ id }), `Resumed ${id}.`), { icon: "play" }),
    isScheduled && button("Run now", () => steer(host.runNow({ id }), `Started a cycle of ${id}.`), { icon: "play" }),
    button("Cancel", () => confirmCancel(session)),
  ];
}
