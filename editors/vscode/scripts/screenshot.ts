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
  await code.goToLine(30);
  await code.page.mouse.move(600, 0);
  await code.rows("Hottest Lines").first().waitFor();
  await eventually(async () => assert.match((await code.line("MustCompile")).text, /str:.*%/));
  await code.page.screenshot({ path: join(repositoryRoot, "docs/images/vscode.png") });
} finally {
  await sandbox.remove();
}
