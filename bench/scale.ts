// How a pipeline's cost grows: fourteen shapes of shader at the usual size and at ten times that, and one module of 25 MB.
// usage: node scripts/run.mjs bench/scale.ts [--flags=-O] [--only REGEXP] [--peer-seconds S]
// The shapes need glslang on PATH. With --peer-seconds, spirv-opt runs on them too, for at most that long on each.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { decode } from "../src/format/decode.js";
import { enlarge } from "../src/lab/cost/enlarge.js";
import type { Cell } from "../src/lab/table.js";
import { outputBytes } from "../src/pipeline/output.js";
import { BUNDLED_SHADERS, scratchFolder } from "./support/modules.js";
import { Peer } from "./support/peer.js";
import { printMachine, printTable } from "./support/print.js";
import { mustRun, runOurs } from "./support/processes.js";
import { SHAPES, type Shape, shaderText } from "./support/shapes.js";

const HUGE_BYTES = 25 * 2 ** 20;

const { values } = parseArgs({
  options: { flags: { type: "string" }, only: { type: "string" }, "peer-seconds": { type: "string" } },
});
const flags = (values.flags ?? "-O").split(" ");
const only = new RegExp(values.only ?? "");
const peer = values["peer-seconds"] === undefined ? undefined : Peer.require();
const folder = scratchFolder();
const optimize = (input: string) => runOurs("spirv-ts-opt", [...flags, input, "-o", join(folder, "out.spv")]);

function compiled(shape: Shape, factor: number): string {
  const source = join(folder, `${shape.name}${factor}.comp`);
  writeFileSync(source, shaderText(shape, factor * shape.usualSize));
  mustRun(["glslang", "-V", source, "-o", `${source}.spv`]);
  return `${source}.spv`;
}

function shapeRow(shape: Shape): Cell[] {
  const inputs = [compiled(shape, 1), compiled(shape, 10)];
  const [usual, large] = inputs.map(optimize);
  const theirs = peer ? inputs.map((input) => peer.run(flags, input, Number(values["peer-seconds"]))) : [];
  return [
    shape.name,
    statSync(inputs[1]).size,
    usual.cpuSeconds,
    large.cpuSeconds,
    large.cpuSeconds / usual.cpuSeconds,
    large.megabytes,
    ...theirs.map(({ output, seconds }) => (output ? seconds : undefined)),
    shape.summary,
  ];
}

/** A bundled shader whose entry point repeats its body, with helpers of its own each time, until it is large enough. */
function hugeModule(): string {
  const enlarged = (factor: number): Uint8Array => {
    const ir = decode(readFileSync(`${BUNDLED_SHADERS}/lighting.frag.spv`));
    enlarge(ir, factor);
    return outputBytes(ir);
  };
  const path = join(folder, "huge.spv");
  writeFileSync(path, enlarged(Math.ceil(HUGE_BYTES / (enlarged(3).length - enlarged(2).length))));
  return path;
}

printMachine();
const shapes = SHAPES.filter(({ name }) => only.test(name));
if (shapes.length > 0) {
  const peerColumns = peer ? ["spirv-opt 1x", "spirv-opt 10x"] : [];
  printTable({
    title: `CPU seconds of ${flags.join(" ")}, our start-up included. A dash: no result.`,
    columns: ["shape", "bytes at 10x", "1x", "10x", "growth", "peak MB", ...peerColumns, ""],
    rows: shapes.map(shapeRow),
  });
}
if (only.test("huge")) {
  const input = hugeModule();
  const { cpuSeconds, wallSeconds, megabytes } = optimize(input);
  printTable({
    columns: ["module", "bytes", "output bytes", "CPU s", "wall s", "peak MB"],
    rows: [["huge", statSync(input).size, statSync(join(folder, "out.spv")).size, cpuSeconds, wallSeconds, megabytes]],
  });
}
