// The archive's clients. They send no token: the browser signs in by the web credential, a short-lived cookie.
import { AnnotationsClient } from "../../clients/annotations.js";
import { BrowseClient } from "../../clients/browse.js";
import { IntakeClient } from "../../clients/intake.js";
import { SearchClient } from "../../clients/search.js";

/** Well within the credential's five minutes. */
const RENEW_AFTER_MS = 240_000;

/** @type {{ asked: number, granted: Promise<unknown> } | null} */
let credential = null;

function signIn() {
  if (!credential || Date.now() - credential.asked > RENEW_AFTER_MS) {
    credential = { asked: Date.now(), granted: new SearchClient({ baseUrl: "/" }).bootstrapWebCredential() };
    credential.granted.catch(() => (credential = null));
  }
  return credential.granted;
}

/**
 * A restart of the Host, or another tab's sign-in, can void the cookie early. A refused request has done nothing, so
 * it is sent once more.
 * @param {string} url
 * @param {RequestInit} init
 */
async function fetchSignedIn(url, init) {
  const used = signIn();
  await used;
  const response = await fetch(url, init);
  if (response.status !== 401) return response;
  if (credential?.granted === used) credential = null;
  await signIn();
  return fetch(url, init);
}

const options = { baseUrl: "/", fetch: fetchSignedIn };

export const annotations = new AnnotationsClient(options);
export const browse = new BrowseClient(options);
export const intake = new IntakeClient(options);
export const search = new SearchClient(options);
