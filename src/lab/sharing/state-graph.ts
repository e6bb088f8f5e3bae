import type { Ir } from "../../ir/ir.js";
import { liftDebugInfo } from "../../passes/debug/lift.js";
import { outputWords } from "../../pipeline/output.js";
import { flagOf, type PassStep, type Pipeline, type Step } from "../../pipeline/pipeline.js";
import { type RunSettings, runPipeline } from "../../pipeline/runner.js";
import type { Scorer } from "../objectives.js";
import { fingerprint } from "./fingerprint.js";
import type { SharedMemory } from "./memory.js";

/** One module that some order of passes gives. */
export interface State {
  /** The first way that it was reached, by which it can be rebuilt. */
  readonly origin?: { readonly from: State; readonly step: PassStep };
  readonly transitions: Map<string, Transition>;
  bytes?: number;
  score?: number;
}

export interface Transition {
  readonly to: State;
  readonly changed: boolean;
  /** What the passes took when they did run. */
  milliseconds: number;
}

function keyOf(step: PassStep): string {
  return step.argument === undefined ? step.name : flagOf(step);
}

export type PassVisitor = (from: State, step: PassStep, transition: Transition) => void;

/**
 * The modules that passes make of one input, and the passes that lead from each to the next. No pass runs twice on the
 * same module, so orders share a common prefix, and also the rest of their way once they have met in the same module.
 */
export class StateGraph {
  /** Passes asked for, and those of them that had to run. */
  readonly counts = { requested: 0, run: 0 };
  private readonly score: Scorer;
  private readonly input: Ir;
  private readonly work: Ir;
  /** The state that `work` holds. */
  private current: State | undefined = undefined;
  private states = new Map<string, State>();
  private rootState: State = { transitions: new Map() };
  private epoch = -1;

  /** Takes `input` over. */
  constructor(
    input: Ir,
    scorerFor: (input: Ir) => Scorer,
    private readonly memory: SharedMemory,
    private readonly settings: RunSettings,
  ) {
    this.score = scorerFor(input);
    this.input = input;
    liftDebugInfo(this.input);
    this.work = this.input.clone();
  }

  /** The input. States from before this call stay usable, but may no longer be shared. */
  root(): State {
    if (this.epoch !== this.memory.epoch) {
      this.epoch = this.memory.epoch;
      this.rootState = { transitions: new Map() };
      this.states = new Map([[fingerprint(this.input), this.rootState]]);
    }
    return this.rootState;
  }

  /** Where a pipeline leads from a state. */
  follow(from: State, pipeline: Pipeline, visit?: PassVisitor): Transition {
    let [to, changed, milliseconds] = [from, false, 0];
    for (const step of pipeline) {
      const next = step.kind === "pass" ? this.followPass(to, step) : this.followLoop(to, step, visit);
      if (step.kind === "pass") visit?.(to, step, next);
      to = next.to;
      changed ||= next.changed;
      milliseconds += next.milliseconds;
    }
    return { to, changed, milliseconds };
  }

  bytesOf(state: State): number {
    state.bytes ??= 4 * outputWords(this.materialize(state));
    return state.bytes;
  }

  scoreOf(state: State): number {
    state.score ??= this.score(this.materialize(state));
    return state.score;
  }

  /** Takes the same rounds as the runner does. */
  private followLoop(from: State, loop: Exclude<Step, PassStep>, visit?: PassVisitor): Transition {
    let [to, changed, milliseconds] = [from, false, 0];
    for (let round = 0; round < (loop.kind === "repeat" ? loop.times : loop.limit); round++) {
      const sizeBefore = loop.kind === "converge" ? this.bytesOf(to) : 0;
      const next = this.follow(to, loop.steps, visit);
      milliseconds += next.milliseconds;
      const growth = loop.kind === "converge" ? this.bytesOf(next.to) - sizeBefore : -1;
      if (!next.changed || growth > 0) break;
      [to, changed] = [next.to, true];
      if (growth === 0) break;
    }
    return { to, changed, milliseconds };
  }

  private followPass(from: State, step: PassStep): Transition {
    this.counts.requested++;
    const known = from.transitions.get(keyOf(step));
    if (known) return known;

    this.materialize(from);
    const start = performance.now();
    const changed = this.run(step);
    const milliseconds = performance.now() - start;
    this.current = changed ? this.identify(from, step) : from;
    const transition = { to: this.current, changed, milliseconds };
    from.transitions.set(keyOf(step), transition);
    this.memory.countRecord();
    return transition;
  }

  private run(step: PassStep): boolean {
    this.counts.run++;
    // If the pass throws, the working copy is in no state at all.
    this.current = undefined;
    return runPipeline(this.work, [step], this.settings);
  }

  private identify(from: State, step: PassStep): State {
    const key = fingerprint(this.work);
    let state = this.states.get(key);
    if (!state) {
      state = { origin: { from, step }, transitions: new Map() };
      this.states.set(key, state);
      this.memory.countRecord();
    }
    return state;
  }

  /** Most states are never returned to, so a state gets a snapshot only once it has had to be rebuilt. */
  private materialize(state: State): Ir {
    if (state === this.current) return this.work;
    const path: { readonly step: PassStep; readonly to: State }[] = [];
    let base = state;
    for (; base.origin && !this.memory.snapshotOf(base); base = base.origin.from) {
      path.push({ step: base.origin.step, to: base });
    }
    this.work.restore(this.memory.snapshotOf(base) ?? this.input);
    for (const { step, to } of path.reverse()) {
      const start = performance.now();
      this.run(step);
      // The first run may have paid for compilation, which every order with this prefix would then be charged.
      const transition = to.origin?.from.transitions.get(keyOf(step));
      if (transition) transition.milliseconds = Math.min(transition.milliseconds, performance.now() - start);
      this.memory.keepSnapshot(to, this.work);
    }
    this.current = state;
    return this.work;
  }
}
