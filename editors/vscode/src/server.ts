import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  RevealOutputChannelOn,
  ShowMessageRequest,
  State,
  type Executable,
  type Middleware,
  type ProgressToken,
} from "vscode-languageclient/node";

import { Client } from "./client";
import { setContext } from "./context";
import type { Notifications, Requests, SessionRef } from "./protocol";
import { askQuestion, showError } from "./questions";
import { section, settingsForServer } from "./settings";
import { messageOf, plain } from "./text";

/** The one language client, for all folders and languages. It outlives restarts of the process. */
export class Server {
  readonly log = vscode.window.createOutputChannel("linecost server", { log: true });

  private readonly notified = new vscode.EventEmitter<{ method: string; params: unknown }>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when results may differ, which includes the server starting or ending. */
  readonly onDidChangeResults = this.changed.event;

  private client: Client | undefined;
  private restarting = Promise.resolve();
  private advertised: string[] = [];
  private readonly activeRuns = new Set<ProgressToken>();
  private readonly configurationListener = vscode.workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(`${section}.server_path`)) {
      void this.restart();
    } else if (event.affectsConfiguration(section) && this.isRunning) {
      // The server then asks for each folder's settings.
      this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings: null }).catch(showError);
    }
  });

  constructor(
    private readonly bundledPath: string,
    private readonly showReport: (ref: SessionRef) => Promise<void>,
  ) {}

  get isRunning(): boolean {
    return this.client?.state === State.Running;
  }

  /** Starts the server, after ending any earlier one. A failure is shown, not thrown. */
  restart(): Promise<void> {
    this.restarting = this.restarting.then(async () => {
      await this.stopClient();
      await this.startClient();
    });
    return this.restarting;
  }

  async shutDown(): Promise<void> {
    this.configurationListener.dispose();
    await this.restarting;
    await this.stopClient();
    this.log.dispose();
  }

  async request<M extends keyof Requests>(method: M, params: Requests[M]["params"]): Promise<Requests[M]["result"]> {
    return this.runningClient().sendRequest(method, params);
  }

  async execute(command: string, argument: object): Promise<void> {
    const client = this.runningClient();
    if (!this.advertised.includes(command)) {
      throw new Error(`this server has no command ${command}`);
    }
    await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  on<M extends keyof Notifications>(method: M, handle: (params: Notifications[M]) => void): vscode.Disposable {
    return this.notified.event((sent) => {
      if (sent.method === method) {
        handle(sent.params as Notifications[M]);
      }
    });
  }

  private runningClient(): Client {
    if (!this.client || !this.isRunning) {
      throw new Error('the server is not running; run "linecost: Restart Server"');
    }
    return this.client;
  }

  private async startClient(): Promise<void> {
    const configured = vscode.workspace.getConfiguration(section).get<string>("server_path", "");
    const executable: Executable = { command: configured || this.bundledPath, args: ["serve"] };
    const client = new Client(section, "linecost", executable, {
      // Only the server knows which files it can run or has results for, and an imported profile may name any.
      documentSelector: [{ scheme: "file" }],
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      middleware: this.middleware(),
    });
    this.client = client;
    client.onDidChangeState(() => this.announceState());
    client.onRequest(ShowMessageRequest.type, askQuestion);
    client.onNotification("linecost/didChangeResults", () => this.changed.fire());
    for (const method of ["linecost/runOutput", "linecost/didFinishRun"]) {
      client.onNotification(method, (params: unknown) => this.notified.fire({ method, params }));
    }
    try {
      await client.start();
    } catch (error) {
      const advice = configured ? "Correct or remove linecost.server_path." : "Install the .vsix for this platform.";
      showError(`cannot start ${executable.command}. ${advice} (${messageOf(error)})`);
    }
    this.announceState();
  }

  private async stopClient(): Promise<void> {
    // The server answers once its runs have ended, which can take a few seconds.
    const patienceMs = 10_000;
    try {
      await this.client?.dispose(patienceMs);
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${messageOf(error)}`);
    }
  }

  private announceState(): void {
    const offered = this.client?.initializeResult?.capabilities.executeCommandProvider?.commands ?? [];
    const before = this.advertised;
    this.advertised = this.isRunning ? offered : [];
    for (const command of new Set([...before, ...this.advertised])) {
      setContext(command.replace(`${section}.`, "can."), this.advertised.includes(command));
    }
    if (!this.isRunning) {
      this.activeRuns.clear();
      setContext("running", false);
    }
    setContext("serverDown", !this.isRunning && this.client?.state !== State.Starting);
    this.changed.fire();
  }

  private middleware(): Middleware {
    return {
      executeCommand: async (command, args: unknown[], next) => {
        try {
          // The server would open the page in a browser, where a click cannot reach the editor.
          const isReport = command === "linecost.openReport";
          return (await (isReport ? this.showReport(args[0] ?? {}) : next(command, args))) as unknown;
        } catch (error) {
          showError(error);
          return undefined;
        }
      },
      provideCodeLenses: async (document, token, next) => {
        const lenses = await next(document, token);
        for (const { command } of lenses ?? []) {
          if (command) {
            command.title = plain(command.title);
          }
        }
        return lenses;
      },
      // Every line has actions, so VS Code would show its light bulb on each. They come when asked for.
      provideCodeActions: (document, range, context, token, next) =>
        context.triggerKind === vscode.CodeActionTriggerKind.Invoke ? next(document, range, context, token) : [],
      handleWorkDoneProgress: (token, step, next) => {
        if (step.kind === "end") {
          this.activeRuns.delete(token);
        } else {
          this.activeRuns.add(token);
        }
        setContext("running", this.activeRuns.size > 0);
        if (step.kind === "begin") {
          step.title = plain(step.title);
        }
        step.message &&= plain(step.message);
        next(token, step);
      },
      workspace: {
        configuration: ({ items }) =>
          items.map(({ scopeUri }) => {
            const folder = scopeUri === undefined ? null : vscode.Uri.parse(scopeUri);
            return settingsForServer(vscode.workspace.getConfiguration(undefined, folder));
          }),
      },
    };
  }
}
