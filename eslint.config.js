import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  // The framework examples import libraries that only .ci/frameworks installs.
  { ignores: ["dist", "**/.venv", "examples/frameworks"] },
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-undef": "off", // The type checker knows the globals.
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      // With noUncheckedIndexedAccess, `!` is how a hot loop says that an index is in range.
      "@typescript-eslint/no-non-null-assertion": "off",
    },
  },
  {
    // In AssemblyScript an enum is a plain integer, as is every word that is read from memory.
    files: ["wasm/**"],
    rules: { "@typescript-eslint/no-unsafe-enum-comparison": "off" },
  },
  {
    // An event handler is usually one call, whose result nobody reads.
    files: ["web/console/**"],
    rules: { "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }] },
  },
  {
    files: ["test/**", "*.js", "*.cjs"],
    extends: [typescript.configs.disableTypeChecked],
  },
  {
    // Tests need no annotations, and JavaScript files carry theirs in JSDoc.
    files: ["test/**", "**/*.js", "*.cjs"],
    rules: { "@typescript-eslint/explicit-function-return-type": "off" },
  },
);
