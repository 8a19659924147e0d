import { defineConfig } from "@playwright/test";
import usual from "./playwright.config.ts";

/** Playwright drives only its own builds of Firefox and WebKit. Here it runs the tests, and WebDriver the browsers. */
export default defineConfig({
  ...usual,
  testDir: "e2e/webdriver",
  testMatch: "*.webdriver.ts",
  workers: 1,
  timeout: 180_000,
  projects: [{ name: "firefox" }, { name: "webkit" }],
});
