// Tasks, workflows and the board.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { HOSTILE, launch, openTab } from "./browser.js";
import { startHost, startModel, TOKEN, until } from "./host.js";

const NOTES = `[ensemble]
name = "notes"
description = "Draft release notes, and save them once someone agrees."

[inputs]
since = { type = "string", default = "7d", description = "How far back to look." }

[[step]]
id = "draft"
task = "Write release notes for the last {{inputs.since}}."

[[step]]
id = "review"
needs = ["draft"]
gate = { kind = "input", inputs = { verdict = { type = "string", enum = ["ship", "redo"] }, copies = { type = "integer", default = 1 }, loud = { type = "boolean", default = false } } }

[[step]]
id = "route"
needs = ["review"]
switch = { on = "{{steps.review.verdict}}", cases = { ship = "save", redo = "draft" } }

[[step]]
id = "save"
needs = ["route"]
tool = "write_file"
args = { path = "NOTES.md", content = "{{steps.draft}} {{steps.review.copies}} {{steps.review.loud}}" }
`;

const NIGHTLY = `[ensemble]
name = "nightly"

[[step]]
id = "tick"
gate = { kind = "time", every = "24h" }

[[step]]
id = "look"
needs = ["tick"]
task = "Look around."

[[step]]
id = "report"
needs = ["look"]
text = "Report: {{steps.look}}"
`;

const SOURCE = "export function retry(call, tries) {\n  for (;;) {\n    if (call()) return true;\n  }\n}\n";

const model = await startModel();
const browser = await launch();
const host = await startHost(
  "--auth-token",
  TOKEN,
  "--upstream",
  model.url,
  "--enable",
  "notes",
  "--enable",
  "nightly",
  "--enable",
  "stamp",
);
const { page, main, signIn, visit, see, press, follow, type, card, inspect, expectRefusal } = await openTab(
  browser,
  host,
);
const dialog = page.getByRole("dialog");
const step = (id, state) => page.getByRole("img", { name: `${id}: ${state}` }).waitFor();
after(() => browser.close().then(host.stop));

test("a task streams, and its changes are approved, undone or discarded", async () => {
  host.write("src/retry.js", SOURCE);
  model.call("read_file", { path: "src/retry.js" });
  model.call("edit_file", {
    path: "src/retry.js",
    old: "  for (;;) {\n    if (call()) return true;\n  }\n",
    new: "  for (let left = tries; left > 0; left--) {\n    if (call()) return true;\n  }\n  return false;\n",
  });
  const release = model.hold(
    "`retry` ignored **tries**, and so never gave up. It now returns `false` once they are spent.",
  );
  await signIn("tasks");
  await type("What should the agent do?", "Make retry() give up after its tries");
  await press("Start");
  await see("Staged as");
  await see("Working…");
  await follow("Workflows");
  await see("No workflows yet");
  await follow("Tasks");
  release();
  await main.locator("strong", { hasText: /^tries$/ }).waitFor();
  assert.deepEqual(await page.locator(".diff-line.removed").allInnerTexts(), ["-  for (;;) {"]);
  await inspect("tasks");
  assert.equal(host.read("src/retry.js"), SOURCE);
  await press("Approve");
  await see("Approved:");
  await page.locator("h1:focus").waitFor();
  assert.match(host.read("src/retry.js"), /return false/);
  await press("Undo");
  await until(() => host.read("src/retry.js") === SOURCE);

  model.call("write_file", { path: "evil.html", content: `${HOSTILE}\u202e\n` });
  model.say(
    `${HOSTILE} [run](javascript:alert(1)) ![pixel](https://example.com/pixel.png) \`a<b\` R&D\n\n<script class=hostile>alert(1)</script>`,
  );
  await type("What should the agent do?", HOSTILE);
  await press("Start");
  await see("Image: pixel");
  await see("a<b R&D");
  await see("U+202E", page.getByRole("group", { name: "Diff" }));
  assert.equal(await page.locator("a[href^=javascript]").count(), 0);
  await press("Discard");
  await type("Note", "Not this one");
  await inspect("discard");
  await press("Discard", dialog);
  await see("Discarded:");
  assert.equal(existsSync(`${host.root}/evil.html`), false);
  assert.match(host.run("journal", "export"), /Not this one/);
});

test("a task can be stopped", async () => {
  const release = model.hold("Too late.");
  await type("What should the agent do?", "Summarise the open questions");
  await press("Start");
  await see("t3", main);
  await press("Stop");
  await see("You stopped this task.");
  await until(async () => (await host.api.getTask({ id: "t3" })).state !== "running");
  release();
});

