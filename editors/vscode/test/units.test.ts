import assert from "node:assert/strict";
import { test } from "node:test";
import type { WorkspaceConfiguration } from "vscode";

import { adjacentHotLine, heatLevelOf } from "../src/heat";
import { sessionTitle } from "../src/labels";
import { settingsForServer } from "../src/settings";
import { plain } from "../src/text";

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
