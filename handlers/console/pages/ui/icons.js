import { svg } from "./dom.js";

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";

const paths = {
  alert: "M12 4 3 20h18zM12 10v4M12 17v.1",
  archive: "M3 5h18v4H3zM5 9v10h14V9M10 13h4",
  board: "M4 4h6v16H4zM14 4h6v9h-6z",
  canopy: "M3 13a9 9 0 0 1 18 0zM12 13v8M8 21h8",
  chart: "M5 20v-7M12 20V5M19 20V10",
  check: "m5 13 4.5 4.5L19 7",
  clock: `${CIRCLE}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  flow: "M3 4h7v6H3zM14 14h7v6h-7zM6.5 10v7H14",
  health: "M3 12h4l3-8 4 16 3-8h4",
  info: `${CIRCLE}M12 11v5M12 8v.1`,
  keyboard: "M3 6h18v12H3zM7 10h.1M11 10h.1M15 10h2M8 14h8",
  lab: "M9 3h6M10 3v6l-5.5 10A1.4 1.4 0 0 0 6 21h12a1.4 1.4 0 0 0 1.5-2L14 9V3M7 15h10",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  menu: "M4 7h16M4 12h16M4 17h16",
  note: "M4 5h16v11H10l-4 4v-4H4z",
  pause: "M9 5v14M15 5v14",
  people: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M3 20a6 6 0 0 1 12 0M16 4.5a3.5 3.5 0 0 1 0 6M18 15a6 6 0 0 1 3 5",
  pin: "M9 4h6v6l3 4H6l3-4zM12 14v7",
  play: "M7 5v14l12-7z",
  plus: "M12 5v14M5 12h14",
  record: `${CIRCLE}M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6`,
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l5 5",
  sessions: "M8 6h12M8 12h12M8 18h12M4 6h.1M4 12h.1M4 18h.1",
  star: "m12 3 2.8 5.9 6.2.8-4.5 4.4 1.1 6.4-5.6-3.1-5.6 3.1 1.1-6.4L3 9.7l6.2-.8z",
  task: "m5 7 5 5-5 5M13 17h6",
  tool: "m8 7-5 5 5 5M16 7l5 5-5 5",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: paths[name] }));
}
