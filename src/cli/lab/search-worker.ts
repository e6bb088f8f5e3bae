// A worker thread of a search. It keeps its evaluator, and so all that it can share, from one trial to the next.
import { Tinypool } from "tinypool";
import { Evaluator, type Measurement, type Subject } from "../../lab/evaluator.js";
import type { PassOptions } from "../../passes/pass.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import { loadRegistry } from "./experiment.js";
import { loadObjective } from "./objective.js";

export interface WorkerSetup {
  readonly subjects: readonly Subject[];
  readonly passFiles: readonly string[] | undefined;
  readonly objective: string;
  readonly options: Partial<PassOptions> | undefined;
  readonly memoryBytes: number;
}

const setup: WorkerSetup = Tinypool.workerData;
let evaluator: Promise<Evaluator> | undefined;

async function makeEvaluator(): Promise<Evaluator> {
  const { options, memoryBytes } = setup;
  const [registry, objective] = [await loadRegistry(setup.passFiles), await loadObjective(setup.objective)];
  return new Evaluator({ options, memoryBytes, registry, objective });
}

export default async function measure(pipeline: Pipeline): Promise<Measurement[]> {
  evaluator ??= makeEvaluator();
  const ready = await evaluator;
  return setup.subjects.map((subject) => ready.measure(subject, pipeline));
}
