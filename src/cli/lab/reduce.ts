import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { disassemble } from "../../format/disassemble.js";
import { readModule } from "../../format/read-module.js";
import { type ReduceOptions, type Reduction, reduce } from "../../lab/reduce/reduce.js";
import { pipelineFlags } from "../../pipeline/config-text.js";
import { countRow, valueRow } from "../../pipeline/option-table.js";
import { converge, type Pipeline } from "../../pipeline/pipeline.js";
import { fail } from "../../spirv/diagnostic.js";
import { quoted } from "../../spirv/strings.js";
import { holdsText, readInput, writeOutput } from "../files.js";
import { Progress, printableLines, printError, reportingErrors } from "../messages.js";
import { optCommand, readInputSpec, shellCommand } from "../reproducer.js";
import { LOAD_PASS_ROW, VERIFY_INPUTS_ROW } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { type CommandLine, expectFiles, type SubCommand } from "./sub-command.js";

interface ReduceFlags {
  readonly output?: string;
  readonly test?: string;
  readonly timeout: number;
  readonly verifyInputs?: string;
  readonly loadPass?: readonly string[];
}

export const REDUCE: SubCommand<ReduceFlags> = {
  name: "reduce",
  summary: "Shrink a module and the passes of the FLAGs while a pass fails, or leaves it invalid or different.",
  usage: "[FLAG...] FILE",
  alsoTakes: "optimizer",
  rows: [
    valueRow(
      "-o --output FILE",
      "output",
      "Write the module there, as text to a .spvasm file. The default is text on standard output.",
    ),
    valueRow(
      "--test COMMAND",
      "test",
      "Shrink while this shell command exits with 0. It gets the module's path, then the flags.",
    ),
    countRow("--timeout", "timeout", 1, "A COMMAND that takes more than N seconds counts as not failing.", 1e6),
    VERIFY_INPUTS_ROW,
    LOAD_PASS_ROW,
  ],
  defaults: { timeout: 60 },
  run: reduceCommand,
};

async function reduceCommand(flags: ReduceFlags, line: CommandLine): Promise<void> {
  const { passes, settings, pipeline } = line;
  const [file] = expectFiles(line, 1);
  checkOutputs([flags.output], [file, ...(flags.loadPass ?? [])]);
  const verifyInputs = flags.verifyInputs === undefined ? undefined : readInputSpec(flags.verifyInputs);
  const progress = new Progress();
  const status = await reportingErrors(() => {
    const { bytes } = readModule(readInput(file), settings);
    const options: ReduceOptions = {
      ...settings,
      converge: false,
      pipeline: settings.converge ? [converge(pipeline)] : pipeline,
      passes,
      verifyInputs,
      onProgress: ({ module, tests }) => progress.show(`${module.length} bytes after ${tests} tests`),
    };
    const reduction =
      flags.test === undefined ? reduce(bytes, options) : reduceWithCommand(bytes, options, flags.test, flags.timeout);
    progress.clear();
    save(reduction, bytes.length, flags, options);
    return 0;
  }, file);
  if (status !== 0) process.exitCode = status;
}

function reduceWithCommand(bytes: Uint8Array, options: ReduceOptions, command: string, seconds: number): Reduction {
  const folder = mkdtempSync(join(tmpdir(), "spirv-ts-reduce-"));
  const path = join(folder, "candidate.spv");
  let isFirstRun = true;
  const test = (module: Uint8Array, pipeline: Pipeline): boolean => {
    writeOutput(path, module);
    const line = `${command} ${shellCommand([path, ...pipelineFlags(pipeline)])}`;
    const { status, signal } = spawnSync(line, { shell: true, stdio: "ignore", timeout: 1000 * seconds });
    if (isFirstRun && status !== 0) {
      const ending = status === null ? `was stopped by ${signal}` : `exited with ${status}`;
      fail("reduce/no-failure", `the test must exit with 0 on the input, but ${quoted(command)} ${ending}`);
    }
    isFirstRun = false;
    return status === 0;
  };
  try {
    return reduce(bytes, { ...options, test });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function save(
  { module, pipeline, tests, failure }: Reduction,
  sizeBefore: number,
  flags: ReduceFlags,
  options: ReduceOptions,
): void {
  const { output = "-" } = flags;
  if (output === "-") writeOutput(output, printableLines(disassemble(module)));
  else writeOutput(output, holdsText(output) ? disassemble(module) : module);
  const remaining = pipelineFlags(pipeline);
  const lines = [
    `reduced from ${sizeBefore} to ${module.length} bytes in ${tests} tests`,
    `passes: ${shellCommand(remaining) || "none"}`,
  ];
  if (failure) lines.push(failure.message);
  if (failure && output !== "-") {
    const { inputs } = failure.reproducer;
    if (inputs) {
      writeOutput(`${output}.inputs.json`, `${JSON.stringify(inputs)}\n`);
      remaining.push(`--verify-inputs=${output}.inputs.json`);
    }
    const words = optCommand(output, remaining, { ...options, verifyAfterAll: true }, flags.loadPass ?? []);
    lines.push(`To repeat the failure: ${shellCommand(words)}`);
  }
  printError(printableLines(`${lines.join("\n")}\n`));
}
