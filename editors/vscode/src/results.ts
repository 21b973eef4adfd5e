import * as vscode from "vscode";

import { isOnDisk, setContext } from "./context";
import type { Sessions } from "./protocol";
import type { Server } from "./server";
import { messageOf } from "./text";

export interface Listing extends Sessions {
  /** The file whose workspace was listed. */
  uri?: string;
}

const noSessions: Listing = { workspace: "", sessions: [] };

/** Holds the sessions of the workspace that the user is in, for the side view and the status bar. */
export class Results implements vscode.Disposable {
  current = noSessions;
  /** The file last worked in. It stays while a report or a panel has the focus. */
  uri: string | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];
  private newestRefresh = 0;

  constructor(private readonly server: Server) {
    this.follow(vscode.window.activeTextEditor);
    this.listeners = [
      server.onDidChangeResults(() => void this.refresh()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
    ];
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.changed).dispose();
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (editor && isOnDisk(editor.document) && editor.document.uri.toString() !== this.uri) {
      this.uri = editor.document.uri.toString();
      void this.refresh();
    }
  }

  private async refresh(): Promise<void> {
    const refresh = ++this.newestRefresh;
    const listing = await this.list(this.uri);
    if (refresh === this.newestRefresh) {
      this.current = listing;
      setContext("hasResults", listing.shown !== undefined);
      this.changed.fire();
    }
  }

  private async list(uri: string | undefined): Promise<Listing> {
    try {
      if (this.server.isRunning) {
        return { ...(await this.server.request("linecost/sessions", { uri })), uri };
      }
    } catch (error) {
      this.server.log.error(`Cannot list the sessions: ${messageOf(error)}`);
    }
    return noSessions;
  }
}
