import { type EntryPoint, entryPoints } from "../ir/entry-points.js";
import type { ReadonlyIr } from "../ir/ir.js";
import type { Noise } from "./float-noise.js";
import type { Inputs } from "./inputs.js";
import { execute, type Outcome } from "./machine.js";
import { Program } from "./program.js";

/** One entry point on one set of inputs. It means the same for every version of a module. */
export interface Trial {
  readonly entry: Pick<EntryPoint, "name" | "model">;
  readonly inputs: Inputs;
}

/** One version of a module under test. It remembers its outcomes, so that a chain of comparisons runs each once. */
export class Subject<Module extends ReadonlyIr = ReadonlyIr> {
  readonly program: Program;
  readonly entryPoints: readonly EntryPoint[];
  private noisyProgram: Program | undefined = undefined;
  private readonly outcomes = new Map<Trial, Outcome>();

  /** The module must stay as it is for as long as the subject is used. */
  constructor(readonly ir: Module) {
    this.program = new Program(ir);
    this.entryPoints = entryPoints(ir);
  }

  entryFor({ entry }: Trial): EntryPoint | undefined {
    return this.entryPoints.find(({ name, model }) => name === entry.name && model === entry.model);
  }

  /** The limit counts only the first time that a trial is asked for. */
  outcome(trial: Trial, stepLimit: number): Outcome {
    const outcome = this.outcomes.get(trial) ?? this.run(this.program, trial, stepLimit);
    this.outcomes.set(trial, outcome);
    return outcome;
  }

  forget(trial: Trial): void {
    this.outcomes.delete(trial);
  }

  noisyOutcome(trial: Trial, stepLimit: number, noise: Noise): Outcome {
    this.noisyProgram ??= new Program(this.ir, "noisy");
    return this.run(this.noisyProgram, trial, stepLimit, noise);
  }

  private run(program: Program, trial: Trial, stepLimit: number, noise?: Noise): Outcome {
    const entry = this.entryFor(trial);
    if (!entry) throw new Error(`the module has no entry point "${trial.entry.name}"`);
    return execute(program, entry, trial.inputs, stepLimit, noise);
  }
}
