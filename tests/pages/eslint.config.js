// Lint rules for the pages' scripts and for their tests. Paths are from the top of the checkout.
import js from "@eslint/js";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write", "srcdoc"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-eval": "error" } },
  {
    files: ["host/assets/pages/*.js", "host/src/games/*/assets/*.js"],
    languageOptions: { sourceType: "script", ecmaVersion: 2022 },
    rules: {
      // The files are joined into one script, so only the type check can tell what is defined.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Text must stay text: use make()." }))],
      "no-restricted-globals": ["error", "fetch", "XMLHttpRequest", "WebSocket"],
    },
  },
  {
    files: ["tests/pages/*.js"],
    languageOptions: { globals: { process: "readonly", URL: "readonly", document: "readonly", navigator: "readonly" } },
  },
];
