import { builtInPasses, type PassRegistry } from "../passes/registry.js";
import { fail, SpirvError } from "../spirv/diagnostic.js";
import { checkOptions, FUNCTION } from "../spirv/shape.js";
import { printable, quoted } from "../spirv/strings.js";
import { splitConfig } from "./config-text.js";
import { ArgumentReader, type Mutable, type OptionRow, parseCount } from "./option-table.js";
import { converge, type PassStep, type Pipeline, repeat, type Step, untilFixedPoint } from "./pipeline.js";
import { RECIPES, recipeFor } from "./recipes.js";
import { resolveStep } from "./runner.js";
import { OPTIMIZER_ROWS, type OptimizeSettings, VALIDATOR_ROWS } from "./settings.js";
import { FLAGS, REGISTRY } from "./shapes.js";
import { passToSkip, withoutPasses } from "./skip-passes.js";

export interface ParsedFlags {
  readonly pipeline: Pipeline;
  readonly settings: OptimizeSettings;
}

export interface FlagContext {
  readonly registry?: PassRegistry;
  /** Gives the text of the file that `-Oconfig` names. Without it, that flag is refused. */
  readonly readConfig?: (path: string) => string;
}

/** What a command adds to the optimizer's flags. None of it is allowed in a configuration file. */
export interface CommandFlags<Settings> {
  readonly rows: readonly OptionRow<Settings>[];
  readonly settings: Settings;
  readonly operands: string[];
}

/** The flags that build pipelines, for `--help`. */
export const STRUCTURE_FLAGS: readonly Omit<OptionRow<never>, "apply">[] = [
  { flags: ["-Oconfig"], value: "FILE", summary: "Read flags from FILE. A # begins a comment." },
  { flags: ["--repeat"], value: "N", summary: "Run the passes up to --end N times." },
  {
    flags: ["--fixed-point"],
    value: "[N]",
    summary: "Run the passes up to --end until nothing changes, at most N times.",
  },
  {
    flags: ["--while-shrinking"],
    value: "[N]",
    summary: "Run the passes up to --end while the module shrinks, at most N times.",
  },
  { flags: ["--end"], summary: "Close the innermost of these groups." },
];

const MAX_ROUNDS = 1000;
const MAX_GROUP_DEPTH = 16;
const MAX_PLANNED_PASSES = 1_000_000;

/** Reads the optimizer's flags: a list as on a command line, or the text of a configuration file. */
export function parseFlags(flags: readonly string[] | string, context: FlagContext = {}): ParsedFlags {
  FLAGS(flags, "parseFlags: flags");
  checkOptions("parseFlags", context, { registry: REGISTRY, readConfig: FUNCTION });
  const parser = new FlagParser(context);
  if (typeof flags === "string") parser.readText(flags);
  else parser.read(new ArgumentReader(flags));
  return parser.finish();
}

/** Reads a whole command line. The command's own options and operands go to `command`. */
export function parseCommandLine<Settings>(
  words: readonly string[],
  command: CommandFlags<Settings>,
  context: FlagContext,
): ParsedFlags {
  const parser = new FlagParser(context);
  parser.read(new ArgumentReader(words), command);
  return parser.finish();
}

interface OpenGroup {
  readonly flag: string;
  readonly outer: Step[];
  readonly close: (steps: Pipeline) => Step;
}

class FlagParser {
  private steps: Step[] = [];
  private readonly settings: Mutable<OptimizeSettings> = {};
  private readonly groups: OpenGroup[] = [];
  private readonly registry: PassRegistry;
  private isInFile = false;

  constructor(private readonly context: FlagContext) {
    this.registry = context.registry ?? builtInPasses;
  }

  read<Settings>(reader: ArgumentReader, command?: CommandFlags<Settings>): void {
    while (reader.advance()) {
      if (reader.isOperand && command) command.operands.push(reader.word);
      else if (reader.isOperand) {
        const hint = this.registry.get(reader.flag) ? `; did you mean --${printable(reader.word)}?` : "";
        fail("usage/unknown-flag", `expected a flag, but found ${quoted(reader.word)}${hint}`);
      } else if (!(command && reader.applyRow(command.rows, command.settings)) && !this.take(reader)) {
        const rows = [...RECIPES, ...STRUCTURE_FLAGS, ...OPTIMIZER_ROWS, ...VALIDATOR_ROWS, ...(command?.rows ?? [])];
        reader.refuseFlag([...this.registry.all().map(({ name }) => `--${name}`), ...rows.flatMap((row) => row.flags)]);
      }
    }
  }

