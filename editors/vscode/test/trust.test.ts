import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Sandbox } from "./support/sandbox";
import { reasonToSkip } from "./support/tools";

test("nothing starts until the workspace is trusted", { skip: reasonToSkip() }, async (t) => {
  const sandbox = new Sandbox();
  t.after(() => sandbox.remove());
  await sandbox.install();
  // If this were ever obeyed, no lens would appear.
  sandbox.setWorkspaceSettings({ "linecost.server_path": join(sandbox.project, "absent") });
  const code = await sandbox.open({ asksForTrust: true });

  await code.page.locator(".statusbar-item", { hasText: "gopls" }).waitFor();
  await code.editor.getByText("MustCompile").waitFor();
  assert.equal(await code.page.locator('.activitybar a[aria-label="linecost"]').count(), 0);
  assert.equal(existsSync(sandbox.linecostHome), false);

  await code.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await code.page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await code.page.locator('.activitybar a[aria-label="linecost"]').waitFor();
  await code.page.keyboard.press("Escape");
  await code.openFile("wordfreq.go");
  await code.lenses("Profile this function").first().waitFor();
  assert.equal(existsSync(sandbox.linecostHome), true);
});
