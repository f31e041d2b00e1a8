// A directed graph, laid out by dagre.
import { h, svg, uniqueId } from "./dom.js";
import { notice } from "./widgets.js";

/** @typedef {{ id: string, title: string, detail: string, href?: string | undefined, state?: string }} GraphNode */
/** @typedef {{ from: string, to: string, label?: string | undefined, dashed?: boolean }} GraphEdge */
/** @typedef {{ x: number, y: number }} Point */

const NODE_HEIGHT = 44;
const CHARACTER_WIDTH = 7.2;
const MAX_LABEL = 26;
const MAX_NODES = 300;

/** @param {string} text */
const clipped = (text) => (text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL - 1)}…` : text);

/**
 * A line that rounds each of its corners.
 * @param {Point[]} points
 */
function curveThrough(points) {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  });
  return steps.join("");
}

/**
 * dagre keeps nodes in plain objects, so it gets their places in the list and not names that a user chose.
 * @param {NonNullable<Window["dagre"]>} dagre
 * @param {GraphNode[]} nodes
 * @param {GraphEdge[]} edges
 * @param {"TB" | "LR"} rankdir
 */
function layOut(dagre, nodes, edges, rankdir) {
  const layout = new dagre.graphlib.Graph({ multigraph: true });
  const places = new Map(nodes.map(({ id }, index) => [id, String(index)]));
  layout.setGraph({ rankdir, nodesep: 22, ranksep: rankdir === "LR" ? 34 : 26, marginx: 8, marginy: 8 });
  nodes.forEach(({ title, detail }, index) => {
    const longest = Math.max(clipped(title).length, clipped(detail).length * 0.94);
    layout.setNode(String(index), { width: Math.max(104, longest * CHARACTER_WIDTH + 28), height: NODE_HEIGHT });
  });
  const keys = edges.map(({ from, to, label }, index) => {
    const key = { v: places.get(from) ?? "", w: places.get(to) ?? "", name: String(index) };
    layout.setEdge(key, label ? { width: clipped(label).length * CHARACTER_WIDTH, height: 14, labelpos: "c" } : {});
    return key;
  });
  dagre.layout(layout);
  return { layout, keys };
}

/**
 * @param {GraphNode} node
 * @param {Point & { width: number }} box
 */
function drawNode(node, { x, y, width }) {
  const attributes = {
    class: "node",
    href: node.href,
    "data-state": node.state,
    transform: `translate(${x - width / 2},${y - NODE_HEIGHT / 2})`,
  };
  return svg(
    node.href ? "a" : "g",
    attributes,
    svg("title", {}, `${node.title}: ${node.detail}`),
    svg("rect", { width, height: NODE_HEIGHT, rx: 8 }),
    svg("text", { x: 14, y: 19, class: "node-title" }, clipped(node.title)),
    svg("text", { x: 14, y: 34, class: "node-detail" }, clipped(node.detail)),
  );
}

/**
 * @param {string} label
 * @param {GraphNode[]} nodes
 * @param {GraphEdge[]} edges between those nodes
 * @param {"TB" | "LR"} [direction]
 * @returns {{ element: HTMLElement, nodes: Map<string, SVGElement> }}
 */
export function graph(label, nodes, edges, direction = "TB") {
  if (!window.dagre || nodes.length > MAX_NODES) {
    const cause = window.dagre ? `it has over ${MAX_NODES} nodes` : "Conifer was built without dagre";
    return { element: notice("neutral", `The graph is not drawn, because ${cause}.`), nodes: new Map() };
  }
  const { layout, keys } = layOut(window.dagre, nodes, edges, direction);
  const arrow = uniqueId();
  const lines = keys.map((key, index) => {
    const { points, x, y } = layout.edge(key);
    const { label: text, dashed } = edges[index] ?? {};
    return [
      svg("path", { class: `edge ${dashed ? "dashed" : ""}`, d: curveThrough(points), "marker-end": `url(#${arrow})` }),
      text && svg("text", { class: "edge-label", x, y: y + 4 }, clipped(text)),
    ];
  });
  const drawn = new Map(nodes.map((node, index) => [node.id, drawNode(node, layout.node(String(index)))]));
  const { width = 0, height = 0 } = layout.graph();
  const head = svg(
    "marker",
    { id: arrow, viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" },
    svg("path", { class: "arrow", d: "M0,0L8,4L0,8z" }),
  );
  const picture = svg("svg", { width, viewBox: `0 0 ${width} ${height}` }, head, lines, [...drawn.values()]);
  picture.style.minWidth = `${width * 0.8}px`;
  return {
    element: h("div", { class: "graph", tabindex: 0, role: "group", "aria-label": label }, picture),
    nodes: drawn,
  };
}
