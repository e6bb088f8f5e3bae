import { assembleCommand } from "./as.js";
import { disassembleCommand } from "./dis.js";
import type { CommandName, Host } from "./host.js";
import { reportingErrors, type Status } from "./messages.js";
import { optimizeCommand } from "./opt.js";
import { validateCommand } from "./val.js";
import { serveBatch } from "./workers.js";

/** Runs one of the commands that must start quickly. Whatever goes wrong becomes a message and a status of 1. */
export function runCommand(name: Exclude<CommandName, "lab">, args: readonly string[], host: Host): Promise<Status> {
  return reportingErrors(async () => {
    switch (name) {
      case "opt":
        return optimizeCommand(args, host);
      case "val":
        return validateCommand(args);
      case "as":
        return assembleCommand(args);
      case "dis":
        return disassembleCommand(args);
      case "worker":
        return serveBatch(host);
    }
  });
}
