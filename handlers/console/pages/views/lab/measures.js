// Parity and the bench, which measure whatever is bound.
/** @import { Bench, Finding, Parity, Parts } from "../../clients/lab.js" */
import { host, shaped } from "../../shell/api.js";
import { form } from "../../ui/actions.js";
import { barChart } from "../../ui/charts.js";
import { fill, h } from "../../ui/dom.js";
import { hasStatus, messageOf } from "../../ui/errors.js";
import { count } from "../../ui/format.js";
import { blank, card, muted, notice, sentence, stack } from "../../ui/widgets.js";

/**
 * The model's parts, or what to show on a Host that has no lab.
 * @returns {Promise<Parts | HTMLElement>}
 */
export function partsOrExcuse() {
  return shaped(
    host.listParts().catch((error) => {
      if (!hasStatus(error, 503)) throw error;
      return blank("lab", "The lab is not available", messageOf(error));
    }),
  );
}

/** @param {Finding[]} findings */
export const findingNotices = (findings) =>
  findings.map(({ passed, kernel, message }) =>
    notice(passed ? "good" : "bad", kernel && h("div", "title", kernel), sentence(message)),
  );

export function parityCard() {
  const result = h(
    "div",
    "stack",
    muted("Compares the kernels in charge with llama.cpp's own ops, on real activations."),
  );
  async function work() {
    /** @type {Parity} */
    const { passed, findings } = await shaped(host.runParity());
    fill(result, h("p", "verdict", passed ? "Parity holds" : "Parity fails"), findingNotices(findings));
  }
  return card("Parity", form({ fields: result, submit: "Check parity", style: {}, work }));
}

/** @param {Bench} bench */
function benchResult({ stock, bound, speedup, context_length, rounds, kernels }) {
  const range = `Stock ran at ${stock.min.toFixed(1)} to ${stock.max.toFixed(1)}, and bound at ${bound.min.toFixed(1)} to ${bound.max.toFixed(1)}.`;
  return stack(
    h("p", "verdict", `${speedup.toFixed(2)} times as fast`),
    barChart(
      [
        { label: "Stock", value: stock.tok_s },
        { label: "Bound", value: bound.tok_s },
      ],
      (value) => value.toFixed(1),
    ),
    muted(`Tokens a second: the median of ${rounds} rounds, after ${count(context_length)} tokens. ${range}`),
    kernels.length === 0 && notice("neutral", "None of your kernels is bound, so the difference is noise."),
  );
}

export function benchCard() {
  const result = h("div", {}, muted("Times decoding with and without your kernels."));
  const work = async () => fill(result, benchResult(await shaped(host.benchKernel({ body: {} }))));
  return card("Bench", form({ fields: result, submit: "Run the bench", style: {}, work }));
}
