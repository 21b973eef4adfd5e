// Prints how long the page takes on 100,000 distinct stacks. See docs/report.md.

import { Viewer, missing } from "./browser.js";

const LOADS = 7;

if (missing) throw new Error(missing);
const viewer = await Viewer.start();
try {
  const html = viewer.sample("large");
  const address = viewer.save(html);
  /** @type {Map<string, number[]>} */
  const times = new Map();
  for (let load = 0; load < LOADS; load++) {
    const page = await viewer.browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.goto(address);
    for (const [action, time] of await page.evaluate(timeActions)) times.set(action, [...(times.get(action) ?? []), time]);
    await page.close();
  }
  console.log(`page: ${(Buffer.byteLength(html) / 1e6).toFixed(1)} MB; Chromium ${viewer.browser.version()}; ${LOADS} loads`);
  for (const [action, list] of times) {
    const [median, slowest] = [LOADS >> 1, LOADS - 1].map((i) => list.sort((a, b) => a - b)[i].toFixed(0).padStart(5));
    console.log(`${action.padEnd(20)} median ${median} ms   slowest ${slowest} ms`);
  }
} finally {
  await viewer.stop();
}

/** Runs in the page, and times each action until the browser has rendered its result. */
async function timeActions() {
  const rendered = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const find = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
  const press = (/** @type {string[]} */ ...keys) => keys.forEach((key) => find("#flame").dispatchEvent(new KeyboardEvent("keydown", { key })));
  const search = (/** @type {string} */ value) => Object.assign(find("#search"), { value }).dispatchEvent(new Event("input"));
  await rendered();
  /** @type {[string, number][]} */
  const times = [["load", performance.now()]];
  const time = async (/** @type {string} */ name, /** @type {() => void} */ action) => {
    await rendered();
    const start = performance.now();
    action();
    await rendered();
    times.push([name, performance.now() - start]);
  };
  press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight");
  await time("zoom", () => press(" "));
  press("Escape");
  await time("search", () => search("function12"));
  search("");
  await time("change metric", () => Object.assign(find("#metric"), { selectedIndex: 1 }).dispatchEvent(new Event("change")));
  await time("invert", () => press("i"));
  await time("open line table", () => find("#lines-tab").click());
  await time("sort lines by name", () => find("#lines .header .function button").click());
  await time("scroll lines", () => find("#lines").scrollBy(0, 1_000_000));
  await time("filter lines", () => search("function12"));
  return times;
}