  readText(text: string): void {
    const words = splitConfig(text);
    const reader = new ArgumentReader(words.map((word) => word.text));
    try {
      this.read(reader);
    } catch (error) {
      if (!(error instanceof SpirvError)) throw error;
      throw new SpirvError(error.diagnostics.map((each) => ({ line: words[reader.index]?.line, ...each })));
    }
  }

  finish(): ParsedFlags {
    const open = this.groups.at(-1);
    if (open) fail("usage/group", `${open.flag} has no matching --end`);
    if (plannedPasses(this.steps) > MAX_PLANNED_PASSES) {
      fail("limit/pipeline", `the pipeline could run more than ${MAX_PLANNED_PASSES} passes`);
    }
    const { steps, settings, registry } = this;
    return { pipeline: withoutPasses(steps, settings.skipPasses ?? [], registry), settings };
  }

  private take(reader: ArgumentReader): boolean {
    const { flag } = reader;
    const recipe = recipeFor(flag);
    const pass = flag.startsWith("--") ? this.registry.get(flag.slice(2)) : undefined;
    if (recipe) {
      reader.refuseValue();
      this.steps.push(...recipe.pipeline);
      // Its input is by definition not legal yet.
      if (flag === "--legalize-hlsl") this.settings.beforeHlslLegalization = this.settings.requireLegal = true;
    } else if (pass) {
      const argument = pass.argument?.required ? reader.value(pass.argument.syntax) : reader.attached || undefined;
      const step: PassStep = { kind: "pass", name: pass.name, ...(argument !== undefined && { argument }) };
      resolveStep(step, this.registry);
      this.steps.push(step);
    } else if (flag === "-Oconfig") this.readFile(reader.value("FILE"));
    else {
      const { settings } = this;
      if (!reader.applyRow(OPTIMIZER_ROWS, settings))
        return reader.applyRow(VALIDATOR_ROWS, settings) || this.group(reader);
      // Here a configuration file's line is still known.
      if (flag === "--skip-pass") for (const name of settings.skipPasses ?? []) passToSkip(name, this.registry);
    }
    return true;
  }

  private readFile(path: string): void {
    const { readConfig } = this.context;
    if (this.isInFile || !readConfig) fail("usage/config", "-Oconfig can be used only on the command line");
    const text = readConfig(path);
    this.isInFile = true;
    try {
      this.readText(text);
    } catch (error) {
      if (!(error instanceof SpirvError)) throw error;
      throw new SpirvError(
        error.diagnostics.map(({ line, message, ...rest }) => ({ ...rest, message: `${path}:${line}: ${message}` })),
      );
    }
    this.isInFile = false;
  }

  private group(reader: ArgumentReader): boolean {
    const { flag, attached } = reader;
    const rounds = (text: string): number => parseCount(flag, text, 0, MAX_ROUNDS);
    if (flag === "--repeat") {
      const times = rounds(reader.value("N"));
      this.open(flag, (steps) => repeat(times, steps));
    } else if (flag === "--fixed-point" || flag === "--while-shrinking") {
      const limit = attached === undefined ? undefined : rounds(attached);
      this.open(flag, (steps) => (flag === "--fixed-point" ? untilFixedPoint : converge)(steps, limit));
    } else if (flag === "--end") {
      reader.refuseValue();
      const { outer, close } = this.groups.pop() ?? fail("usage/group", "--end has no group to close");
      outer.push(close(this.steps));
      this.steps = outer;
    } else return false;
    return true;
  }

  private open(flag: string, close: OpenGroup["close"]): void {
    if (this.groups.push({ flag, outer: this.steps, close }) > MAX_GROUP_DEPTH) {
      fail("limit/pipeline", `groups can be nested at most ${MAX_GROUP_DEPTH} deep`);
    }
    this.steps = [];
  }
}

function plannedPasses(pipeline: Pipeline): number {
  let total = 0;
  for (const step of pipeline) {
    total += step.kind === "pass" ? 1 : (step.kind === "repeat" ? step.times : step.limit) * plannedPasses(step.steps);
  }
  return total;
}
