import { DISASSEMBLE_SHAPE, type DisassembleOptions, disassemble } from "../format/disassemble.js";
import { readModule } from "../format/read-module.js";
import { type Mutable, type OptionRow, parseOptions, switchRow } from "../pipeline/option-table.js";
import { pickOptions } from "../spirv/shape.js";
import { INFO_ROWS, type InfoRequest, outputRow, printInfo } from "./help.js";
import type { Status } from "./messages.js";
import { convertFile, soleInput } from "./single-file.js";

type Settings = Mutable<DisassembleOptions> & InfoRequest & { output?: string; colour?: boolean };

const USAGE = `Usage: spirv-ts-dis [OPTION...] [FILE]

Prints a SPIR-V module as assembly text. The module need not be valid.`;

function settingRow(flag: string, change: Settings, summary: string): OptionRow<Settings> {
  return { flags: [flag], summary, apply: (settings) => Object.assign(settings, change) };
}

const ROWS: readonly OptionRow<Settings>[] = [
  outputRow("Write to FILE. The default is standard output."),
  switchRow("--raw-id", "rawIds", "Show ids as numbers, without friendly names."),
  settingRow("--no-indent", { indent: false }, "Do not line up the opcodes."),
  settingRow("--no-header", { header: false }, "Leave out the comments that give the header."),
  switchRow("--offsets", "offsets", "Show the byte offset of each instruction."),
  switchRow("--nested-indent", "nestedIndent", "Indent blocks by their depth in structured control flow."),
  switchRow("--reorder-blocks", "reorderBlocks", "List blocks in the order of structured control flow."),
  switchRow("--comment", "comments", "Add headings, and show each result's decorations beside it."),
  settingRow("--color", { colour: true }, "Use colour. This is the default on a terminal, unless NO_COLOR is set."),
  settingRow("--no-color", { colour: false }, "Use no colour."),
  ...INFO_ROWS,
];

export async function disassembleCommand(args: readonly string[]): Promise<Status> {
  const settings: Settings = {};
  const operands = parseOptions(args, ROWS, settings);
  if (settings.info) return printInfo(settings, "spirv-ts-dis", USAGE, [{ title: "Options", rows: ROWS }]);
  const convert = (bytes: Uint8Array): string =>
    disassemble(readModule(bytes).bytes, pickOptions(settings, DISASSEMBLE_SHAPE));
  return convertFile(soleInput(operands), settings.output ?? "-", convert, settings.colour);
}
