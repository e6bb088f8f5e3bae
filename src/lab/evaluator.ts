import { decode } from "../format/decode.js";
import type { Ir } from "../ir/ir.js";
import { outputWords } from "../pipeline/output.js";
import type { Pipeline } from "../pipeline/pipeline.js";
import { type RunSettings, runPipeline } from "../pipeline/runner.js";
import { messageOf } from "../spirv/diagnostic.js";
import { BYTES, type Objective, type Scorer } from "./objectives.js";
import { SharedMemory } from "./sharing/memory.js";
import { StateGraph } from "./sharing/state-graph.js";
import { sum } from "./statistics.js";

/** A valid binary that an experiment works on. */
export interface Subject {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** How a pipeline did on one module, or in total on several. */
export interface Measurement {
  /** Infinite if the pipeline is out of the running. */
  readonly score: number;
  readonly bytes: number;
  readonly milliseconds: number;
  /** What a pass or the objective threw. */
  readonly error?: string;
}

export interface ExperimentSettings extends Pick<RunSettings, "options" | "registry"> {
  /** By default, bytes. */
  readonly objective?: Objective;
  /** The most that is kept to share work between pipelines. With 0, each pipeline runs from the start. */
  readonly memoryBytes?: number;
}

/** The least of this many runs is a pipeline's compile time, when that is the objective. */
const TIMING_RUNS = 3;

export function totalOf(parts: readonly Measurement[]): Measurement {
  return (
    parts.find((part) => part.error !== undefined) ?? {
      score: sum(parts.map((part) => part.score)),
      bytes: sum(parts.map((part) => part.bytes)),
      milliseconds: sum(parts.map((part) => part.milliseconds)),
    }
  );
}

function failedMeasurement(subject: Subject, error: unknown): Measurement {
  return { score: Number.POSITIVE_INFINITY, bytes: 0, milliseconds: 0, error: `${subject.name}: ${messageOf(error)}` };
}

/** Runs a pipeline on a module in place, with no sharing, and measures the result. */
function runAndMeasure(ir: Ir, pipeline: Pipeline, settings: ExperimentSettings): Measurement {
  const score = (settings.objective ?? BYTES).scorerFor?.(ir);
  let milliseconds = Number.POSITIVE_INFINITY;
  for (let runsLeft = score ? 1 : TIMING_RUNS; runsLeft > 0; runsLeft--) {
    const target = runsLeft === 1 ? ir : ir.clone();
    const start = performance.now();
    runPipeline(target, pipeline, settings);
    milliseconds = Math.min(milliseconds, performance.now() - start);
    if (target !== ir) target.dispose();
  }
  return { score: score ? score(ir) : milliseconds, bytes: 4 * outputWords(ir), milliseconds };
}

/** Measures many pipelines on the same modules, on this thread. */
export class Evaluator {
  private readonly memory: SharedMemory;
  private readonly graphs = new Map<Subject, StateGraph>();

  constructor(private readonly settings: ExperimentSettings = {}) {
    this.memory = new SharedMemory(settings.memoryBytes);
  }

  measure(subject: Subject, pipeline: Pipeline): Measurement {
    try {
      const { scorerFor } = this.settings.objective ?? BYTES;
      return scorerFor && this.settings.memoryBytes !== 0
        ? this.measureShared(subject, pipeline, scorerFor)
        : this.measureAlone(subject, pipeline);
    } catch (error) {
      return failedMeasurement(subject, error);
    }
  }

  private measureShared(subject: Subject, pipeline: Pipeline, scorerFor: (input: Ir) => Scorer): Measurement {
    const graph =
      this.graphs.get(subject) ?? new StateGraph(decode(subject.bytes), scorerFor, this.memory, this.settings);
    this.graphs.set(subject, graph);
    const { to, milliseconds } = graph.follow(graph.root(), pipeline);
    return { score: graph.scoreOf(to), bytes: graph.bytesOf(to), milliseconds };
  }

  private measureAlone(subject: Subject, pipeline: Pipeline): Measurement {
    const ir = decode(subject.bytes);
    const measurement = runAndMeasure(ir, pipeline, this.settings);
    ir.dispose();
    return measurement;
  }
}
