// The parts of docs/protocol.md that the extension uses.

export type CoverageState = "hit" | "partial" | "missed";

export interface Annotation {
  line: number;
  heat: number;
  coverage?: CoverageState;
  outdated: boolean;
  hot?: boolean;
}

export interface Annotations {
  version: number;
  modes: string[];
  lines: Annotation[];
}

export interface Session {
  id: string;
  name?: string;
  created?: string;
  mode: string;
  status: "ok" | "failed" | "cancelled" | "unreadable";
  failure?: string;
  target: string;
  function?: string;
  via: string;
}

export interface Shown {
  session: string;
  label: string;
  metric: string;
  metrics: string[];
}

export interface Sessions {
  workspace: string;
  sessions: Session[];
  shown?: Shown;
  /** The session whose metric the hints show. It differs from `shown` under a newer coverage run. */
  costs?: Shown;
}

/** A place as a session spells it: the line is 1-based, in the text that was profiled. */
export interface Place {
  file: string;
  line: number;
}

export interface Row extends Place {
  /** Absent if the row has no cost in the metric that was asked for. */
  labels?: { self: string; total: string; basis: string; code?: string };
}

export interface Report {
  functions: (Row & { name: string })[];
  lines: (Row & { function: string })[];
}

/** Picks a workspace by any file in it, and one of its sessions. */
export interface SessionRef {
  uri?: string;
  session?: string;
}

export interface Requests {
  "linecost/annotations": { params: { textDocument: { uri: string } }; result: Annotations };
  "linecost/sessions": { params: { uri?: string }; result: Sessions };
  "linecost/report": { params: SessionRef & { sort: string; limit: number; labels: true }; result: Report };
  "linecost/reportPage": { params: SessionRef; result: { session: string; title: string; html: string } };
  "linecost/locate": { params: SessionRef & Place; result: { uri: string; line: number; exact: boolean } };
}

export interface Notifications {
  "linecost/didChangeResults": object;
  "linecost/runOutput": { runId: string; text: string };
  "linecost/didFinishRun": { runId: string; status: string; session?: string; message: string };
}
