import { Op } from "../spirv/enums.js";
import { Trait, traitsOf } from "../spirv/opcodes.js";
import { hashStep } from "../spirv/random.js";
import type { Decorations } from "./decorations.js";
import { type Inst, NONE, Section } from "./handles.js";
import type { Parts } from "./parts.js";

/** Finds types and constants by their form. Entries are checked when found, so edits cannot make them wrong. */
export class Interner {
  /** Open addressing over hashes: a clash moves on to the next hash. */
  private table = new Map<number, Inst>();

  constructor(
    private readonly parts: Parts,
    private readonly decorations: Decorations,
  ) {}

  intern(op: Op, type: Inst, operands: readonly number[]): Inst {
    const { parts } = this;
    return (
      this.find(op, type, operands) || parts.lists.append(Section.Globals, parts.operands.create(op, type, operands))
    );
  }

  private add(inst: Inst): void {
    const ir = this.parts.reader;
    const op = ir.op(inst);
    const role = traitsOf(op) & (Trait.Type | Trait.Constant | Trait.SpecConstant);
    if ((role !== Trait.Type && role !== Trait.Constant && op !== Op.Undef) || ir.isErased(inst)) return;
    let hash = hashStep(op, ir.typeOf(inst));
    for (let i = 0; i < ir.operandCount(inst); i++) hash = hashStep(hash, ir.operand(inst, i));
    for (let held = this.table.get(hash); held; held = this.table.get(hash)) {
      if (held === inst) return;
      if (ir.isErased(held)) break;
      hash = (hash + 1) | 0;
    }
    this.table.set(hash, inst);
  }

  find(op: Op, type: Inst, operands: readonly number[]): Inst {
    const { unhashedGlobals } = this.parts.history;
    if (unhashedGlobals.length > 0) {
      for (const inst of unhashedGlobals) this.add(inst);
      unhashedGlobals.length = 0;
    }
    let hash = hashStep(op, type);
    for (let i = 0; i < operands.length; i++) hash = hashStep(hash, operands[i]);
    for (let held = this.table.get(hash); held; held = this.table.get(hash)) {
      if (this.matches(held, op, type, operands)) return held;
      hash = (hash + 1) | 0;
    }
    return NONE;
  }

  copyFrom(source: Interner): void {
    this.table = new Map(source.table);
  }

  private matches(inst: Inst, op: Op, type: Inst, operands: readonly number[]): boolean {
    const ir = this.parts.reader;
    if (ir.op(inst) !== op || ir.typeOf(inst) !== type || ir.operandCount(inst) !== operands.length) return false;
    for (let i = 0; i < operands.length; i++) if (ir.operand(inst, i) !== (operands[i] | 0)) return false;
    if (ir.parent(inst) !== Section.Globals) return false;
    return !this.decorations.any(inst) || mustBeUnique(op);
  }
}

/** Only aggregate and pointer types may be declared twice (§2.8). */
export function mustBeUnique(op: Op): boolean {
  if (!(traitsOf(op) & Trait.Type)) return false;
  const isPointer = op === Op.TypePointer || op === Op.TypeUntypedPointerKHR;
  return !isPointer && op !== Op.TypeStruct && op !== Op.TypeArray && op !== Op.TypeRuntimeArray;
}
