import type { Command } from "commander";
import type { PassRegistry } from "../../passes/registry.js";
import { type ParsedFlags, parseCommandLine } from "../../pipeline/flags.js";
import { parseOptions, switchRow } from "../../pipeline/option-table.js";
import { type OptimizeSettings, VALIDATOR_ROWS } from "../../pipeline/settings.js";
import { fail } from "../../spirv/diagnostic.js";
import { readConfig } from "../opt-arguments.js";

/** Commander has taken its own options. They are listed only so that a mistyped one gets a suggestion. */
function ownRows(command: Command) {
  return command.options.map(({ long = "" }) => ({ flags: [long], summary: "", apply() {} }));
}

export function expectFiles(command: Command, files: readonly string[], count: number): void {
  if (files.length === count) return;
  fail("usage/inputs", `${command.name()} takes ${count === 1 ? "one module" : "two modules"}, not ${files.length}`);
}

/** Reads what commander has left: a fixed number of files, and the validator's flags. */
export function readValidatorFlags(command: Command, count: number): { files: string[]; settings: OptimizeSettings } {
  const settings = {};
  const rows = [...VALIDATOR_ROWS, switchRow("--skip-validation", "skipValidation", ""), ...ownRows(command)];
  const files = parseOptions(command.args, rows, settings);
  expectFiles(command, files, count);
  return { files, settings };
}

/** Reads what commander has left: any number of operands, and the optimizer's flags. */
export function readOptimizerFlags(command: Command, registry: PassRegistry): ParsedFlags & { operands: string[] } {
  const operands: string[] = [];
  const parsed = parseCommandLine(
    command.args,
    { rows: ownRows(command), settings: {}, operands },
    { registry, readConfig },
  );
  return { ...parsed, operands };
}
