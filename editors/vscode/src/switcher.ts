import * as vscode from "vscode";

import { sessionDetail, sessionTitle } from "./labels";
import { mention } from "./questions";
import type { Listing } from "./results";
import type { Server } from "./server";
import { plain } from "./text";

interface Choice extends vscode.QuickPickItem {
  /** What to send to linecost.select. A heading has none. */
  selection?: { session?: string; metric?: string };
}

const choicesOf = { metric: metricChoices, session: sessionChoices };

/** Asks which session or metric the hints should show. */
export async function switchShown(server: Server, listing: Listing, kinds: (keyof typeof choicesOf)[]): Promise<void> {
  const choices = kinds.flatMap((kind): Choice[] => {
    const group = choicesOf[kind](listing);
    return group.length > 0 ? [{ label: `${kind}s`, kind: vscode.QuickPickItemKind.Separator }, ...group] : [];
  });
  const subject = kinds.join(" or ");
  if (choices.length === 0) {
    mention(`no ${subject} to switch to; profile something first`);
    return;
  }
  const picked = await vscode.window.showQuickPick(choices, {
    title: `linecost: which ${subject} should be shown?`,
    matchOnDescription: true,
  });
  if (picked) {
    await server.execute("linecost.select", { uri: listing.uri, ...picked.selection });
  }
}

function metricChoices({ costs }: Listing): Choice[] {
  return (costs?.metrics ?? []).map((metric) => ({
    label: ticked(plain(metric), metric === costs?.metric),
    selection: { metric },
  }));
}

function sessionChoices({ workspace, sessions, shown }: Listing): Choice[] {
  const choices = sessions
    .filter(({ status }) => status !== "unreadable")
    .map((session) => ({
      label: ticked(sessionTitle(session, workspace), session.id === shown?.session),
      description: sessionDetail(session),
      selection: { session: session.id },
    }));
  const newest = { label: ticked("Newest results", false), description: "each function's latest run", selection: {} };
  return choices.length > 0 ? [...choices, newest] : [];
}

function ticked(label: string, isCurrent: boolean): string {
  return `$(${isCurrent ? "check" : "blank"}) ${label}`;
}