test("the editor marks findings at their lines, and saves only what is sound", async () => {
  await follow("Workflows");
  await press("Fork release-notes");
  await press("Create");
  await see("git", card("What it may do"));
  await press("Run");
  await press("Start the run");
  await see("--enable release-notes");
  expectRefusal(404);
  await press("Go back");

  await follow("Workflows");
  await press("New workflow");
  await type("Name", "notes");
  await press("Create");
  await see("notes.toml");
  await type("Source", `${NOTES.replace('needs = ["draft"]', 'needs = ["drfat"]')}# ${HOSTILE}\n`);
  await see("drfat", page.getByRole("list", { name: "Findings" }));
  await see('needs = ["drfat"]', page.locator(".editor-line.error"));
  await press("Save");
  await see("Not saved: mend");
  expectRefusal(400);
  await page.reload();
  await see("drfat", page.getByRole("list", { name: "Findings" }));
  await inspect("workflow-errors");
  await type("Source", NOTES);
  await host.api.updateWorkflow({ name: "notes", body: `${NOTES}# Edited elsewhere.\n` });
  await press("Save");
  await see("its file has changed meanwhile");
  await press("Save");
  await see("input gate", card("Graph"));
  await see("Wait for your approval");
  await see("Draft release notes", page.locator(".page-header"));
  assert.equal((await host.api.getWorkflow({ name: "notes" })).source, NOTES);
  await inspect("workflow");
});

test("a run lights its graph, and waits on the board for its form", async () => {
  const release = model.hold("## Fixed\n\n- `retry` gives up after its tries.\n- Sign-in survives a reload.");
  await press("Run");
  await press("Start the run");
  await step("draft", "running");
  await step("save", "ahead");
  release();
  await step("review", "waiting");
  await step("draft", "done");
  await see("Sign-in survives a reload.", card("Waiting at review"));
  await inspect("run-gate");

  await host.api.createWorkflow({ body: NIGHTLY });
  for await (const event of host.api.runWorkflow({ name: "nightly" })) assert.ok(event.type);
  await host.api.registerSession({ body: { kind: "external", name: "Build the documentation", harness: "make" } });
  await visit("/app/board");
  await see("Build the documentation", card("Under way"));
  assert.deepEqual(await main.getByRole("heading", { level: 2 }).allInnerTexts(), [
    "Needs you",
    "Under way",
    "Parked",
    "Finished",
  ]);
  await see("Make retry() give up after its tries", card("Finished"));
  await inspect("board");
  await follow("Answer", card("Needs you"));
  await step("draft", "done");
  await page.getByLabel("Verdict").selectOption("ship");
  await page.getByLabel("Copies").fill("3");
  await page.getByLabel("Loud").selectOption("true");
  await press("Continue");
  await step("save", "waiting");
  await press("Approve");
  await step("save", "done");
  await see("Changes approved", card("Receipt"));
  assert.match(host.read("NOTES.md"), /reload\. 3 true$/);
  await inspect("run-done");
});

test("a scheduled run is run now, paused, resumed and cancelled", async () => {
  const release = model.hold("All quiet.");
  await follow("Board");
  await press("Run now", card("Parked"));
  await until(async () => (await host.api.getRun({ id: "r2" })).progress?.step === "look");
  await press("Pause");
  await see("pauses after this step");
  release();
  await press("Resume");
  await follow("nightly", card("Parked"));
  await see("Report: All quiet.");
  await press("Cancel");
  await press("Cancel the run");
  await see("Cancelled", card("Receipt"));
  await follow("Workflows");
  await see("Cancelled", card("Latest runs"));
  await inspect("workflows");
});

test("a past task shows its answer and its receipt", async () => {
  await visit("/app/board/t2");
  await see(HOSTILE, card("Answer"));
  await see("2,200 in, 140 out", card("Receipt"));
  await inspect("task");
});

test("streams that stay open never take all of the browser's connections", async () => {
  const step = `id = "save"\ntool = "write_file"\nargs = { path = "stamp.txt", content = "stamped" }`;
  await host.api.createWorkflow({ body: `[ensemble]\nname = "stamp"\n[[step]]\n${step}\n` });
  await follow("Tasks");
  for (const name of ["First", "Second", "Third", "Fourth"]) {
    model.hold("Never said.");
    await type("What should the agent do?", name);
    await press("Start");
    await card(name).waitFor();
  }
  await type("What should the agent do?", "Fifth");
  await press("Start");
  await see("4 tasks are running in this tab");
  await follow("Workflows");
  await follow("stamp");
  await press("Run");
  await press("Start the run");
  await see("waits for your review");
  await press("Approve");
  await see("Approved:");
  assert.equal(host.read("stamp.txt"), "stamped");
});
