import { type RunResult, run } from "../../interpret/index.js";
import { DEFAULT_STEP_LIMIT } from "../../interpret/run.js";
import { countRow, switchRow, valueRow } from "../../pipeline/option-table.js";
import { quoted } from "../../spirv/strings.js";
import { readInput, writeOutput } from "../files.js";
import { printableLines, printDiagnostics, reportingErrors } from "../messages.js";
import { readInputSpec } from "../reproducer.js";
import { type CommandLine, expectFiles, type SubCommand } from "./sub-command.js";

interface RunFlags {
  readonly inputs?: string;
  readonly seed?: number;
  readonly entryPoint?: string;
  readonly stepLimit: number;
  readonly json?: boolean;
}

export const RUN: SubCommand<RunFlags> = {
  name: "run",
  summary: "Run a shader on the interpreter, and print its outputs and the instructions executed.",
  usage: "[FLAG...] FILE",
  notes: "The exit status is 2 if the run does not finish.",
  alsoTakes: "validator",
  rows: [
    valueRow("--inputs FILE", "inputs", "Read inputs from a JSON file. The seed supplies the rest."),
    countRow("--seed", "seed", 0, "The seed for the inputs. The default is 0.", 2 ** 31 - 1),
    valueRow("--entry-point NAME", "entryPoint", "The entry point to run. The default is the first."),
    countRow("--step-limit", "stepLimit", 1, "Give up after N instructions."),
    switchRow("--json", "json", "Print the result, and the inputs that were read, as JSON."),
  ],
  defaults: { stepLimit: DEFAULT_STEP_LIMIT },
  run: runCommand,
};

async function runCommand(flags: RunFlags, line: CommandLine): Promise<void> {
  const files = expectFiles(line, 1);
  const given = flags.inputs === undefined ? {} : readInputSpec(flags.inputs);
  const inputs = { ...given, seed: flags.seed ?? given.seed };
  const status = await reportingErrors(() => {
    const result = run(readInput(files[0]), {
      ...line.settings,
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
