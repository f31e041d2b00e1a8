// What can be done to a session, and how to say where it stands.
/** @import { Session } from "../../clients/host.js" */
import { control, host } from "../../shell/api.js";
import { changed } from "../../shell/visit.js";
import { ask, button, toast } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { badge, stateBadge } from "../../ui/widgets.js";

export const kindNames = { task: "Task", workflow_run: "Workflow", external: "External", host: "Host" };

const waits = { input: "Needs input", time: "Scheduled", value: "Watching a value", event: "Awaits an event" };

/** @param {Session} session */
export const hasEnded = ({ state }) => ["completed", "failed", "cancelled"].includes(state);

/** @param {Session} session */
export function standing({ state, waiting_on, stale }) {
  if (stale) return stateBadge("stale");
  if (state === "suspended" && waiting_on) return badge(waits[waiting_on], waiting_on === "input" ? "warn" : "neutral");
  return stateBadge(state);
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
