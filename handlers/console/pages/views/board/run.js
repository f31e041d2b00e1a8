// A workflow run: its graph, lit step by step, its gates and its result.
/** @import { InputSchema } from "../../clients/ensemble.js" */
/** @import { RunDetail } from "../../clients/host.js" */
/** @import { Detail, Gate } from "../../clients/runs.js" */
/** @import { Workflow } from "../workflows/outline.js" */
import { control, host, shaped } from "../../shell/api.js";
import { changed } from "../../shell/visit.js";
import { button, form, toast } from "../../ui/actions.js";
import { h, region } from "../../ui/dom.js";
import { hasStatus } from "../../ui/errors.js";
import { dateTime, duration, plain } from "../../ui/format.js";
import { markdown } from "../../ui/markdown.js";
import { schemaFields } from "../../ui/schema-form.js";
import {
  card,
  code,
  field,
  loading,
  muted,
  notice,
  sentence,
  stack,
  stateBadge,
  table,
  when,
} from "../../ui/widgets.js";
import { workflowGraph } from "../workflows/outline.js";
import { startRun, traceOf } from "../workflows/traces.js";

/** @typedef {RunDetail & Detail} Run */

/** @param {Run} run */
export const retryButton = ({ id, name }) =>
  button("Retry", () => startRun(name, { retried_from: id }), { icon: "play" });

/**
 * The state of each step. Of a run whose events this tab has not seen, the Host tells only where it is; a step that
 * is the only way there must then be done.
 * @param {Run} run
 * @param {Workflow} workflow
 */
function stepStates({ id, step_records, progress, gates = [] }, { steps = [], edges = [] }) {
  if (step_records) {
    const ended = new Map(step_records.map((step) => [step.id, step.ok ? "done" : "failed"]));
    return new Map(steps.map((step) => [step.id, ended.get(step.id) ?? "skipped"]));
  }
  const states = new Map(traceOf(id)?.states);
  const current = new Map(gates.filter((gate) => gate.output === undefined).map((gate) => [gate.step, "waiting"]));
  if (progress?.step) current.set(progress.step, progress.pending?.length ? "waiting" : "running");
  for (let [step] of current) {
    for (;;) {
      const ways = new Set(edges.filter(({ to, kind }) => to === step && kind !== "loop").map(({ from }) => from));
      const [only] = ways;
      if (!only || ways.size > 1) break;
      states.set((step = only), "done");
    }
  }
  return new Map([...states, ...current]);
}

/**
 * @param {string} id
 * @param {Gate} gate
 */
function inputGate(id, { description, shows = [], input_schema }) {
  const { fields, values } = schemaFields(/** @type {InputSchema | undefined} */ (input_schema));
  const exhibits = shows.map(({ step, output, truncated }) =>
    h("div", "exhibit", muted(`From ${step}${truncated ? ", cut short" : ""}`), markdown(output)),
  );
  const work = () => host.resumeRun({ id, body: { inputs: values() } }).then(changed);
  return stack(description && h("p", {}, description), exhibits, form({ fields, submit: "Continue", work }));
}

/** @param {string} name */
function eventGate(name) {
  const payload = h("input");
  async function work() {
    await control().deliverEvent({ body: { name, payload: payload.value } });
    toast(`Sent ${name}.`);
    changed();
  }
  const help = ["Every run that waits for ", code(name), " gets it."];
  return form({ fields: field("Payload", payload, help), submit: "Send the event", work });
}

/** @param {{ id: string, gates: Gate[], hasForm: boolean }} parked */
function gateCards({ id, gates, hasForm }) {
  const shut = gates.filter((gate) => gate.output === undefined);
  const answerable = hasForm && shut.find((gate) => gate.kind === "input");
  /** @param {Gate} gate */
  function body(gate) {
    if (gate === answerable) return inputGate(id, gate);
    if (gate.kind === "event") return eventGate(gate.event ?? "");
    if (gate.due_ms) return h("p", {}, "Due ", when(gate.due_ms), `, on ${dateTime(gate.due_ms)}.`);
    if (gate.kind === "value")
      return h("p", {}, "Opens when ", code(gate.tool), " gives a match for ", code(gate.matches), ".");
    return h("p", {}, "Its form comes once the work before it has settled.");
  }
  return shut.map((gate) => card(`Waiting at ${gate.step}`, body(gate)));
}

/** @param {Run} run */
function outcomeCards({ state, progress, error, needs_root, result, last_result, step_records }) {
  const isWorking = state === "running" && progress?.step && !progress.pending?.length;
  return [
    needs_root &&
      notice("warn", "This run belongs to another folder. Start the Host with ", code(`--root ${needs_root}`), "."),
    state === "paused" &&
      notice(
        "warn",
        "Paused. ",
        progress?.resumes_at_ms && ["It goes on by itself ", when(progress.resumes_at_ms), "."],
      ),
    isWorking && loading(`Running ${progress.step}…`),
    error && notice("bad", sentence(error)),
    result && card("Result", markdown(result)),
    last_result && card("Latest cycle", markdown(last_result)),
    step_records?.length
      ? card(
          "Steps",
          table(
            "Steps",
            [
              {
                name: "Step",
                kind: "wide",
                cell: (step) => [step.id, Boolean(step.error) && h("div", "muted", plain(step.error))],
              },
              { name: "Outcome", cell: (step) => stateBadge(step.ok ? "completed" : "failed") },
              { name: "Retries", kind: "minor", cell: (step) => step.retries ?? 0 },
              { name: "Took", kind: "number", cell: (step) => duration(step.ms) },
            ],
            step_records,
          ),
        )
      : null,
  ];
}

/** @param {Run} first */
export async function runPanels({ id, name }) {
  /** @type {Workflow} */
  const workflow = await shaped(
    host.getWorkflow({ name }).catch((error) => (hasStatus(error, 404) ? { name } : Promise.reject(error))),
  );
  const drawing = workflow.steps && workflowGraph(workflow);
  const [gates, outcome] = [region(gateCards), region(outcomeCards)];
  const trace = traceOf(id);
  return {
    graph: drawing && card("Graph", drawing.element),
    main: [gates.element, outcome.element, trace && card("Events", trace.log)],
    /** @param {Run} run */
    show(run) {
      drawing?.light(stepStates(run, workflow));
      gates.show({ id, gates: run.gates ?? [], hasForm: Boolean(run.input_schema) });
      outcome.show(run);
    },
  };
}
