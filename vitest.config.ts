import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "source", include: ["test/**/*.test.ts"], exclude: ["test/cli/**"] } },
      // The commands are tested as they are built.
      {
        extends: true,
        test: { name: "built", include: ["test/cli/**/*.test.ts"], globalSetup: "test/support/build.ts" },
      },
    ],
    setupFiles: ["test/support/setup.ts"],
    // Loading the source once per worker instead of once per file makes the suite several times quicker.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
