// One visit to a real VS Code, with gopls attached too. Each step builds on the last.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";

import { eventually } from "./support/eventually";
import { addExtraPackage } from "./support/extra-package";
import { Sandbox } from "./support/sandbox";
import { reasonToSkip } from "./support/tools";
import { textsOf, type Workbench } from "./support/workbench";

const hotCode = "regexp.MustCompile";
const timing = /[\d.]+ (ns|µs|ms|s)\?? <?\d+%/;

describe("VS Code", { skip: reasonToSkip() }, () => {
  let sandbox: Sandbox;
  let code: Workbench;
  let hasFailed = false;

  const step = (name: string, act: () => Promise<void>) => {
    it(name, async (t) => {
      if (hasFailed) {
        t.skip("an earlier step failed");
        return;
      }
      hasFailed = true;
      try {
        await act();
      } catch (error) {
        t.diagnostic(`the screen is in ${await code.saveFailureScreenshot()}`);
        throw error;
      }
      hasFailed = false;
    });
  };
  const expectLine = (text: string, pattern: RegExp) =>
    eventually(async () => assert.match((await code.line(text)).text, pattern));
  const expectCursor = (line: number) => eventually(async () => assert.equal(await code.cursorLine(), line));
  const expectStatus = (pattern: RegExp) => eventually(async () => assert.match(await code.statusItem.innerText(), pattern));
  const linecost = (...args: string[]) =>
    execFileSync(sandbox.binary, args, {
      cwd: sandbox.project,
      env: { ...process.env, LINECOST_HOME: sandbox.linecostHome },
      stdio: "pipe",
    });

  before(async () => {
    sandbox = new Sandbox();
    await sandbox.install();
    addExtraPackage(sandbox.project);
    sandbox.setWorkspaceSettings({});
    sandbox.setMachineSettings({});
    code = await sandbox.open();
  });
  after(() => sandbox.remove());

  step("a click on the lens puts timings and heat beside gopls's hints", async () => {
    await code.clickLens("Profile this function", "func Top(");
    await expectLine(hotCode, new RegExp(`\\(str: ?\`.*${timing.source} ×1\\.2k$`));
    await code.lenses("via TestTop").waitFor();
    await eventually(async () => assert.ok((await code.line(hotCode)).tint));
    assert.equal((await code.line("errors.New")).tint, undefined);
    await expectStatus(/Top · time/);
  });

  step("the hover says how the numbers were got", async () => {
    await eventually(async () => {
      await code.page.mouse.move(0, 0);
      await code.editor.getByText("MustCompile").hover();
      await code.page.locator(".monaco-hover:visible", { hasText: "hits: 1,201 (measured)" }).waitFor({ timeout: 5000 });
    });
    await code.page.mouse.move(0, 0);
  });

  step("hints and heat follow an edit above them", async () => {
    await code.goToLine(17);
    await code.page.keyboard.press("Enter");
    await code.page.keyboard.press("Enter");
    // VS Code moves drawings by itself. Leaving the file drops them, so these come from the server.
    await code.openFile("go.mod");
    await code.openFile("wordfreq.go");
    await eventually(async () => {
      const line = await code.line(hotCode);
      assert.equal(line.number, 27);
      assert.match(line.text, timing);
      assert.ok(line.tint);
    });
  });

  step("coverage draws three kinds of gutter, and keeps the timings", async () => {
    await code.clickLens("more…", "func Top(");
    await code.choose("Show coverage");
    await eventually(async () => {
      const lines = await Promise.all([hotCode, "if n < 1", "errors.New", "type Entry"].map((text) => code.line(text)));
      assert.deepEqual(lines.map(({ gutter }) => gutter?.split("-")[0]), ["hit", "partial", "missed", undefined]);
    });
    await expectLine(hotCode, timing);
    assert.doesNotMatch((await code.line("errors.New")).text, /not covered/);
    await expectStatus(/coverage/);
  });

  step("the side view switches sessions, and jumps to a line where it is now", async () => {
    await code.openSideView();
    await code.rows("Sessions").filter({ hasText: "statement" }).locator(".label-name").click();
    await expectStatus(/Top · time/);
    const row = code.rows("Hottest Lines").filter({ hasText: "regexp.MustCompile" }).filter({ hasText: timing });
    await row.click();
    await expectCursor(27);
    await code.rows("Hottest Functions").filter({ hasText: "Top" }).first().click();
    await expectCursor(21);
  });

  step("the status bar switches the metric", async () => {
    await code.statusItem.click();
    await code.choose("hits");
    await expectStatus(/Top · hits/);
    await eventually(async () => assert.match(await code.rows("Hottest Lines").first().innerText(), /8\.4k.*counts\[/s));
    await eventually(async () => assert.doesNotMatch((await code.line(hotCode)).text, timing));
  });

  // Hits are the same on every machine, unlike times.
  step("the palette moves between hot lines", async () => {
    await code.goToLine(1);
    await code.command("linecost: Go to Previous Hot Line");
    await expectCursor(30);
    await code.command("linecost: Go to Next Hot Line");
    await expectCursor(27);
    await code.command("linecost: Switch Metric…");
    await code.choose("time");
    await expectLine(hotCode, timing);
  });

  step("a click on a frame of the flame graph opens its source", async () => {
    await code.goToLine(1);
    await code.clickLens("flame graph", "func Top(");
    await code.clickFrame(/wordfreq\.go:25$/);
    await expectCursor(27);
    await code.page.locator("iframe.webview").waitFor();
    await code.page.locator(".editor-group-container").last().locator(".tab.active .codicon-close").click();
  });

  step("linecost.toml holds until the editor's settings say otherwise", async () => {
    const plainLens = code.lenses("Profile this function");
    const expectLenses = (count: number) => eventually(async () => assert.equal(await plainLens.count(), count));
    await expectLenses(2);
    writeFileSync(join(sandbox.project, "linecost.toml"), 'lenses = "off"\n');
    await expectLenses(0);
    sandbox.setWorkspaceSettings({ "linecost.lenses": "all", "linecost.heat_colors": false });
    await expectLenses(2);
    await eventually(async () => assert.equal((await code.line(hotCode)).tint, undefined));
    assert.deepEqual(await textsOf(code.notification("linecost")), []);
    rmSync(join(sandbox.project, "linecost.toml"));
  });

  step("a misspelt setting is reported", async () => {
    sandbox.setWorkspaceSettings({ "linecost.timeuot": "1s" });
    await code.notification(/nearest known key is "timeout"/).waitFor();
    sandbox.setWorkspaceSettings({});
    await eventually(async () => assert.ok((await code.line(hotCode)).tint));
    await code.command("Notifications: Clear All Notifications");
  });

  step("clearing removes hints and gutters", async () => {
    await code.command("linecost: Clear Results");
    await eventually(async () => {
      assert.deepEqual((await code.lines()).filter(({ text, gutter }) => gutter ?? timing.test(text)), []);
    });
  });

  step("gopls keeps its lenses", async () => {
    await code.openFile("wordfreq_test.go");
    await code.lenses("run test").waitFor();
    await code.lenses("Profile this function").waitFor();
  });

  step("the driver is asked for in a quick pick, and long parameter hints do not cut ours", async () => {
    await code.openFile("extra.go");
    await code.goToLine(6);
    await code.command("linecost: Profile with Another Driver…");
    await eventually(async () => assert.deepEqual((await code.choices()).sort(), ["TestWordy", "TestWordyAgain"]));
    await code.choose("TestWordyAgain");
    await code.lenses("via TestWordyAgain").waitFor();
    await expectLine("2, ", new RegExp(`millisecondsAtTheEnd: ?4\\) ?~?${timing.source}`));
  });

  step("a run shows its output and its progress, which cancels it", async () => {
    await code.command("linecost: Show Run Output");
    await code.clickLens("Profile this function", "func Endless(");
    const output = code.page.locator(".panel .view-lines");
    await output.getByText(/endless\shas\sbegun/).waitFor();
    await code.page.locator(".statusbar-item", { hasText: "Profiling Endless" }).click();
    await code.notification("Profiling Endless").getByRole("button", { name: "Cancel" }).click();
    await output.getByText(/\[linecost\]\scancelled/).waitFor();
    await code.page.keyboard.press("Escape");
  });

  step("the palette reruns a run, and stops it with a result", async () => {
    await code.command("View: Clear Output");
    const begun = code.page.locator(".panel .view-lines").getByText(/endless\shas\sbegun/);
    await begun.waitFor({ state: "hidden" });
    await code.command("linecost: Rerun");
    await begun.waitFor();
    await code.command("linecost: Stop Run and Show Result");
    await expectLine("time.Hour", timing);
    await expectStatus(/Endless · time\s*$/);
  });

  step("the palette offers the file's modes", async () => {
    await code.goToLine(6);
    await code.command("linecost: Profile in Mode…");
    await code.choose("none");
    await code.lenses(/ran in .* via TestWordyAgain/).waitFor();
  });

  step("a run in a terminal appears, and its name stays text", async () => {
    linecost("run", "--func", "Wordy", "--via", "TestWordy", "--name", "$(zap)<b>x", "extra");
    await expectStatus(/\$\u200B\(zap\)<b>x · time/);
    await code.rows("Sessions").filter({ hasText: "<b>x" }).waitFor();
  });

  step("a session file can be imported", async () => {
    const file = join(sandbox.root, "copy.linecost");
    linecost("export", "--format", "session", "-o", file);
    await code.command("linecost: Clear Results");
    await expectStatus(/no results shown/);
    await code.command("linecost: Import Profile…");
    await code.chooseFile(file);
    await code.lenses("via TestWordy ").waitFor();
  });

  step("the palette offers only what the server advertises", async () => {
    sandbox.setMachineSettings({ "linecost.server_path": join(sandbox.root, "absent") });
    await code.notification(/cannot start .*absent.*linecost\.server_path/).waitFor();
    await code.typeInPalette(">linecost: Re");
    const choices = await eventually(async () => {
      const choices = (await code.choices()).join("\n");
      assert.match(choices, /Restart Server/);
      return choices;
    });
    assert.doesNotMatch(choices, /linecost: Rerun/);
    await code.page.keyboard.press("Escape");
  });

  step("a setting names another binary", async () => {
    sandbox.setMachineSettings({ "linecost.server_path": sandbox.binary });
    await code.lenses("via TestWordy ").waitFor();
  });

  step("Starlark files get their language", async () => {
    for (const name of ["rules.bzl", "a.star", "BUILD", "BUCK", "Tiltfile"]) {
      writeFileSync(join(sandbox.project, name), "x = 1\n");
      await code.openFile(join(sandbox.project, name));
      await code.page.locator('[id="status.editor.mode"]', { hasText: "Starlark" }).waitFor();
    }
    writeFileSync(join(sandbox.project, "build"), "#!/bin/bash\n");
    await code.openFile(join(sandbox.project, "build"));
    await code.page.locator('[id="status.editor.mode"]', { hasText: "Shell Script" }).waitFor();
  });
});
