import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isLogicalPointerType } from "../../ir/pointers.js";
import { isPassable, mayVary } from "../../legality/calls.js";
import { Op } from "../../spirv/enums.js";
import { hashStep } from "../../spirv/random.js";
import { contractOf } from "./parameters.js";

/** A list of instructions, seen as code that refers to its own places and to values from outside. */
export class Fragment {
  private readonly places = new Map<Inst, number>();

  constructor(
    private readonly ir: Ir,
    readonly insts: readonly Inst[],
  ) {
    for (let place = 0; place < insts.length; place++) this.places.set(insts[place], place);
  }

  /** The index of an instruction in `insts`, or -1 if it is outside. */
  placeOf(inst: Inst): number {
    return this.places.get(inst) ?? -1;
  }

  isUsedOutside(value: Inst): boolean {
    const { ir } = this;
    for (let use = ir.uses.first(value); use; use = ir.uses.next(use))
      if (!this.places.has(ir.uses.user(use))) return true;
    return false;
  }

  /** Whether one function could do the work of both fragments, given the right arguments. */
  matches(other: Fragment): boolean {
    const { ir, insts } = this;
    if (insts.length !== other.insts.length) return false;
    const pointers = new Pairing();
    for (let place = 0; place < insts.length; place++) {
      const [mine, theirs] = [insts[place], other.insts[place]];
      if (!haveSameForm(ir, mine, theirs)) return false;
      for (let i = 0; i < ir.operandCount(mine); i++) {
        const [a, b] = [ir.operand(mine, i), ir.operand(theirs, i)];
        if (ir.isIdOperand(mine, i) !== ir.isIdOperand(theirs, i)) return false;
        if (!ir.isIdOperand(mine, i)) {
          if (a !== b) return false;
          continue;
        }
        if (this.placeOf(a) !== other.placeOf(b)) return false;
        if (this.placeOf(a) >= 0 || (a === b && ir.isGlobal(a))) continue;
        if (!canShareParameter(ir, mine, theirs, i)) return false;
        // Two parameters must not come to name one variable (§2.18.2).
        if (isLogicalPointerType(ir, ir.typeOf(a)) && !pointers.add(a, b)) return false;
      }
    }
    return true;
  }
}

/** A one-to-one correspondence between the values of two fragments. */
class Pairing {
  private readonly forward = new Map<Inst, Inst>();
  private readonly taken = new Set<Inst>();

  /** False if either is already paired with another. */
  add(a: Inst, b: Inst): boolean {
    if (this.forward.has(a)) return this.forward.get(a) === b;
    if (this.taken.has(b)) return false;
    this.forward.set(a, b);
    this.taken.add(b);
    return true;
  }
}

/** Whether two instructions agree in all but their operands. */
export function haveSameForm(ir: Ir, a: Inst, b: Inst): boolean {
  if (ir.op(a) !== ir.op(b) || ir.typeOf(a) !== ir.typeOf(b) || ir.operandCount(a) !== ir.operandCount(b)) return false;
  return ir.op(a) === Op.Label || ir.decorations.same(a, b);
}

function canShareParameter(ir: Ir, userA: Inst, userB: Inst, index: number): boolean {
  const [a, b] = [ir.operand(userA, index), ir.operand(userB, index)];
  if (ir.typeOf(a) !== ir.typeOf(b) || !isPassable(ir, a) || !isPassable(ir, b)) return false;
  if ((ir.isGlobal(a) || ir.isGlobal(b)) && !mayVary(ir, userA, index)) return false;
  const [ofA, ofB] = [contractOf(ir, a), contractOf(ir, b)];
  return ofA.length === ofB.length && ofA.every((kind) => ofB.includes(kind));
}

/** A hash of all that matching instructions must share, whatever their operands refer to. */
export function formHash(ir: Ir, inst: Inst): number {
  let hash = hashStep(hashStep(ir.op(inst), ir.typeOf(inst)), ir.operandCount(inst));
  for (let i = 0; i < ir.operandCount(inst); i++) {
    const operand = ir.operand(inst, i);
    hash = hashStep(hash, !ir.isIdOperand(inst, i) || isFixedOperand(ir, inst, i) ? operand : ir.typeOf(operand));
  }
  if (!ir.uses.firstWeak(inst)) return hash;
  for (const decoration of ir.decorations.all(inst)) hash = (hash + hashStep(1, ir.decorations.kindOf(decoration))) | 0;
  return hash;
}

/** Whether an id operand names a global that no parameter can stand for. */
export function isFixedOperand(ir: Ir, inst: Inst, index: number): boolean {
  const operand = ir.operand(inst, index);
  return ir.isGlobal(operand) && !(isPassable(ir, operand) && mayVary(ir, inst, index));
}

/** One parameter of the function that matching fragments share. */
export interface Input {
  /** The argument of each fragment. */
  readonly values: readonly Inst[];
  /** The operands that read it. */
  readonly uses: { readonly place: number; readonly index: number }[];
}

/** The parameters that matching fragments need: every outside operand, but for globals on which they all agree. */
export function inputsOf(ir: Ir, fragments: readonly Fragment[]): Input[] {
  const [template] = fragments;
  const inputs: Input[] = [];
  const byHash = new Map<number, Input[]>();
  template.insts.forEach((inst, place) => {
    ir.forEachOperand(inst, (def, index) => {
      if (template.placeOf(def) >= 0) return;
      const values = fragments.map((fragment) => ir.operand(fragment.insts[place], index));
      if (ir.isGlobal(def) && values.every((value) => value === def)) return;
      const hash = values.reduce<number>(hashStep, 0);
      const similar = byHash.get(hash) ?? [];
      let input = similar.find((each) => each.values.every((value, i) => value === values[i]));
      if (!input) {
        input = { values, uses: [] };
        inputs.push(input);
        byHash.set(hash, [...similar, input]);
      }
      input.uses.push({ place, index });
    });
  });
  return inputs;
}
