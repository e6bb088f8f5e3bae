import { decode } from "../../format/decode.js";
import type { Ir } from "../../ir/ir.js";
import type { PassOptions } from "../../passes/pass.js";
import { pipelineFlags } from "../../pipeline/config-text.js";
import { outputWords } from "../../pipeline/output.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import type { Reproducer } from "../../pipeline/reproducer.js";
import { type RunSettings, runPipeline } from "../../pipeline/runner.js";
import { SpirvError } from "../../spirv/diagnostic.js";
import { Random } from "../../spirv/random.js";
import type { ValidateOptions } from "../../validate/options.js";
import { cpuMillisecondsOf } from "../cpu-time.js";
import type { Subject } from "../evaluator.js";
import { EXECUTED, type Scorer } from "../objectives.js";
import { type CheckSettings, OrderChecker, type OrderVerdict } from "../order-checker.js";
import type { NamedPipeline } from "../space.js";

/** One side of a comparison. Its settings stand in for those that all sides share. */
export interface Contender extends NamedPipeline {
  readonly options?: Partial<PassOptions>;
  readonly validation?: ValidateOptions;
}

export interface CompareOptions extends CheckSettings {
  /** A pipeline's time is the least of this many runs: 3 by default. */
  readonly samples?: number;
}

/** A figure is absent if it cannot be had, or if the output is wrong. */
export interface Figures {
  readonly bytes?: number;
  /** As the objective `executed` counts them. */
  readonly executed?: number;
  /** CPU time in passes. */
  readonly milliseconds?: number;
}

/** What one pipeline made of one module. */
export interface PipelineResult extends Figures {
  readonly verdict: OrderVerdict["verdict"];
  /** Why it failed, or could not be checked. */
  readonly reason?: string;
  readonly reproducer?: Reproducer;
}

export interface ModuleResults {
  readonly module: string;
  readonly input: Figures;
  /** In the order of the pipelines. */
  readonly results: readonly PipelineResult[];
}

export const DEFAULT_TIMING_SAMPLES = 3;
const WARM_UP_MILLISECONDS = 200;
const warmed = new Set<string>();

/** Checks and measures what each pipeline makes of one module. */
export function compareOn(subject: Subject, contenders: readonly Contender[], shared: CompareOptions): ModuleResults {
  const input = decode(subject.bytes);
  const count = unlessRefused(() => EXECUTED.scorerFor?.(input));
  const checker = new OrderChecker(subject, shared);
  const sides = contenders.map(({ pipeline, options, validation }) => {
    const settings = {
      ...shared,
      options: { ...shared.options, ...options },
      validation: validation ?? shared.validation,
    };
    const verdict = (options || validation ? new OrderChecker(subject, settings) : checker).check(pipeline);
    const runSettings: RunSettings = { options: settings.options, registry: shared.registry };
    return { pipeline, runSettings, verdict, figures: {} as Figures };
  });
  const sound = sides.filter(({ verdict }) => verdict.verdict !== "failed");
  for (const { pipeline, runSettings } of sound) warmUp(input, pipeline, runSettings);
  // The pipelines take turns in a random order, so that a change in the machine's speed favours none.
  const random = new Random(subject.bytes.length);
  for (let sample = 0; sample < (shared.samples ?? DEFAULT_TIMING_SAMPLES); sample++) {
    for (const side of random.shuffled(sound)) {
      // Otherwise a pipeline would gain from following one that brings the same code into the caches.
      runOnCopy(input, side.pipeline, side.runSettings);
      const ir = input.clone();
      const taken = cpuMillisecondsOf(() => runPipeline(ir, side.pipeline, side.runSettings));
      const milliseconds = Math.min(taken, side.figures.milliseconds ?? taken);
      side.figures = { ...(sample === 0 ? figuresOf(ir, count) : side.figures), milliseconds };
      ir.dispose();
    }
  }
  const results = sides.map(({ verdict, figures }): PipelineResult => {
    return { ...figures, ...(verdict.verdict === "same" ? { verdict: "same" } : verdict) };
  });
  const figures = figuresOf(input, count);
  input.dispose();
  return { module: subject.name, input: figures, results };
}

/** The first runs of a pipeline on a thread mostly measure the JavaScript compiler. */
function warmUp(input: Ir, pipeline: Pipeline, settings: RunSettings): void {
  const key = pipelineFlags(pipeline).join(" ");
  if (warmed.has(key)) return;
  warmed.add(key);
  for (const start = performance.now(); performance.now() - start < WARM_UP_MILLISECONDS; ) {
    runOnCopy(input, pipeline, settings);
  }
}

function runOnCopy(input: Ir, pipeline: Pipeline, settings: RunSettings): void {
  const ir = input.clone();
  runPipeline(ir, pipeline, settings);
  ir.dispose();
}

function figuresOf(ir: Ir, count: Scorer | undefined): Figures {
  return { bytes: 4 * outputWords(ir), executed: unlessRefused(() => count?.(ir)) };
}

/** The interpreter cannot run every module. */
function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof SpirvError) return undefined;
    throw error;
  }
}
