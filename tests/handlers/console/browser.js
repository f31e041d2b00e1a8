// The console in Chromium, with the checks that every view must pass.
import axe from "axe-core";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";

/** If any of this became markup, there would be an element of the class `hostile`. */
export const HOSTILE = `<img class=hostile src=x onerror=alert(1)>"'</textarea><b class=hostile>`;

const WIDE = { width: 1280, height: 800 };
const NARROW = { width: 380, height: 760 };

export function launch() {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

async function seriousFindings(page, options) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(
    (it) => window.axe.run({ ...it, preload: false, resultTypes: ["violations"] }),
    options,
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}: ${node.failureSummary}`));
}

/** CONIFER_SCREENSHOTS names a folder for pictures of each view. */
async function photograph(page, name) {
  const folder = process.env.CONIFER_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}

export async function openTab(browser, host) {
  const context = await browser.newContext({ viewport: WIDE, locale: "en-US", reducedMotion: "reduce" });
  const page = await context.newPage();
  const main = page.getByRole("main");
  let complaints = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  page.on("request", (request) => request.url().startsWith(host.url) || complaints.push(`asked for ${request.url()}`));

  return {
    page,
    main,
    signIn: (view = "board") => page.goto(host.run("open", view, "--print")),
    visit: (path) => page.goto(host.url + path),
    see: (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor(),
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).first().click(),
    follow: (name, within = page) => within.getByRole("link", { name }).first().click(),
    type: (label, text) => page.getByRole("textbox", { name: label, exact: true }).fill(text),
    card: (title) => page.locator(".card", { has: page.getByRole("heading", { name: title }) }),

    /** Chromium logs every refused request, and a test that asks for a refusal says so here. */
    expectRefusal(status) {
      const others = complaints.filter((text) => !text.includes(`responded with a status of ${status}`));
      assert.notEqual(others.length, complaints.length, `nothing was refused with ${status}`);
      complaints = others;
    },

    /** No error, no markup from text, no serious finding in light or dark, and no sideways scrolling when narrow. */
    async inspect(name) {
      await main.and(page.locator(":not([aria-busy])")).waitFor();
      assert.equal(await page.locator(".hostile").count(), 0);
      await photograph(page, name);
      assert.deepEqual(await seriousFindings(page, {}), []);
      await page.emulateMedia({ colorScheme: "dark" });
      await photograph(page, `${name}.dark`);
      assert.deepEqual(await seriousFindings(page, { runOnly: ["color-contrast"] }), []);
      await page.emulateMedia({ colorScheme: "light" });
      await page.setViewportSize(NARROW);
      await photograph(page, `${name}.narrow`);
      assert.ok(
        (await page.evaluate(() => document.documentElement.scrollWidth)) <= NARROW.width,
        `${name} is too wide`,
      );
      await page.setViewportSize(WIDE);
      assert.deepEqual(complaints.splice(0), []);
    },
  };
}
