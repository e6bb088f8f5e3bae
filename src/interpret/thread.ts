import type { Lane } from "../eval/value.js";
import type { Machine } from "./machine.js";
import type { Registers } from "./program.js";

export const SUBGROUP_SIZE = 8;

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

/** What the stage around an invocation does for it. */
export interface FixedFunction {
  demote(thread: Thread): void;
  emitVertex(thread: Thread, stream: number): void;
  endPrimitive(thread: Thread, stream: number): void;
  setMeshOutputs(vertices: Lane, primitives: Lane): void;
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
    readonly stage: FixedFunction,
    readonly registers: Registers,
    /** Its place in the workgroup, quad or patch. */
    readonly index: number,
  ) {}

  get lane(): number {
    return this.index % SUBGROUP_SIZE;
  }

  get subgroup(): number {
    return Math.floor(this.index / SUBGROUP_SIZE);
  }

  /** Identifies a dynamic instance (§2.2.5). In structured order, a later instance compares greater. */
  progressAt(site: Site): number[] {
    const progress: number[] = [];
    const add = ({ loops, position, index }: Site): void => {
      for (const [header, counter] of loops) progress.push(header, this.registers[counter] as number);
      progress.push(position, index);
    };
    for (const call of this.calls) add(call.site);
    add(site);
    return progress;
  }

  /** Equal for the invocations of one subgroup that execute an instruction together. */
  instanceAt(site: Site): string {
    return `${this.subgroup}:${this.progressAt(site).join()}`;
  }
}
