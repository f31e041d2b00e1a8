// A workflow's graph.
/** @import { Outline, StepOutline } from "../../clients/ensemble.js" */
/** @import { Ensemble } from "../../clients/host.js" */
import { graph } from "../../ui/graph.js";

/** @typedef {Ensemble & Outline} Workflow */

/** @param {StepOutline} step */
const detailOf = ({ kind, agent, tool, gate }) => (gate ? `${gate} gate` : (tool ?? (agent ? `agent ${agent}` : kind)));

/** @param {Workflow} workflow */
export function workflowGraph({ name, steps = [], edges = [] }) {
  const cases = new Set(edges.filter(({ kind }) => kind === "case").map(({ from, to }) => `${from} ${to}`));
  const { element, nodes } = graph(
    `The steps of ${name}`,
    steps.map((step) => ({ id: step.id, title: step.id, detail: detailOf(step) })),
    edges
      .filter(({ kind, from, to }) => kind !== "needs" || !cases.has(`${from} ${to}`))
      .map(({ from, to, kind, when }) => ({
        from,
        to,
        label: kind === "needs" ? undefined : when === "" ? "empty" : (when ?? "otherwise"),
        dashed: kind === "loop",
      })),
  );
  return {
    element,
    /** @param {Map<string, string>} states */
    light(states) {
      for (const [id, node] of nodes) {
        node.dataset.state = states.get(id) ?? "ahead";
        node.role = "img";
        node.ariaLabel = `${id}: ${node.dataset.state}`;
      }
    },
  };
}
