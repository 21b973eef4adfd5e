import * as vscode from "vscode";

import type { Server } from "./server";

/** Collects what the profiled programs print, and how each run ended. */
export class RunOutput implements vscode.Disposable {
  private readonly channel = vscode.window.createOutputChannel("linecost");
  private readonly listeners: vscode.Disposable[];
  private atLineStart = true;

  constructor(server: Server) {
    this.listeners = [
      server.on("linecost/runOutput", ({ text }) => this.append(text)),
      server.on("linecost/didFinishRun", ({ status, message }) => {
        const outcome = message.startsWith(status) ? message : `${status}: ${message}`;
        this.append(`${this.atLineStart ? "" : "\n"}[linecost] ${outcome}\n\n`);
      }),
    ];
  }

  show(): void {
    this.channel.show(true);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.channel).dispose();
  }

  private append(text: string): void {
    this.channel.append(text);
    this.atLineStart = text.endsWith("\n");
  }
}
