import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/support/setup.ts"],
    // Loading the source once per worker instead of once per file makes the suite several times quicker.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
