// What generated clients run on. It knows OpenAPI, and nothing of any one contract.
export { ApiError, ConnectionError, ReplyError, isApiError } from "./errors.js";
export { parseJson, stringifyJson } from "./json.js";
export { paginate } from "./pages.js";
export { Transport } from "./transport.js";
