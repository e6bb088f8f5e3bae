import { decode } from "../format/decode.js";
import { flagOf, type PassStep, type Pipeline, passStepsOf, untilFixedPoint } from "../pipeline/pipeline.js";
import { fail } from "../spirv/diagnostic.js";
import { editPipeline, type PipelineDraft } from "./edit.js";
import type { ExperimentSettings, Subject } from "./evaluator.js";
import { BYTES } from "./objectives.js";
import { SharedMemory } from "./sharing/memory.js";
import { type State, StateGraph } from "./sharing/state-graph.js";

/** What one step of a pipeline contributes. Scores and times are totals over the modules. */
export interface Contribution {
  /** Counted from 1, in the order in which the steps are written. */
  readonly position: number;
  readonly flag: string;
  /** The number of modules that the step changed. */
  modulesChanged: number;
  /** How much the step lowered the score where it ran. */
  gain: number;
  /** How much higher the final score is without this step. */
  lossWithoutStep: number;
  /** How much higher the final score is without any step of this pass. */
  lossWithoutPass: number;
  milliseconds: number;
}

/** `enabled` had nothing left to do, until `enabler` ran. */
export interface Enabling {
  readonly enabler: string;
  readonly enabled: string;
  /** The number of modules in which that happened. */
  modules: number;
  /** How much `enabled` then lowered the score. */
  gain: number;
}

export interface Ablation {
  readonly objective: string;
  readonly inputScore: number;
  readonly finalScore: number;
  readonly steps: readonly Contribution[];
  /** Largest gain first. */
  readonly pairs: readonly Enabling[];
}

/** Measures what each step of a pipeline contributes, and which of its passes make work for which others. */
export function ablate(subjects: readonly Subject[], written: Pipeline, settings: ExperimentSettings = {}): Ablation {
  const { name, scorerFor } = settings.objective ?? BYTES;
  if (!scorerFor) fail("usage/objective", "an ablation gives each step's time anyway: choose another objective");
  const study = new Study(written);
  for (const subject of subjects) {
    const memory = new SharedMemory(settings.memoryBytes);
    study.add(new StateGraph(decode(subject.bytes), scorerFor, memory, settings));
    memory.release();
  }
  const { inputScore, finalScore } = study;
  const pairs = [...study.pairs.values()].sort((a, b) => b.gain - a.gain || b.modules - a.modules);
  return { objective: name, inputScore, finalScore, steps: [...study.contributions.values()], pairs };
}

class Study {
  inputScore = 0;
  finalScore = 0;
  readonly contributions = new Map<PassStep, Contribution>();
  readonly pairs = new Map<string, Enabling>();
  private readonly pipeline: Pipeline;
  private readonly distinctPasses: Map<string, PassStep>;
  private readonly variants: { contribution: Contribution; withoutStep: Pipeline; withoutPass: Pipeline }[];

  constructor(written: Pipeline) {
    // Steps are told apart by identity, so one object must not stand in two places.
    this.pipeline = JSON.parse(JSON.stringify(written));
    const steps = passStepsOf(this.pipeline);
    this.distinctPasses = new Map(steps.map((step) => [flagOf(step), step]));
    this.variants = steps.map((step, index) => {
      const zeros = { modulesChanged: 0, gain: 0, lossWithoutStep: 0, lossWithoutPass: 0, milliseconds: 0 };
      const contribution = { position: index + 1, flag: flagOf(step), ...zeros };
      this.contributions.set(step, contribution);
      return {
        contribution,
        withoutStep: without(this.pipeline, (other) => other === index),
        withoutPass: without(this.pipeline, (other) => steps[other].name === step.name),
      };
    });
  }

  add(graph: StateGraph): void {
    const root = graph.root();
    const changes: { from: State; step: PassStep }[] = [];
    const { to: end } = graph.follow(root, this.pipeline, (from, step, { to, changed, milliseconds }) => {
      const contribution = this.contributions.get(step) as Contribution;
      contribution.milliseconds += milliseconds;
      contribution.gain += graph.scoreOf(from) - graph.scoreOf(to);
      if (changed && !changes.some((change) => change.step === step)) contribution.modulesChanged++;
      if (changed) changes.push({ from, step });
    });
    this.inputScore += graph.scoreOf(root);
    this.finalScore += graph.scoreOf(end);

    const loss = (variant: Pipeline): number => graph.scoreOf(graph.follow(root, variant).to) - graph.scoreOf(end);
    for (const { contribution, withoutStep, withoutPass } of this.variants) {
      contribution.lossWithoutStep += loss(withoutStep);
      contribution.lossWithoutPass += loss(withoutPass);
    }
    const seen = new Set<Enabling>();
    for (const { from, step } of changes) this.findEnabled(graph, from, step, seen);
    for (const pair of seen) pair.modules++;
  }

  /** Lets each other pass do all that it can first, so that whatever it finds after `step` is due to `step`. */
  private findEnabled(graph: StateGraph, from: State, step: PassStep, seen: Set<Enabling>): void {
    const enabler = flagOf(step);
    for (const [enabled, other] of this.distinctPasses) {
      if (enabled === enabler) continue;
      const exhausted = graph.follow(from, [untilFixedPoint([other], 4)]).to;
      if (graph.follow(exhausted, [other]).changed) continue;
      const prepared = graph.follow(exhausted, [step]).to;
      const { to, changed } = graph.follow(prepared, [other]);
      if (!changed) continue;
      const pair = this.pairs.get(`${enabler} ${enabled}`) ?? { enabler, enabled, modules: 0, gain: 0 };
      this.pairs.set(`${enabler} ${enabled}`, pair);
      pair.gain += graph.scoreOf(prepared) - graph.scoreOf(to);
      seen.add(pair);
    }
  }
}

/** Leaves out the pass steps whose indexes, in written order, `isDropped` picks. */
function without(pipeline: Pipeline, isDropped: (index: number) => boolean): Pipeline {
  let index = 0;
  const prune = (list: PipelineDraft): void => {
    for (let at = 0; at < list.length; at++) {
      const step = list[at];
      if (step.kind !== "pass") prune(step.steps);
      else if (isDropped(index++)) list.splice(at--, 1);
    }
  };
  return editPipeline(pipeline, prune).pipeline;
}
