import { createRequire } from "node:module";

// The script beside this file, js, installs these.
const tool = createRequire(new URL("../.tools/", import.meta.url));
const [js, globals] = [tool("@eslint/js"), tool("globals")];

const runByNode = ["**/test/**", ".ci/**"];

export default [
  { ignores: [".tools/", ".ci/baseline/"] }, // the baseline of the Go package client/js is named like a script
  js.configs.recommended,
  { ignores: runByNode, languageOptions: { globals: globals.browser } },
  { files: runByNode.map((folder) => `${folder}/*.{js,mjs}`), languageOptions: { globals: globals.node } },
];
