import { Command, CommanderError } from "commander";
import { VERSION } from "../version.js";
import { addAblateCommand } from "./lab/ablate.js";
import { addCfgCommand } from "./lab/cfg.js";
import { addCostCommand } from "./lab/cost.js";
import { addEquivCommand } from "./lab/equiv.js";
import { addMergeCommand } from "./lab/merge.js";
import { addReduceCommand } from "./lab/reduce.js";
import { addReportCommand } from "./lab/report.js";
import { addRunCommand } from "./lab/run.js";
import { addSearchCommand } from "./lab/search.js";
import { reportingErrors, type Status } from "./messages.js";

/** Each adds its sub-commands with `program.command(...)`. An action fails by throwing, or sets `process.exitCode`. */
const SUB_COMMANDS: readonly ((program: Command) => void)[] = [
  addRunCommand,
  addEquivCommand,
  addReduceCommand,
  addSearchCommand,
  addMergeCommand,
  addAblateCommand,
  addCostCommand,
  addReportCommand,
  addCfgCommand,
];

export function labCommand(args: readonly string[]): Promise<Status> {
  const program = new Command("spirv-ts-lab")
    .description("Experiments with SPIR-V modules and pass pipelines.")
    .version(`spirv-ts-lab ${VERSION}`, "--version")
    .exitOverride();
  for (const addTo of SUB_COMMANDS) addTo(program);
  return reportingErrors(async () => {
    try {
      await program.parseAsync(args, { from: "user" });
      return 0;
    } catch (error) {
      // Commander has printed its own message.
      if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 1;
      throw error;
    }
  });
}
