// An installed Firefox or WebKitGTK, and what the tests do to it.
import { test as base, expect } from "@playwright/test";
import { Builder, By, Key, until, type WebDriver } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { addressOf } from "../support/page.ts";

const BROWSERS = {
  firefox: {
    driver: process.env.GECKODRIVER ?? "geckodriver",
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": { args: ["-headless"], binary: process.env.FIREFOX },
    },
  },
  webkit: {
    driver: process.env.WEBKITWEBDRIVER ?? "WebKitWebDriver",
    capabilities: { browserName: "MiniBrowser" },
  },
};

const PATIENCE = { timeout: 60_000 };

export class Browser {
  constructor(
    readonly driver: WebDriver,
    private readonly baseURL: string,
  ) {}

  /** Loads the page afresh, and from then on collects its uncaught errors. */
  async visit(address: string): Promise<void> {
    await this.driver.get("about:blank");
    await this.driver.get(new URL(address, this.baseURL).href);
    await this.driver.executeScript(`window.faults = [];
      addEventListener("error", ({ message }) => faults.push(message));
      addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));`);
  }

  async open(script: string, files?: Record<string, string>): Promise<void> {
    await this.visit(await addressOf(script, files));
  }

  /** Expects something, sooner or later, of the text of all that a selector matches. */
  text(selector: string) {
    const script =
      "return [...document.querySelectorAll(arguments[0])].map((each) => (each.innerText ?? each.textContent).trim()).join('\\n')";
    return expect.poll(() => this.driver.executeScript<string>(script, selector), PATIENCE);
  }

  /** The page may redraw the element between finding it and clicking it. */
  async click(locator: By): Promise<void> {
    await expect(() => this.driver.findElement(locator).click()).toPass(PATIENCE);
  }

  /** By position, as neither driver can click an SVG element itself. */
  async clickFigure(name: string): Promise<void> {
    const selector = `[role=treeitem][aria-label^=${name}]`;
    await this.text(selector).toContain(name);
    const [x, y] = await this.driver.executeScript<number[]>(
      `const { x, y, width, height } = document.querySelector(arguments[0]).getBoundingClientRect();
      return [x + width / 2, y + height / 2].map(Math.round);`,
      selector,
    );
    await this.driver.actions().move({ x, y }).click().perform();
  }

  /** A button, tab or menu item, by how its words begin. */
  press(name: string): Promise<void> {
    return this.click(
      By.xpath(`//button[starts-with(normalize-space(), "${name}") or @aria-label="${name}"]`),
    );
  }

  /** Types at the end of a cell, in Monaco. */
  async type(text: string, position = 0): Promise<void> {
    const editor = `(//*[contains(concat(" ", @class, " "), " monaco-box ")])[${position + 1}]/*`;
    await expect(async () => {
      await this.click(By.xpath(editor));
      await this.driver.wait(until.elementLocated(By.xpath(`${editor}[contains(@class, " focused")]`)), 2000);
    }).toPass(PATIENCE);
    await this.driver
      .actions()
      .keyDown(Key.CONTROL)
      .sendKeys(Key.END)
      .keyUp(Key.CONTROL)
      .sendKeys(text)
      .perform();
  }

  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    await this.driver.executeScript(
      `const dataTransfer = new DataTransfer();
      for (const [name, bytes] of arguments[0]) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.querySelector(".cells").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));`,
      Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]),
    );
  }
}

export const test = base.extend<{ tab: Browser }>({
  tab: async ({ baseURL }, use, { project }) => {
    const { driver: command, capabilities } = BROWSERS[project.name];
    const port = await findFreePort();
    const service = new DriverService(command, { port, loopback: true, args: [`--port=${port}`] });
    try {
      const driver = await new Builder()
        .usingServer(await service.start())
        .withCapabilities(capabilities)
        .build();
      try {
        await driver.manage().window().setRect({ width: 1440, height: 900 });
        await use(new Browser(driver, baseURL));
        expect(await driver.executeScript("return window.faults ?? []")).toEqual([]);
      } finally {
        await driver.quit();
      }
    } finally {
      await service.kill();
    }
  },
});
