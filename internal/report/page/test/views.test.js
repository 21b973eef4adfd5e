import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { Viewer, eventually, missing } from "./browser.js";

describe("the tables and the source", { skip: missing }, () => {
  /** @type {Viewer} */
  let viewer;
  before(async () => (viewer = await Viewer.start()));
  after(() => viewer.stop());

  it("sorts and filters functions", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    const names = async () => (await report.rows("functions")).map((row) => row.split(" | ").at(-2));
    await report.showTab("Functions");
    await eventually(() => report.selectedRow("functions"), "~65.0 ms 65% | ~65.0 ms 65% | sort.Strings | sort.go:100");
    await report.page.getByRole("button", { name: "Total cpu" }).press("Enter");
    await eventually(names, ["main", "sort.Strings", "parse", "render"]);
    await report.press("Enter");
    await eventually(names, ["render", "parse", "sort.Strings", "main"]);
    assert.equal(await report.text('#functions [aria-sort="ascending"]'), "Total cpu");
    await report.page.locator("#functions-view").getByLabel("Your code only").check();
    await eventually(names, ["render", "parse", "main"]);
    await report.page.getByLabel("Search").fill("REN");
    await eventually(names, ["render"]);
    assert.equal(await report.text("#functions-view [role=status]"), "1 of 4 functions");
  });

  it("marks lines as the terminal does, and leads to their source by keyboard", async (t) => {
    const report = await viewer.open(t, viewer.sample("focused"));
    await report.page.getByRole("tab", { name: "Flame graph" }).press("ArrowRight");
    await report.press("ArrowRight");
    await eventually(() => report.rows("lines"), [
      "40.0 ms 40% | 40.0 ms 40% | 3 | main.go:10 | parse | sort.Strings(words)",
      "20.0 ms 20% | 20.0 ms 20% | 3 | main.go:9 | parse | words := split(text)",
      "~20.0 ms 20% | ~20.0 ms 20% | 1,200 | main.go:11 | parse | count++",
      "20.0 ms? 20% | 20.0 ms? 20% | 1,200 | main.go:12 | parse | total += count",
    ]);
    await report.press("Tab", "Tab", "Tab", "End", "ArrowUp", "Enter");
    await eventually(() => report.selectedRow("source"), "~20.0 ms | 20% | ×1.2k | 11 | count++");
  });

  it("shows the parts of a library that ran, and visits hot lines in turn", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    await report.showTab("Source");
    await report.page.locator("#source").press("Home");
    for (const line of [/^~60.0 ms \| 67% \| 4 \|/, /^~40.0 ms \| 67% \| 10 \|/]) {
      await report.press("n");
      await eventually(() => report.selectedRow("source"), line);
    }
    await report.page.getByLabel("File").selectOption("1");
    await eventually(() => report.selectedRow("source"), "~65.0 ms | 100% | 104 | library line 104");
    assert.deepEqual(await report.rows("source", ".skipped"), ["⋯ | 93 lines", "⋯ | 90 lines"]);
    await report.page.getByLabel("Search").fill("line 107");
    await report.press("Enter");
    await eventually(() => report.selectedRow("source"), "107 | library line 107");
  });

  it("opens coverage on the source, with a shape for each state", async (t) => {
    const report = await viewer.open(t, viewer.sample("coverage"));
    await eventually(() => report.rows("source", ":has(.mark.hit)"), ["×7 | 4 | parse(read())"]);
    const shapes = await report.page.locator("#source .mark").evaluateAll((marks) =>
      marks.map((mark) => {
        const { clipPath, backgroundImage } = getComputedStyle(mark);
        return `${mark.ariaLabel}: ${clipPath !== "none" ? "cross" : backgroundImage !== "none" ? "half disc" : "disc"}`;
      }),
    );
    assert.deepEqual(shapes, ["hit: disc", "missed: cross", "partial: half disc"]);
    await report.page.getByRole("button", { name: "Next uncovered" }).click();
    await eventually(() => report.selectedRow("source"), "9 | words := split(text)");
    await report.showTab("Functions");
    await eventually(() => report.selectedRow("functions"), "0% 0 of 1 | parse | main.go:8");
    await report.showTab("Flame graph");
    assert.match(await report.text("#flame-note"), /linecost run --mode time-flame/);
  });

  it("opens a run with no figures on its duration", async (t) => {
    const report = await viewer.open(t, viewer.sample("none"));
    await report.page.getByText("2.00 s (measured)").waitFor();
    assert.deepEqual(await report.page.getByRole("tab").allTextContents(), ["Flame graph", "Run"]);
  });

  it("opens a failed run on its error, and never as zero cost", async (t) => {
    const report = await viewer.open(t, viewer.sample("failed"));
    await eventually(() => report.selectedRow("source"), "17 | flush()undefined: flush");
    assert.equal(await report.text("#notes"), "failed the build failed build-error main.go:17 undefined: flush");
    assert.equal(await report.text("#legend"), "time: none recorded");
    assert.doesNotMatch(await report.text("#run-view"), /0 ns/);
  });

  it("shows warnings, findings and cost with no line", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"));
    assert.match(await report.text("#notes"), /^warning too few samples.* hot-line main.go:10 This line takes 40%/);
    assert.match(await report.text("#legend"), /~10.0 ms \(10%\) has no source line/);
    await report.page.getByRole("button", { name: "main.go:16" }).click();
    await eventually(() => report.selectedRow("source"), /\| 16 \| if wide/);
  });

  it("holds 100,000 stacks, with only the rows in sight in the document", async (t) => {
    const report = await viewer.open(t, viewer.sample("large"));
    await report.page.getByLabel("Inverted").check();
    // Every frame of the second row is too narrow to draw, and a click picks one out.
    await report.page.locator("#flame").click({ position: { x: 600, y: 23 } });
    await eventually(async () => (await report.picture())[1], /^function\d+ \| ~/);
    await report.page.getByLabel("Search").fill("function9999");
    await report.press("Enter");
    await report.find("function9999");
    await report.press("Escape");
    await report.showTab("Lines");
    await report.page.getByRole("button", { name: "Function" }).click();
    await report.page.locator("#lines").press("End");
    await eventually(() => report.selectedRow("lines"), /function9999$/);
    assert.ok(Number(await report.page.locator("#lines").getAttribute("aria-rowcount")) > 99_000);
    assert.ok((await report.rows("lines")).length < 50);
  });
});
