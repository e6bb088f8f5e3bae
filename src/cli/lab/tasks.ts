// The pieces of work that --jobs spreads over threads. Their arguments and results are plain data.
import { availableParallelism } from "node:os";
import { ablateOn } from "../../lab/ablate.js";
import { type CompareOptions, type Contender, compareOn } from "../../lab/compare/measure.js";
import { Evaluator, type ExperimentSettings, type Subject } from "../../lab/evaluator.js";
import type { Pipeline } from "../../pipeline/pipeline.js";
import type { Diagnostic } from "../../spirv/diagnostic.js";
import { diagnosticsOf, Progress, printDiagnostics } from "../messages.js";
import { ThreadPool } from "../thread-pool.js";
import { compareFiles, type FilePair } from "./equiv-files.js";
import { loadRegistry } from "./experiment.js";
import { loadObjective } from "./objective.js";

/** What all the tasks of a command share. Passes and objectives go by name, since a thread must load its own. */
export interface Setup {
  readonly passFiles?: readonly string[];
  readonly objective?: string;
  readonly settings?: Omit<ExperimentSettings & CompareOptions, "registry" | "objective">;
  /** The modules on which `measure` scores each order. */
  readonly subjects?: readonly Subject[];
}

export interface Context {
  readonly settings: ExperimentSettings & CompareOptions;
  readonly subjects: readonly Subject[];
  readonly evaluator: Evaluator;
}

export async function loadContext({ passFiles, objective, subjects = [], ...setup }: Setup): Promise<Context> {
  const registry = await loadRegistry(passFiles);
  const settings = { ...setup.settings, registry, objective: await loadObjective(objective ?? "bytes") };
  return { settings, subjects, evaluator: new Evaluator(settings) };
}

const TASKS = {
  measure: ({ subjects, evaluator }: Context, pipeline: Pipeline) =>
    subjects.map((subject) => evaluator.measure(subject, pipeline)),
  ablate: ({ settings }: Context, item: { subject: Subject; pipeline: Pipeline }) =>
    ablateOn(item.subject, item.pipeline, settings),
  compare: ({ settings }: Context, item: { subject: Subject; contenders: readonly Contender[] }) =>
    compareOn(item.subject, item.contenders, settings),
  equiv: (_: Context, pair: FilePair) => compareFiles(pair),
};

type TaskName = keyof typeof TASKS;
type Item<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];

export interface Request<Name extends TaskName = TaskName> {
  readonly task: Name;
  readonly item: Item<Name>;
}

export type Response<Name extends TaskName = TaskName> =
  | { readonly value: ReturnType<(typeof TASKS)[Name]>; readonly diagnostics?: undefined }
  | { readonly value?: undefined; readonly diagnostics: readonly Diagnostic[] };

export function perform<Name extends TaskName>(context: Context, { task, item }: Request<Name>): Response<Name> {
  try {
    return { value: TASKS[task](context, item as never) } as Response<Name>;
  } catch (error) {
    return { diagnostics: diagnosticsOf(error) };
  }
}

export type TaskPool<Name extends TaskName> = ThreadPool<Request<Name>, Response<Name>>;

export function startPool<Name extends TaskName>(setup: Setup, threads: number, tasksPerThread = 1): TaskPool<Name> {
  const died = (error: unknown): Response<Name> => ({
    diagnostics: [{ severity: "error", code: "internal/worker", message: `a worker died: ${String(error)}` }],
  });
  const size = { minThreads: threads, maxThreads: threads, concurrentTasksPerWorker: tasksPerThread };
  return new ThreadPool(new URL("./lab-worker.js", import.meta.url), { ...size, workerData: setup }, died);
}

export function threadCount(jobs: number): number {
  return jobs || availableParallelism();
}

/** Does one task on each item, and gives the responses in the items' order at any number of jobs. */
export async function performAll<Name extends TaskName>(
  task: Name,
  items: readonly Item<Name>[],
  setup: Setup,
  jobs: number,
): Promise<Response<Name>[]> {
  const threads = Math.min(threadCount(jobs), items.length);
  const [progress, responses] = [new Progress(), [] as Response<Name>[]];
  const take = (response: Response<Name>): void => progress.show(`${responses.push(response)} of ${items.length} done`);
  if (threads > 1) {
    const pool = startPool<Name>(setup, threads);
    for (const running of items.map((item) => pool.run({ task, item }))) take(await running);
    await pool.close();
  } else {
    const context = await loadContext(setup);
    for (const item of items) take(perform(context, { task, item }));
  }
  progress.clear();
  return responses;
}

/** The values of the tasks that succeeded. The others are reported under their module's name, and the status is 1. */
export function valuesOf<Name extends TaskName>(
  responses: readonly Response<Name>[],
  subjects: readonly Subject[],
): NonNullable<Response<Name>["value"]>[] {
  return responses.flatMap(({ value, diagnostics }, index) => {
    if (!diagnostics) return value ? [value] : [];
    printDiagnostics(diagnostics, subjects[index].name);
    process.exitCode = 1;
    return [];
  });
}
