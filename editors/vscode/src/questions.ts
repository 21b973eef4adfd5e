import * as vscode from "vscode";
import type { MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient/node";

import { messageOf, plain } from "./text";

/** Asks one of the server's questions. A notification's buttons would cut long names short. */
export async function askQuestion(
  { message, actions = [] }: ShowMessageRequestParams,
  withdrawn: vscode.CancellationToken,
): Promise<MessageActionItem | null> {
  const items = actions.map((action) => ({ label: plain(action.title), action }));
  // A run may ask after the user has clicked elsewhere, and must not be dropped by that.
  const picked = await vscode.window.showQuickPick(items, { title: plain(message), ignoreFocusOut: true }, withdrawn);
  return picked?.action ?? null;
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(`linecost: ${plain(messageOf(error))}`);
}

/** Says something small, without a notification to dismiss. */
export function mention(text: string): void {
  vscode.window.setStatusBarMessage(`linecost: ${plain(text)}`, 5000);
}
