import type { WorkspaceConfiguration } from "vscode";

export const section = "linecost";

/** The server would refuse these as unknown. "trace" belongs to the language client library. */
export const clientOnlyKeys = ["server_path", "heat_colors", "trace"];

/**
 * Returns the settings that the user wrote. Defaults are left out, since they
 * would override linecost.toml. A misspelt key is sent, so that the server can
 * name the one that was meant.
 */
export function settingsForServer(all: Pick<WorkspaceConfiguration, "get" | "inspect">): Record<string, unknown> {
  const layers = all.inspect<Record<string, unknown>>(section);
  const written = { ...layers?.globalValue, ...layers?.workspaceValue, ...layers?.workspaceFolderValue };
  const keys = Object.keys(written).filter((key) => !clientOnlyKeys.includes(key));
  return Object.fromEntries(keys.map((key) => [key, all.get(`${section}.${key}`)]));
}
