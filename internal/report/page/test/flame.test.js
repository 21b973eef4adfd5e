import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { Viewer, eventually, missing } from "./browser.js";

const WHOLE = [
  "all | ~100 ms 100%",
  "main | ~90.0 ms 90% | (no source line)",
  "parse | ~60.0 ms 60% | render | ~30.0 ms 30%",
  "sort.Strings | ~40.0 ms 40% | sort.Strings | ~25.0 ms 25%",
];
const ZOOMED = ["all | ~100 ms 100%", "main | ~90.0 ms 90%", "render | ~30.0 ms 30%", "sort.Strings | ~25.0 ms 25%"];

describe("the flame graph", { skip: missing }, () => {
  /** @type {Viewer} */
  let viewer;
  before(async () => (viewer = await Viewer.start()));
  after(() => viewer.stop());

  it("draws frames as wide as their cost, and describes the one under the pointer", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    await eventually(() => report.picture(), WHOLE);
    const width = await report.page.locator("#flame").evaluate((canvas) => canvas.clientWidth);
    assert.equal((await report.find("render")).x - (await report.find("parse")).x, Math.round(0.6 * width));
    await report.page.locator("#flame").hover({ position: await report.find("parse") });
    await eventually(() => report.text("#tooltip"), "parse ~60.0 ms 60% of cpu, sampled; self ~20.0 ms app/main.go:8");
  });

  it("zooms on a click, and shows the source beneath", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    await report.clickFrame("render");
    await eventually(() => report.picture(), ZOOMED);
    await eventually(() => report.selectedRow("source"), "15 | func render() {");
    await report.page.getByRole("button", { name: "Reset" }).click();
    await eventually(() => report.picture(), WHOLE);
    await report.page.getByRole("button", { name: "Close" }).click();
    assert.equal(await report.page.locator("#source").isVisible(), false);
  });

  it("is fully usable by keyboard, and announces the selected frame", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    const announced = () => report.text("#frame[role=status]");
    await report.press("/", "Tab", "Tab", "ArrowDown", "ArrowDown");
    await eventually(announced, /^parse ~60.0 ms 60% of cpu, sampled/);
    await report.press("ArrowDown", "ArrowRight");
    await eventually(announced, /^sort.Strings ~25.0 ms/);
    await report.press("ArrowUp", "Space");
    await eventually(() => report.picture(), ZOOMED);
    await report.press("ArrowLeft");
    await eventually(async () => (await report.picture())[2], WHOLE[2]);
    await report.press("Enter");
    await eventually(() => report.selectedRow("source"), "8 | func parse(text string) {");
    await report.press("Backspace");
    await eventually(() => report.picture(), WHOLE);
    await report.press("i", "ArrowDown");
    await eventually(announced, /^sort.Strings ~65.0 ms 65%/);
  });

  it("inverts", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    await report.page.getByLabel("Inverted").check();
    await report.clickFrame("sort.Strings", ["Shift"]);
    await eventually(() => report.picture(), [
      "all | ~100 ms 100%",
      "sort.Strings | ~65.0 ms 65%",
      "parse | ~40.0 ms 40% | render | ~25.0 ms 25%",
      "main | ~40.0 ms 40% | main | ~25.0 ms 25%",
    ]);
  });

  it("keeps its zoom when the metric changes", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    await report.clickFrame("render", ["Shift"]);
    await report.page.getByLabel("Metric").selectOption("alloc_bytes (measured)");
    await eventually(() => report.picture(), ["all | 4.00 kB 100%", "main | 4.00 kB 100%", "render | 3.00 kB 75%", "sort.Strings | 3.00 kB 75%"]);
  });

  it("marks, sums and visits the matches of a search", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    const plain = await report.colourOf("sort.Strings");
    await report.page.getByLabel("Search").fill("STRINGS");
    await eventually(() => report.text("#flame-matches"), "~65.0 ms 65% is in matching frames");
    const { labels } = await report.observed();
    assert.deepEqual(labels.filter(({ bold, text }) => bold && !text.startsWith("~")).map(({ text }) => text), ["sort.Strings", "sort.Strings"]);
    assert.notDeepEqual(await report.colourOf("sort.Strings"), plain);
    for (const cost of [/~40.0 ms/, /~25.0 ms/, /~40.0 ms/]) {
      await report.press("Enter");
      await eventually(() => report.text("#frame"), cost);
    }
    await report.page.getByLabel("Search").fill("absent");
    await eventually(() => report.text("#flame-matches"), "No frame matches");
  });

  it("reaches frames that are too narrow or too deep to see", async (t) => {
    const report = await viewer.open(t, viewer.sample("deep"));
    for (const inverted of [false, true]) {
      await report.page.getByLabel("Inverted").setChecked(inverted);
      for (const name of ["render", "sort.Strings"]) {
        await report.page.getByLabel("Search").fill(name);
        await report.press("Enter");
        await report.find(name);
        await eventually(() => report.text("#frame b"), name);
      }
    }
  });

  it("is rooted at a profiled function, and says how each figure was got", async (t) => {
    const report = await viewer.open(t, viewer.sample("focused"), { viewport: { width: 1800, height: 800 } });
    await eventually(() => report.picture(), [
      "parse | 100 ms 100%",
      "9: words := split(text) | 20.0 ms 20% | 10: sort.Strings(words) | 40.0 ms 40% | 11: count++ | ~20.0 ms 20% | 12: total += count | 20.0 ms? 20%",
      "render | ~15.0 ms 15% | sort.Strings | ~30.0 ms 30%",
    ]);
    await report.clickFrame("12:");
    await eventually(() => report.text("#frame"), /measured, but too fast for its probe/);
    assert.match(await report.text("#legend"), /~ sampled.*\? too fast for its probe/);
  });

  it("draws a function's lines when there are no stacks", async (t) => {
    const report = await viewer.open(t, viewer.sample("counters"));
    await report.find("10: sort.Strings(words)");
    assert.match(await report.text("#flame-note"), /no call stacks.*time-flame/);
  });

  it("draws a real run", async (t) => {
    viewer.run("./cmd/linecost", "run", "--func", "Top", "testdata/wordfreq");
    const report = await viewer.open(t, viewer.run("./cmd/linecost", "export", "--format", "html"));
    await eventually(async () => (await report.picture())[0], /^Top \| .* 100%$/);
    await report.page.getByLabel("Search").fill(":= regexp.MustCompile");
    await report.press("Enter", "ArrowDown", "Enter");
    await eventually(() => report.selectedRow("source"), /×1.2k \| \d+ \| pattern := regexp.MustCompile/);
  });
});
