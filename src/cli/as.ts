import { ASSEMBLE_SHAPE, type AssembleOptions, assemble } from "../format/assemble.js";
import { bytesToWords } from "../format/binary.js";
import { recognize } from "../format/read-module.js";
import { type Mutable, type OptionRow, parseOptions, switchRow } from "../pipeline/option-table.js";
import { TARGET_ENV_ROW } from "../pipeline/settings.js";
import { pickOptions } from "../spirv/shape.js";
import { INFO_ROWS, type InfoRequest, outputRow, printInfo } from "./help.js";
import type { Status } from "./messages.js";
import { convertFile, refuseBinaryAsText, soleInput } from "./single-file.js";

type Settings = Mutable<AssembleOptions> & InfoRequest & { output?: string };

const USAGE = `Usage: spirv-ts-as [OPTION...] [FILE]

Assembles SPIR-V text into a binary. Hex text is converted, and a binary is copied.`;

const ROWS: readonly OptionRow<Settings>[] = [
  outputRow("Write to FILE, or to standard output for -. The default is out.spv."),
  switchRow("--preserve-numeric-ids", "preserveNumericIds", "Keep ids such as %12; named ids fill the gaps."),
  { ...TARGET_ENV_ROW, summary: 'Chooses the SPIR-V version. The default is that of a "; Version:" comment, or 1.6.' },
  ...INFO_ROWS,
];

export async function assembleCommand(args: readonly string[]): Promise<Status> {
  const settings: Settings = {};
  const operands = parseOptions(args, ROWS, settings);
  if (settings.info) return printInfo(settings, "spirv-ts-as", USAGE, [{ title: "Options", rows: ROWS }]);
  const { output = "out.spv" } = settings;
  refuseBinaryAsText(output);
  return convertFile(soleInput(operands), output, (bytes) => {
    const content = recognize(bytes);
    if (typeof content === "string") return assemble(content, pickOptions(settings, ASSEMBLE_SHAPE));
    bytesToWords(content);
    return content;
  });
}
