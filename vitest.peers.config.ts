import { defineConfig } from "vitest/config";

/** Checks against outside programs. Each says that it was skipped where its program is not on PATH. */
export default defineConfig({
  test: { include: ["peers/**/*.test.ts"], testTimeout: 600_000, reporters: "verbose" },
});
