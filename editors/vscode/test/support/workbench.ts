import assert from "node:assert/strict";
import { basename, dirname, join } from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";

import { extensionRoot } from "../../scripts/vsix";
import { eventually } from "./eventually";

export interface DrawnLine {
  number: number;
  /** The code with its inlay hints. */
  text: string;
  /** The name of the icon in the gutter, such as "missed-dark". */
  gutter?: string;
  /** The colour behind the line. */
  tint?: string;
}

/** Works VS Code as a user would, and reads what it draws. */
export class Workbench {
  constructor(readonly page: Page) {}

  /** The editor in the first group. */
  get editor(): Locator {
    return this.page.locator(".editor-group-container .monaco-editor").first();
  }

  get report(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  get statusItem(): Locator {
    return this.page.locator('[id="linecost.linecost.status"]');
  }

  lenses(title: string | RegExp): Locator {
    return this.editor.locator(".codelens-decoration a:visible", { hasText: title });
  }

  /** Clicks the lens in the row just above some code. */
  async clickLens(title: string, code: string): Promise<void> {
    await eventually(async () => {
      const line = await this.editor.locator(".view-line", { hasText: code }).boundingBox();
      for (const lens of await this.lenses(title).all()) {
        const box = await lens.boundingBox({ timeout: 2000 });
        if (line && box && box.y < line.y && line.y - box.y < 1.5 * line.height) {
          return lens.click({ timeout: 5000 });
        }
      }
      assert.fail(`there is no lens "${title}" above ${code}`);
    });
  }

  /** Returns the visible lines, top first. Parts of a line are matched by their height on screen. */
  lines(): Promise<DrawnLine[]> {
    return this.editor.evaluate((editor) => {
      const [numbers = [], glyphs = [], overlays = []] = [".line-numbers", ".cgmr", ".view-overlays .cdr"].map((selector) =>
        [...editor.querySelectorAll(selector)].map((element) => ({
          top: Math.round(element.getBoundingClientRect().top),
          text: element.textContent,
          style: getComputedStyle(element),
          isExtensions: element.className.includes("TextEditorDecorationType"),
        })),
      );
      return [...editor.querySelectorAll(".view-line")]
        .map((line) => {
          const top = Math.round(line.getBoundingClientRect().top);
          const icon = glyphs.find((glyph) => glyph.top === top && glyph.isExtensions)?.style.backgroundImage;
          return {
            number: Number(numbers.find((number) => number.top === top)?.text),
            text: line.textContent.replace(/\s+/g, " ").trim(),
            gutter: /([a-z]+-[a-z]+)\.svg/.exec(icon ?? "")?.[1],
            tint: overlays.find((overlay) => overlay.top === top && overlay.isExtensions)?.style.backgroundColor,
          };
        })
        .sort((a, b) => a.number - b.number);
    });
  }

  async line(code: string): Promise<DrawnLine> {
    const lines = await this.lines();
    const found = lines.find(({ text }) => text.includes(code));
    assert.ok(found, `no line has ${code}:\n${lines.map(({ text }) => text).join("\n")}`);
    return found;
  }

  async cursorLine(): Promise<number> {
    return Number(await this.editor.locator(".active-line-number").innerText({ timeout: 5000 }));
  }

  /** Returns the rows of the open quick pick. */
  choices(): Promise<string[]> {
    return textsOf(this.page.locator(".quick-input-widget:visible .monaco-list-row .quick-input-list-rows"));
  }

  async choose(label: string, timeout?: number): Promise<void> {
    const rows = this.page.locator(".quick-input-widget .monaco-list-row");
    await rows.filter({ has: this.page.locator(".label-name", { hasText: label }) }).first().click({ timeout });
  }

  async typeInPalette(text: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-widget input[type=text]").fill(text, { timeout: 10_000 });
  }

  async command(title: string): Promise<void> {
    await this.pickInPalette(`>${title}`, title);
  }

  async openFile(path: string): Promise<void> {
    const name = basename(path);
    await this.pickInPalette(path, name);
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
  }

  /** Answers the file dialog, which is a quick pick in a remote window. */
  async chooseFile(path: string): Promise<void> {
    const dialog = this.page.locator(".quick-input-widget");
    await dialog.locator(".monaco-list-row", { hasText: ".." }).first().waitFor();
    await dialog.locator("input[type=text]").fill(`${dirname(path)}/`);
    await this.choose(basename(path));
  }

  async goToLine(line: number): Promise<void> {
    await this.pickInPalette(`:${line}`, `line ${line}`);
    await eventually(async () => assert.equal(await this.cursorLine(), line));
  }

  async openSideView(): Promise<void> {
    await this.page.locator('.activitybar a[aria-label="linecost"]').click();
  }

  /** Returns the rows of one list in the side view. */
  rows(title: string): Locator {
    const pane = this.page.locator(".pane", { has: this.page.locator(".pane-header", { hasText: title }) });
    return pane.locator(".monaco-list-row");
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  /** Finds a frame on the left edge of the flame graph's canvas by its tooltip, and clicks it. */
  async clickFrame(name: RegExp): Promise<void> {
    const canvas = this.report.locator("#flame");
    await eventually(async () => {
      const height = (await canvas.boundingBox())?.height ?? 0;
      for (let y = 5; y < height; y += 10) {
        const position = { x: 40, y };
        await canvas.hover({ position });
        if ((await textsOf(this.report.locator("#tooltip:visible"))).some((text) => name.test(text))) {
          return canvas.click({ position });
        }
      }
      assert.fail(`no frame matches ${name.source}`);
    });
  }

  async saveFailureScreenshot(): Promise<string> {
    const path = join(extensionRoot, "build/failure.png");
    await this.page.screenshot({ path });
    return path;
  }

  /** An open palette never learns of a command that has since become available, so it is opened afresh. */
  private async pickInPalette(text: string, label: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.typeInPalette(text);
      await this.choose(label, 10_000);
    });
  }
}

export async function textsOf(locator: Locator): Promise<string[]> {
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}
