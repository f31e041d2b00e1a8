// One session: a run with its graph and gates, a task with its answer, or another program's work.
/** @import { WorkReceipt } from "../../clients/host.js" */
/** @import { Turn } from "../../clients/tasks.js" */
/** @import { Visit } from "../../shell/visit.js" */
/** @import { Detail } from "./controls.js" */
import { host } from "../../shell/api.js";
import { path, poll } from "../../shell/visit.js";
import { h, region } from "../../ui/dom.js";
import { hasStatus } from "../../ui/errors.js";
import { count, duration, headline, plain, words } from "../../ui/format.js";
import { markdown } from "../../ui/markdown.js";
import {
  backLink,
  byline,
  card,
  columns,
  facts,
  link,
  notice,
  pageHeader,
  sentence,
  stateBadge,
  when,
} from "../../ui/widgets.js";
import { changeList, listChanges } from "../tasks/changes.js";
import { describe, hasEnded, kinds, runControls, standing, titleOf } from "./controls.js";
import { retryButton, runPanels } from "./run.js";

/** @param {string} id */
const receiptOf = (id) =>
  host.getWorkReceipt({ id }).catch((error) => (hasStatus(error, 404) ? null : Promise.reject(error)));

/** @param {Detail} session */
function header(session) {
  const { id, name, kind, outcome, started_ts } = session;
  const origin = kind === "workflow_run" ? link(path`/app/workflows/${name}`, "Workflow") : kinds[kind].name;
  const summary = byline(standing(session), origin, id, when(started_ts && started_ts * 1000));
  return pageHeader(titleOf(session), summary, runControls(session), outcome === "failed" && retryButton(session));
}

/** @param {Turn | undefined} turn */
function turnCards(turn) {
  if (!turn) return null;
  return [
    turn.task.trim() !== headline(turn.task) && card("Task", h("div", "verbatim", turn.task)),
    turn.answer !== undefined && card("Answer", markdown(turn.answer)),
    turn.reason && notice("bad", sentence(turn.reason)),
  ];
}

/** @param {Detail} session */
function detailsCard({
  name,
  ms,
  cwd,
  client,
  harness,
  last_event,
  wrapper_cycle,
  input,
  inputs,
  turn,
  tokens_claimed,
}) {
  const given = Object.entries(inputs ?? {}).map(([name, value]) => [words(name), plain(value)]);
  const list = facts({
    ...Object.fromEntries(given),
    Input: input,
    Agent: turn && name,
    Took: ms !== undefined && duration(ms),
    Cycles: wrapper_cycle,
    "Model calls": turn?.model_calls,
    "Tool calls": turn?.tool_calls,
    Folder: cwd,
    Harness: harness,
    Client: client,
    "Last event": last_event,
    "Tokens claimed": tokens_claimed && count((tokens_claimed.prompt ?? 0) + (tokens_claimed.completion ?? 0)),
  });
  return list.childElementCount > 0 && card("Details", list);
}

/** @param {WorkReceipt | null} receipt */
function receiptCard(receipt) {
  if (!receipt) return null;
  const { outcome, end_reason, ended_ts, route, tokens, reporter, evidence } = receipt;
  return card(
    "Receipt",
    facts({
      Outcome: outcome ? stateBadge(outcome) : "Unknown",
      Reason: end_reason,
      Ended: when(ended_ts * 1000),
      Model: route?.model,
      Tokens: tokens && `${count(tokens.prompt ?? 0)} in, ${count(tokens.completion ?? 0)} out`,
      "Reported by": reporter === "host" ? "The Host" : "Its client",
      ...Object.fromEntries(
        Object.entries(evidence ?? {}).map(([name, value]) => [words(name.replace("ops_", "changes_")), plain(value)]),
      ),
    }),
  );
}

/** @param {Visit} visit */
export default async function session({ id, signal }) {
  const first = await describe(id);
  const run = first.kind === "workflow_run" ? await runPanels(first) : null;
  const [top, turn, details, receipt] = [region(header), region(turnCards), region(detailsCard), region(receiptCard)];
  const changes = changeList();
  await poll(signal, async () => {
    const [detail, staged] = await Promise.all([describe(id), listChanges(signal)]);
    top.show({ ...detail, progress: undefined });
    turn.show(detail.turn);
    details.show(detail);
    run?.show(detail);
    changes.show(staged.filter((change) => change.session === id));
    receipt.show(hasEnded(detail) ? await receiptOf(id) : null);
  });
  const side = [run?.graph, details.element, receipt.element];
  const hasWork = run || first.turn;
  return [
    backLink("/app/board", "Board"),
    top.element,
    hasWork ? columns([changes.element, turn.element, run?.main], side) : side,
  ];
}
