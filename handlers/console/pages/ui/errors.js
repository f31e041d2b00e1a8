import { ApiError, ConnectionError } from "../clients/host.js";
import { h } from "./dom.js";
import { notice, sentence } from "./widgets.js";

export const HOST_IS_AWAY = "The Host does not answer. Start it with `conifer serve`.";

/**
 * @param {unknown} error
 * @param {...number} statuses
 */
export const hasStatus = (error, ...statuses) => error instanceof ApiError && statuses.includes(error.status);

/**
 * What went wrong, in the Host's own words where it gave any.
 * @param {unknown} error
 */
export function messageOf(error) {
  if (error instanceof ConnectionError) return HOST_IS_AWAY;
  const text = error instanceof Error ? error.message : String(error);
  return error instanceof ApiError ? text.replace(/^\w+: \d+ /, "") : text;
}

/** @param {unknown} error */
export function errorNotice(error) {
  const message = messageOf(error);
  const violations = error instanceof ApiError ? error.violations.filter((it) => !message.includes(it.message)) : [];
  return notice(
    "bad",
    sentence(message),
    violations.map((it) => h("div", "mono", `${it.path} ${it.message}`)),
  );
}
