// Builds dist/: the library as ES and CommonJS modules with types, and the commands with a V8 code cache.
// usage: node scripts/build.mjs [--no-types] [--readable]   (--readable keeps the names in the commands, for profiles)
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync, transformSync } from "esbuild";
import { lowerBundle } from "./lower-bundle.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const common = { bundle: true, platform: "node", target: "node20", packages: "external", logLevel: "warning" };

function clean() {
  mkdirSync("dist", { recursive: true });
  // dist/scripts belongs to scripts that are running now.
  for (const name of readdirSync("dist")) if (name !== "scripts") rmSync(join("dist", name), { recursive: true });
}

function buildLibrary() {
  const entryPoints = {
    index: "src/index.ts",
    // An entry's code gets chunks of its own, so a user's bundler can take it and leave the rest.
    assemble: "src/format/assemble.ts",
    disassemble: "src/format/disassemble.ts",
    full: "src/cli/full.ts",
    server: "src/cli/resident/server.ts",
    "opt-worker": "src/cli/opt-worker.ts",
    "lab-worker": "src/cli/lab/lab-worker.ts",
  };
  buildSync({ ...common, entryPoints, format: "esm", splitting: true, outdir: "dist" });
  buildSync({ ...common, entryPoints: ["src/index.ts"], format: "cjs", outfile: "dist/index.cjs" });
  const operands = { ...common, entryPoints: ["src/spirv/operand-names.ts"] };
  buildSync({ ...operands, format: "esm", outfile: "dist/operands.js" });
  buildSync({ ...operands, format: "cjs", outfile: "dist/operands.cjs" });
}

/** The script of a report page, with Graphviz in it. */
function buildReportViewer() {
  const entryPoints = ["src/lab/report/viewer/main.ts"];
  const browser = { platform: "browser", target: "es2022", packages: "bundle", format: "esm", minify: true };
  buildSync({ ...common, ...browser, entryPoints, outfile: "dist/report-viewer.js" });
}

function buildTypes() {
  const compiler = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  execFileSync(process.execPath, [compiler, "--emitDeclarationOnly"], { stdio: "inherit" });
  rmSync("dist/types/cli", { recursive: true });
  // The same declarations describe the CommonJS build, from a folder that marks them so.
  cpSync("dist/types", "dist/types-cjs", { recursive: true });
  writeFileSync("dist/types-cjs/package.json", '{ "type": "commonjs" }\n');
}

function buildCommands() {
  const { outputFiles } = buildSync({
    ...common,
    entryPoints: ["src/cli/main.ts"],
    format: "cjs",
    // A cached script cannot use import().
    supported: { "dynamic-import": false },
    write: false,
  });
  // A script in ASCII loads fastest.
  const { code } = transformSync(lowerBundle(outputFiles[0].text), {
    format: "cjs",
    target: common.target,
    charset: "ascii",
    minify: !process.argv.includes("--readable"),
  });
  const bundle = `(function (require) { "use strict"; const module = {};\n${code}\nreturn module.exports; })`;
  // esbuild leaves regular expressions as they are.
  const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync("dist/commands.bundle", bundle.replace(/[\u0080-\uffff]/g, escaped));

  const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const [name, outfile] of Object.entries(bin)) {
    buildSync({
      ...common,
      entryPoints: ["src/cli/launch.ts"],
      format: "cjs",
      banner: { js: "#!/usr/bin/env node" },
      define: { COMMAND: JSON.stringify(name.replace("spirv-ts-", "")) },
      outfile,
    });
    chmodSync(outfile, 0o755);
  }
  execFileSync(process.execPath, ["scripts/make-code-cache.mjs"], { stdio: "inherit" });
}

clean();
buildLibrary();
buildCommands();
buildReportViewer();
if (!process.argv.includes("--no-types")) buildTypes();
