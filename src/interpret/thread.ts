import type { Value } from "../eval/value.js";
import type { Machine } from "./machine.js";

export const SUBGROUP_SIZE = 8;

/** One value for each result of the module. Shaders cannot recurse, so calls need no frames of their own. */
export type Registers = Value[];

/** One compiled instruction. */
export type Step = (registers: Registers, thread: Thread) => void;

/** Tells where a thread goes on; undefined when it has ended or is waiting. */
export type Exit = (registers: Registers, thread: Thread) => Segment | undefined;

/** A stretch of a block that ends at its terminator, at a call, or where invocations meet. */
export interface Segment {
  /** The index of its block, for coverage. */
  readonly block: number;
  readonly steps: Step[];
  /** The instructions that it stands for. */
  cost: number;
  exit: Exit;
}

/** A point in a function: for each loop around it, a header's position and the register that counts its rounds. */
export interface Site {
  readonly loops: readonly (readonly [position: number, counter: number])[];
  readonly position: number;
  readonly index: number;
}

export interface Call {
  readonly site: Site;
  readonly result: number;
  readonly next: Segment;
}

/** An instruction that invocations execute together. */
export interface Gathering {
  readonly scope: "subgroup" | "workgroup";
  perform(threads: readonly Thread[]): void;
}

/** One invocation. */
export class Thread {
  readonly calls: Call[] = [];
  /** Where it goes on; undefined once it has ended. */
  segment: Segment | undefined = undefined;
  waitsFor: { readonly gathering: Gathering; readonly site: Site } | undefined = undefined;
  /** Killed, or demoted to a helper: its outputs and stores are dropped. */
  isDiscarded = false;

  constructor(
    readonly machine: Machine,
    readonly registers: Registers,
    /** Its place in the workgroup, quad or patch. */
    readonly index: number,
  ) {}

  get lane(): number {
    return this.index % SUBGROUP_SIZE;
  }
}
