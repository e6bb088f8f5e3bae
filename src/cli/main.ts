import { expandArgumentFiles } from "./argument-files.js";
import { assembleCommand } from "./as.js";
import { disassembleCommand } from "./dis.js";
import { type CommandName, needsHost } from "./host.js";
import { reportingErrors, type Status } from "./messages.js";
import { optimizeCommand } from "./opt.js";
import { validateCommand } from "./val.js";

/**
 * Runs one of the commands that must start quickly. Whatever goes wrong becomes a message and a status of 1.
 * `runHosted` gets a command line of spirv-ts-opt that needs a `Host`.
 */
export function runCommand(
  name: Exclude<CommandName, "lab">,
  words: readonly string[],
  runHosted: (args: readonly string[]) => Promise<Status>,
): Promise<Status> {
  return reportingErrors(async () => {
    const args = expandArgumentFiles(words);
    switch (name) {
      case "opt":
        return needsHost(args) ? runHosted(args) : optimizeCommand(args);
      case "val":
        return validateCommand(args);
      case "as":
        return assembleCommand(args);
      case "dis":
        return disassembleCommand(args);
    }
  });
}
