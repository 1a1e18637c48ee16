import { defineConfig } from "vitest/config";

// Run by .ci/frameworks, which installs what these need.
export default defineConfig({
  test: { include: ["test/frameworks/*.check.ts"], testTimeout: 300_000, hookTimeout: 300_000 },
});
