// The extension only draws what the server says. The manifest keeps it from
// being loaded in an untrusted workspace.

import * as vscode from "vscode";

import { registerCommands } from "./commands";
import { Decorations } from "./decorations";
import { ReportPanel } from "./report-panel";
import { Results } from "./results";
import { RunOutput } from "./run-output";
import { Server } from "./server";
import { SideView } from "./side-view";
import { claimBuildFiles } from "./starlark";
import { createStatusBarItem } from "./status-bar";

let activeServer: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "bin/linecost.exe" : "bin/linecost");
  const server = new Server(bundled, (ref) => report.show({ uri: ref.uri ?? results.uri, session: ref.session }));
  const results: Results = new Results(server);
  const report: ReportPanel = new ReportPanel(server);
  const output = new RunOutput(server);
  context.subscriptions.push(
    results,
    report,
    output,
    new Decorations(server, vscode.Uri.joinPath(context.extensionUri, "media")),
    new SideView(server, results),
    createStatusBarItem(results),
    claimBuildFiles(),
    registerCommands({ server, results, report, output }),
  );
  activeServer = server;
  await server.restart();
}

/** VS Code waits for this, which gives the server time to end its runs. */
export async function deactivate(): Promise<void> {
  await activeServer?.shutDown();
}
