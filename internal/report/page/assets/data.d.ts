// What data.go, files.go and flame.go write. A file, metric or row of -1 is none.

export interface Data {
  metrics: Metric[];
  metric: number;
  covered: boolean;
  files: SourceFile[];
  functions: FunctionTable;
  lines: LineTable;
  findings: (Place & { severity: string; message: string })[];
  flame: Flame;
  start: Place;
}

export interface Metric {
  name: string;
  unit: string;
  basis: string;
  total: number;
  unattributed: number;
  selfOnly: boolean;
}

export interface Place {
  file: number;
  line: number;
}

export interface SourceFile {
  path: string;
  label: string;
  own: boolean;
  excerpts: { first: number; lines: string[] }[];
  lineCount: number;
  absence?: string;
}

export interface CostTable {
  file: number[];
  line: number[];
  self: number[][];
  total: number[][];
}

export interface FunctionTable extends CostTable {
  name: string[];
  coverage: Record<number, { lines_hit: number; lines_found: number } | undefined>;
}

export interface LineTable extends CostTable {
  function: number[];
  basis: Record<number, string | undefined>;
  swamped: Record<number, boolean | undefined>;
  coverage: Record<number, "hit" | "partial" | "missed" | undefined>;
}

export interface Frame extends Place {
  name: string;
  isLine?: boolean;
}

export interface Flame {
  frames: Frame[];
  frame: number[];
  up: number[];
  focused: boolean;
  leaves: number[];
  graphs: { values: number[]; fitted: boolean; note: string }[];
  absence: string;
}

declare global {
  /** Exists only in a VS Code webview. */
  function acquireVsCodeApi(): { postMessage(message: unknown): void };
}
