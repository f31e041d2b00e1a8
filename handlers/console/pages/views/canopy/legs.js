// The legs that other harnesses run for this Host, and the instances that run them.
/** @import { Instance, Placement, Registry, Task } from "../../clients/canopy.js" */
/** @import { Visit } from "../../shell/visit.js" */
/** @import { Column } from "../../ui/widgets.js" */
import { dataOf, host } from "../../shell/api.js";
import { navigate, path, poll } from "../../shell/visit.js";
import { ask, button } from "../../ui/actions.js";
import { h, keptList, region } from "../../ui/dom.js";
import {
  badge,
  blank,
  byline,
  card,
  field,
  figures,
  pageHeader,
  select,
  table,
  tableRow,
  when,
} from "../../ui/widgets.js";
import { listTasks, money, price, spend, standing } from "./task.js";

/** @type {Column<Task>[]} */
const legColumns = [
  {
    name: "Goal",
    kind: "wide",
    cell: (it) => [
      h("a", { href: path`/app/canopy/${it.task}`, class: "title clamp" }, it.goal),
      byline(standing(it), it.task, it.instance),
    ],
  },
  { name: "Started", kind: "minor", cell: (it) => when(it.started_ms) },
  { name: "Spend", cell: spend },
];

/** @param {Instance[]} instances */
function askToRun(instances) {
  const goal = h("textarea", { rows: 3, required: true });
  const instance = select(instances.map(({ name }) => name));
  const folder = h("input", { required: true, pattern: "/.*", placeholder: "/home/me/src/app" });
  const budget = h("input", { type: "number", required: true, min: 0, step: "any", value: 1 });
  ask("Start a leg", {
    fields: [
      field("Goal", goal),
      field("Instance", instance),
      field("Folder", folder, "An absolute path. The leg may write there, without asking, and nowhere else."),
      field("Budget in dollars", budget),
    ],
    submit: "Start the leg",
    async work() {
      const body = { goal: goal.value, instance: instance.value, cwd: folder.value, budget_usd: budget.valueAsNumber };
      const { data, error } = await host.canopyRun({ body });
      if (error) throw new Error(`Refused: ${error.message}`);
      navigate(path`/app/canopy/${/** @type {Placement} */ (data).task}`);
    },
  });
}

/** @param {Instance[]} instances */
function instancesCard(instances) {
  return card(
    "Instances",
    table(
      "Instances",
      [
        {
          name: "Name",
          kind: "wide",
          cell: (it) => [
            h("span", "title", it.name),
            byline(it.harness, it.model, it.upstream ?? "The Host's model", it.enabled === false && badge("Off")),
          ],
        },
        {
          name: "Per million tokens",
          cell: ({ prices }) => `${price(prices.input)} in, ${price(prices.output)} out`,
        },
        { name: "Capacity", kind: "minor", cell: (it) => it.capacity },
      ],
      instances,
    ),
  );
}

/** @param {Visit} visit */
export default async function legs({ signal }) {
  /** @type {Registry} */
  const { instances } = await dataOf(host.canopyInstances({}, { signal }));
  const body = h("tbody");
  const show = keptList(body, (/** @type {Task} */ task) => tableRow(legColumns, task));
  const list = card("Legs", table("Legs", legColumns, body));
  const none =
    instances.length > 0
      ? blank("canopy", "No leg has run yet", "Start one here, or with `conifer canopy run`.")
      : blank("canopy", "No instance is registered", "Register a harness with `conifer canopy add`.");
  const totals = region((/** @type {Task[]} */ tasks) =>
    tasks.length === 0
      ? none
      : figures({
          Running: tasks.filter((task) => task.disposition === "running").length,
          Legs: tasks.length,
          Spent: money(tasks.reduce((sum, task) => sum + task.cost_nanousd, 0)),
        }),
  );
  await poll(signal, async () => {
    const tasks = await listTasks(signal);
    list.hidden = tasks.length === 0;
    show(tasks);
    totals.show(tasks);
  });
  const start =
    instances.length > 0 && button("Start a leg", () => askToRun(instances), { kind: "primary", icon: "play" });
  return [
    pageHeader("Canopy", "Work handed to other harnesses, each leg within its budget.", start),
    totals.element,
    list,
    instances.length > 0 && instancesCard(instances),
  ];
}
