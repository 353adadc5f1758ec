// Paths are from the project's root.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/web/*.js", "web/tools/*.js"], languageOptions: { globals: globals.node } },
  // Emscripten supplies these files' globals, and the type checker knows them.
  { files: ["src/**/*.js", "tests/web/suites/*.js", "web/viewer/glue.js"], rules: { "no-undef": "off" } },
];
