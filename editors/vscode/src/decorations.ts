import * as vscode from "vscode";

import { isOnDisk, setContext } from "./context";
import { heatLevelOf, heatLevels, type HeatLevel } from "./heat";
import type { Annotation, Annotations, CoverageState } from "./protocol";
import type { Server } from "./server";
import { section } from "./settings";
import { messageOf } from "./text";

const coverageStates: CoverageState[] = ["hit", "partial", "missed"];

/** Meanwhile VS Code moves what is drawn along with the text. */
const typingPauseMs = 100;

interface Layer {
  type: vscode.TextEditorDecorationType;
  isHeat: boolean;
  includes(annotation: Annotation): boolean;
}

/** Draws heat colours and coverage gutters in every visible editor. */
export class Decorations implements vscode.Disposable {
  private readonly layers: Layer[];
  private readonly listeners: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;
  private newestRefresh = 0;

  constructor(
    private readonly server: Server,
    media: vscode.Uri,
  ) {
    this.layers = [...heatLevels.map(heatLayer), ...coverageStates.map((state) => coverageLayer(state, media))];
    this.listeners = [
      server.onDidChangeResults(() => this.refreshAfter(0)),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refreshAfter(0)),
      vscode.window.onDidChangeActiveTextEditor(() => this.refreshAfter(0)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isOnDisk(document)) {
          this.refreshAfter(typingPauseMs);
        }
      }),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.listeners, ...this.layers.map((layer) => layer.type)).dispose();
  }

  private refreshAfter(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.newestRefresh++;
      const active = vscode.window.activeTextEditor;
      if (!active || !isOnDisk(active.document)) {
        setContext("canRunFile", false);
      }
      for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => isOnDisk(document))) {
        void this.refresh(editor, this.newestRefresh);
      }
    }, delayMs);
  }

  private async refresh(editor: vscode.TextEditor, refresh: number): Promise<void> {
    const { version, lines, modes } = await this.annotationsOrNone(editor.document);
    // Lines of another version would be drawn in the wrong place. The edit has asked again.
    if (refresh !== this.newestRefresh || version !== editor.document.version) {
      return;
    }
    if (editor === vscode.window.activeTextEditor) {
      setContext("canRunFile", modes.length > 0);
    }
    const showsHeat = vscode.workspace.getConfiguration(section, editor.document.uri).get<boolean>("heat_colors");
    for (const layer of this.layers) {
      const drawn = layer.isHeat && !showsHeat ? [] : lines.filter((annotation) => layer.includes(annotation));
      editor.setDecorations(
        layer.type,
        drawn.map(({ line }) => new vscode.Range(line, 0, line, 0)),
      );
    }
  }

  private async annotationsOrNone(document: vscode.TextDocument): Promise<Annotations> {
    const none = { version: document.version, lines: [], modes: [] };
    try {
      return this.server.isRunning ? await annotationsOf(this.server, document) : none;
    } catch (error) {
      this.server.log.debug(`No annotations for ${document.uri.toString()}: ${messageOf(error)}`);
      return none;
    }
  }
}

export function annotationsOf(server: Server, document: vscode.TextDocument): Promise<Annotations> {
  return server.request("linecost/annotations", { textDocument: { uri: document.uri.toString() } });
}

/** The edge grows with the heat, so that levels differ by more than hue. */
function heatLayer(level: HeatLevel): Layer {
  const mark = new vscode.ThemeColor(`linecost.${level.name}Mark`);
  const type = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(`linecost.${level.name}Background`),
    borderColor: mark,
    borderStyle: "solid",
    borderWidth: `0 0 0 ${level.edgePixels}px`,
    overviewRulerColor: mark,
    overviewRulerLane: vscode.OverviewRulerLane.Center,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  return { type, isHeat: true, includes: (annotation) => heatLevelOf(annotation) === level };
}

function coverageLayer(state: CoverageState, media: vscode.Uri): Layer {
  const icon = (theme: string) => ({ gutterIconPath: vscode.Uri.joinPath(media, `${state}-${theme}.svg`) });
  const type = vscode.window.createTextEditorDecorationType({
    light: icon("light"),
    dark: icon("dark"),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  return { type, isHeat: false, includes: (annotation) => annotation.coverage === state };
}
