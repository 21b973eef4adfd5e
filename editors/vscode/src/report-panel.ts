import * as vscode from "vscode";

import { openPlace } from "./navigation";
import type { Place, SessionRef } from "./protocol";
import { showError } from "./questions";
import type { Server } from "./server";
import { plain } from "./text";

/** Shows the server's report page, one session at a time, beside the code. */
export class ReportPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private showing: SessionRef = {};
  private readonly listener: vscode.Disposable;

  constructor(private readonly server: Server) {
    // A page that was opened on a run's first result would otherwise never get the refined one.
    this.listener = server.on("linecost/didFinishRun", ({ session }) => {
      if (this.panel && session !== undefined && session === this.showing.session) {
        this.reload().catch(showError);
      }
    });
  }

  async show({ uri, session }: SessionRef): Promise<void> {
    const page = await this.server.request("linecost/reportPage", { uri, session });
    this.showing = { uri, session: page.session };
    this.panel?.reveal(this.panel.viewColumn);
    this.panel ??= this.createPanel();
    this.panel.title = plain(page.title);
    // The page brings its own content security policy.
    this.panel.webview.html = page.html;
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }

  private async reload(): Promise<void> {
    const page = await this.server.request("linecost/reportPage", this.showing);
    if (this.panel && page.session === this.showing.session) {
      this.panel.webview.html = page.html;
    }
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel("linecost.report", "linecost", vscode.ViewColumn.Beside, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [],
      // Otherwise the zoom and the search are lost whenever another tab covers the page.
      retainContextWhenHidden: true,
    });
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: unknown) => {
      if (isOpenMessage(message)) {
        const place = { ...this.showing, file: message.file, line: message.line };
        // The page keeps the focus, or its Backspace to zoom out would edit the code.
        const options = { viewColumn: columnOtherThan(panel.viewColumn), preserveFocus: true };
        openPlace(this.server, place, options).catch(showError);
      }
    });
    return panel;
  }
}

function isOpenMessage(message: unknown): message is Place {
  const { type, file, line } = (message ?? {}) as Record<string, unknown>;
  return type === "open" && typeof file === "string" && Number.isInteger(line);
}

/** Source must not cover the page that was clicked. */
function columnOtherThan(taken: vscode.ViewColumn | undefined): vscode.ViewColumn {
  const other = vscode.window.tabGroups.all.find((group) => group.viewColumn !== taken);
  return other?.viewColumn ?? vscode.ViewColumn.Beside;
}
