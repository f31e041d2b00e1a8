/** @import { Violation } from "./index.js" */
/** @import { Operation } from "./operation.js" */

const MAX_QUOTE = 600;

/**
 * The members that most APIs give an error, at the top of its body or under `error`.
 * @param {unknown} body
 */
function problemIn(body) {
  const outer = Object(body);
  const inner = typeof outer.error === "object" && outer.error ? outer.error : outer;
  const sentence = [inner.message, inner.detail, outer.error, inner.title, body].find((it) => typeof it === "string");
  const code = [inner.code, outer.error].find((it) => typeof it === "string" && it !== sentence);
  return {
    sentence: String(sentence ?? "").trim(),
    code: /** @type {string | undefined} */ (code),
    violations: /** @type {Violation[]} */ (Array.isArray(inner.violations) ? inner.violations : []),
  };
}

export class ApiError extends Error {
  name = "ApiError";

  /**
   * @param {Operation} operation
   * @param {Response} response
   * @param {unknown} body
   */
  constructor(operation, { status, statusText, headers }, body) {
    const { sentence, code, violations } = problemIn(body);
    super(`${operation.name}: ${status} ${sentence.slice(0, MAX_QUOTE) || statusText}`);
    this.operation = operation.name;
    this.status = status;
    this.documentedAs = [status, `${Math.trunc(status / 100)}XX`, "default"].find((key) =>
      operation.failures?.includes(key),
    );
    this.headers = headers;
    this.body = body;
    this.code = code;
    this.violations = violations;
  }
}

export class ConnectionError extends Error {
  name = "ConnectionError";

  /**
   * @param {string} operation
   * @param {string} what
   * @param {unknown} cause
   */
  constructor(operation, what, cause) {
    // Node's fetch says only "fetch failed", and keeps the reason one level down.
    const outer = Object(cause);
    super(`${operation}: ${what}: ${outer.cause?.message || outer.cause?.code || outer.message}`, { cause });
    this.operation = operation;
  }
}

export class ReplyError extends Error {
  name = "ReplyError";

  /**
   * @param {string} operation
   * @param {string} what
   * @param {ErrorOptions} [options]
   */
  constructor(operation, what, options) {
    super(`${operation}: ${what}`, options);
    this.operation = operation;
  }
}

/**
 * @param {unknown} error
 * @param {string} [operation]
 * @param {number | string} [status]
 */
export function isApiError(error, operation, status) {
  return (
    error instanceof ApiError &&
    (operation === undefined || error.operation === operation) &&
    (status === undefined || error.status === status || error.documentedAs === status)
  );
}
