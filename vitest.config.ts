import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.{ts,tsx}", "examples/**/*.test.ts"],
    // Test files share no mutable state, and loading the compiler once halves the run.
    isolate: false,
    maxWorkers: "100%",
    testTimeout: 60_000,
  },
});
