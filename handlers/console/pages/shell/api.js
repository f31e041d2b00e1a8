// The generated clients of the native planes, signed in.
import { ControlClient } from "../clients/control.js";
import { HostClient } from "../clients/host.js";
import { credentials } from "./credentials.js";

const options = { baseUrl: "/", token: () => credentials().token, headers: { "x-conifer-client": "console" } };

export const host = new HostClient(options);

/** The options of a client that needs the operator credential, which only `conifer open` hands over. */
export function asOperator() {
  const { operator } = credentials();
  if (!operator) throw new Error("Only the operator may do that. Run `conifer open` to sign in as one.");
  return { ...options, headers: { "x-conifer-operator": operator } };
}

export const control = () => new ControlClient(asOperator());

/**
 * A reply as the shape that this Host gives it, where the frozen contract leaves that open.
 * @template Shape
 * @param {Promise<unknown>} reply
 * @returns {Promise<Shape>}
 */
export const shaped = (reply) => /** @type {Promise<Shape>} */ (reply);

/**
 * The same for an envelope's `data`.
 * @template Shape
 * @param {Promise<{ data?: unknown }>} reply
 * @returns {Promise<Shape>}
 */
export const dataOf = async (reply) => /** @type {Shape} */ ((await reply).data);
