// Team pulse, the recorder and canopy.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { HOSTILE, launch, openTab } from "./browser.js";
import { startHost, startModel, TOKEN, until } from "./host.js";

const DAY_MS = 86_400_000;

const model = await startModel();
const browser = await launch();
const host = await startHost("--auth-token", TOKEN, "--upstream", model.url);
const { page, main, signIn, see, press, follow, type, card, inspect } = await openTab(browser, host);
const skip = (await host.api.hostInfo()).enforcement !== "kernel" && "there is no sandbox";
after(() => browser.close().then(host.stop));

function commit(author, daysAgo, subject) {
  const date = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
  const git = (...args) =>
    execFileSync("git", ["-c", `user.name=${author}`, "-c", `user.email=${author}@example.com`, ...args], {
      cwd: host.root,
      env: { ...host.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
      stdio: "pipe",
    });
  host.write(`${author}.txt`, `${subject}\n`.repeat(1 + daysAgo));
  git("init");
  git("add", ".");
  git("commit", "--allow-empty", "-m", subject);
}

const figure = (name) => main.locator(".figures div", { hasText: name }).locator("dd");

test("team pulse charts the verified questions", async () => {
  commit("release-bot", 50, "Begin");
  for (const [index, days] of [24, 20, 20, 17, 12, 12, 12, 9, 4, 4, 2].entries())
    commit(index % 3 ? "build-bot" : "docs-bot", days, `Change number ${index}`);
  commit("docs-bot", 1, HOSTILE);
  host.run("observe", "add", host.root);
  await signIn("pulse");
  await see(HOSTILE, card("What was merged"));
  assert.equal(await figure("Commits").innerText(), "12");
  await page.getByRole("img", { name: "The peak is 3" }).waitFor();
  await inspect("pulse");
  await follow("90 days");
  await follow("release-bot", card("Team activity"));
  await see("+51", card("release-bot@example.com"));
  assert.equal(await figure("Commits").innerText(), "13");
});

test("a rack is armed, played back with its gaps, and purged", async () => {
  const proxysCopy = `${host.home}/keys/write-rack_app`;
  await follow("Recorder");
  await press("Arm a rack");
  await type("Name", "app");
  await page.getByLabel("Days to keep").fill("7");
  await press("Arm");
  await see("Prompts and replies in this rack are recorded on this machine.");
  const writeToken = await page.getByRole("dialog").locator("pre").innerText();
  assert.equal(readFileSync(proxysCopy, "utf8").trim(), writeToken);
  await inspect("rack-armed");
  await press("Done");

  const said = (role, text) => [{ role, parts: [{ type: "text", text }] }];
  const turn = (seq, question, answer) => ({
    kind: "turn",
    event_id: `evt_${seq}`,
    seq,
    ts_ms: Date.now(),
    operation: "chat",
    dialect: "openai-chat",
    venue: "local",
    status: "served",
    model_requested: "scripted",
    request_delta: { prefix_hash: `h${seq}`, full: true, new_messages: said("user", question) },
    response_messages: said("assistant", answer),
  });
  const gap = { kind: "gap", event_id: "evt_2", seq: 2, ts_ms: Date.now(), gap: "dropped_queue_full" };
  const events = [
    turn(1, "Why does the build fail?", "A header is **missing**."),
    gap,
    turn(3, HOSTILE, "That is markup."),
  ];
  await host.api.recorderIngest({
    "x-conifer-recorder-write": writeToken,
    body: { rack_id: "rack_app", session_key: "chat-1", events },
  });
  await see("Degraded", card("app"));
  await see("7 days", card("app"));
  await inspect("recorder");

  await follow("Play back");
  await see("A header is missing.");
  assert.match(
    await page.locator(".transcript").innerText(),
    /Turn 1[^]*Gap at turn 2: the sender's queue was full[^]*Turn 3/,
  );
  await see(HOSTILE);
  await inspect("playback");

  await follow("Recorder");
  await press("Disarm");
  await see("Disarmed app.");
  await see("Off", card("app"));
  assert.equal(existsSync(proxysCopy), false);
  await see("7 days", card("app"));
  await press("Purge");
  await type("Type app to confirm", "ap");
  await press("Purge for good");
  await see("Nothing was purged.");
  assert.equal((await host.api.recorderGrants()).data.racks[0].turns, 2);
  await type("Type app to confirm", "app");
  await press("Purge for good");
  await see("Nothing is being recorded");
});

test("a leg shows its events and its spend, and can be killed", { skip }, async (context) => {
  host.run("recorder", "arm", "legs");
  const terms = ["--upstream", model.url, "--price", "3,15", "--rack", "legs"];
  host.run("canopy", "add", "local", "--harness", "conifer", ...terms);
  await follow("Recorder");
  await press("New token", card("legs"));
  await press("Arm");
  await press("Done");
  async function startLeg(goal) {
    await follow("Canopy");
    await press("Start a leg");
    await type("Goal", goal);
    await type("Folder", host.root);
    await press("Start the leg");
  }
  await startLeg("Anything");
  await see("conifer proxy", page.getByRole("alert"));
  await press("Go back");

  context.after(await host.startProxy());
  model.call("list_dir", { path: "." });
  model.say(`There are three files. ${HOSTILE}`);
  await startLeg(`Count the files ${HOSTILE}`);
  await see("There are three files.", card("Events"));
  await see("Answered");
  await see("$0.0087 of $1.00", card("Spend"));
  await inspect("leg");
  await follow("Play back");
  await see("There are three files.", page.locator(".transcript"));
  assert.equal(await page.locator("summary", { hasText: "list_dir(" }).count(), 1);
  await inspect("playback-leg");

  model.hold("Never said.");
  await startLeg("Tidy the documentation");
  await until(async () => (await host.api.canopyTasks()).data[0].turns === 1);
  await press("Kill");
  await press("Kill the leg");
  await see("Killed");
  await see("ended without their usage", card("Spend"));
  await inspect("leg-killed");
  await follow("Canopy");
  await see("Tidy the documentation", card("Legs"));
  await see("$3.00 in, $15.00 out", card("Instances"));
  await inspect("canopy");
  await page.setViewportSize({ width: 380, height: 760 });
  const overflows = await main.locator(".table").evaluateAll((all) => all.map((it) => it.scrollWidth > it.clientWidth));
  assert.deepEqual(overflows, [false, false]);
});
