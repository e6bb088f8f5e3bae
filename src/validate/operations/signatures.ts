import { type Inst, NONE } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { type GrammarEntry, instructions, opName } from "../../spirv/grammar.js";
import { OpExtInst, OpSpecConstantOp } from "../../spirv/operand-names.js";
import type { FaultDetails, InstructionRule, Validation } from "../context.js";
import { typeText } from "../types/type-text.js";
import { brokenRule, type Site, type TypeRule } from "./type-rules.js";

/** Rules with these codes only warn. */
function isVendorCode(code: string): boolean {
  return code.startsWith("vendor/");
}

/** The rule for the result, then one for each operand. Undefined asks for nothing. */
export type Signature = readonly (TypeRule | undefined)[];

/** Some opcodes, or instructions of an extended set, and the signature that they share. */
export type SignatureRow<Code> = readonly [codes: readonly Code[], ...signature: Signature];

/** An instruction, or the operation within an OpSpecConstantOp or OpExtInst, with operands counted from its own first. */
export class Operation implements Site {
  readonly ir: ReadonlyIr;
  readonly result: Inst;
  private readonly first: number;

  constructor(
    readonly v: Validation,
    readonly inst: Inst,
  ) {
    const op = v.ir.op(inst);
    this.ir = v.ir;
    this.result = v.ir.typeOf(inst);
    this.first = op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR ? 2 : op === Op.SpecConstantOp ? 1 : 0;
  }

  get operandCount(): number {
    return this.ir.operandCount(this.inst) - this.first;
  }

  get entry(): GrammarEntry | undefined {
    const { ir, inst, first } = this;
    if (first === 2)
      return ir.syntax.importOf(ir.operand(inst, OpExtInst.Set))?.table?.get(ir.literal(inst, OpExtInst.Instruction));
    return instructions.get(first === 1 ? ir.literal(inst, OpSpecConstantOp.Opcode) : ir.op(inst));
  }

  /** NONE if it is absent. */
  operand(index: number): Inst {
    return index < this.operandCount ? this.ir.operand(this.inst, this.first + index) : NONE;
  }

  literal(index: number): number {
    return this.ir.literal(this.inst, this.first + index);
  }

  operandType(index: number): Inst {
    return this.ir.typeOf(this.operand(index));
  }

  /** Reports the first part of a signature that does not hold, since the later parts build on it. */
  matches(code: string, signature: Signature): boolean {
    for (let i = 0; i < signature.length && i <= this.operandCount; i++) {
      const rule = signature[i];
      const value = i === 0 ? this.inst : this.operand(i - 1);
      const broken = rule && brokenRule(rule, this.ir.typeOf(value), this, value);
      if (broken) return this.reject(code, i - 1, broken.text);
    }
    return true;
  }

  /** Reports that the operand at `place`, or the result at -1, must be something that it is not. */
  reject(code: string, place: number, expected: string, details?: FaultDetails): false {
    const { v } = this;
    const subject = place < 0 ? "the result" : this.operandText(place);
    const found = typeText(v, place < 0 ? this.result : this.operandType(place));
    return this.fault(code, `${subject} must be ${expected}, but its type is ${found}`, details);
  }

  fault(code: string, message: string, details?: FaultDetails): false {
    const isWarning = isVendorCode(code) && !this.takesVoid();
    this.v.fault(this.inst, code, `${this.entry?.name ?? opName(this.ir.op(this.inst))}: ${message}`, {
      isWarning,
      ...details,
    });
    return false;
  }

  /** Inlining a void call leaves nothing that could stand for its result. */
  private takesVoid(): boolean {
    const { ir, inst } = this;
    return ir
      .operands(inst)
      .some((operand, index) => ir.isIdOperand(inst, index) && ir.types.isVoid(ir.typeOf(operand)));
  }

  operandText(index: number): string {
    const spec = this.entry?.operands[index];
    const role = spec?.name && spec.quantifier !== "*" ? spec.name : `operand ${index + 1}`;
    return `${role} (${this.v.name(this.operand(index))})`;
  }
}

export type OperationRule = (operation: Operation) => unknown;

export function onOperation(rule: OperationRule): InstructionRule {
  return (v, inst) => void rule(new Operation(v, inst));
}

/** The rules of a family of operations, by opcode or extended instruction. */
export class OperationTable<Code extends number> {
  readonly rules = new Map<Code, OperationRule>();

  /** Adds signatures, whose faults get the code `faultCode`. */
  signatures(faultCode: string, rows: readonly SignatureRow<Code>[]): this {
    const onlyWarns = isVendorCode(faultCode);
    for (const [codes, ...signature] of rows) {
      this.add(codes, (operation) => operation.matches(faultCode, signature) || onlyWarns);
    }
    return this;
  }

  /** Adds a rule. It runs only if the earlier ones for the same code did not return false. */
  add(codes: readonly Code[], rule: OperationRule): this {
    for (const code of codes) {
      const earlier = this.rules.get(code);
      this.rules.set(code, earlier ? (operation) => earlier(operation) !== false && rule(operation) : rule);
    }
    return this;
  }
}

/** The codes from `first` to `last`. */
export function span<Code extends number>(first: Code, last: Code): Code[] {
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) as Code);
}
