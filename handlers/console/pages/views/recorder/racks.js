// The recorder's racks: their health, arming and purging.
/** @import { RecorderGrant, RecorderPurgeAct, RecorderRackList } from "../../clients/host.js" */
/** @import { RackNotes } from "../../clients/recorder.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { ConsoleClient } from "../../clients/console.js";
import { asOperator, dataOf, host } from "../../shell/api.js";
import { changed, path, poll } from "../../shell/visit.js";
import { ask, button, copy, tell, toast } from "../../ui/actions.js";
import { meter } from "../../ui/charts.js";
import { h, keptList, region } from "../../ui/dom.js";
import { messageOf } from "../../ui/errors.js";
import { bytes, count, plural } from "../../ui/format.js";
import {
  blank,
  buttonLink,
  card,
  facts,
  field,
  notice,
  pageHeader,
  preformatted,
  row,
  select,
  sentence,
  stack,
  stateBadge,
  when,
} from "../../ui/widgets.js";

/** @typedef {RecorderRackList["racks"][number] & RackNotes} Rack */

const MIB = 2 ** 20;

/** @param {string} id */
export const rackName = (id) => id.replace(/^rack_/, "");

/**
 * Keeps the proxy's copy of a rack's token in step. The rack has changed by now, so a failure is only told.
 * @param {string} rack_id
 * @param {string} [write_token] without one, the copy is taken back
 * @returns {Promise<string | null>} why the proxy was not told
 */
async function tellProxy(rack_id, write_token) {
  try {
    const client = new ConsoleClient(asOperator());
    await (write_token ? client.handOverRack({ rack_id, body: { write_token } }) : client.withdrawRack({ rack_id }));
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

/** @param {RecorderGrant} grant */
async function showGrant({ rack_id, consent_line, write_token = "", token_rotated }) {
  const obstacle = await tellProxy(rack_id, write_token);
  tell(
    `${rackName(rack_id)} is armed`,
    notice("warn", consent_line),
    obstacle
      ? notice("bad", sentence(`The proxy has not got the new token, so it records nothing here. ${obstacle}`))
      : h("p", {}, sentence(`\`conifer record --rack ${rackName(rack_id)} -- COMMAND\` now records an agent in it.`)),
    h(
      "p",
      {},
      "This write token, for other programs, is shown only now.",
      token_rotated && " The old one no longer works.",
    ),
    preformatted(write_token),
    row(button("Copy the token", () => copy(write_token), { icon: "copy" })),
  );
}

/** @param {Rack} [rack] */
function askToArm(rack) {
  const name = h("input", { required: true, maxlength: 64, pattern: "(rack_)?[a-z0-9\\-]+", value: rack?.rack_id });
  const days = h("input", { type: "number", min: 1, max: 365, value: rack?.policy.days, placeholder: "30" });
  const size = h("input", {
    type: "number",
    min: 64,
    max: 32768,
    step: "any",
    value: rack?.policy.max_bytes && rack.policy.max_bytes / MIB,
    placeholder: "2048",
  });
  const results = select(
    [
      ["false", "Cut to 16 KiB"],
      ["true", "Whole"],
    ],
    String(rack?.tool_io_full),
  );
  ask(rack ? `Arm ${rackName(rack.rack_id)} again` : "Arm a rack", {
    fields: [
      !rack && field("Name", name, "Lower-case letters, digits and dashes."),
      field("Days to keep", days, rack && "What is older, or past the size, is evicted at once."),
      field("Size limit in MiB", size),
      field("Tool results", results),
    ],
    submit: "Arm",
    async work() {
      const rack_id = `rack_${rackName(name.value)}`;
      if (!rack && (await listRacks()).some((it) => it.rack_id === rack_id))
        throw new Error("There is a rack of that name. Arm it from its own card, which keeps its limits.");
      const policy = {
        ...(days.value && { days: days.valueAsNumber }),
        ...(size.value && { max_bytes: Math.round(size.valueAsNumber * MIB) }),
      };
      await showGrant(
        await dataOf(
          host.recorderArm({
            rack_id,
            body: { armed: "true", policy, tool_io_full: results.value === "true" ? "true" : "false" },
          }),
        ),
      );
      changed();
    },
  });
}

/** @param {Rack} rack */
async function disarm({ rack_id }) {
  await host.recorderArm({ rack_id, body: { armed: "false" } });
  await tellProxy(rack_id);
  toast(`Disarmed ${rackName(rack_id)}. Its history stays until it ages out.`);
  changed();
}

/** @param {Rack} rack */
function askToPurge({ rack_id, turns = 0 }) {
  const name = rackName(rack_id);
  const typed = h("input", { required: true, autocomplete: "off" });
  ask(`Purge ${name}?`, {
    fields: [
      h(
        "p",
        {},
        `This destroys its ${plural(turns, "turn")}, its key and its write token. Nothing can bring them back.`,
      ),
      field(`Type ${name} to confirm`, typed),
    ],
    submit: "Purge for good",
    style: { kind: "danger" },
    async work() {
      if (typed.value.trim() !== name) throw new Error(`That is not \`${name}\`. Nothing was purged.`);
      /** @type {RecorderPurgeAct} */
      const { outcome, bytes_freed = 0 } = await dataOf(host.recorderPurge({ rack_id }));
      await tellProxy(rack_id);
      toast(outcome === "ok" ? `Purged ${name}, which freed ${bytes(bytes_freed)}.` : `${name} held nothing to purge.`);
      changed();
    },
  });
}

/** @param {Rack} rack */
function rackCard(rack) {
  const {
    rack_id,
    armed,
    health,
    detail,
    size_bytes,
    policy: { days, max_bytes = 0 },
    turns = 0,
    gaps = 0,
  } = rack;
  return card(
    rackName(rack_id),
    stack(
      detail && notice(health === "broken" ? "bad" : "warn", sentence(detail)),
      facts({
        Turns: count(turns),
        Gaps: count(gaps),
        "Last turn": when(rack.last_ingest_ms) ?? "None yet",
        Keeps: days && plural(days, "day"),
        Size: `${bytes(size_bytes)} of ${bytes(max_bytes)}`,
      }),
      meter("Room used", size_bytes, max_bytes),
      row(
        buttonLink(path`/app/recorder/${rack_id}`, "Play back"),
        button(armed ? "New token" : "Arm", () => askToArm(rack)),
        armed && button("Disarm", () => disarm(rack)),
        button("Purge", () => askToPurge(rack)),
      ),
    ),
    stateBadge(health),
  );
}

/** @param {AbortSignal} [signal] */
async function listRacks(signal) {
  /** @type {{ racks: Rack[] }} */
  const { racks } = await dataOf(host.recorderGrants({}, { signal }));
  return racks;
}

/** @param {Visit} visit */
export default async function racks({ signal }) {
  const cards = h("div", "tiles roomy");
  const show = keptList(cards, rackCard);
  const none = region(
    (isEmpty) =>
      Boolean(isEmpty) &&
      blank(
        "record",
        "Nothing is being recorded",
        "Arm a rack, and then run an agent with `conifer record --rack NAME -- COMMAND`.",
      ),
  );
  await poll(signal, async () => {
    const all = await listRacks(signal);
    show(all);
    none.show(all.length === 0);
  });
  const arm = button("Arm a rack", () => askToArm(), { kind: "primary", icon: "plus" });
  return [
    pageHeader("Recorder", "What agents and models said, redacted and encrypted on this machine.", arm),
    none.element,
    cards,
  ];
}
