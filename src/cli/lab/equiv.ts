import type { Command } from "commander";
import { describeDifference } from "../../interpret/compare.js";
import { type Comparison, equivIr, loadValidModule } from "../../interpret/index.js";
import { THOROUGH } from "../../interpret/plan.js";
import { readInput, writeOutput } from "../files.js";
import { diagnosticsOf, inputName, printableLines, printDiagnostics } from "../messages.js";
import { readInputSpec } from "../reproducer.js";
import { readValidatorFlags } from "./module-flags.js";
import { countOption } from "./options.js";

interface EquivFlags {
  readonly strictFloat?: boolean;
  readonly inputs?: string;
  readonly seed?: number;
  readonly trials?: number;
  readonly stepLimit: number;
  readonly json?: boolean;
}

const EXIT_STATUS = { same: 0, different: 1, unknown: 2 } as const;

export function addEquivCommand(program: Command): void {
  program
    .command("equiv")
    .description("Test whether module B behaves as module A does, by running both. This is testing, not proof.")
    .usage("[options] [VALIDATOR_FLAG...] A B")
    .allowUnknownOption()
    .allowExcessArguments()
    .option("--strict-float", "compare floats bit for bit, instead of allowing for legal rewrites")
    .option("--inputs <FILE>", "try the inputs in a JSON file before the seeded ones")
    .option("--seed <N>", "the first seed for the inputs (default: 0)", countOption("--seed", 0, 2 ** 30))
    .option(
      "--trials <N>",
      "try exactly N seeds, instead of searching for inputs that reach more blocks",
      countOption("--trials", 1, 1e5),
    )
    .option(
      "--step-limit <N>",
      "give up a run of A after N instructions",
      countOption("--step-limit", 1),
      THOROUGH.stepLimit,
    )
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nThe exit status is 0 for the same, 1 for different, and 2 when it cannot tell.")
    .action((flags: EquivFlags, command: Command) => {
      const comparison = compareFiles(flags, command);
      writeOutput("-", flags.json ? `${JSON.stringify(comparison)}\n` : printableLines(comparisonText(comparison)));
      process.exitCode = EXIT_STATUS[comparison.verdict];
    });
}

/** Status 1 means "different" and nothing else, so a file that cannot be used is a reason not to tell. */
function compareFiles(flags: EquivFlags, command: Command): Comparison {
  let reading: string | undefined;
  try {
    const { files, settings } = readValidatorFlags(command, 2);
    const inputs = flags.inputs === undefined ? undefined : readInputSpec(flags.inputs);
    const [original, other] = files.map((file) => {
      reading = file;
      return loadValidModule(readInput(file), settings);
    });
    reading = undefined;
    return equivIr(original, other, { ...flags, inputs });
  } catch (error) {
    const diagnostics = diagnosticsOf(error);
    printDiagnostics(diagnostics, reading);
    const reason = reading === undefined ? diagnostics[0].message : `${inputName(reading)} cannot be used`;
    return { verdict: "unknown", reason };
  }
}

function comparisonText(comparison: Comparison): string {
  switch (comparison.verdict) {
    case "same": {
      const { reached, blocks } = comparison.coverage;
      const sets = `${comparison.trials} ${comparison.trials === 1 ? "set" : "sets"} of inputs`;
      return `same, on ${sets} that reach ${reached} of ${blocks} blocks (this is testing, not proof)\n`;
    }
    case "different":
      return `different: ${describeDifference(comparison.difference)}\ninput: ${JSON.stringify(comparison.difference.inputs)}\n`;
    case "unknown":
      return `cannot tell: ${comparison.reason}\n`;
  }
}
