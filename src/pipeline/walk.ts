// What the steps of a pipeline mean. The optimizer and the laboratory's shared work both follow a pipeline through here.
import type { ConvergeStep, PassStep, Pipeline, Step } from "./pipeline.js";

/** A module that a walk takes through a pipeline. A `Mark` is an earlier state of it. */
export interface Walker<Mark> {
  /** No more passes may run, and the module stays as the last one left it. */
  readonly isStopped: boolean;
  liftDebugInfo(): void;
  /** Tells whether the pass changed anything. */
  runPass(step: PassStep): boolean;
  /** Gives up debug records until the output takes at most `words`, and tells whether it then does. */
  fitDebugInfo(words: number): boolean;
  wordsOfCode(): number;
  outputWords(): number;
  mark(): Mark;
  returnTo(mark: Mark): void;
  release(mark: Mark): void;
}

/** Tells whether anything changed. */
export function walkPipeline<Mark>(walker: Walker<Mark>, pipeline: Pipeline): boolean {
  if (pipeline.length > 0) walker.liftDebugInfo();
  return walkSteps(walker, pipeline, false);
}

function walkSteps<Mark>(walker: Walker<Mark>, steps: Pipeline, isConverging: boolean): boolean {
  let changed = false;
  for (const step of steps) changed = (!walker.isStopped && walkStep(walker, step, isConverging)) || changed;
  return changed;
}

function walkStep<Mark>(walker: Walker<Mark>, step: Step, isConverging: boolean): boolean {
  if (step.kind === "pass") return walker.runPass(step);
  if (step.kind === "converge") return isConverging ? shrinkCode(walker, step) : shrinkModule(walker, step);
  // Once a round changes nothing no later one would, so this serves both kinds of repetition.
  const rounds = step.kind === "repeat" ? step.times : step.limit;
  let round = 0;
  while (round < rounds && walkSteps(walker, step.steps, isConverging)) round++;
  return round > 0;
}

/** Rounds are judged by their code, so debug information has a say only if the whole module would grow. */
function shrinkModule<Mark>(walker: Walker<Mark>, step: ConvergeStep): boolean {
  const [original, words] = [walker.mark(), walker.outputWords()];
  const changed = shrinkCode(walker, step);
  const hasGrown = changed && !walker.isStopped && !walker.fitDebugInfo(words);
  if (hasGrown) walker.returnTo(original);
  walker.release(original);
  return changed && !hasGrown;
}

function shrinkCode<Mark>(walker: Walker<Mark>, { steps, limit }: ConvergeStep): boolean {
  let changed = false;
  let size = walker.wordsOfCode();
  for (let round = 0; round < limit; round++) {
    const [start, sizeBefore] = [walker.mark(), size];
    const edited = walkSteps(walker, steps, true);
    size = edited ? walker.wordsOfCode() : size;
    if (size > sizeBefore && !walker.isStopped) walker.returnTo(start);
    else changed ||= edited;
    walker.release(start);
    if (size >= sizeBefore) break;
  }
  return changed;
}
