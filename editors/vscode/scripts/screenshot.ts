// Makes the README's picture from a real run. It needs the same tools as the tests.

import assert from "node:assert/strict";
import { join } from "node:path";

import { eventually } from "../test/support/eventually";
import { Sandbox } from "../test/support/sandbox";
import { repositoryRoot } from "./vsix";

const sandbox = new Sandbox();
try {
  await sandbox.install();
  sandbox.setWorkspaceSettings({
    "workbench.colorTheme": "Default Dark Modern",
    "breadcrumbs.enabled": false,
    "editor.lightbulb.enabled": "off",
    "editor.renderLineHighlight": "none",
    "editor.matchBrackets": "never",
  });
  const code = await sandbox.open({ width: 1280, height: 520 });
  await code.openSideView();
  await code.command("linecost: Show Coverage of Package");
  await code.lenses("covered").first().waitFor();
  await code.goToLine(26);
  await code.clickLens("Profile this function", "func Top(");
  await code.lenses("via TestTop").waitFor();
  await code.page.locator(".statusbar-item", { hasText: "Profiling" }).waitFor({ state: "hidden" });
  // The cursor would hide the edge of a tinted line.
  for (let line = 26; line < 30; line++) {
    await code.page.keyboard.press("ArrowDown");
  }
  await code.page.mouse.move(600, 0);
  // VS Code redraws lenses a moment after the rest, so they may still hold the run's first result.
  await eventually(async () => {
    const total = /[\d.]+ m?s/.exec(await code.rows("Hottest Functions").first().innerText())?.[0];
    assert.equal(await code.lenses(`${total ?? "no total"} · 1 call`).count(), 1);
  });
  await eventually(async () => assert.match((await code.line("MustCompile")).text, /str:.*%/));
  await code.page.screenshot({ path: join(repositoryRoot, "docs/images/vscode.png") });
} finally {
  await sandbox.remove();
}
