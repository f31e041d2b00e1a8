import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build*/", ".deps/", "tools/bench/http/"] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.{ts,mts}"] })),
  { files: ["codegen/**/*.js", "generated/**/*.js"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["handlers/console/**/*.js"], languageOptions: { globals: globals.browser } },
  // These hand functions to a browser.
  { files: ["tests/handlers/console/*.js", "tools/bench/console/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
];
