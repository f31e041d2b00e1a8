// The stored workflows, the built-in ones, and the latest runs.
/** @import { BuiltinWorkflow } from "../../clients/host.js" */
/** @import { Record as RunRecord } from "../../clients/runs.js" */
/** @import { Workflow } from "./outline.js" */
import { host, shaped } from "../../shell/api.js";
import { navigate, path } from "../../shell/visit.js";
import { ask, button } from "../../ui/actions.js";
import { h } from "../../ui/dom.js";
import { duration, plural } from "../../ui/format.js";
import { badge, blank, byline, card, field, link, pageHeader, stateBadge, table, when } from "../../ui/widgets.js";

const RUNS_SHOWN = 10;

/** @param {string} name */
const starter = (name) => `[ensemble]
name = "${name}"
description = "Answer a question."

[inputs]
question = { type = "string" }

[[step]]
id = "answer"
task = "{{inputs.question}}"
`;

/**
 * @param {string} title
 * @param {string} suggestion
 * @param {(name: string) => Promise<unknown>} create
 */
function askName(title, suggestion, create) {
  const name = h("input", { required: true, value: suggestion, pattern: "[A-Za-z0-9][\\w.\\-]*" });
  ask(title, {
    fields: field("Name", name, "Letters, digits, dots, dashes and underscores."),
    submit: "Create",
    work: () => create(name.value).then(() => navigate(path`/app/workflows/${name.value}`)),
  });
}

/** @param {Workflow} workflow */
function storedTile({ name, description, steps, error, origin }) {
  return h(
    "li",
    "tile",
    h("a", { href: path`/app/workflows/${name}`, class: "title" }, name),
    h("p", "muted grow", error ?? description),
    byline(error ? badge("Broken", "bad") : steps && plural(steps.length, "step"), origin),
  );
}

/** @param {BuiltinWorkflow} builtin */
function builtinTile({ name, description, steps }) {
  const fork = () => askName(`Fork ${name}`, name, (as) => host.forkWorkflow({ name, body: { as } }));
  return h(
    "li",
    "tile",
    h("span", "title", name),
    h("p", "muted grow", description),
    h("div", "row", h("div", "grow", byline(plural(steps, "step"))), button("Fork", fork, { label: `Fork ${name}` })),
  );
}

/** @param {RunRecord[]} runs */
function runsCard(runs) {
  return card(
    "Latest runs",
    table(
      "Latest runs",
      [
        {
          name: "Run",
          kind: "wide",
          cell: (run) => link(path`/app/board/${run.run_id}`, `${run.workflow} ${run.run_id}`),
        },
        { name: "Outcome", cell: (run) => stateBadge(run.outcome) },
        { name: "Ended", kind: "minor", cell: (run) => when(run.ended_ts * 1000) },
        { name: "Took", kind: "number", cell: (run) => run.ms !== undefined && duration(run.ms) },
      ],
      runs.toSorted((a, b) => b.ended_ts - a.ended_ts).slice(0, RUNS_SHOWN),
    ),
  );
}

export default async function workflows() {
  /** @type {[Workflow[], { builtins: BuiltinWorkflow[] }, RunRecord[]]} */
  const [stored, { builtins }, runs] = await shaped(
    Promise.all([host.listWorkflows(), host.listBuiltinWorkflows(), host.listWorkflowRuns()]),
  );
  const create = () => askName("New workflow", "", (name) => host.createWorkflow({ body: starter(name) }));
  return [
    pageHeader(
      "Workflows",
      "Steps that call agents and tools, wait at gates, and survive a restart.",
      button("New workflow", create, { kind: "primary", icon: "plus" }),
    ),
    stored.length > 0
      ? h("ul", "tiles", stored.map(storedTile))
      : blank("flow", "No workflows yet", "Fork a built-in one, or write your own."),
    h("h2", "section", "Built in"),
    h("ul", "tiles", builtins.map(builtinTile)),
    runs.length > 0 && runsCard(runs),
  ];
}
