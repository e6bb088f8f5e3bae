import { type EntryPoint, entryPoints } from "../ir/entry-points.js";
import type { ReadonlyIr } from "../ir/ir.js";
import type { Budget } from "./budget.js";
import { Code } from "./code.js";
import { execute, type Outcome } from "./execute.js";
import type { Noise } from "./float-noise.js";
import type { Inputs } from "./inputs.js";
import type { Program } from "./program.js";
import type { Feed } from "./stage.js";

/** One entry point on one set of inputs. It means the same for every version of a module. */
export interface Trial {
  readonly entry: Pick<EntryPoint, "name" | "model">;
  readonly inputs: Inputs;
}

/** One version of a module under test. It remembers its outcomes, so that a chain of comparisons runs each once. */
export class Subject<Module extends ReadonlyIr = ReadonlyIr> {
  readonly program: Program;
  entryPoints: readonly EntryPoint[];
  private readonly code: Code;
  private noisyCode: Code | undefined = undefined;
  private twin: Subject | undefined = undefined;
  private readonly outcomes = new Map<Trial, Outcome>();

  /** The module must stay as it is for as long as the subject is used. */
  constructor(
    readonly ir: Module,
    watchesStores = false,
  ) {
    this.code = new Code(ir, "exact", watchesStores);
    this.program = this.code.program;
    this.entryPoints = entryPoints(ir);
  }

  /** The same module, with runs that note how lanes share their stores even if it has no subgroup operation left. */
  watchingStores(): Subject {
    if (this.program.watchesStores) return this;
    this.twin ??= this.watchingTwin();
    return this.twin;
  }

  protected watchingTwin(): Subject {
    return new Subject(this.ir, true);
  }

  entryFor({ entry }: Trial): EntryPoint | undefined {
    return this.entryPoints.find(({ name, model }) => name === entry.name && model === entry.model);
  }

  /** The budget counts only the first time that a trial is asked for. */
  outcome(trial: Trial, budget: Budget | number): Outcome {
    const outcome = this.outcomes.get(trial) ?? this.run(this.code, trial, budget);
    this.outcomes.set(trial, outcome);
    return outcome;
  }

  forget(trial: Trial): void {
    this.outcomes.delete(trial);
  }

  noisyOutcome(trial: Trial, budget: Budget | number, noise: Noise): Outcome {
    return this.run(this.codeFor(noise), trial, budget, noise);
  }

  protected codeFor(noise: Noise | undefined): Code {
    if (!noise) return this.code;
    this.noisyCode ??= new Code(this.ir, "noisy", this.program.watchesStores);
    return this.noisyCode;
  }

  protected run(code: Code, trial: Trial, budget: Budget | number, noise?: Noise, feed?: Feed): Outcome {
    const entry = this.entryFor(trial);
    if (!entry) throw new Error(`the module has no entry point "${trial.entry.name}"`);
    return execute(code, entry, trial.inputs, budget, noise, feed);
  }
}
