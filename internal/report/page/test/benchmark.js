// Prints how long the page takes on 100,000 distinct stacks. See docs/report.md.

import { loadavg } from "node:os";
import { Viewer, missing } from "./browser.js";

/** @import { Page } from "playwright-core" */

const LOADS = 7;

/** @type {Map<string, {elapsed: number, cpu: number}[]>} */
const times = new Map();

if (missing) throw new Error(missing);
const viewer = await Viewer.start();
try {
  const html = viewer.sample("large");
  const address = viewer.save(html);
  for (let load = 0; load < LOADS; load++) await timeActions(address);
  console.log(`page ${(Buffer.byteLength(html) / 1e6).toFixed(1)} MB, Chromium ${viewer.browser.version()}, load average ${loadavg()[0]}`);
  console.log(`medians of ${LOADS} loads    elapsed  main thread`);
  for (const [action, list] of times) {
    console.log(action.padEnd(20), median(list.map(({ elapsed }) => elapsed)), "   ", median(list.map(({ cpu }) => cpu)));
  }
} finally {
  await viewer.stop();
}

/** @param {string} address */
async function timeActions(address) {
  const page = await viewer.browser.newPage({ viewport: { width: 1400, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const threadTime = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN);
  };
  const time = async (/** @type {string} */ name, /** @type {() => Promise<unknown>} */ action) => {
    await rendered(page);
    const cpuBefore = await threadTime();
    const start = performance.now();
    await action();
    await rendered(page);
    const elapsed = performance.now() - start;
    times.set(name, [...(times.get(name) ?? []), { elapsed, cpu: (await threadTime()) - cpuBefore }]);
  };
  const { keyboard } = page;
  const click = (/** @type {string} */ selector) => page.dispatchEvent(selector, "click");

  await time("load", () => page.goto(address));
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.press("#flame", key);
  await time("zoom", () => keyboard.press("Space"));
  for (const key of ["Escape", "/"]) await keyboard.press(key);
  await time("search", () => keyboard.insertText("function12"));
  await keyboard.press("Escape");
  await page.focus("#metric");
  await time("change metric", () => keyboard.press("ArrowDown"));
  await page.focus("#flame");
  await time("invert", () => keyboard.press("i"));
  await time("open line table", () => click("#lines-tab"));
  await time("sort lines by name", () => click("#lines .header .function button"));
  await page.focus("#lines");
  await time("scroll to last line", () => keyboard.press("End"));
  await keyboard.press("/");
  await time("filter lines", () => keyboard.insertText("function12"));
  await page.close();
}

/** @param {Page} page */
function rendered(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}

/** @param {number[]} list */
function median(list) {
  return `${list.sort((a, b) => a - b)[list.length >> 1].toFixed(0).padStart(5)} ms`;
}
