import { assemble, disassemble, Optimizer, validate } from "../../../src/api.js";
import { type LogRecord, parseRecord, recordLine } from "../../../src/lab/search/log.js";
import { LogMerger } from "../../../src/lab/search/merge.js";
import { builtInPasses } from "../../../src/passes/registry.js";
import { configText } from "../../../src/pipeline/config-text.js";
import { parseFlags } from "../../../src/pipeline/flags.js";
import { converge, passes, repeat, untilFixedPoint } from "../../../src/pipeline/pipeline.js";
import { RECIPES } from "../../../src/pipeline/recipes.js";
import { describeRun, type Hook } from "../../../src/pipeline/runner.js";
import { SpirvError } from "../../../src/spirv/diagnostic.js";
import { Random, scramble } from "../../../src/spirv/random.js";
import { mutateBinary, mutateText } from "./mutate.js";

/** One damaged input, and what to do with it. `run` throws only if the product is at fault. */
export interface FuzzCase {
  readonly kind: string;
  readonly input: Uint8Array | string;
  run(): void;
}

/** Runs work that may refuse its input, but only with a diagnostic that blames the input. */
function mayRefuse<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SpirvError) || error.diagnostics[0].code.startsWith("internal/")) throw error;
    return undefined;
  }
}

function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}

/** Makes the case with a given number from valid seed modules: the same one every time. */
export class Fuzzer {
  /** How far the latest module got, to place a hang. */
  stage = "";
  private readonly texts: readonly string[];
  private readonly flags = builtInPasses
    .all()
    .map(({ name, argument }) => (argument ? `${name}=${argument.example}` : name));

  constructor(private readonly seeds: readonly Uint8Array[]) {
    this.texts = seeds.map((seed, index) => disassemble(seed, { rawIds: index % 2 === 0, indent: false }));
  }

  caseNumber(number: number): FuzzCase {
    const random = new Random(scramble(number));
    const share = random.below(100);
    if (share < 70) return this.module("binary", mutateBinary(random.pick(this.seeds), random), random);
    if (share < 85) return this.module("assembly", mutateText(random.pick(this.texts), random), random);
    if (share < 88) return this.module("hex", mutateText(hexText(random.pick(this.seeds)), random), random);
    return share < 94 ? this.pipeline(random) : searchLog(random);
  }

  private module(kind: string, input: Uint8Array | string, random: Random): FuzzCase {
    const targetEnv = random.pick(["spv1.6", "vulkan1.3"]);
    const recipe = random.chance(0.7) ? "-O" : random.pick(RECIPES).flags[0];
    const flags = random.chance(0.7) ? [recipe] : [1, 2, 3].map(() => `--${random.pick(this.flags)}`);
    const checksText = random.chance(0.1);
    const run = (): void => {
      this.stage = "validation";
      const verdict = validate(input, { targetEnv }).diagnostics[0]?.code ?? "valid";
      const hooks: Hook[] = [{ before: (pass) => (this.stage = `${describeRun(pass)}; the input is ${verdict}`) }];
      mayRefuse(() => new Optimizer({ flags, targetEnv, hooks, skipValidation: true }).run(input));
      if (checksText && typeof input !== "string") expectTextKeeps(input);
    };
    return { kind: `${kind} --target-env=${targetEnv} ${flags.join(" ")}`, input, run };
  }

  private pipeline(random: Random): FuzzCase {
    const some = () => passes(...random.shuffled(this.flags).slice(0, 3));
    const whole = configText([...some(), repeat(2, [untilFixedPoint(some()), converge(some())])]);
    const input = mutateText(`${whole}-O --target-env=vulkan1.1 --max-id-bound 4194303 # the end\n`, random);
    const run = (): void => {
      const { pipeline } = mayRefuse(() => parseFlags(input)) ?? { pipeline: [] };
      const again = parseFlags(configText(pipeline)).pipeline;
      if (JSON.stringify(again) !== JSON.stringify(pipeline)) throw new Error("the pipeline changed when it was saved");
    };
    return { kind: "pipeline", input, run };
  }
}

function searchLog(random: Random): FuzzCase {
  const flags = ["--merge-return", "--repeat=2", "--merge-blocks", "--end"];
  const setup = {
    modules: "0",
    objective: "bytes",
    strategy: "random",
    seed: 1,
    maxLength: 9,
    depth: 2,
    optionFlags: [],
  };
  const trial = { type: "trial", score: 8, bytes: 8, milliseconds: 1, seconds: 1, flags } as const;
  const records: LogRecord[] = [
    { type: "header", shard: "1/1", setup: { ...setup, starts: [{ name: "-O", flags }], passes: flags } },
    { ...trial, index: 0 },
    { ...trial, index: 1, parent: 0, score: 4 },
    { type: "rejection", index: 1, reason: "it differs" },
  ];
  const input = mutateText(records.map(recordLine).join(""), random);
  const merge = (): void => {
    const merger = new LogMerger();
    for (const line of input.trimEnd().split("\n")) merger.add(parseRecord(line));
    merger.result();
  };
  return { kind: "search log", input, run: () => mayRefuse(merge) };
}

/** Whatever the disassembler takes, valid or not, must assemble to the same instructions. */
function expectTextKeeps(binary: Uint8Array): void {
  const text = mayRefuse(() => disassemble(binary, { rawIds: true }));
  // The ids 0 and 0xffffffff are not legal, so the assembler takes them for names.
  if (text === undefined || /%(0|4294967295)\b/.test(text)) return;
  const again = assemble(text, { preserveNumericIds: true });
  if (!sameBytes(again.subarray(20), binary.subarray(20)))
    throw new Error("the module changed on its way through text");
}

function hexText(bytes: Uint8Array): string {
  return Array.from(new Uint32Array(new Uint8Array(bytes).buffer), (word) => `0x${word.toString(16)}`).join(", ");
}
