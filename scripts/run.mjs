// Runs a TypeScript script of this repository on Node 20, which cannot load TypeScript itself.
// usage: node scripts/run.mjs SCRIPT.ts [ARGUMENT...]
import { mkdirSync, rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";

const script = resolve(process.argv[2]);
const directory = fileURLToPath(new URL("../dist/scripts/", import.meta.url));
const outfile = resolve(directory, `${basename(script, ".ts")}-${process.pid}.mjs`);
mkdirSync(directory, { recursive: true });
buildSync({
  entryPoints: [script],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  define: { "import.meta.url": JSON.stringify(pathToFileURL(script).href) },
});
process.on("exit", () => rmSync(outfile, { force: true }));
process.argv.splice(1, 2, script);
await import(pathToFileURL(outfile).href);
