import { Command, CommanderError } from "commander";
import { VERSION } from "../version.js";
import { addAblateCommand } from "./lab/ablate.js";
import { addCfgCommand } from "./lab/cfg.js";
import { addCompareCommand } from "./lab/compare.js";
import { addCostCommand } from "./lab/cost.js";
import { addEquivCommand, EQUIV_STATUS } from "./lab/equiv.js";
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
  addCompareCommand,
  addSearchCommand,
  addMergeCommand,
  addAblateCommand,
  addCostCommand,
  addReportCommand,
  addCfgCommand,
];

export async function labCommand(args: readonly string[]): Promise<Status> {
  const program = new Command("spirv-ts-lab")
    .description("Experiments with SPIR-V modules and pass pipelines.")
    .version(`spirv-ts-lab ${VERSION}`, "--version")
    .exitOverride();
  for (const addTo of SUB_COMMANDS) addTo(program);
  const status = await reportingErrors(async () => {
    try {
      await program.parseAsync(args, { from: "user" });
      return 0;
    } catch (error) {
      // Commander has printed its own message.
      if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 1;
      throw error;
    }
  });
  if (status === 0 || args[0] !== "equiv") return status;
  process.exitCode = EQUIV_STATUS.unknown;
  return 0;
}
