// Builds the corpus of production modules from packages of Debian 12 and conda-forge. It installs nothing.
// usage: node scripts/run.mjs bench/corpus/build.ts OUTPUT_FOLDER [SOURCE_FOLDER...]
// It writes OUTPUT_FOLDER/<source>/<name>.spv and index.tsv. Only the two conda sources need micromamba.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/modules.js";
import { findOnPath } from "../support/processes.js";
import { modulesOf, shortHash } from "./extract.js";
import { Downloader } from "./packages.js";
import { SOURCES, type Source } from "./sources.js";

const TOOLS = ["apt-get", "dpkg-deb", "tar", "spirv-val", "spirv-as", "glslangValidator"];
/** A module is kept if spirv-val takes it with one of these. */
const VALIDATOR_FLAGS = [[], ["--scalar-block-layout"], ["--before-hlsl-legalization"]];

const [output, ...wanted] = process.argv.slice(2);
if (output === undefined) throw new Error("name the folder to build the corpus in");
const missing = TOOLS.filter((tool) => !findOnPath(tool));
if (missing.length > 0) throw new Error(`not on PATH: ${missing.join(", ")}`);
const scratch = scratchFolder();
const temporary = join(scratch, "module.spv");
const downloader = new Downloader(scratch);
/** The rows of the index, by the hash of each module, so that none is kept twice. */
const rows = new Map<string, string>();

function addModules(source: Source): void {
  const { version, files } = downloader.fetch(source);
  mkdirSync(join(output, source.folder), { recursive: true });
  for (const { name, bytes } of modulesOf(source, files, temporary)) {
    const hash = shortHash(bytes, 32);
    if (rows.has(hash)) continue;
    const flags = VALIDATOR_FLAGS.find((each) => spawnSync("spirv-val", [...each, "-"], { input: bytes }).status === 0);
    if (!flags) continue;
    const path = `${source.folder}/${name}.spv`;
    writeFileSync(join(output, path), bytes);
    rows.set(hash, [path, bytes.length, source.package.split("=")[0], version, flags.join(" ")].join("\t"));
  }
}

for (const source of SOURCES.filter(({ folder }) => wanted.length === 0 || wanted.includes(folder))) {
  const before = rows.size;
  try {
    addModules(source);
    console.log(`${source.folder}: ${rows.size - before} modules from ${source.package}`);
  } catch (error) {
    console.error(`skipped ${source.package}: ${String(error).trim().split("\n").at(-1)}`);
    process.exitCode = 1;
  }
}
if (rows.size === 0) throw new Error("no module was built");
writeFileSync(
  join(output, "index.tsv"),
  ["path\tbytes\tpackage\tversion\tflags", ...[...rows.values()].sort(), ""].join("\n"),
);
