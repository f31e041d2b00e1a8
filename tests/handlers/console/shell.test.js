// Signing in, the keyboard, and what each view says when it has nothing to show.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, openTab } from "./browser.js";
import { startHost, TOKEN } from "./host.js";

const browser = await launch();
const host = await startHost("--auth-token", TOKEN);
after(() => Promise.all([browser.close(), host.stop()]));

test("a locked console names the way in, and takes the token", async () => {
  const { page, visit, see, press, inspect, expectRefusal } = await openTab(browser, host);
  await visit("/app/board");
  await see("The console is locked");
  await page.getByLabel("Token").fill("wrong");
  await press("Unlock");
  await see("A valid bearer token is required");
  await page.getByLabel("Token").fill(TOKEN);
  await press("Unlock");
  await see("Nothing has run yet");
  expectRefusal(401);
  await inspect("board-empty");

  await visit("/app/recorder");
  await press("Arm a rack");
  await page.getByLabel("Name").fill("app");
  await press("Arm");
  await see("The proxy has not got the new token");
  host.run("recorder", "disarm", "app");
  host.run("recorder", "purge", "app");
  await page.close();
});

test("the link of conifer open signs in once, and other tabs follow", async () => {
  const { page, signIn, see } = await openTab(browser, host);
  const urls = [];
  page.on("request", (request) => urls.push(request.url().replace(/#.*/, "")));
  await signIn();
  await see("Nothing has run yet");
  assert.equal(page.url(), `${host.url}/app/board`);
  assert.deepEqual(
    urls.filter((url) => url.includes(TOKEN) || url.includes("ticket")),
    [],
  );
  const second = await page.context().newPage();
  await second.goto(`${host.url}/app/workflows`);
  await see("No workflows yet", second);
  await page.context().close();

  const link = host.run("open", "--print");
  host.run("open", "--print");
  const late = await openTab(browser, host);
  await late.page.goto(link);
  await late.see("This link has been used or has expired");
  await late.page.close();
});

test("the keyboard reaches every view, and an empty one names the next step", async () => {
  const { page, main, signIn, see, inspect, expectRefusal } = await openTab(browser, host);
  await signIn();
  await see("Nothing has run yet");
  const steps = {
    w: "Fork a built-in one",
    c: "conifer canopy add",
    o: "conifer archive discover",
    u: "No tokens are on record",
    s: "conifer archive import PATH",
    h: "conifer archive watch PATH",
    p: "conifer observe add DIR",
    r: "conifer record --rack",
    l: "The lab is not available",
    t: "This Host has no model",
  };
  for (const [key, step] of Object.entries(steps)) {
    await page.keyboard.type(`g${key}`);
    await see(step, main);
  }
  expectRefusal(503);
  await page.keyboard.type("gb is text here");
  await page.keyboard.press("Control+Enter");
  await see("Failed", main);
  await page.goBack();
  await see("The lab is not available");
  expectRefusal(503);
  await page.keyboard.press("?");
  await see("Keyboard shortcuts", page.getByRole("dialog"));
  await inspect("shortcuts");
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await page.getByRole("searchbox").and(page.locator(":focus")).waitFor();
  await page.close();
});

test("a narrow window has the menu behind a button", async () => {
  const { page, signIn, see, press, follow } = await openTab(browser, host);
  await page.setViewportSize({ width: 380, height: 760 });
  await signIn();
  await press("Menu");
  await follow("Workflows");
  await see("No workflows yet");
  assert.equal(await page.getByRole("navigation", { name: "Views" }).count(), 0);
  await page.close();
});

test("a wrong address, a closed plane and a Host that has gone each say so", async (context) => {
  const open = await startHost();
  context.after(() => open.stop());
  const { main, visit, see, follow, inspect, expectRefusal } = await openTab(browser, open);
  await visit("/app/nowhere");
  await see("There is no such page");
  await visit("/app/board/r9");
  await see('There is no run "r9"');
  expectRefusal(404);
  await follow("Recorder");
  await see("This needs a Host with a token");
  expectRefusal(403);
  await inspect("closed");
  await follow("Board");
  await see("Nothing has run yet");
  await open.stop();
  await see("The Host is away");
  await follow("Lab");
  await see("conifer serve", main);
});
