import { posix } from "node:path";
import * as vscode from "vscode";

import { sessionDetail, sessionTitle } from "./labels";
import type { Place, Report, Row, Session, SessionRef } from "./protocol";
import type { Listing, Results } from "./results";
import type { Server } from "./server";
import { dotted, messageOf, plain } from "./text";

const rowsShown = 50;

/** A session's row. Its buttons pass it to their commands. */
export class SessionItem extends vscode.TreeItem {
  readonly ref: SessionRef;

  constructor(session: Session, listing: Listing) {
    super(sessionTitle(session, listing.workspace));
    this.ref = { uri: listing.uri, session: session.id };
    this.id = session.id;
    this.description = sessionDetail(session);
    this.tooltip = [session.id, this.description, plain(session.failure ?? "")].join("\n").trim();
    this.iconPath = sessionIcon(session, session.id === listing.shown?.session);
    if (session.status !== "unreadable") {
      this.contextValue = "linecost.session";
      this.command = { title: "Show", command: "linecost.select", arguments: [this.ref] };
    }
  }
}

function sessionIcon({ status }: Session, isShown: boolean): vscode.ThemeIcon {
  const isBroken = status === "failed" || status === "unreadable";
  const color = isBroken ? new vscode.ThemeColor("list.errorForeground") : undefined;
  return new vscode.ThemeIcon(isShown ? "eye" : isBroken ? "error" : "history", color);
}

/** A flat list in the side bar. */
class List implements vscode.TreeDataProvider<vscode.TreeItem>, vscode.Disposable {
  readonly view: vscode.TreeView<vscode.TreeItem>;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(
    id: string,
    readonly getChildren: () => vscode.ProviderResult<vscode.TreeItem[]>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  getTreeItem(item: vscode.TreeItem): vscode.TreeItem {
    return item;
  }

  refresh(): void {
    this.changed.fire(undefined);
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changed).dispose();
  }
}

interface Hottest {
  functions: vscode.TreeItem[];
  lines: vscode.TreeItem[];
  /** Says why there are no rows, if there are none. */
  whyEmpty: string;
}

/** Lists the sessions, and the hottest functions and lines of the one whose costs are shown. */
export class SideView implements vscode.Disposable {
  private readonly sessions = new List("linecost.sessions", () => this.sessionItems());
  private readonly functions: List = new List("linecost.functions", () => this.hottestItems("functions"));
  private readonly lines: List = new List("linecost.lines", () => this.hottestItems("lines"));
  private readonly listener: vscode.Disposable;
  /** Fetched once for both lists, and only if one is visible. */
  private hottest: Promise<Hottest> | undefined;

  constructor(
    private readonly server: Server,
    private readonly results: Results,
  ) {
    this.listener = results.onDidChange(() => {
      this.hottest = undefined;
      this.functions.view.description = this.lines.view.description = plain(results.current.costs?.metric ?? "");
      for (const list of [this.sessions, this.functions, this.lines]) {
        list.refresh();
      }
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.listener, this.sessions, this.functions, this.lines).dispose();
  }

  private sessionItems(): SessionItem[] {
    const listing = this.results.current;
    return listing.sessions.map((session) => new SessionItem(session, listing));
  }

  private async hottestItems(kind: "functions" | "lines"): Promise<vscode.TreeItem[]> {
    const hottest = await (this.hottest ??= this.fetchHottest(this.results.current));
    this[kind].view.message = hottest[kind].length === 0 ? hottest.whyEmpty : undefined;
    return hottest[kind];
  }

  private async fetchHottest({ uri, costs }: Listing): Promise<Hottest> {
    const none = { functions: [], lines: [], whyEmpty: "This session recorded none." };
    if (!costs?.metric) {
      return none;
    }
    try {
      const ref = { uri, session: costs.session };
      const report = await this.server.request("linecost/report", { ...ref, sort: costs.metric, limit: rowsShown, labels: true });
      return { ...none, ...reportItems(report, costs.metric, ref) };
    } catch (error) {
      return { ...none, whyEmpty: plain(messageOf(error)) };
    }
  }
}

function reportItems(report: Report, metric: string, ref: SessionRef): Pick<Hottest, "functions" | "lines"> {
  const rowItems = (row: Row, label: string, note: string): vscode.TreeItem[] => {
    if (!row.labels) {
      return [];
    }
    const { self, total, basis } = row.labels;
    // The server orders rows by their own cost, so that comes first, where long code cannot push it out.
    const item = new vscode.TreeItem(plain(dotted(self, total && `total ${total}`)));
    item.description = plain(dotted(label, note));
    item.tooltip = [`${row.file}:${row.line} when profiled`, `${metric} (${basis})`, `self ${self || "0"}`, `total ${total || self}`]
      .map(plain)
      .join("\n");
    if (row.file) {
      const place: SessionRef & Place = { ...ref, file: row.file, line: row.line };
      item.command = { title: "Open", command: "linecost.openPlace", arguments: [place] };
    }
    return [item];
  };
  return {
    functions: report.functions.flatMap((row) => rowItems(row, row.name, posix.basename(row.file))),
    // A line's number is that of the profiled text, and may have changed since.
    lines: report.lines.flatMap((row) =>
      rowItems(row, row.labels?.code ?? `${posix.basename(row.file)}:${row.line}`, row.function),
    ),
  };
}
