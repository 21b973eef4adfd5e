import { CloseAction, LanguageClient, type ErrorHandler, type InitializeParams } from "vscode-languageclient/node";

import { showError } from "./questions";

/** The library's client, with linecost's capabilities and its own way of reporting faults. */
export class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { linecost: { gutters: true, lists: true } };
  }

  /** Only logs. The library's notifications come several to a fault, and let links in their text through. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const standard = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (error, message, count) => standard.error(error, message, count),
      closed: async () => {
        const result = await standard.closed();
        if (result.action === CloseAction.DoNotRestart) {
          showError('the server keeps ending. The "linecost server" output says why.');
        }
        return result;
      },
    };
  }
}
