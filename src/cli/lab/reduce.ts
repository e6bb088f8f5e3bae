import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { disassemble } from "../../format/disassemble.js";
import { readModule } from "../../format/read-module.js";
import { type ReduceOptions, type Reduction, reduce } from "../../lab/reduce/reduce.js";
import { builtInPasses } from "../../passes/registry.js";
import { pipelineFlags } from "../../pipeline/config-text.js";
import { converge, type Pipeline } from "../../pipeline/pipeline.js";
import { fail } from "../../spirv/diagnostic.js";
import { quoted } from "../../spirv/strings.js";
import { holdsText, readInput, writeOutput } from "../files.js";
import { loadPasses } from "../load-passes.js";
import { Progress, printableLines, printError, reportingErrors } from "../messages.js";
import { optCommand, readInputSpec, shellCommand } from "../reproducer.js";
import { expectFiles, readOptimizerFlags } from "./module-flags.js";
import { countOption, withLoadPass } from "./options.js";
import { checkOutputs } from "./outputs.js";

interface ReduceFlags {
  readonly output?: string;
  readonly test?: string;
  readonly timeout: number;
  readonly verifyInputs?: string;
  readonly loadPass?: readonly string[];
}

export function addReduceCommand(program: Command): void {
  const command = program
    .command("reduce")
    .description("Shrink a module and the passes of the FLAGs while a pass fails, or leaves it invalid or different.")
    .usage("[options] [FLAG...] FILE")
    .allowUnknownOption()
    .allowExcessArguments()
    .option(
      "-o, --output <FILE>",
      "write the module there, as text if FILE ends in .spvasm (default: text on standard output)",
    )
    .option(
      "--test <COMMAND>",
      "shrink while this shell command exits with 0; it gets the module's path, then the flags",
    )
    .option(
      "--timeout <SECONDS>",
      "a COMMAND that takes longer counts as not failing",
      countOption("--timeout", 1, 1e6),
      60,
    )
    .option("--verify-inputs <FILE>", "try the inputs in a JSON file before the seeded ones");
  withLoadPass(command).action(reduceCommand);
}

async function reduceCommand(flags: ReduceFlags, command: Command): Promise<void> {
  const passes = await loadPasses(flags.loadPass ?? []);
  const { operands, settings, pipeline } = readOptimizerFlags(command, builtInPasses.with(...passes));
  expectFiles(command, operands, 1);
  const [file] = operands;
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
