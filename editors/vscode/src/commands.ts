// The palette's commands. Their names differ from the server's, which the
// language client registers itself.

import * as vscode from "vscode";

import { annotationsOf } from "./decorations";
import { activeFileEditor, goToHotLine, openPlace } from "./navigation";
import type { Place, SessionRef } from "./protocol";
import { showError } from "./questions";
import type { ReportPanel } from "./report-panel";
import type { Results } from "./results";
import type { RunOutput } from "./run-output";
import type { Server } from "./server";
import { SessionItem } from "./side-view";
import { switchShown } from "./switcher";
import { plain } from "./text";

interface Parts {
  server: Server;
  results: Results;
  report: ReportPanel;
  output: RunOutput;
}

export function registerCommands({ server, results, report, output }: Parts): vscode.Disposable {
  const sessionOf = (item: unknown): SessionRef => (item instanceof SessionItem ? item.ref : { uri: results.uri });
  const handlers: Record<string, (argument: unknown) => Promise<void> | void> = {
    profileFunction: () => server.execute("linecost.run", atCursor()),
    profileInMode: () => profileInMode(server),
    profileWithDriver: () => server.execute("linecost.run", { ...atCursor(), choose: true }),
    profileFolder: () => server.execute("linecost.run", activeFolder()),
    showCoverage: () => server.execute("linecost.run", { ...activeFolder(), mode: "coverage" }),
    rerunSession: (item) => server.execute("linecost.rerun", sessionOf(item)),
    cancelRuns: () => server.execute("linecost.cancel", {}),
    stopRuns: () => server.execute("linecost.stop", {}),
    clearResults: () => server.execute("linecost.clear", { uri: results.uri }),
    switchSession: () => switchShown(server, results.current, ["session"]),
    switchMetric: () => switchShown(server, results.current, ["metric"]),
    switchSessionOrMetric: () => switchShown(server, results.current, ["metric", "session"]),
    showReport: (item) => report.show(sessionOf(item)),
    importFile: () => importFile(server, results.uri),
    useAsBaseline: (item) => server.execute("linecost.setBaseline", sessionOf(item)),
    nextHotLine: () => goToHotLine(server, 1),
    previousHotLine: () => goToHotLine(server, -1),
    openPlace: (place) => openPlace(server, place as SessionRef & Place),
    showOutput: () => output.show(),
    restartServer: () => server.restart(),
  };
  const registrations = Object.entries(handlers).map(([name, handle]) =>
    vscode.commands.registerCommand(`linecost.${name}`, async (argument: unknown) => {
      try {
        await handle(argument);
      } catch (error) {
        showError(error);
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}

function atCursor(): object {
  const { document, selection } = activeFileEditor();
  const { line, character } = selection.active;
  return { uri: document.uri.toString(), position: { line, character } };
}

function activeFolder(): object {
  return { uri: vscode.Uri.joinPath(activeFileEditor().document.uri, "..").toString() };
}

async function profileInMode(server: Server): Promise<void> {
  const target = atCursor();
  const { modes } = await annotationsOf(server, activeFileEditor().document);
  if (modes.length === 0) {
    throw new Error("there is nothing to run in this file");
  }
  const items = modes.map((mode) => ({ label: plain(mode), mode }));
  const picked = await vscode.window.showQuickPick(items, { title: "linecost: which mode?" });
  if (picked) {
    await server.execute("linecost.run", { ...target, mode: picked.mode });
  }
}

async function importFile(server: Server, uri: string | undefined): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: "Import a profile", openLabel: "Import" })) ?? [];
  if (file) {
    await server.execute("linecost.import", { uri, path: file.fsPath });
  }
}
