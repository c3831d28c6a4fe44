import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

export default defineConfig(
  { ignores: ["build/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ["src/**/*.ts", "bench/**/*.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["examples/use/**"],
    languageOptions: { globals: { console: false, document: false, process: false, require: false } },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  {
    // The core must bundle for browsers.
    files: ["src/**/*.ts"],
    ignores: ["src/node/**", "src/cli/**", "src/workers/node*.ts"],
    rules: { "no-restricted-imports": ["error", { patterns: ["node:*"] }] },
  },
);
