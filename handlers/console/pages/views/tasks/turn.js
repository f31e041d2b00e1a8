// The events of an agent's turn, as they stream.
/** @import { TurnEvent } from "../../clients/host.js" */
/** @import { Content } from "../../ui/dom.js" */
/** @import { IconName } from "../../ui/icons.js" */
import { h } from "../../ui/dom.js";
import { gist } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { markdown } from "../../ui/markdown.js";
import { code, muted, notice, sentence } from "../../ui/widgets.js";

/**
 * @param {IconName} symbol
 * @param {string} tone
 * @param {...Content} content
 */
export const eventLine = (symbol, tone, ...content) =>
  h("div", `event ${tone}`, icon(symbol), h("div", "grow", ...content));

/** @param {TurnEvent} event */
export function turnEvent(event) {
  switch (event.type) {
    case "tool_call":
      return eventLine("tool", "", h("strong", {}, event.name), " ", h("span", "mono muted", gist(event.args)));
    case "tool_result":
      return eventLine(event.ok ? "check" : "close", event.ok ? "good" : "bad", muted(event.summary));
    case "denied":
      return eventLine(
        "lock",
        "warn",
        `Denied: ${event.action}`,
        event.fix && h("div", "muted", "To allow it: ", code(event.fix)),
      );
    case "pending":
      return eventLine("clock", "warn", `Staged as ${event.id}: ${event.summary}`);
    case "answer":
      return markdown(event.text);
    case "aborted":
      return notice("bad", sentence(event.reason));
    default:
      return "";
  }
}
