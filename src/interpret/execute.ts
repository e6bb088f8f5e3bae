import type { EntryPoint } from "../ir/entry-points.js";
import type { Budget, Work } from "./budget.js";
import type { Code } from "./code.js";
import type { Conduct } from "./conduct.js";
import { Noise } from "./float-noise.js";
import { Halt } from "./halt.js";
import type { Inputs } from "./inputs.js";
import { Machine } from "./machine.js";
import type { Surface } from "./memory.js";
import { type Feed, Stage } from "./stage.js";

/** What a run did. */
export interface Outcome extends Work {
  /** Undefined if it ran to its end. */
  readonly halt: Halt | undefined;
  readonly surfaces: ReadonlyMap<string, Surface>;
  readonly conduct: Conduct;
  /** 1 for each block that was entered. */
  readonly reached: Uint8Array;
}

/** A number as the budget is the most instructions to execute. */
export function execute(
  code: Code,
  entry: EntryPoint,
  inputs: Inputs,
  budget: Budget | number,
  noise = new Noise(0, false),
  feed?: Feed,
): Outcome {
  const machine = new Machine(code.program, inputs, typeof budget === "number" ? { steps: budget } : budget, noise);
  let halt: Halt | undefined;
  try {
    machine.setUp();
    new Stage(machine, code, entry, feed).run();
  } catch (thrown) {
    if (!(thrown instanceof Halt)) throw thrown;
    halt = thrown;
  }
  const { resources, conduct, meter, reached } = machine;
  conduct.endGroup();
  return { halt, surfaces: resources.surfaces, conduct, executed: meter.executed, rounds: meter.rounds, reached };
}
