import type { InputSpec } from "../interpret/inputs.js";
import type { Pass } from "../passes/pass.js";
import { builtInPasses, PASS_GROUPS } from "../passes/registry.js";
import { type ParsedFlags, parseCommandLine, STRUCTURE_FLAGS } from "../pipeline/flags.js";
import { ArgumentReader, choiceRow, countRow, type OptionRow, switchRow, valueRow } from "../pipeline/option-table.js";
import { RECIPES } from "../pipeline/recipes.js";
import { OPTIMIZER_ROWS, VALIDATOR_ROWS } from "../pipeline/settings.js";
import { readText } from "./files.js";
import { type HelpRow, type HelpSection, INFO_ROWS, type InfoRequest, outputRow } from "./help.js";
import { readInputSpec } from "./reproducer.js";

/** The options that concern files and processes, and so exist only on the command line. */
export interface FileSettings extends InfoRequest {
  output?: string;
  outDir?: string;
  linkStages?: boolean;
  emit?: "binary" | "text";
  jobs?: number;
  reproducer?: string;
  verifyInputs?: InputSpec;
  makeClient?: string;
  stopServer?: boolean;
  persistentWorker?: boolean;
  readonly passFiles: string[];
}

/** A command line of spirv-ts-opt. It is plain data, so that it can be sent to a worker. */
export interface OptRequest extends ParsedFlags {
  readonly files: FileSettings;
  readonly inputs: readonly string[];
}

const MAX_CONFIG_BYTES = 4 << 20;

export const OPT_USAGE = `Usage: spirv-ts-opt [FLAG...] [FILE] [-o FILE]
       spirv-ts-opt [FLAG...] --out-dir DIR FILE_OR_FOLDER...
       spirv-ts-opt [FLAG...] --link-stages --out-dir DIR STAGE...

Optimizes SPIR-V modules: binaries, assembly or hex text. A FILE of - is standard input or output.
Passes run in the order given, and may be repeated. @FILE stands for the lines of FILE.`;

/** Gets the path of a file that a flag names before it is read, and may throw to refuse it. */
type PathCheck = (path: string) => string;

const fileRows = (checked: PathCheck): readonly OptionRow<FileSettings>[] => [
  outputRow("Write to FILE. The default is standard output."),
  valueRow(
    "--out-dir DIR",
    "outDir",
    "Optimize many files: each goes to DIR under its base name, and a folder's tree is mirrored.",
  ),
  switchRow(
    "--link-stages",
    "linkStages",
    "With --out-dir, optimize the files together, as the stages of one pipeline. They then work only with one another.",
  ),
  countRow("--jobs", "jobs", 0, "With --out-dir, use N threads; 0 means one for each core. The default is 1."),
  choiceRow(
    "--emit",
    "emit",
    ["binary", "text"],
    "The form of the output. The default is binary, or text for a .spvasm name or a terminal without -o.",
  ),
  {
    flags: ["--load-pass"],
    value: "FILE",
    summary: "Run the JavaScript module FILE, and make each pass that it exports a flag.",
    apply: (settings, path) => settings.passFiles.push(path),
  },
  valueRow(
    "--reproducer DIR",
    "reproducer",
    "If a pass fails, save in DIR the module before it and the command that repeats the failure.",
  ),
  {
    flags: ["--verify-inputs"],
    value: "FILE",
    summary: "As --verify-after-all, but try the inputs in the JSON file FILE before the seeded ones.",
    apply: (settings, path) => Object.assign(settings, { verifyInputs: readInputSpec(checked(path)) }),
  },
  ...INFO_ROWS,
];

const BUILD_ROWS: readonly OptionRow<FileSettings>[] = [
  valueRow(
    "--make-client FILE",
    "makeClient",
    "Write FILE, a quick stand-in for this command that hands each call to a resident process.",
  ),
  switchRow("--stop-server", "stopServer", "End the resident processes that clients have started."),
  switchRow("--persistent_worker", "persistentWorker", "Serve Bazel's work requests, in JSON, from standard input."),
];

/** The files of `--load-pass`, which must be loaded before the other flags can be understood. */
export function passFilesIn(args: readonly string[]): string[] {
  const reader = new ArgumentReader(args);
  const paths: string[] = [];
  while (reader.advance()) if (!reader.isOperand && reader.flag === "--load-pass") paths.push(reader.value("FILE"));
  return paths;
}

export function readConfig(path: string): string {
  return readText(path, MAX_CONFIG_BYTES);
}

export function parseOptArguments(
  args: readonly string[],
  loaded: readonly Pass[],
  checked: PathCheck = String,
): OptRequest {
  const files: FileSettings = { passFiles: [] };
  const inputs: string[] = [];
  const registry = loaded.length > 0 ? builtInPasses.with(...loaded) : builtInPasses;
  const flags = parseCommandLine(
    args,
    { rows: [...fileRows(checked), ...BUILD_ROWS], settings: files, operands: inputs },
    { registry, readConfig: (path) => readConfig(checked(path)) },
  );
  return { ...flags, files, inputs };
}

export function optHelpSections(loaded: readonly Pass[] = []): HelpSection[] {
  const groups = [...PASS_GROUPS, { title: "Loaded", passes: loaded }];
  return [
    { title: "Recipes", rows: RECIPES },
    { title: "Files", rows: fileRows(String) },
    { title: "Builds", rows: BUILD_ROWS },
    { title: "Pipeline", rows: [...STRUCTURE_FLAGS, ...OPTIMIZER_ROWS] },
    { title: "Validation", rows: VALIDATOR_ROWS },
    ...groups.map(({ title, passes }) => ({ title: `Passes, ${title}`, rows: passes.map(passRow) })),
  ];
}

export function passRow({ name, summary, argument }: Pass): HelpRow {
  return {
    flags: [`--${name}`],
    summary,
    value: argument && (argument.required ? argument.syntax : `[${argument.syntax}]`),
  };
}
