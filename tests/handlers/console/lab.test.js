// The lab, on the model that TINY_MODEL names.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { HOSTILE, launch, openTab } from "./browser.js";
import { startHost, TOKEN } from "./host.js";

const browser = await launch();
const host = await startHost("--auth-token", TOKEN, "--model", process.env.TINY_MODEL, "--threads", "1");
const { page, main, signIn, see, press, follow, type, card, inspect, expectRefusal } = await openTab(browser, host);
const skip = (await host.api.hostInfo()).enforcement !== "kernel" && "there is no sandbox";
after(() => browser.close().then(host.stop));

test("an op is picked from the graph, edited, registered, bound and measured", { skip }, async () => {
  await signIn("lab");
  await main.getByText("Layer 1").click();
  const layer = page.getByRole("group", { name: "Layer 1" }).locator("svg");
  await layer.waitFor();
  await inspect("lab");
  await layer.locator("a", { hasText: "soft_max" }).click();

  const stub = await page.getByLabel("Source").inputValue();
  await type("Source", `/* ${HOSTILE} */\nint broken = nowhere;\n${stub}`);
  await press("Register");
  await see("int broken = nowhere;", page.locator(".editor-line.error"));
  expectRefusal(400);
  await type("Source", stub);
  await press("Register");
  await press("Bind");
  await see("Bound my_soft_max.");
  const { slots } = await host.api.listParts();
  assert.deepEqual(
    slots.filter(({ binding }) => binding).map(({ id }) => id),
    ["blk.1.soft_max.0"],
  );
  await press("Check parity");
  await see("Parity holds");
  await press("Run the bench");
  await see(/\d\.\d\d times as fast/);
  await page.evaluate(() => window.scrollTo(0, 0));
  await inspect("kernel");

  await follow("Lab");
  await see("1 bound", card("Ops"));
  await press("Unbind all");
  await see("The built-in kernels are in charge again.");
  assert.equal(
    (await host.api.listParts()).slots.some(({ binding }) => binding),
    false,
  );
});
