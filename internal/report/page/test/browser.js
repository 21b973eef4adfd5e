// Starts Chromium on pages of sample sessions, and reads what they draw.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** How long to wait for something that should happen. It is not a measure of speed. */
export const PATIENCE = 60_000;
export const root = fileURLToPath(new URL("../../../..", import.meta.url));

const chromiumPath = findProgram("chromium", "chromium-browser", "google-chrome");

/** Why these tests cannot run here, if they cannot. */
export const missing = (!chromiumPath && "chromium is not on PATH") || (!findProgram("go") && "go is not on PATH");
if (missing && process.env.LINECOST_TEST_ALL === "1") throw new Error(`${missing} (and LINECOST_TEST_ALL=1 forbids skipping)`);

/** @param {string[]} names */
function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const suffix = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name + suffix))).find(existsSync);
}

/** A browser, and a scratch folder for its pages. */
export class Viewer {
  folder = mkdtempSync(path.join(tmpdir(), "linecost-page-"));

  /** @param {Browser} browser */
  constructor(browser) {
    this.browser = browser;
  }

  static async start() {
    const args = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
    return new Viewer(await chromium.launch({ executablePath: chromiumPath, args }));
  }

  async stop() {
    await this.browser.close();
    rmSync(this.folder, { recursive: true });
  }

  /**
   * Builds one of the module's commands once, and returns what it prints.
   * @param {string} command its folder
   * @param {string[]} args
   */
  run(command, ...args) {
    const binary = path.join(this.folder, `${path.basename(command)}.exe`);
    if (!existsSync(binary)) execFileSync("go", ["build", "-o", binary, command], { cwd: root });
    const env = { ...process.env, LINECOST_HOME: path.join(this.folder, "home") };
    return execFileSync(binary, args, { cwd: root, env, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
  }

  /**
   * Returns what test/pages prints for a name.
   * @param {string} name
   */
  sample(name) {
    return this.run("./internal/report/page/test/pages", name);
  }

  /**
   * Saves a page, and returns its address.
   * @param {string} html
   */
  save(html) {
    const file = path.join(this.folder, "report.html");
    writeFileSync(file, html);
    return pathToFileURL(file).href;
  }

  /**
   * Opens a page for one test, which fails on any error, policy violation or request.
   * @param {import("node:test").TestContext} test
   * @param {string} html
   * @param {BrowserContextOptions & {inEditor?: boolean}} options
   */
  async open(test, html, { inEditor = false, ...options } = {}) {
    const page = await this.browser.newPage({ viewport: { width: 1200, height: 800 }, ...options });
    page.setDefaultTimeout(PATIENCE);
    const address = this.save(html);
    const report = new ReportPage(page);
    page.on("pageerror", (error) => report.problems.push(String(error)));
    page.on("console", (message) => report.problems.push(message.text()));
    page.on("request", (request) => request.url() !== address && report.problems.push(`a request for ${request.url()}`));
    test.after(async () => {
      await page.close();
      assert.deepEqual(report.problems, []);
    });
    await page.addInitScript(observe, inEditor);
    await page.goto(address);
    return report;
  }
}

/**
 * @typedef {object} Observed
 * @property {{text: string, x: number, y: number, bold: boolean}[]} labels those now on the canvas
 * @property {unknown[]} messages those posted to the editor
 */

/**
 * Runs in the page before its own script.
 * @param {boolean} inEditor
 */
function observe(inEditor) {
  /** @type {Observed} */
  const observed = { labels: [], messages: [] };
  Object.assign(globalThis, { observed });
  if (inEditor) Object.assign(globalThis, { acquireVsCodeApi: () => ({ postMessage: observed.messages.push.bind(observed.messages) }) });
  document.addEventListener("securitypolicyviolation", (event) => console.error(`violated ${event.effectiveDirective}`));
  const drawing = CanvasRenderingContext2D.prototype;
  const { fillText, scale } = drawing;
  // Each picture starts by setting its scale.
  drawing.scale = function (x, y) {
    observed.labels = [];
    scale.call(this, x, y);
  };
  drawing.fillText = function (text, x, y) {
    observed.labels.push({ text, x, y, bold: this.font.includes("bold") });
    fillText.call(this, text, x, y);
  };
}

/** An open report, as a person sees it. */
export class ReportPage {
  /** @type {string[]} */
  problems = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @returns {Promise<Observed>} */
  observed() {
    return this.page.evaluate(() => Reflect.get(globalThis, "observed"));
  }

  /** Returns the flame graph's labels, a string for each row. */
  async picture() {
    const { labels } = await this.observed();
    const rows = [...new Set(labels.map(({ y }) => y))];
    return rows.map((row) => labels.flatMap(({ text, y }) => (y === row ? text : [])).join(" | "));
  }

  /**
   * Returns where a frame's label starts on the canvas.
   * @param {string} name
   */
  async find(name) {
    const label = async () => (await this.observed()).labels.find(({ text }) => text.startsWith(name));
    await eventually(async () => (await label()) !== undefined, true);
    const { x = 0, y = 0 } = (await label()) ?? {};
    return { x, y };
  }

  /**
   * @param {string} name
   * @param {"Shift"[]} modifiers
   */
  async clickFrame(name, modifiers = []) {
    await this.page.locator("#flame").click({ position: await this.find(name), modifiers });
  }

  /**
   * Returns the red, green and blue of a frame.
   * @param {string} name
   */
  async colourOf(name) {
    const { x, y } = await this.find(name);
    return this.colourAt(x - 2, y);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  colourAt(x, y) {
    return this.page.locator("#flame").evaluate((canvas, at) => {
      // Chromium warns of repeated reads from one canvas.
      const copy = new OffscreenCanvas(1, 1).getContext("2d");
      if (canvas instanceof HTMLCanvasElement) copy?.drawImage(canvas, -at.x, -at.y);
      return [...(copy?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? [])];
    }, { x, y });
  }

  /** @param {string} selector */
  async text(selector) {
    return ((await this.page.locator(selector).textContent()) ?? "").replace(/\s+/g, " ").trim();
  }

  /**
   * Returns the rows of a list that are in the document, a string for each.
   * @param {string} list its id
   * @param {string} filter a selector
   */
  rows(list, filter = "") {
    return this.page.locator(`#${list} .rows .row${filter}`).evaluateAll((rows) => {
      return rows.map((row) => [...row.children].flatMap((cell) => cell.textContent?.trim() || []).join(" | "));
    });
  }

  /** @param {string} list */
  async selectedRow(list) {
    return (await this.rows(list, '[aria-selected="true"]'))[0];
  }

  /** @param {string} name */
  async showTab(name) {
    await this.page.getByRole("tab", { name }).click();
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }
}

/**
 * Waits until a reading equals, or matches, what is expected.
 * @param {() => Promise<unknown>} read
 * @param {unknown} expected
 */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(25)) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(String(actual), expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
