import type { Block, Fn, Inst } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { idsForMessages } from "../ir/numbering.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import type { Op } from "../spirv/enums.js";
import { type Limits, UNIVERSAL_LIMITS } from "../spirv/limits.js";
import { printable } from "../spirv/strings.js";
import { type TargetEnv, targetEnv } from "../spirv/target-env.js";
import type { ValidateOptions } from "./options.js";

export type InstructionRule = (v: Validation, inst: Inst) => void;

/** One family of rules. Each kind of rule is optional. */
export interface RuleFamily {
  /** Registers rules that run on each instruction with one of the given opcodes. Called once, on first use. */
  instructions?(on: (ops: Op | readonly Op[], rule: InstructionRule) => void): void;
  /** Runs on each function that has a body. */
  function?(v: Validation, fn: Fn): void;
  /** Runs once, last. */
  module?(v: Validation): void;
}

export interface FaultDetails {
  readonly vuid?: string;
  readonly blocks?: readonly Block[];
}

/** One run of the validator: what rules need to know, and where they report. */
export class Validation {
  readonly diagnostics: Diagnostic[] = [];
  readonly env: TargetEnv;
  readonly isVulkan: boolean;
  readonly limits: Limits;
  private ids: Uint32Array | undefined;

  constructor(
    readonly ir: Ir,
    readonly options: ValidateOptions,
  ) {
    this.env = targetEnv(options.targetEnv);
    this.isVulkan = this.env.api === "vulkan";
    this.limits = { ...UNIVERSAL_LIMITS, ...options.limits };
  }

  /** Reports a broken rule at an instruction, or at NONE for the module as a whole. Build the message only here. */
  fault(inst: Inst, code: string, message: string, { vuid, blocks }: FaultDetails = {}): void {
    const fn = this.ir.functionOf(inst);
    this.diagnostics.push({
      severity: "error",
      code,
      message,
      ...(vuid && { vuid }),
      ...(fn && { function: this.id(fn) }),
      ...(blocks && { blocks: blocks.map((block) => this.id(block)) }),
    });
  }

  id(inst: Inst): number {
    this.ids ??= idsForMessages(this.ir);
    return this.ids[inst];
  }

  /** How messages mention a result: `%12`, or `%12 "name"`. */
  name(inst: Inst): string {
    const name = this.ir.nameOf(inst);
    return name ? `%${this.id(inst)} "${printable(name)}"` : `%${this.id(inst)}`;
  }
}
