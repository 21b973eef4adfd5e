import * as vscode from "vscode";

/** Sets a key for the manifest's "when" clauses. */
export function setContext(key: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `linecost.${key}`, value);
}

export function isOnDisk(document: vscode.TextDocument): boolean {
  return document.uri.scheme === "file";
}
