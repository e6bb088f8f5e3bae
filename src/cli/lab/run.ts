import type { Command } from "commander";
import { type RunResult, run } from "../../interpret/index.js";
import { DEFAULT_STEP_LIMIT } from "../../interpret/run.js";
import { quoted } from "../../spirv/strings.js";
import { readInput, writeOutput } from "../files.js";
import { printableLines, printDiagnostics, reportingErrors } from "../messages.js";
import { readInputSpec } from "../reproducer.js";
import { readValidatorFlags } from "./module-flags.js";
import { countOption } from "./options.js";

interface RunFlags {
  readonly inputs?: string;
  readonly seed?: number;
  readonly entryPoint?: string;
  readonly stepLimit: number;
  readonly json?: boolean;
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("Run a shader on the interpreter, and print its outputs and the instructions executed.")
    .usage("[options] [VALIDATOR_FLAG...] FILE")
    .allowUnknownOption()
    .allowExcessArguments()
    .option("--inputs <FILE>", "read inputs from a JSON file; the seed supplies the rest")
    .option("--seed <N>", "the seed for the inputs (default: 0)", countOption("--seed", 0, 2 ** 31 - 1))
    .option("--entry-point <NAME>", "(default: the first)")
    .option("--step-limit <N>", "give up after N instructions", countOption("--step-limit", 1), DEFAULT_STEP_LIMIT)
    .option("--json", "print the result, and the inputs that were read, as JSON")
    .addHelpText("after", "\nThe exit status is 2 if the run does not finish.")
    .action(runCommand);
}

async function runCommand(flags: RunFlags, command: Command): Promise<void> {
  const { files, settings } = readValidatorFlags(command, 1);
  const given = flags.inputs === undefined ? {} : readInputSpec(flags.inputs);
  const inputs = { ...given, seed: flags.seed ?? given.seed };
  const status = await reportingErrors(() => {
    const result = run(readInput(files[0]), {
      ...settings,
      entryPoint: flags.entryPoint,
      stepLimit: flags.stepLimit,
      inputs,
    });
    for (const name of result.unreadInputs) {
      const message = `the run did not read the input ${quoted(name)}`;
      printDiagnostics([{ severity: "warning", code: "inputs/unread", message }], flags.inputs);
    }
    writeOutput("-", flags.json ? `${JSON.stringify(result)}\n` : printableLines(resultText(result)));
    if (result.status !== "finished") process.exitCode = 2;
    return 0;
  }, files[0]);
  if (status !== 0) process.exitCode = status;
}

function resultText({ entryPoint, reason, executed, coverage, outputs }: RunResult): string {
  const lines = Object.entries(outputs).flatMap(([name, scalars]) => [
    `${name}:`,
    ...scalars.map(({ place, value }) => `  ${place}: ${value ?? "undefined"}`),
  ]);
  return [
    ...lines,
    `entry point ${quoted(entryPoint)} ${reason === undefined ? "finished" : `did not finish: ${reason}`}`,
    `${executed} instructions executed, in ${coverage.reached} of ${coverage.blocks} blocks`,
    "",
  ].join("\n");
}
