import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

import { bundle, pack, packageExtension, repositoryRoot } from "../../scripts/vsix";
import { eventually, patienceMs } from "./eventually";
import { findTools } from "./tools";
import { Workbench } from "./workbench";

const quietSettings = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

const goplsManifest = {
  name: "gopls",
  publisher: "linecost-test",
  version: "0.0.1",
  engines: { vscode: "^1.91.0" },
  main: "./extension.cjs",
  activationEvents: ["onStartupFinished"],
  capabilities: { untrustedWorkspaces: { supported: true } },
};

/** A real VS Code in a temporary folder, with the packaged extension, gopls and a copy of the example. */
export class Sandbox {
  private readonly tools = findTools();
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "linecost-vscode-")));
  readonly project = join(this.root, "wordfreq");
  readonly linecostHome = join(this.root, "linecost-home");
  /** The server as it was packaged. */
  readonly binary = join(this.root, "staging/bin/linecost");
  private readonly cleanUps: (() => Promise<unknown>)[] = [];

  async install(): Promise<void> {
    cpSync(join(repositoryRoot, "testdata/wordfreq"), this.project, { recursive: true });
    const [linecost, gopls] = [join(this.root, "linecost.vsix"), join(this.root, "gopls.vsix")];
    await packageExtension(join(this.root, "staging"), linecost);
    await bundle(join(import.meta.dirname, "gopls-extension.ts"), join(this.root, "gopls"));
    pack(join(this.root, "gopls"), goplsManifest, gopls);
    const [node, args] = this.codeServer("--install-extension", linecost, "--install-extension", gopls);
    execFileSync(node, args, { env: this.environment(), timeout: patienceMs });
    writeJSON(join(this.root, "data/User"), "settings.json", quietSettings);
  }

  /** In a remote window, which this is, the settings of the workspace's machine. */
  setMachineSettings(settings: object): void {
    writeJSON(join(this.root, "data/Machine"), "settings.json", settings);
  }

  setWorkspaceSettings(settings: object): void {
    writeJSON(join(this.project, ".vscode"), "settings.json", settings);
  }

  /** Opens the project, untrusted if asksForTrust is set. */
  async open({ asksForTrust = false, width = 1400, height = 1000 } = {}): Promise<Workbench> {
    const host = await this.serve(asksForTrust ? [] : ["--disable-workspace-trust"]);
    const browser = await chromium.launch({
      executablePath: this.tools.chromium,
      args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.cleanUps.push(() => browser.close());
    const page = await browser.newPage({ viewport: { width, height } });
    page.setDefaultTimeout(patienceMs);
    // Without the authority, VS Code takes the file for another and draws no diagnostics.
    const payload = JSON.stringify([["openFile", `vscode-remote://${host}${this.project}/wordfreq.go`]]);
    await page.goto(`http://${host}/?${new URLSearchParams({ folder: this.project, payload }).toString()}`);
    return new Workbench(page);
  }

  async remove(): Promise<void> {
    for (const cleanUp of this.cleanUps.reverse()) {
      await cleanUp();
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  private async serve(flags: string[]): Promise<string> {
    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--ignore-last-opened"];
    const [node, args] = this.codeServer("--bind-addr", "127.0.0.1:0", "--auth", "none", ...offline, ...flags);
    // In a process group of its own, it can be ended with all that it starts.
    const child = spawn(node, args, { env: this.environment(), detached: true, stdio: ["ignore", "pipe", "pipe"] });
    await once(child, "spawn");
    const exited = once(child, "exit");
    const endGroup = () => {
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
        process.kill(-child.pid, "SIGKILL");
      }
    };
    process.once("exit", endGroup);
    this.cleanUps.push(() => {
      endGroup();
      return exited;
    });
    let log = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data: Buffer) => (log += data.toString()));
    }
    return eventually(() => {
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(log)?.[1];
      assert.ok(host, `code-server has not started:\n${log}`);
      return host;
    });
  }

  private codeServer(...args: string[]): [string, string[]] {
    const entry = join(this.tools.codeServer, "share/code-server/out/node/entry.js");
    const folders = ["--user-data-dir", join(this.root, "data"), "--extensions-dir", join(this.root, "extensions")];
    return [join(this.tools.codeServer, "bin/node"), [entry, ...folders, ...args]];
  }

  private environment(): NodeJS.ProcessEnv {
    // Go finds these through the XDG folders, and would start again with no settings and a cold cache.
    const go = execFileSync("go", ["env", "-json", "GOCACHE", "GOENV"], { encoding: "utf8" });
    return {
      ...process.env,
      ...(JSON.parse(go) as NodeJS.ProcessEnv),
      LINECOST_HOME: this.linecostHome,
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: join(this.root, "xdg/config"),
      XDG_DATA_HOME: join(this.root, "xdg/data"),
      XDG_CACHE_HOME: join(this.root, "xdg/cache"),
      // Otherwise extensions get the PATH of a login shell, and not this one.
      VSCODE_CLI: "1",
      // In VS Code's own terminal, this would send the arguments to that window.
      VSCODE_IPC_HOOK_CLI: undefined,
    };
  }
}

function writeJSON(folder: string, name: string, value: object): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), JSON.stringify(value));
}
