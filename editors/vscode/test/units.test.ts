import assert from "node:assert/strict";
import { test } from "node:test";
import type { WorkspaceConfiguration } from "vscode";

import { adjacentHotLine, heatLevelOf } from "../src/heat";
import { costLabel, sessionTitle, valueLabel } from "../src/labels";
import { settingsForServer } from "../src/settings";
import { plain } from "../src/text";

test("numbers are written as in hints", () => {
  const cases: [number, string, string][] = [
    [0, "nanoseconds", "0 ns"],
    [999, "nanoseconds", "999 ns"],
    [9_720, "nanoseconds", "9.72 µs"],
    [999_600, "nanoseconds", "1.00 ms"],
    [35_020_934, "nanoseconds", "35.0 ms"],
    [7_200e9, "nanoseconds", "7200 s"],
    [201_000, "bytes", "201 kB"],
    [7, "count", "7"],
    [1_201, "count", "1.2k"],
    [12_008, "cycles", "12k cycles"],
  ];
  for (const [value, unit, want] of cases) {
    assert.equal(valueLabel(value, unit), want);
  }
});

test("a cost says how it was got, and is never rounded to 0%", () => {
  const time = { name: "time", unit: "nanoseconds", basis: "measured", total: 1000 };
  assert.equal(costLabel(880, time), "880 ns 88%");
  assert.equal(costLabel(1, time, { basis: "sampled" }), "~1 ns <1%");
  assert.equal(costLabel(10, time, { swamped: true }), "10 ns? 1%");
  assert.equal(costLabel(10, { ...time, basis: "sampled", total: 0 }), "~10 ns");
});

test("a session is called by its name, function or target", () => {
  const session = { id: "1", mode: "statement", status: "ok", target: ".", via: "TestTop" } as const;
  assert.equal(sessionTitle(session, "/src/wordfreq"), "wordfreq");
  assert.equal(sessionTitle({ ...session, function: "Top" }, "/src"), "Top");
  assert.equal(sessionTitle({ ...session, function: "Top", name: "before" }, "/src"), "before");
});

test("text cannot become an icon or a link, or reorder its neighbours", () => {
  assert.equal(plain("$(zap) [a](command:b)"), "$\u200B(zap) [a]\u200B(command:b)");
  assert.equal(plain("a\n\tb\u202E\u001B"), "a b\uFFFD\uFFFD");
  assert.equal(plain("(*List[T]).Push"), "(*List[T]).Push");
});

test("moving between hot lines wraps, and passes cold and edited ones", () => {
  const line = (line: number, heat: number, more = {}) => ({ line, heat, outdated: false, ...more });
  const lines = [line(2, 1), line(4, 0.01), line(6, 0.9, { outdated: true }), line(8, 0.3), line(9, 0.01, { hot: true })];
  assert.deepEqual(
    lines.map((annotation) => heatLevelOf(annotation)?.name),
    ["hottest", undefined, undefined, "hot", undefined],
  );
  assert.deepEqual([2, 8, 9].map((from) => adjacentHotLine(lines, from, 1)), [8, 9, 2]);
  assert.deepEqual([2, 8, 9].map((from) => adjacentHotLine(lines, from, -1)), [9, 2, 8]);
  assert.equal(adjacentHotLine([line(4, 0.01)], 0, 1), undefined);
});

test("the server gets what the user wrote, without defaults or the extension's own keys", () => {
  const layers = {
    defaultValue: { enabled: true, timeout: "10m", lenses: "all" },
    globalValue: { server_path: "/bin/linecost", lenses: "off", trace: { server: "verbose" } },
    workspaceValue: { heat_colors: false, timeuot: "1s" },
    workspaceFolderValue: { lenses: "all" },
  };
  const merged = Object.assign({}, ...Object.values(layers)) as Record<string, unknown>;
  const configuration = { inspect: () => layers, get: (key: string) => merged[key.replace("linecost.", "")] };
  assert.deepEqual(settingsForServer(configuration as unknown as WorkspaceConfiguration), { lenses: "all", timeuot: "1s" });
});
