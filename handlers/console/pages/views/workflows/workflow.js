// One workflow: its source, linted as it is typed, what it may do, and its graph.
/** @import { Consent, Finding } from "../../clients/ensemble.js" */
/** @import { Visit } from "../../shell/visit.js" */
/** @import { Workflow } from "./outline.js" */
import { isApiError } from "../../clients/host.js";
import { host, shaped } from "../../shell/api.js";
import { drafts } from "../../shell/drafts.js";
import { navigate } from "../../shell/visit.js";
import { ask, button, toast } from "../../ui/actions.js";
import { fill, h, region } from "../../ui/dom.js";
import { editor } from "../../ui/editor.js";
import { messageOf } from "../../ui/errors.js";
import { schemaFields } from "../../ui/schema-form.js";
import { backLink, badge, card, code, columns, facts, field, muted, pageHeader, row } from "../../ui/widgets.js";
import { workflowGraph } from "./outline.js";
import { startRun } from "./traces.js";

const LINT_AFTER_MS = 300;

/** @type {Record<string, string>} */
const approvalWords = { prompt: "Wait for your approval", auto: "Are applied without asking", deny: "Are discarded" };

/** @param {Consent | undefined} consent */
function consentSummary(consent) {
  if (!consent) return muted("Mend the errors to see this.");
  const listed = (/** @type {string[]} */ items) => items.length > 0 && row(items.map(code));
  return facts({
    Reads: listed(consent.reads) || "Nothing",
    Writes: listed(consent.writes) || "Nothing",
    Runs: listed(consent.exec),
    Network: listed(consent.network) || "None",
    MCP: listed(consent.mcp),
    Observes: listed(consent.observe),
    Archive: listed(consent.archive),
    Tools: listed(consent.tools),
    Agents: listed(consent.agents),
    Changes: consent.approvals === "auto" ? badge(approvalWords.auto ?? "", "warn") : approvalWords[consent.approvals],
  });
}

/** @param {Workflow} workflow */
function askToRun({ name, source, input_schema }) {
  const { fields, values } = schemaFields(input_schema);
  const input = h("textarea", { rows: 2 });
  const takesInput = /\{\{\s*input\s*\}\}/.test(source ?? "");
  ask(`Run ${name}`, {
    fields: [fields, takesInput && field("Input", input, "Optional free text for the steps.")],
    submit: "Start the run",
    work: () => startRun(name, { inputs: values(), ...(input.value && { input: input.value }) }),
  });
}

/** @param {string} name */
function askToDelete(name) {
  ask(`Delete ${name}?`, {
    fields: h("p", {}, "Its file is removed. Runs that have begun keep their own copy."),
    submit: "Delete the workflow",
    style: { kind: "danger" },
    async work() {
      await host.deleteWorkflow({ name });
      drafts.drop(`workflow ${name}`);
      navigate("/app/workflows");
    },
  });
}

/** @param {Visit} visit */
export default async function workflow({ id: name, signal }) {
  /** @type {Workflow} */
  let stored = await shaped(host.getWorkflow({ name }, { signal }));
  const draft = `workflow ${name}`;
  const { input, element, mark } = editor("Source", "toml", drafts.get(draft) ?? stored.source ?? "");
  const consent = region(consentSummary);
  const drawing = region((/** @type {Workflow} */ it) =>
    it.steps ? workflowGraph(it).element : muted("Mend the errors and save to see it."),
  );
  const description = h("span");
  const unsaved = h("div", "row");
  // A textarea has only line feeds.
  const isEdited = () => input.value !== (stored.source ?? "").replace(/\r\n?/g, "\n");

  function noteEdit() {
    if (isEdited()) drafts.set(draft, input.value);
    else drafts.drop(draft);
    fill(unsaved, isEdited() && [badge("Not saved", "warn"), button("Revert", revert, { kind: "quiet" })]);
  }

  function showStored() {
    fill(description, stored.description);
    drawing.show(stored);
  }

  function revert() {
    input.value = stored.source ?? "";
    showStored();
    input.dispatchEvent(new Event("input"));
  }

  async function lint() {
    const text = input.value;
    /** @type {{ findings?: Finding[], consent?: Consent }} */
    const report = await shaped(host.lintWorkflow({ name, body: text || "\n" }));
    if (text !== input.value) return;
    mark(report.findings ?? []);
    consent.show(report.consent);
  }

  async function save() {
    const { source } = stored;
    stored = await shaped(host.getWorkflow({ name }));
    if (stored.source !== source) {
      noteEdit();
      throw new Error("Not saved: its file has changed meanwhile. Save again to replace that, or revert to see it.");
    }
    stored = await shaped(
      host.updateWorkflow({ name, body: input.value }).catch((error) => {
        const findings = isApiError(error, "updateWorkflow", 400) && error.body.findings;
        if (!findings) throw error;
        mark(/** @type {Finding[]} */ (findings));
        throw new Error("Not saved: mend the errors under the editor first.");
      }),
    );
    showStored();
    noteEdit();
    toast(`Saved ${name}.`);
  }

  async function run() {
    if (isEdited()) await save();
    askToRun(stored);
  }

  let timer = 0;
  input.addEventListener("input", () => {
    noteEdit();
    clearTimeout(timer);
    timer = setTimeout(() => lint().catch((error) => toast(messageOf(error), "bad")), LINT_AFTER_MS);
  });
  noteEdit();
  showStored();
  await lint();
  return [
    backLink("/app/workflows", "Workflows"),
    pageHeader(
      name,
      description,
      button("Delete", () => askToDelete(name)),
      button("Run", run, { kind: "primary", icon: "play" }),
    ),
    columns(card(`${name}.toml`, element, unsaved, button("Save", save)), [
      card("What it may do", consent.element),
      card("Graph, as saved", drawing.element),
    ]),
  ];
}
