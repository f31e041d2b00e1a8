// From asking for the page to the paint of a message, each time in a new profile with nothing cached.
import { launch } from "../../../tests/handlers/console/browser.js";
import { startHost } from "../../../tests/handlers/console/host.js";
import { claudeLog, longTurns } from "../../../tests/handlers/console/logs.js";

const MESSAGES = 5000;
const ROUNDS = 9;

function watchFor(text) {
  window.painted = new Promise((resolve) => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector(".transcript")?.textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    }).observe(document, { childList: true, subtree: true });
  });
}

async function timeToShow(browser, url, text) {
  const page = await browser.newPage();
  await page.addInitScript(watchFor, text);
  await page.goto(url);
  const ms = await page.evaluate(() => window.painted);
  await page.close();
  return Math.round(ms);
}

const [browser, host] = await Promise.all([launch(), startHost()]);
host.write("long.jsonl", claudeLog("long", longTurns(MESSAGES)));
host.run("archive", "import", "long.jsonl");
for (const [place, query, text] of [
  ["start", "", "Answer 1,"],
  ["end", "?at=end", `Answer ${MESSAGES - 1},`],
]) {
  const times = [];
  while (times.length < ROUNDS)
    times.push(await timeToShow(browser, `${host.url}/s/claude-code-session:long${query}`, text));
  times.sort((a, b) => a - b);
  console.log(`at its ${place}: ${times[ROUNDS >> 1]} ms (${times[0]} to ${times.at(-1)})`);
}
console.log("target: under 1000 ms");
await Promise.all([browser.close(), host.stop()]);
