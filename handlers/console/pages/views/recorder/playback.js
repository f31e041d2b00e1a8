// A rack's conversations, turn by turn, with the gaps where turns are missing.
/** @import { MetaDetails, Query } from "../../clients/observe.js" */
/** @import { Gap } from "../../clients/recorder.js" */
/** @import { Visit } from "../../shell/visit.js" */
import { host, shaped } from "../../shell/api.js";
import { here } from "../../shell/visit.js";
import { h } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";
import { markdown } from "../../ui/markdown.js";
import { firstLine, message } from "../../ui/message.js";
import {
  backLink,
  badge,
  blank,
  buttonLink,
  byline,
  card,
  columns,
  fold,
  notice,
  pageHeader,
  preformatted,
} from "../../ui/widgets.js";
import { rackName } from "./racks.js";

/** @typedef {{ session_key: string, turns: number, gaps: number }} Conversation */
/** @typedef {{ seq: number, event_id: string, gap: Gap | null, model: string | null, status: string | null, role: string | null, text: string | null }} Line */

const PAGE_SIZE = 500;

/** How the transcript surface spells a message that is nothing but calls. Markdown would garble their arguments. */
const TOOL_CALLS = /^[\w.-]+\(\{[^]*\}\)$/;

/** @type {Record<Gap, string>} */
const gapCauses = {
  dropped_queue_full: "the sender's queue was full",
  recording_off: "recording was off",
  proxy_restart: "the proxy restarted",
  host_offline: "the Host was away",
  prefix_reset: "the conversation was rewritten",
  evicted: "older turns were evicted",
  redactor_unavailable: "the redactor was unusable",
  disk_low: "the disk was nearly full",
};

/**
 * @template Row
 * @param {Query} query
 * @returns {Promise<{ data: Row[], meta: MetaDetails & { truncated?: boolean } }>}
 */
const transcript = (query) => shaped(host.observeQuery({ body: { surface: "transcript", query } }));

/**
 * @param {string} field
 * @param {string} value
 */
const equals = (field, value) => ({ field, op: /** @type {const} */ ("eq"), value });

/**
 * @param {Line} line
 * @param {Line | undefined} previous
 */
function lineView({ seq, event_id, gap, model, status, role, text }, previous) {
  if (gap) return notice("warn", h("strong", {}, `Gap at turn ${seq}: `), `${gapCauses[gap] ?? gap}.`);
  const isFolded = role === "tool" || role === "system" || TOOL_CALLS.test(text ?? "");
  return [
    event_id !== previous?.event_id &&
      h("div", "divider", byline(`Turn ${seq}`, model, status !== "served" && status && badge(status, "bad"))),
    role &&
      message(role, null, isFolded ? fold(firstLine(text ?? ""), () => preformatted(text)) : markdown(text ?? "")),
  ];
}

/**
 * An agent sends each reply back at the start of its next turn. After a gap, that copy is the only one.
 * @param {Line[]} lines
 */
function withoutEchoes(lines) {
  const turns = [...Map.groupBy(lines, (line) => line.event_id).values()];
  return turns.flatMap((turn, index) => {
    const firstNew = turn.findIndex((line) => line.role !== "assistant");
    return firstNew > 0 && turns[index - 1]?.at(-1)?.role === "assistant" ? turn.slice(firstNew) : turn;
  });
}

/**
 * @param {string} rack
 * @param {string} key
 * @param {number} from
 */
async function conversation(rack, key, from) {
  /** @type {{ data: Line[], meta: { truncated?: boolean } }} */
  const { data, meta } = await transcript({
    dimensions: ["seq", "event_id", "gap", "model", "status", "message", "role", "text"],
    filters: { and: [equals("rack_id", rack), equals("session_key", key), { field: "seq", op: "gte", value: from }] },
    order: [{ field: "seq" }, { field: "event_id" }, { field: "message" }],
    limit: PAGE_SIZE,
  });
  // The next page starts with the turn that this one may have cut.
  const next = meta.truncated && Math.max(data.at(-1)?.seq ?? 0, (data[0]?.seq ?? 0) + 1);
  return h(
    "div",
    "transcript",
    withoutEchoes(data).map((line, index, shown) => lineView(line, shown[index - 1])),
    next !== false && next !== undefined && buttonLink(here({ from: next }), "Later turns"),
  );
}

/** @param {Visit} visit */
export default async function playback({ id, query }) {
  /** @type {{ data: Conversation[], meta: MetaDetails }} */
  const { data, meta } = await transcript({
    measures: ["turns", "gaps"],
    dimensions: ["session_key"],
    filters: equals("rack_id", id),
  });
  const chosen = query.get("session") ?? data[0]?.session_key;
  const choices = data.map(({ session_key, turns, gaps }) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: here({ session: session_key, from: null }), "aria-current": session_key === chosen && "true" },
        h("span", "title", session_key),
        byline(plural(turns, "turn"), gaps > 0 && plural(gaps, "gap")),
      ),
    ),
  );
  return [
    backLink("/app/recorder", "Recorder"),
    pageHeader(rackName(id), "Secrets were redacted before anything was stored."),
    meta.warnings.map((warning) => notice("warn", warning)),
    chosen === undefined
      ? blank(
          "record",
          "This rack is empty",
          `Record an agent with \`conifer record --rack ${rackName(id)} -- COMMAND\`.`,
        )
      : columns(
          await conversation(id, chosen, Number(query.get("from")) || 0),
          card("Conversations", h("ul", "choices", choices)),
        ),
  ];
}
