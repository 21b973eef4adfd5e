import * as vscode from "vscode";

import { sessionTitle } from "./labels";
import type { Results } from "./results";
import { dotted, plain } from "./text";

const longestTitle = 30;

/** Shows the session in front and its metric. It is hidden until the workspace has a session. */
export function createStatusBarItem(results: Results): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "linecost";
  item.command = "linecost.switchSessionOrMetric";
  const listener = results.onDidChange(() => {
    const { workspace, sessions, shown } = results.current;
    const session = sessions.find(({ id }) => id === shown?.session);
    const title = session ? shorten(sessionTitle(session, workspace)) : shown ? "last run" : "no results shown";
    const subject = session?.mode === "coverage" ? "coverage" : plain(shown?.metric ?? "");
    item.text = `$(flame) ${dotted(title, subject, session?.status !== "ok" && session?.status)}`;
    item.tooltip = `linecost: ${plain(shown?.label ?? title)}\nClick to switch the session or metric.`;
    if (shown || sessions.length > 0) {
      item.show();
    } else {
      item.hide();
    }
  });
  return vscode.Disposable.from(item, listener);
}

/** Keeps the end, which is the telling part of a path or a method's name. */
function shorten(title: string): string {
  return title.length > longestTitle ? `…${title.slice(1 - longestTitle)}` : title;
}
