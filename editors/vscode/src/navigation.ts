import * as vscode from "vscode";

import { isOnDisk } from "./context";
import { annotationsOf } from "./decorations";
import { adjacentHotLine } from "./heat";
import type { Place, SessionRef } from "./protocol";
import { mention } from "./questions";
import type { Server } from "./server";

/** Opens a profiled line where it is now. */
export async function openPlace(
  server: Server,
  place: SessionRef & Place,
  options?: vscode.TextDocumentShowOptions,
): Promise<void> {
  const { uri, line, exact } = await server.request("linecost/locate", place);
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  moveCursor(await vscode.window.showTextDocument(document, options), line);
  if (!exact) {
    mention("that line has changed since the run, so this is the nearest");
  }
}

export async function goToHotLine(server: Server, direction: 1 | -1): Promise<void> {
  const editor = activeFileEditor();
  const { version, lines } = await annotationsOf(server, editor.document);
  const line = adjacentHotLine(lines, editor.selection.active.line, direction);
  if (line === undefined) {
    mention("no hot lines in this file");
  } else if (version === editor.document.version) {
    moveCursor(editor, line);
  }
}

export function activeFileEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isOnDisk(editor.document)) {
    throw new Error("open a file that is saved on disk, and try again");
  }
  return editor;
}

function moveCursor(editor: vscode.TextEditor, line: number): void {
  const text = editor.document.lineAt(Math.min(line, editor.document.lineCount - 1));
  const start = new vscode.Position(text.lineNumber, text.firstNonWhitespaceCharacterIndex);
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
