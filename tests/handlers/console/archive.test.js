// The archive's views, which sign in by the web credential.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { HOSTILE, launch, openTab } from "./browser.js";
import { startHost, TOKEN } from "./host.js";
import { claudeLog, longTurns, text } from "./logs.js";

const CAUSE = `The upload test is flaky because \`server[0]\` shares a port.

| Run | Port | Result |
|---|---|---|
| 1 | 8080 | passed |
| 2 | 8080 | refused |

Ask for a **free** port instead:

\`\`\`js
server.listen(0);
\`\`\``;

const browser = await launch();
const host = await startHost("--auth-token", TOKEN);
const { page, main, signIn, visit, see, press, follow, type, card, inspect, expectRefusal } = await openTab(
  browser,
  host,
);
const hits = main.locator(".results > li");
after(() => browser.close().then(host.stop));

host.write(
  "logs/app/upload.jsonl",
  claudeLog("upload", [
    ["user", "Why does the upload test fail now and then?"],
    [
      "assistant",
      [
        text("I will run it a few times."),
        { type: "tool_use", id: "call-1", name: "Bash", input: { command: "npm test -- upload" } },
      ],
    ],
    ["user", [{ type: "tool_result", tool_use_id: "call-1", is_error: true, content: "ECONNREFUSED 127.0.0.1:8080" }]],
    ["assistant", [text(CAUSE)]],
  ]),
);
host.write(
  "logs/app/upload/subagents/agent-a1.jsonl",
  claudeLog(
    "upload",
    [
      ["user", "List every fixed port"],
      ["assistant", [text("Only 8080.")]],
    ],
    { isSidechain: true, agentId: "a1" },
  ),
);
host.write(
  "logs/site/markup.jsonl",
  claudeLog(
    "markup",
    [
      ["user", `Is ${HOSTILE} flaky?`],
      ["assistant", [text(HOSTILE)]],
    ],
    { daysAgo: 2, cwd: "/work/site" },
  ),
);
const bombs = [
  "1. ".repeat(16_000),
  `${"a|".repeat(4000)}\n${"-|".repeat(4000)}\n${"a\n".repeat(500)}`,
  "*a ".repeat(16_000),
];
host.write(
  "logs/site/bombs.jsonl",
  claudeLog(
    "bombs",
    bombs.map((bomb) => ["user", bomb]),
    { daysAgo: 200, cwd: "/work/site" },
  ),
);
host.write("logs/app/long.jsonl", claudeLog("long", longTurns(5000), { daysAgo: 100 }));
for (let day = 1; day <= 26; day++)
  host.write(
    `logs/app/chore-${day}.jsonl`,
    claudeLog(`chore-${day}`, [["user", `Daily chore ${day}`], ...longTurns(2 + ((day * 7) % 12))], { daysAgo: day }),
  );
host.run("archive", "import", `${host.root}/logs`);
host.write(`${host.home}/prices.toml`, "[test-model]\ninput = 3\noutput = 15\n");

test("the overview opens without the token", async () => {
  const stranger = await openTab(browser, host);
  await stranger.visit("/");
  await stranger.see("Why does the upload test fail", stranger.card("Latest"));
  const [cookie] = await stranger.page.context().cookies();
  assert.equal(cookie.name, "polylogue_web_credential");
  await stranger.page.close();

  await signIn();
  await follow("Overview");
  await see("Sessions by origin");
  await inspect("archive");
});

test("a search highlights its hits, narrows by a facet, and can be saved", async () => {
  await page.getByRole("searchbox").fill("flaky");
  await page.keyboard.press("Enter");
  await see("2 results");
  assert.deepEqual(await main.locator("mark").allInnerTexts(), ["flaky", "flaky"]);
  await see("server[0]");
  await inspect("search");
  await follow(/^app/, card("Narrow by"));
  await see("1 result");
  await press("Save this search");
  await press("Save");
  await see("Saved.");
  await follow("Search");
  await follow("flaky", card("Saved searches"));
  await see("1 result");
});

test("the reader renders Markdown, folds tool calls, and keeps marks and notes", async () => {
  await follow("Why does the upload test fail", hits);
  await see("refused", page.locator("[data-reveal]").getByRole("table"));
  assert.equal(await page.getByText("ECONNREFUSED").count(), 0);
  await page.getByText("npm test -- upload").click();
  await see("ECONNREFUSED 127.0.0.1:8080");
  await press("Star");
  await page.getByRole("button", { name: "Star", exact: true, pressed: true }).waitFor();
  await press("Note on the message");
  await type("Note", `Fixed on main. ${HOSTILE}`);
  await press("Save");
  await see("Fixed on main.", page.locator(".note"));
  await press("Add a tag");
  await type("Tag", "tests");
  await press("Add");
  await see("tests", card("Tags"));

  await visit("/s/claude-code-session:upload");
  await see(HOSTILE, page.getByRole("article").first());
  await page.getByRole("button", { name: "Star", exact: true, pressed: true }).waitFor();
  assert.doesNotMatch(await page.getByRole("article").last().innerText(), /test-model/);
  await inspect("reader");
  await follow("List every fixed port", card("Lineage"));
  await see("Only 8080.");
  await visit("/app/sessions/claude-code-session:markup");
  await see(HOSTILE, page.getByRole("article").last());
  await inspect("reader-hostile");
  await visit("/s/claude-code-session:bombs");
  await see("*a *a", page.getByRole("article"));
  assert.equal(await page.locator(".prose.verbatim").count(), bombs.length);
});

test("a query's rows, its counts and its faults are shown", async () => {
  await follow("Search");
  await follow("actions where");
  await see("npm test -- upload", hits);
  await follow("Why does the upload test fail", hits);
  await see("ECONNREFUSED 127.0.0.1:8080", page.locator("[data-reveal]"));
  await follow("Search");
  await see("Ways to ask");
  await inspect("search-start");
  await follow("group by tool");
  await see("Actions by tool");
  await visit("/app/search?q=messages+where+colour:red");
  await see("colour", page.getByRole("alert"));
  expectRefusal(400);
  await inspect("search-fault");
});

test("the list pages, and signs in again when the credential is lost", async () => {
  await follow("Sessions");
  await see("30 sessions");
  await inspect("sessions");
  await page.context().clearCookies();
  await press("Show more");
  await see("Question 0 of many", hits);
  assert.equal(await hits.count(), 30);
  expectRefusal(401);
});

test("a transcript of 5,000 messages is read a page at a time", async () => {
  await follow("Question 0 of many");
  await see("Answer 1, in");
  assert.equal(await page.getByRole("article").count(), 50);
  await page.keyboard.press("End");
  await see("Answer 99, in");
  await follow("Go to the end");
  await see("Answer 4999, in");
  await press("Show earlier messages (4,950)");
  await see("Question 4900 of many");
});

test("usage and health", async () => {
  await follow("Usage");
  await see("test-model", card("By model"));
  await see("$10.50", card("The largest sessions"));
  await inspect("usage");
  await follow("A year");
  await page.getByRole("img", { name: "The peak is 2.5M" }).waitFor();
  await follow("Health");
  await see(".jsonl", card("Source files"));
  await inspect("health");
});
