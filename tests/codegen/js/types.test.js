import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { generate, generateZoo, scratch, source, typeErrors } from "./support.js";

const corpus = join(source, "../shared/corpus/openapi");

test("the types take what the contract allows, and refuse the rest", () => {
  const usage = join(generateZoo(), "usage.mts");
  copyFileSync(join(source, "tests/codegen/js/zoo_usage.mts"), usage);
  assert.equal(typeErrors(usage), "");
});

test("other people's contracts load and pass tsc", { skip: !existsSync(corpus) && "there is no corpus" }, async () => {
  const modules = readdirSync(corpus).map((file, i) => join(generate(join(corpus, file), `api${i}`), `api${i}`));
  assert.ok(modules.length > 0);
  for (const [i, module] of modules.entries()) assert.ok(`Api${i}Client` in (await import(`${module}.js`)));
  assert.equal(typeErrors(...modules.map((module) => `${module}.d.ts`)), "");
});

test("pages that the operation cannot have are reported with their line", () => {
  const zoo = readFileSync(join(source, "tests/codegen/js/zoo.yaml"), "utf8");
  const faults = [
    ["items_property: rows", "items_property: next", /:\d+:9: error: a page has no list called "next"/],
    ["cursor_parameter: after", "cursor_parameter: before", /error: the operation has no parameter called "before"/],
    ["iterator: visits", "response_schemas: [Nope]\n        iterator: visits", /error: this names no schema/],
  ];
  for (const [right, wrong, complaint] of faults) {
    writeFileSync(join(scratch, "broken.yaml"), zoo.replace(right, wrong));
    assert.throws(() => generate(join(scratch, "broken.yaml"), "broken"), complaint);
  }
});
