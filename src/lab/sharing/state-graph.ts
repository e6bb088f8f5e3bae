import type { Ir } from "../../ir/ir.js";
import type { PassStep, Pipeline } from "../../pipeline/pipeline.js";
import { keyOf, Runner, type RunSettings } from "../../pipeline/runner.js";
import { type Walker, walkPipeline } from "../../pipeline/walk.js";
import type { Scorer } from "../objectives.js";
import { fingerprint } from "./fingerprint.js";
import type { SharedMemory } from "./memory.js";

/** One of the runner's edits. */
interface Move {
  readonly key: string;
  /** False if the module is sure to be as it was. */
  make(runner: Runner): boolean;
}

/** One module that some order of passes gives. */
export interface State {
  /** The first way that it was reached, by which it can be rebuilt. */
  readonly origin?: { readonly from: State; readonly move: Move };
  readonly transitions: Map<string, Transition>;
  outputWords?: number;
  wordsOfCode?: number;
  score?: number;
}

export interface Transition {
  readonly to: State;
  readonly changed: boolean;
  /** What the passes took when they did run. */
  milliseconds: number;
}

export type PassVisitor = (from: State, step: PassStep, transition: Transition) => void;

/** Such edits do not always move the module's clock. No pass has a blank in its name, so the keys are free. */
function debugMove(key: string, edit: (runner: Runner) => unknown): Move {
  return {
    key,
    make(runner) {
      edit(runner);
      return true;
    },
  };
}

const LIFT = debugMove("lift debug information", (runner) => runner.liftDebugInfo());

function fitting(words: number): Move {
  return debugMove(`fit in ${words}`, (runner) => runner.fitDebugInfo(words));
}

/**
 * The modules that passes make of one input, and the passes that lead from each to the next. No pass runs twice on the
 * same module, so orders share a common prefix, and also the rest of their way once they have met in the same module.
 * It is a memory in front of the optimizer's own runner, and decides nothing itself.
 */
export class StateGraph {
  /** Passes asked for, and those of them that had to run. */
  readonly counts = { requested: 0, run: 0 };
  private readonly score: Scorer;
  private readonly runner: Runner;
  /** The state that the runner's module is in. */
  private current: State | undefined = undefined;
  private states = new Map<string, State>();
  private rootState: State = { transitions: new Map() };
  private epoch = -1;

  /** Takes `input` over. */
  constructor(
    private readonly input: Ir,
    scorerFor: (input: Ir) => Scorer,
    private readonly memory: SharedMemory,
    { options, registry }: Pick<RunSettings, "options" | "registry">,
  ) {
    this.score = scorerFor(input);
    this.runner = new Runner(input.clone(), { options, registry });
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
    let [at, milliseconds] = [from, 0];
    const take = (transition: Transition): Transition => {
      at = transition.to;
      milliseconds += transition.milliseconds;
      return transition;
    };
    const walker: Walker<State> = {
      isStopped: false,
      liftDebugInfo: () => take(this.transition(at, LIFT)),
      runPass: (step) => {
        const [before, transition] = [at, take(this.passTransition(at, step))];
        visit?.(before, step, transition);
        return transition.changed;
      },
      fitDebugInfo: (words) =>
        this.outputWordsOf(at) <= words || this.outputWordsOf(take(this.transition(at, fitting(words))).to) <= words,
      wordsOfCode: () => (at.wordsOfCode ??= this.materialize(at).wordsOfCode()),
      outputWords: () => this.outputWordsOf(at),
      mark: () => at,
      returnTo(mark) {
        at = mark;
      },
      release() {},
    };
    const changed = walkPipeline(walker, pipeline);
    return { to: at, changed, milliseconds };
  }

  bytesOf(state: State): number {
    return 4 * this.outputWordsOf(state);
  }

  scoreOf(state: State): number {
    state.score ??= this.score(this.materialize(state).ir);
    return state.score;
  }

  private outputWordsOf(state: State): number {
    state.outputWords ??= this.materialize(state).outputWords();
    return state.outputWords;
  }

  private passTransition(from: State, step: PassStep): Transition {
    this.counts.requested++;
    const key = keyOf(step);
    const make = (runner: Runner): boolean => {
      this.counts.run++;
      return runner.runPass(step);
    };
    return from.transitions.get(key) ?? this.transition(from, { key, make });
  }

  private transition(from: State, move: Move): Transition {
    const known = from.transitions.get(move.key);
    if (known) return known;

    this.materialize(from);
    const { changed, milliseconds } = this.make(move);
    this.current = changed ? this.identify(from, move) : from;
    const transition = { to: this.current, changed, milliseconds };
    from.transitions.set(move.key, transition);
    this.memory.countRecord();
    return transition;
  }

  private make(move: Move): Omit<Transition, "to"> {
    // If the move throws, the working copy is in no state at all.
    this.current = undefined;
    const start = performance.now();
    const changed = move.make(this.runner);
    return { changed, milliseconds: performance.now() - start };
  }

  private identify(from: State, move: Move): State {
    const key = fingerprint(this.runner.ir);
    let state = this.states.get(key);
    if (!state) {
      state = { origin: { from, move }, transitions: new Map() };
      this.states.set(key, state);
      this.memory.countRecord();
    }
    return state;
  }

  /** Most states are never returned to, so a state gets a snapshot only once it has had to be rebuilt. */
  private materialize(state: State): Runner {
    if (state === this.current) return this.runner;
    const path: { readonly move: Move; readonly to: State }[] = [];
    let base = state;
    for (; base.origin && !this.memory.snapshotOf(base); base = base.origin.from) {
      path.push({ move: base.origin.move, to: base });
    }
    this.runner.returnTo(this.memory.snapshotOf(base) ?? this.input);
    for (const { move, to } of path.reverse()) {
      const { milliseconds } = this.make(move);
      // The first run may have paid for compilation, which every order with this prefix would then be charged.
      const transition = to.origin?.from.transitions.get(move.key);
      if (transition) transition.milliseconds = Math.min(transition.milliseconds, milliseconds);
      this.memory.keepSnapshot(to, this.runner.ir);
    }
    this.current = state;
    return this.runner;
  }
}
