import { basename } from "node:path";
import * as vscode from "vscode";

// The manifest cannot claim these: it matches in any letter case, and "build" is often a shell script.
const exactNames = ["BUILD", "BUCK"];

/** Makes Starlark of the build files that no other extension has claimed. */
export function claimBuildFiles(): vscode.Disposable {
  const seen = new WeakSet<vscode.TextDocument>();
  const claim = (document: vscode.TextDocument): void => {
    // Changing the language opens the document again, and the user may change it back.
    if (!seen.has(document) && document.languageId === "plaintext" && exactNames.includes(basename(document.fileName))) {
      void vscode.languages.setTextDocumentLanguage(document, "starlark");
    }
    seen.add(document);
  };
  vscode.workspace.textDocuments.forEach(claim);
  return vscode.workspace.onDidOpenTextDocument(claim);
}
