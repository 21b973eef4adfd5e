import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

export const extensionRoot = resolve(import.meta.dirname, "..");
export const repositoryRoot = resolve(extensionRoot, "../..");

export function readManifest(): Record<string, unknown> & { version: string } {
  return JSON.parse(readFileSync(join(extensionRoot, "package.json"), "utf8")) as { version: string };
}

/** VS Code's name for this platform, which keeps the .vsix from being installed on another. */
export function platformTarget(): string {
  const system = existsSync("/etc/alpine-release") ? "alpine" : process.platform;
  return `${system}-${process.arch === "arm" ? "armhf" : process.arch}`;
}

/** Builds the extension and the server into a .vsix. The staging folder is replaced. */
export async function packageExtension(staging: string, vsix: string): Promise<void> {
  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { recursive: true });
  const manifest = { ...readManifest(), scripts: undefined, devDependencies: undefined };
  const server = join(staging, "bin", process.platform === "win32" ? "linecost.exe" : "linecost");
  const linkerFlags = `-ldflags=-s -w -X main.version=${manifest.version}`;
  execFileSync("go", ["build", "-trimpath", linkerFlags, "-o", server, "./cmd/linecost"], {
    cwd: repositoryRoot,
    stdio: "inherit",
  });
  const inputs = await bundle(join(extensionRoot, "src/extension.ts"), staging);
  writeFileSync(join(staging, "THIRD-PARTY-NOTICES.txt"), notices([...npmPackages(inputs), ...goModules()]));
  cpSync(join(extensionRoot, "media"), join(staging, "media"), { recursive: true });
  cpSync(join(extensionRoot, "README.md"), join(staging, "README.md"));
  cpSync(join(repositoryRoot, "LICENSE"), join(staging, "LICENSE"));
  pack(staging, manifest, vsix);
}

/** Writes extension.cjs, and returns the files that went into it. */
export async function bundle(entry: string, staging: string): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: repositoryRoot,
    entryPoints: [entry],
    outfile: join(staging, "extension.cjs"),
    bundle: true,
    external: ["vscode"],
    platform: "node",
    format: "cjs",
    target: "node20",
    minifyWhitespace: true,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

export function pack(staging: string, manifest: object, vsix: string): void {
  writeFileSync(join(staging, "package.json"), JSON.stringify({ ...manifest, type: undefined }, null, 2));
  // Everything staged is meant to be shipped, and vsce warns without this file.
  writeFileSync(join(staging, ".vscodeignore"), "");
  const vsce = createRequire(import.meta.url).resolve("@vscode/vsce/vsce");
  const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license"];
  // As a library, vsce would print its file list into the tests' report.
  execFileSync(process.execPath, [vsce, "package", "--target", platformTarget(), "--out", vsix, ...flags], { cwd: staging });
}

type Dependency = [name: string, folder: string];

function npmPackages(inputs: string[]): Dependency[] {
  return inputs.flatMap((input): Dependency[] => {
    const [folder, name] = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input) ?? [];
    return folder && name ? [[name, join(repositoryRoot, folder)]] : [];
  });
}

function goModules(): Dependency[] {
  const template = "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}";
  const go = (...args: string[]) => execFileSync("go", args, { cwd: repositoryRoot, encoding: "utf8" }).trim();
  const modules = go("list", "-deps", "-f", template, "./cmd/linecost").split(/\n+/);
  return [["Go", go("env", "GOROOT")], ...modules.map((line) => line.split("\t") as Dependency)];
}

/** The bundled code's licences ask that their text goes with it. */
function notices(dependencies: Dependency[]): string {
  return [...new Map(dependencies)]
    .flatMap(([name, folder]) =>
      readdirSync(folder)
        .filter((file) => /^(licen[cs]e|copying|notice)(\.md|\.txt)?$/i.test(file))
        .map((file) => `==== ${name} ====\n\n${readFileSync(join(folder, file), "utf8")}`),
    )
    .join("\n\n");
}
