/** @param {string[]} attributes */
function expiryOf(attributes) {
  const named = new Map(attributes.map(splitPair).map(([name, value]) => [name.toLowerCase(), value]));
  const maxAge = named.get("max-age");
  return maxAge ? Date.now() + 1000 * Number(maxAge) : Date.parse(named.get("expires") ?? "");
}

/**
 * @param {string} pair
 * @returns {[string, string]}
 */
function splitPair(pair) {
  const [name = "", ...value] = pair.split("=");
  return [name.trim(), value.join("=").trim()];
}

/** One server's cookies, for runtimes that keep none. A browser hides Set-Cookie, so there this stays empty. */
export class CookieJar {
  /** @type {Map<string, {value: string, expires: number}>} `expires` is NaN for never. */
  #cookies = new Map();

  /** @param {Record<string, string>} cookies */
  constructor(cookies) {
    for (const [name, value] of Object.entries(cookies)) this.#cookies.set(name, { value, expires: NaN });
  }

  /** @param {Headers} headers */
  store(headers) {
    for (const line of headers.getSetCookie?.() ?? []) {
      const [pair = "", ...attributes] = line.split(";");
      const [name, value] = splitPair(pair);
      this.#cookies.set(name, { value, expires: expiryOf(attributes) });
    }
  }

  pairs() {
    return [...this.#cookies]
      .filter(([, { expires }]) => !(expires <= Date.now()))
      .map(([name, { value }]) => `${name}=${value}`);
  }
}
