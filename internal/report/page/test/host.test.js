import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { formatExact, formatPercent, formatValue, shareOf } from "../assets/units.js";
import { Viewer, eventually, missing } from "./browser.js";

/** @import { ReportPage } from "./browser.js" */

const HOSTILE = `</script><!--<script>document.title='ran'</script><img src=x onerror=alert(1)>"'&amp;`;
const SHOWN = `${HOSTILE}\ufffd\ufffd\ufffd\ufffd`;

/** @param {ReportPage} report */
async function framesAreLight(report) {
  return (await report.colourOf("parse")).reduce((sum, channel) => sum + channel) > 384;
}

/** @param {ReportPage} report */
function background(report) {
  return report.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
}

describe("the page in its host", { skip: missing }, () => {
  /** @type {Viewer} */
  let viewer;
  before(async () => (viewer = await Viewer.start()));
  after(() => viewer.stop());

  it("asks the editor to open frames, rows, lines and findings", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"), { inEditor: true });
    await report.clickFrame("parse", ["Shift"]);
    await eventually(async () => (await report.picture())[2], "parse | ~60.0 ms 60%");
    await report.clickFrame("all");
    await report.clickFrame("render");
    await report.press("ArrowDown", "Enter");
    assert.equal(await report.page.locator("#source").isVisible(), false);
    await report.page.getByRole("button", { name: "main.go:10" }).click();
    await report.showTab("Lines");
    await report.page.locator("#lines").getByText("words := split(text)").click();
    await report.showTab("Source");
    await report.page.locator("#source").getByText("count++").click();
    const own = (/** @type {number} */ line) => ({ type: "open", file: "app/main.go", line });
    const library = { type: "open", file: "/go/sort/sort.go", line: 100 };
    await eventually(async () => (await report.observed()).messages, [own(15), library, own(10), own(9), own(11)]);
  });

  it("keeps hostile names as text everywhere", async (t) => {
    const report = await viewer.open(t, viewer.sample("unsafe"), { inEditor: true, viewport: { width: 2400, height: 800 } });
    await report.page.locator("#flame").hover({ position: await report.find(SHOWN) });
    assert.equal(await report.text("#tooltip b"), SHOWN);
    await report.clickFrame(SHOWN);
    assert.equal(await report.text("#frame b"), SHOWN);
    assert.equal(await report.text("h1"), SHOWN);
    assert.deepEqual((await report.observed()).messages, [{ type: "open", file: `${HOSTILE}\u2028\u202e\x1b\ufffd`, line: 1 }]);
    for (const tab of ["Functions", "Lines", "Source"]) {
      await report.showTab(tab);
      await eventually(async () => (await report.rows(tab.toLowerCase()))[0]?.includes(SHOWN), true);
    }
    assert.ok((await report.page.title()).startsWith(SHOWN));
    assert.equal(await report.page.locator("img, script").count(), 2);
    const text = await report.page.locator("body > :not(script)").allTextContents();
    assert.deepEqual(["\u2028", "\u202e", "\x1b"].filter((control) => text.join().includes(control)), []);
  });

  it("refuses a script or style that is not its own", async (t) => {
    const added = "<script>document.title = 'ran'</script><style>h1 { display: none }</style></body>";
    const report = await viewer.open(t, viewer.sample("stacks").replace("</body>", added));
    await eventually(async () => report.problems.filter((problem) => problem.startsWith("violated")).sort(), [
      "violated script-src-elem",
      "violated style-src-elem",
    ]);
    assert.notEqual(await report.page.title(), "ran");
    assert.ok(await report.page.locator("h1").isVisible());
    report.problems.length = 0;
  });

  it("follows the system's theme", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"), { colorScheme: "light" });
    assert.equal(await framesAreLight(report), true);
    assert.equal(await background(report), "rgb(255, 255, 255)");
    await report.page.emulateMedia({ colorScheme: "dark" });
    await eventually(() => framesAreLight(report), false);
    assert.equal(await background(report), "rgb(27, 29, 33)");
  });

  it("follows VS Code's theme, whatever the system's", async (t) => {
    const report = await viewer.open(t, viewer.sample("stacks"), { colorScheme: "dark", inEditor: true });
    const themes = {
      "vscode-light": true,
      "vscode-dark": false,
      "vscode-high-contrast vscode-high-contrast-light": true,
      "vscode-high-contrast": false,
    };
    for (const [classes, light] of Object.entries(themes)) {
      await report.page.evaluate((names) => (document.body.className = names), classes);
      await eventually(() => framesAreLight(report), light);
    }
    await report.page.evaluate(() => {
      document.documentElement.style.setProperty("--vscode-editor-background", "#010203");
      document.documentElement.style.setProperty("--vscode-contrastBorder", "#00ffff");
    });
    assert.equal(await background(report), "rgb(1, 2, 3)");
    await eventually(() => report.colourAt(0, 50), [0, 255, 255]);
  });

  it("fits a narrow pane", async (t) => {
    const report = await viewer.open(t, viewer.sample("focused"), { viewport: { width: 380, height: 600 } });
    for (const tab of ["Flame graph", "Functions", "Lines", "Source", "Run"]) {
      await report.showTab(tab);
      const size = () => report.page.evaluate(() => [document.documentElement.scrollWidth, document.documentElement.scrollHeight]);
      await eventually(size, [380, 600]);
    }
  });

  it("writes numbers as the terminal does", () => {
    /** @type {[number, string, ...string[]][]} */
    const rows = JSON.parse(viewer.sample("numbers"));
    assert.ok(rows.length > 0);
    for (const [value, unit, ...expected] of rows) {
      assert.deepEqual([formatValue(value, unit), formatExact(value), formatPercent(shareOf(value, 2000))], expected);
    }
  });
});
