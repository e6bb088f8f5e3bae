import { type Block, type Fn, type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { idsForMessages } from "../ir/numbering.js";
import type { Op } from "../spirv/enums.js";
import { type Limits, UNIVERSAL_LIMITS } from "../spirv/limits.js";
import { printable } from "../spirv/strings.js";
import { type TargetEnv, targetEnv } from "../spirv/target-env.js";
import { Flow } from "./flow.js";
import type { ValidateOptions } from "./options.js";

export type InstructionRule = (v: Validation, inst: Inst) => void;
export type RegisterRule = (ops: Op | readonly Op[], rule: InstructionRule) => void;

/**
 * One family of rules. Each kind of rule is optional. Rules see only sound instructions: the operands fit the grammar,
 * each id is a value, type, label or function as required, and no type contains itself other than through a pointer.
 */
export interface RuleFamily {
  /** Registers rules that run on each instruction with one of the given opcodes. Called on first use. */
  instructions?(on: RegisterRule): void;
  /** The same, for opcodes from `FIRST_RARE_OPCODE` on only. Most modules have none, and so never pay for this call. */
  rareInstructions?(on: RegisterRule): void;
  /** Runs on each function that has a body. */
  function?(v: Validation, fn: Fn): void;
  /** Runs once, last. */
  module?(v: Validation): void;
}

export interface FaultDetails {
  readonly vuid?: string;
  readonly blocks?: readonly Block[];
  /** The specification has the rule, but spirv-val overlooks it and no pass relies on it. */
  readonly isWarning?: boolean;
}

/** A broken rule, before the instruction and its surroundings are printed. */
export interface Fault extends FaultDetails {
  readonly inst: Inst;
  readonly code: string;
  readonly message: string;
}

export const MAX_FAULTS = 100;
export const MAX_WARNINGS = 20;

/** One run of the validator: what rules need to know, and where they report. */
export class Validation {
  readonly faults: Fault[] = [];
  /** One more than will be shown, at most. They leave the module valid. */
  readonly warnings: Fault[] = [];
  readonly env: TargetEnv;
  readonly isVulkan: boolean;
  readonly limits: Limits;
  /** Of the function that is being visited. */
  flow: Flow;
  /** What `perRun` has computed, by the slot of each fact. */
  readonly facts: unknown[] = [];
  /** Opcodes, each with the word of its only enumerant, that have been checked for availability. */
  readonly settledEnumerants = new Set<number>();
  private ids: Uint32Array | undefined = undefined;
  private readonly met = new Set<unknown>();

  constructor(
    readonly ir: ReadonlyIr,
    readonly options: ValidateOptions,
  ) {
    this.env = targetEnv(options.targetEnv);
    this.isVulkan = this.env.api === "vulkan";
    this.flow = new Flow(ir, NONE);
    this.limits = { ...UNIVERSAL_LIMITS, ...options.limits };
  }

  /** Whether there are more faults than will be shown. */
  get isFull(): boolean {
    return this.faults.length > MAX_FAULTS;
  }

  /** Reports a broken rule at an instruction, or at NONE for the module as a whole. Build the message only here. */
  fault(inst: Inst, code: string, message: string, details: FaultDetails = {}): void {
    const [list, limit] = details.isWarning ? [this.warnings, MAX_WARNINGS] : [this.faults, MAX_FAULTS];
    if (list.length <= limit) list.push({ inst, code, message, ...details });
  }

  /** True only the first time that it is asked about `subject`: for faults whose repeats share one cause. */
  isFirst(subject: unknown): boolean {
    return this.met.size < this.met.add(subject).size;
  }

  id(inst: Inst): number {
    this.ids ??= idsForMessages(this.ir);
    return this.ids[inst] || this.ir.inputId(inst);
  }

  /** How messages mention a result: `%12`, or `%12 "name"`. */
  name(inst: Inst): string {
    if (inst === NONE) return "nothing";
    const name = this.ir.names.shown(inst);
    return name ? `%${this.id(inst)} "${printable(name)}"` : `%${this.id(inst)}`;
  }
}
