// Words for the server's JSON. Numbers are written as the server writes them in hints.

import { basename } from "node:path";

import type { Accuracy, Metric, Row, Session } from "./protocol";
import { dotted, plain } from "./text";

export function sessionTitle(session: Session, workspace: string): string {
  const target = session.target === "." ? basename(workspace) : session.target;
  return plain([session.name, session.function, target].find(Boolean) ?? session.id);
}

export function sessionDetail(session: Session, now = new Date()): string {
  return plain(
    dotted(
      session.status !== "ok" && session.status,
      session.mode,
      session.created && when(new Date(session.created), now),
      session.via && `via ${session.via}`,
    ),
  );
}

function when(date: Date, now: Date): string {
  const day = date.toDateString() === now.toDateString() ? {} : ({ month: "short", day: "numeric" } as const);
  return date.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}

/** Counts such as hits have no total, only a value of their own. */
export function costOf(row: Row, metric: Metric): { self: number; total: number } {
  const self = row.self[metric.name] ?? 0;
  return { self, total: Math.max(self, row.total[metric.name] ?? 0) };
}

/** Writes a cost and its share of the run, such as "~35.0 ms 88%". "~" is sampled, and "?" is rough. */
export function costLabel(value: number, metric: Metric, { basis = metric.basis, swamped }: Accuracy = {}): string {
  const number = valueLabel(value, metric.unit);
  const marked = basis === "sampled" ? `~${number}` : swamped ? `${number}?` : number;
  return metric.total > 0 ? `${marked} ${percent(value / metric.total)}` : marked;
}

export function valueLabel(value: number, unit: string): string {
  switch (unit) {
    case "nanoseconds":
      return threeDigits(value, [" ns", " µs", " ms", " s"]);
    case "bytes":
      return threeDigits(value, [" B", " kB", " MB", " GB", " TB"]);
    case "count":
    case "":
      return count(value);
    default:
      return `${count(value)} ${plain(unit)}`;
  }
}

function percent(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${(Math.min(share, 1) * 100).toFixed(0)}%`;
}

function threeDigits(value: number, suffixes: string[]): string {
  const [scaled, suffix] = reduce(value, suffixes);
  const size = Math.abs(scaled);
  const decimals = scaled === value || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return scaled.toFixed(decimals) + suffix;
}

function count(value: number): string {
  const [scaled, suffix] = reduce(value, ["", "k", "M", "G", "T"]);
  return scaled.toFixed(scaled !== value && Math.abs(scaled) < 9.95 ? 1 : 0) + suffix;
}

function reduce(value: number, [suffix = "", ...larger]: string[]): [number, string] {
  return larger.length > 0 && Math.abs(value) >= 999.5 ? reduce(value / 1000, larger) : [value, suffix];
}
