/** @import { CallOptions, ClientOptions } from "./index.js" */
/** @import { Arguments, Operation } from "./operation.js" */
import { CookieJar } from "./cookies.js";
import { ConnectionError } from "./errors.js";
import { readReply } from "./reply.js";
import { describeRequest } from "./request.js";

/** @typedef {ReturnType<typeof describeRequest>} RequestParts */

/** @param {string | URL} given */
function parseBaseUrl(given) {
  const page = globalThis.location?.href;
  const url = page || /^https?:\/\//i.test(String(given).trim()) ? new URL(given, page) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new TypeError(`baseUrl must be a URL such as http://127.0.0.1:8080, not "${given}"`);
  return url;
}

/** One server, and how to sign in to it. */
export class Transport {
  #base;
  #options;
  #jar;

  /**
   * @param {string} defaultUrl
   * @param {ClientOptions} [options]
   */
  constructor(defaultUrl, options = {}) {
    if (typeof options !== "object" || options instanceof URL)
      throw new TypeError("a client's options go in an object, such as { baseUrl, token }");
    this.#base = parseBaseUrl(options.baseUrl ?? defaultUrl);
    this.#options = options;
    this.#jar = new CookieJar(options.cookies ?? {});
  }

  /**
   * @param {Operation} operation
   * @param {Arguments} [args]
   * @param {CallOptions} [options]
   */
  async call(operation, args = {}, options = {}) {
    const parts = describeRequest(operation, args);
    const { signal } = options;
    const response = await this.#send(operation, this.#urlOf(parts, options), {
      method: operation.method,
      headers: await this.#headersOf(parts, options),
      body: parts.body,
      credentials: this.#options.credentials ?? "same-origin",
      signal,
      ...(parts.body instanceof ReadableStream && { duplex: "half" }),
    });
    this.#jar.store(response.headers);
    this.#options.onResponse?.(response);
    options.onResponse?.(response);
    return readReply({ operation, response, signal });
  }

  /**
   * @param {Operation} operation
   * @param {Arguments} [args]
   * @param {CallOptions} [options]
   */
  stream(operation, args, options) {
    const accepted = /** @type {Promise<AsyncIterable<unknown>>} */ (this.call(operation, args, options));
    return Object.assign(accepted, {
      async *[Symbol.asyncIterator]() {
        yield* await accepted;
      },
    });
  }

  /**
   * @param {RequestParts} parts
   * @param {CallOptions} options
   */
  #urlOf(parts, options) {
    const url = new URL(this.#base);
    const more = Object.entries({ ...this.#options.query, ...options.query });
    url.pathname = url.pathname.replace(/\/+$/, "") + parts.path;
    url.search = [...url.searchParams, ...parts.query, ...more]
      .map((pair) => pair.map(encodeURIComponent).join("="))
      .join("&");
    return url;
  }

  /**
   * @param {RequestParts} parts
   * @param {CallOptions} options
   */
  async #headersOf(parts, options) {
    const headers = new Headers(this.#options.headers);
    const source = options.token ?? this.#options.token;
    const token = (typeof source === "function" ? await source() : source)?.trim();
    const cookies = [...parts.cookies, ...this.#jar.pairs()];
    // Headers would quote a bad value in its error, and this one is a secret.
    if (token && /[^ -~]/.test(token)) throw new TypeError("the token must be one line of ASCII");
    if (token) headers.set("authorization", `Bearer ${token}`);
    if (parts.type) headers.set("content-type", parts.type);
    for (const [name, text] of parts.headers) headers.set(name, text);
    new Headers(options.headers).forEach((text, name) => headers.set(name, text));
    if (cookies.length > 0) headers.set("cookie", [headers.get("cookie") ?? [], cookies].flat().join("; "));
    return headers;
  }

  /**
   * @param {Operation} operation
   * @param {URL} url
   * @param {RequestInit} init
   */
  async #send(operation, url, init) {
    const send = this.#options.fetch ?? fetch;
    try {
      return await send(url.href, init);
    } catch (cause) {
      init.signal?.throwIfAborted();
      throw new ConnectionError(operation.name, `no answer from ${url.origin}`, cause);
    }
  }
}
