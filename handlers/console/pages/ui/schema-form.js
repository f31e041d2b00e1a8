// The fields for a run's or a gate's typed inputs.
/** @import { InputSchema, InputTable } from "../clients/ensemble.js" */
import { parseJson } from "../clients/host.js";
import { h } from "./dom.js";
import { plain, words } from "./format.js";
import { field, select } from "./widgets.js";

/** @param {InputTable} input */
function controlFor(input) {
  const initial = input.default === undefined ? "" : plain(input.default);
  const choices = input.enum?.map(plain) ?? (input.type === "boolean" ? ["true", "false"] : null);
  if (choices) return select(input.default === undefined ? [["", "Choose…"], ...choices] : choices, initial);
  if (input.type === "string") return h("textarea", { rows: 1 }, initial);
  return h("input", { type: "number", step: input.type === "integer" ? 1 : "any", value: initial });
}

/**
 * @param {InputTable} input
 * @param {string} text
 */
function valueOf(input, text) {
  if (input.type === "string") return text;
  if (input.type === "boolean") return text === "true";
  return /^-?[1-9]\d*$/.test(text) ? parseJson(text) : Number(text);
}

/** @param {InputSchema | undefined} schema */
export function schemaFields(schema) {
  const entries = Object.entries(schema?.properties ?? {}).map(([name, input]) => {
    const control = controlFor(input);
    control.required = schema?.required.includes(name) ?? false;
    return { name, input, control };
  });
  return {
    fields: entries.map(({ name, input, control }) => field(words(name), control, input.description)),
    values: () =>
      Object.fromEntries(
        entries
          .filter(({ input, control }) => control.value !== "" || input.type === "string")
          .map(({ name, input, control }) => [name, valueOf(input, control.value)]),
      ),
  };
}
