import { decode } from "../format/decode.js";
import type { Ir } from "../ir/ir.js";
import { flagOf, type PassStep, type Pipeline, passStepsOf, untilFixedPoint } from "../pipeline/pipeline.js";
import { fail } from "../spirv/diagnostic.js";
import { editPipeline, type PipelineDraft } from "./edit.js";
import type { ExperimentSettings, Subject } from "./evaluator.js";
import { BYTES, type Objective, type Scorer } from "./objectives.js";
import { SharedMemory } from "./sharing/memory.js";
import { type State, StateGraph } from "./sharing/state-graph.js";
import { sum } from "./statistics.js";

/** What one step of a pipeline contributes. Scores and times are totals over the modules. */
export interface Contribution {
  /** Counted from 1, in the order in which the steps are written. */
  readonly position: number;
  readonly flag: string;
  /** The number of modules that the step changed. */
  readonly modulesChanged: number;
  /** How much the step lowered the score where it ran. */
  readonly gain: number;
  /** How much higher the final score is without this step. */
  readonly lossWithoutStep: number;
  /** How much higher the final score is without any step of this pass. */
  readonly lossWithoutPass: number;
  readonly milliseconds: number;
}

/** `enabled` had nothing left to do, until `enabler` ran. */
export interface Enabling {
  readonly enabler: string;
  readonly enabled: string;
  /** The number of modules in which that happened. */
  readonly modules: number;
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
  return sumAblations(subjects.map((subject) => ablateOn(subject, written, settings)));
}

export function checkAblationObjective({ scorerFor }: Objective): (input: Ir) => Scorer {
  return scorerFor ?? fail("usage/objective", "an ablation gives each step's time anyway: choose another objective");
}

export function ablateOn(subject: Subject, written: Pipeline, settings: ExperimentSettings): Ablation {
  const { objective = BYTES } = settings;
  const memory = new SharedMemory(settings.memoryBytes);
  const graph = new StateGraph(decode(subject.bytes), checkAblationObjective(objective), memory, settings);
  const result = new Study(written, graph).run();
  memory.release();
  return { objective: objective.name, ...result };
}

/** The total over several modules, of which there must be one at least. */
export function sumAblations(parts: readonly Ablation[]): Ablation {
  const steps = parts[0].steps.map((step, index) => {
    const total = (key: Exclude<keyof Contribution, "flag">): number =>
      sum(parts.map((part) => part.steps[index][key]));
    return {
      ...step,
      modulesChanged: total("modulesChanged"),
      gain: total("gain"),
      lossWithoutStep: total("lossWithoutStep"),
      lossWithoutPass: total("lossWithoutPass"),
      milliseconds: total("milliseconds"),
    };
  });
  const pairs = new Map<string, Enabling>();
  for (const pair of parts.flatMap((part) => part.pairs)) {
    const key = `${pair.enabler} ${pair.enabled}`;
    const { modules = 0, gain = 0 } = pairs.get(key) ?? {};
    pairs.set(key, { ...pair, modules: modules + pair.modules, gain: gain + pair.gain });
  }
  return {
    objective: parts[0].objective,
    inputScore: sum(parts.map((part) => part.inputScore)),
    finalScore: sum(parts.map((part) => part.finalScore)),
    steps,
    pairs: [...pairs.values()].sort((a, b) => b.gain - a.gain || b.modules - a.modules),
  };
}

/** The ablation of one module. */
class Study {
  private readonly pairs = new Map<string, Enabling>();
  private readonly pipeline: Pipeline;
  private readonly steps: readonly PassStep[];
  private readonly distinctPasses: Map<string, PassStep>;

  constructor(
    written: Pipeline,
    private readonly graph: StateGraph,
  ) {
    // Steps are told apart by identity, so one object must not stand in two places.
    this.pipeline = JSON.parse(JSON.stringify(written));
    this.steps = passStepsOf(this.pipeline);
    this.distinctPasses = new Map(this.steps.map((step) => [flagOf(step), step]));
  }

  run(): Omit<Ablation, "objective"> {
    const { graph, pipeline } = this;
    const root = graph.root();
    const runs: { from: State; step: PassStep; gain: number; changed: boolean; milliseconds: number }[] = [];
    const { to: end } = graph.follow(root, pipeline, (from, step, { to, changed, milliseconds }) => {
      runs.push({ from, step, changed, milliseconds, gain: graph.scoreOf(from) - graph.scoreOf(to) });
    });
    const finalScore = graph.scoreOf(end);
    const lossWithout = (isDropped: (index: number) => boolean): number =>
      graph.scoreOf(graph.follow(root, without(pipeline, isDropped)).to) - finalScore;
    const steps = this.steps.map((step, index): Contribution => {
      const own = runs.filter((run) => run.step === step);
      return {
        position: index + 1,
        flag: flagOf(step),
        modulesChanged: Number(own.some(({ changed }) => changed)),
        gain: sum(own.map(({ gain }) => gain)),
        lossWithoutStep: lossWithout((other) => other === index),
        lossWithoutPass: lossWithout((other) => this.steps[other].name === step.name),
        milliseconds: sum(own.map(({ milliseconds }) => milliseconds)),
      };
    });
    for (const { from, step, changed } of runs) if (changed) this.findEnabled(from, step);
    return { inputScore: graph.scoreOf(root), finalScore, steps, pairs: [...this.pairs.values()] };
  }

  /** Lets each other pass do all that it can first, so that whatever it finds after `step` is due to `step`. */
  private findEnabled(from: State, step: PassStep): void {
    const { graph } = this;
    const enabler = flagOf(step);
    for (const [enabled, other] of this.distinctPasses) {
      if (enabled === enabler) continue;
      const exhausted = graph.follow(from, [untilFixedPoint([other], 4)]).to;
      if (graph.follow(exhausted, [other]).changed) continue;
      const prepared = graph.follow(exhausted, [step]).to;
      const { to, changed } = graph.follow(prepared, [other]);
      if (!changed) continue;
      const pair = this.pairs.get(`${enabler} ${enabled}`) ?? { enabler, enabled, modules: 1, gain: 0 };
      this.pairs.set(`${enabler} ${enabled}`, pair);
      pair.gain += graph.scoreOf(prepared) - graph.scoreOf(to);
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
