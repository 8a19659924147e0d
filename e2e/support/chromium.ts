import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type LaunchOptions } from "@playwright/test";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
  "chrome.exe",
];

/** `$CHROMIUM`, or a Chromium or Chrome on the PATH, or else Playwright's own, installed now if need be. */
export function launchOptions(): LaunchOptions {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM || onPath;
  if (executablePath) return { executablePath };
  if (!existsSync(chromium.executablePath()))
    execSync("npx playwright install chromium", { stdio: "inherit" });
  return {};
}
