// Charts, made of plain elements so that they reflow with the page.
/** @import { Content } from "./dom.js" */
import { h } from "./dom.js";
import { compact, count } from "./format.js";

/** @typedef {{ label: string, value: number }} Datum */

/**
 * @param {"width" | "height"} side
 * @param {number} share from 0 to 1
 */
function bar(side, share) {
  const element = h("span", share > 0 ? "bar" : "");
  element.style[side] = `${Math.min(1, share) * 100}%`;
  return element;
}

/**
 * @param {string} label
 * @param {number} value
 * @param {number} limit
 */
export function meter(label, value, limit) {
  const share = limit > 0 ? Math.min(1, value / limit) : 0;
  const range = { role: "meter", "aria-label": label, "aria-valuenow": Math.round(share * 100) };
  return h("div", { class: `meter ${share >= 0.9 ? "full" : ""}`, ...range }, bar("width", share));
}

/**
 * One row for each datum.
 * @param {(Datum & { href?: string })[]} data
 * @param {(value: number) => Content} [format]
 */
export function barChart(data, format = count) {
  const top = Math.max(...data.map(({ value }) => value)) || 1;
  const rows = data.map(({ label, value, href }) => [
    h("dt", { title: label }, href ? h("a", { href }, label) : label),
    h("dd", {}, h("span", "track", bar("width", value / top)), h("span", "value", format(value))),
  ]);
  return h("dl", "bar-chart", rows);
}

/**
 * The least of 2, 4, 6, 8 and 10 times a power of ten that is no less than `value`, so that its half is round too.
 * @param {number} value
 */
function roundTop(value) {
  if (value <= 0) return 2;
  const step = 2 * 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / step) * step;
}

/**
 * One column for each datum, in order of time.
 * @param {string} label
 * @param {Datum[]} data
 * @param {(value: number) => string} [format]
 */
export function columnChart(label, data, format = compact) {
  const peak = data.reduce((best, datum) => (datum.value > best.value ? datum : best), { label: "", value: 0 });
  const top = roundTop(peak.value);
  const ticks = [...new Set([data[0], data[Math.floor(data.length / 2)], data.at(-1)])];
  const description = `${label}. The peak is ${format(peak.value)}, on ${peak.label}.`;
  return h(
    "div",
    { class: "column-chart", role: "img", "aria-label": description },
    h(
      "div",
      "scale",
      [top, top / 2, 0].map((value) => h("span", {}, format(value))),
    ),
    h(
      "div",
      "plot",
      data.map((it) => h("div", { "data-tip": `${it.label}: ${format(it.value)}` }, bar("height", it.value / top))),
    ),
    h(
      "div",
      "ticks",
      ticks.map((datum) => h("span", {}, datum?.label)),
    ),
  );
}
