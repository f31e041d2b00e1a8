// What the list of legs and a leg's own page share.
/** @import { Outcome, Task } from "../../clients/canopy.js" */
/** @import { Tone } from "../../ui/widgets.js" */
import { dataOf, host } from "../../shell/api.js";
import { meter } from "../../ui/charts.js";
import { h } from "../../ui/dom.js";
import { dollars } from "../../ui/format.js";
import { badge, muted, stateBadge } from "../../ui/widgets.js";

const NANO = 1e9;

/** @type {Record<Outcome, [string, Tone]>} */
const outcomes = {
  answered: ["Answered", "good"],
  failed: ["Failed", "bad"],
  budget: ["Out of budget", "warn"],
  turns: ["Out of turns", "warn"],
  wall_clock: ["Out of time", "warn"],
  operator: ["Killed", "neutral"],
  host_stopped: ["Host stopped", "neutral"],
  host_crashed: ["Host crashed", "bad"],
};

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Task[]>}
 */
export const listTasks = (signal) => dataOf(host.canopyTasks({}, { signal }));

/** @param {number} nanodollars */
export const money = (nanodollars) => dollars(nanodollars / NANO);

/**
 * Unrounded, as it was typed.
 * @param {number} nanodollars
 */
export const price = (nanodollars) =>
  (nanodollars / NANO).toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 9 });

/** @param {Task} task */
export const standing = ({ outcome, disposition }) => (outcome ? badge(...outcomes[outcome]) : stateBadge(disposition));

/** @param {Task} task */
export function spend({ cost_nanousd: cost, budget_nanousd: budget }) {
  return h(
    "div",
    "spend",
    h("span", {}, money(cost), muted(` of ${money(budget)}`)),
    meter("Budget spent", cost, budget),
  );
}
