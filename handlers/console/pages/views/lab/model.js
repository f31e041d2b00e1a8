// The model's graph, folded by layer, and the kernels that can replace its ops.
/** @import { Graph, Node as Op, Parts } from "../../clients/lab.js" */
import { host, shaped } from "../../shell/api.js";
import { path, reload } from "../../shell/visit.js";
import { button, toast } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { plural, words } from "../../ui/format.js";
import { graph } from "../../ui/graph.js";
import { badge, byline, card, columns, fold, link, muted, pageHeader, stateBadge } from "../../ui/widgets.js";
import { benchCard, parityCard, partsOrExcuse } from "./measures.js";

/** Ops that only look at a tensor in another way. */
const RESHAPING = new Set(["view", "reshape", "permute", "transpose", "cont"]);

/** @param {Op} node */
const computes = ({ op_kind }) => op_kind !== "weight" && op_kind !== "input" && !RESHAPING.has(op_kind);

/**
 * The edges among `nodes`, with those that pass through a reshaping op joined up.
 * @param {Op[]} nodes
 * @param {Graph} whole
 */
function edgesAmong(nodes, whole) {
  const shown = new Set(nodes.map(({ id }) => id));
  const passed = new Set(whole.nodes.filter(({ op_kind }) => RESHAPING.has(op_kind)).map(({ id }) => id));
  /** @type {(id: string) => string[]} */
  const sources = (id) =>
    whole.edges.filter(({ to }) => to === id).flatMap(({ from }) => (passed.has(from) ? sources(from) : [from]));
  return nodes.flatMap(({ id }) =>
    [...new Set(sources(id))].filter((from) => shown.has(from)).map((from) => ({ from, to: id })),
  );
}

/**
 * @param {string} title
 * @param {Op[]} nodes
 * @param {Graph} whole
 * @param {Parts} parts
 */
function layerGraph(title, nodes, whole, { slots }) {
  const drawn = nodes.map(({ id, op_kind, role, binding, shape }) => {
    const slot = slots.find((it) => it.id === id && it.swappable);
    return {
      id,
      title: op_kind,
      detail: binding ?? `${role.replace(/ \(.*/, "")} ${shape.join("×")}`,
      href: slot && path`/app/lab/${slot.op}?slot=${id}`,
      state: binding ? "done" : slot ? "open" : "fixed",
    };
  });
  return graph(title, drawn, edgesAmong(nodes, whole)).element;
}

/**
 * @param {Graph} whole
 * @param {Parts} parts
 */
function layers(whole, parts) {
  /** @type {Map<string, Op[]>} */
  const groups = new Map();
  for (const node of whole.nodes.filter(computes)) {
    const title = node.layer === null ? words(node.phase) : `Layer ${node.layer}`;
    groups.set(title, [...(groups.get(title) ?? []), node]);
  }
  return [...groups].map(([title, nodes]) => {
    const bound = nodes.filter(({ binding }) => binding).length;
    const summary = [
      h("strong", "grow", title),
      bound > 0 && badge(`${bound} bound`, "good"),
      muted(plural(nodes.length, "op")),
    ];
    return fold(summary, () => layerGraph(title, nodes, whole, parts));
  });
}

/** @param {Parts} parts */
function opsCard({ components }) {
  const items = components.map(({ op, slots, bound }) =>
    h(
      "li",
      "row",
      h("span", "grow mono", link(path`/app/lab/${op}`, op)),
      bound > 0 && badge(`${bound} bound`, "good"),
      muted(plural(slots, "slot")),
    ),
  );
  return card("Ops", h("ul", "list", items));
}

/** @param {Parts} parts */
function kernelsCard({ kernels, components }) {
  if (kernels.length === 0) return null;
  const clear = () => host.clearBindings().then(() => (toast("The built-in kernels are in charge again."), reload()));
  const items = kernels.map(({ name, op, verdict, fault }) =>
    h(
      "li",
      "row",
      h("div", "grow", link(path`/app/lab/${op}?kernel=${name}`, name), byline(op, fault)),
      stateBadge(fault ? "broken" : verdict),
    ),
  );
  return card(
    "Your kernels",
    h("ul", "list", items),
    components.some(({ bound }) => bound > 0) && button("Unbind all", clear),
  );
}

export default async function model() {
  const parts = await partsOrExcuse();
  if (parts instanceof Element) return [pageHeader("Lab", null), parts];
  /** @type {Graph} */
  const whole = await shaped(host.getGraph());
  const { path: file, architecture } = parts.model;
  return [
    pageHeader(
      "Lab",
      `${file.split("/").at(-1)} (${architecture}). Unfold a layer, and pick an op to replace it with your own C.`,
    ),
    columns(card("What the model computes for one token", h("div", "layers", layers(whole, parts))), [
      opsCard(parts),
      kernelsCard(parts),
      parityCard(),
      benchCard(),
    ]),
  ];
}
