// Stands in for the Go extension: it attaches gopls with its hints and lenses on.

import * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  // Tests wait for this to know that start-up extensions have been loaded.
  const item = vscode.window.createStatusBarItem();
  item.text = "gopls";
  item.show();
  if (!vscode.workspace.isTrusted) {
    return;
  }
  client = new LanguageClient(
    "gopls",
    { command: "gopls" },
    {
      documentSelector: [{ scheme: "file", language: "go" }],
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: {
        analysisProgressReporting: false,
        codelenses: { test: true },
        hints: { parameterNames: true },
      },
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
