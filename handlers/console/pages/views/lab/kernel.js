// One op: edit its stub, register it, bind it and measure it.
/** @import { Op, Parts, Report } from "../../clients/lab.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { ApiError } from "../../clients/host.js";
import { host, shaped } from "../../shell/api.js";
import { drafts } from "../../shell/drafts.js";
import { form } from "../../ui/actions.js";
import { fill, h } from "../../ui/dom.js";
import { editor } from "../../ui/editor.js";
import { messageOf } from "../../ui/errors.js";
import { plural } from "../../ui/format.js";
import { backLink, card, code, columns, field, notice, pageHeader, select } from "../../ui/widgets.js";
import { benchCard, findingNotices, parityCard, partsOrExcuse } from "./measures.js";

/** @param {string[]} lines the compiler's */
function compilerFindings(lines) {
  return lines.flatMap((text) => {
    const [, line, column, severity, message] =
      /^[^:]*(?:\.c|<stdin>):(\d+):(\d+): (?:fatal )?(error|warning): (.*)/.exec(text) ?? [];
    return severity && message ? [{ line: Number(line), column: Number(column), severity, message }] : [];
  });
}

/**
 * @param {Report} report
 * @param {Parts["slots"]} slots
 * @param {string | null} chosen
 */
function bindCard({ name, findings, bindable, fault }, slots, chosen) {
  const where = select([["", `All ${plural(slots.length, "slot")}`], ...slots.map(({ id }) => id)], chosen);
  const outcome = h("div", "region");
  async function work() {
    await host.bindComponents({ body: { kernel: name, ...(where.value && { components: [where.value] }) } });
    fill(outcome, notice("good", `Bound ${name}. The model's next request uses it.`));
  }
  const refusal = notice("warn", fault ?? "It cannot be bound until it passes parity. Mend it, and register it again.");
  return card(
    `Registered ${name}`,
    h(
      "div",
      "stack",
      findingNotices(findings),
      bindable ? form({ fields: [field("Where", where), outcome], submit: "Bind", work }) : refusal,
    ),
  );
}

/** @param {Visit} visit */
export default async function kernel({ id: op, query }) {
  const parts = await partsOrExcuse();
  if (parts instanceof Element) return [pageHeader("Lab", null), parts];
  /** @type {[{ source: string }, { ops: Op[] }]} */
  const [stub, { ops }] = await shaped(Promise.all([host.getKernelStub({ op }), host.describeOps()]));
  const slots = parts.slots.filter((slot) => slot.op === op && slot.swappable);
  const known = parts.kernels.find((report) => report.name === query.get("kernel"));
  const { input, element, mark } = editor("Source", "c", drafts.get(`kernel ${op}`) ?? stub.source);
  const name = h("input", { required: true, value: known?.name ?? `my_${op.replace(/\W/g, "_")}` });
  const registered = h("div", "region", known && bindCard(known, slots, query.get("slot")));
  input.addEventListener("input", () => drafts.set(`kernel ${op}`, input.value));

  async function register() {
    try {
      /** @type {Report} */
      const report = await shaped(host.registerKernel({ body: { name: name.value, source: input.value } }));
      mark(compilerFindings(report.warnings?.split("\n") ?? []));
      fill(registered, bindCard(report, slots, query.get("slot")));
    } catch (error) {
      const findings = error instanceof ApiError ? compilerFindings(error.violations.map((it) => it.message)) : [];
      mark(findings);
      throw findings.length > 0 ? new Error(messageOf(error)) : error;
    }
  }

  const help = "It is compiled in the sandbox, and compared with llama.cpp's op.";
  return [
    backLink("/app/lab", "Lab"),
    pageHeader(op, code(ops.find((it) => it.op === op)?.formula)),
    known &&
      !drafts.get(`kernel ${op}`) &&
      notice("neutral", `This is the op's stub. The Host does not give back the source of ${known.name}.`),
    columns(card("kernel.c", element), [
      card("Register", form({ fields: field("Name", name, help), submit: "Register", work: register })),
      registered,
      parityCard(),
      benchCard(),
    ]),
  ];
}
