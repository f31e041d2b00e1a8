// The Host's credentials. They live as long as the tab does, and a new tab asks the open ones for them.
/** @import { Credentials } from "../clients/console.js" */
import { ConsoleClient } from "../clients/console.js";

const KEY = "conifer.credentials";
const WAIT_FOR_TABS_MS = 60;

const otherTabs = new BroadcastChannel(KEY);

/** @returns {Partial<Credentials>} */
export const credentials = () => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

/** @param {Partial<Credentials>} given */
export const keepCredentials = (given) => sessionStorage.setItem(KEY, JSON.stringify(given));

otherTabs.addEventListener("message", ({ data }) => {
  if (data !== "ask") keepCredentials(data);
  else if (sessionStorage.getItem(KEY)) otherTabs.postMessage(credentials());
});

/** Redeems the ticket in the address, if `conifer open` put one there. */
export async function signIn() {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (ticket) {
    history.replaceState(null, "", location.pathname + location.search);
    keepCredentials(await new ConsoleClient({ baseUrl: "/" }).signIn({ body: { ticket } }));
    otherTabs.postMessage(credentials());
  } else if (!sessionStorage.getItem(KEY)) {
    otherTabs.postMessage("ask");
    await new Promise((resolve) => {
      otherTabs.addEventListener("message", resolve, { once: true });
      setTimeout(resolve, WAIT_FOR_TABS_MS);
    });
  }
}
