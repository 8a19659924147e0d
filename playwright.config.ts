import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/chromium.ts";

const PORT = 4179;
/** A server that is already running, to test instead of a fresh build. */
const url = process.env.PLACEMAT_URL;

export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    baseURL: url ?? `http://localhost:${PORT}/`,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: launchOptions(),
  },
  webServer: url
    ? undefined
    : {
        command: `npm run build && node dist/cli/placemat.js serve --port ${PORT}`,
        port: PORT,
        timeout: 180_000,
      },
});
