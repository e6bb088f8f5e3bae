import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { governsItsCode, isPassable, isRebuildable, mayOutline } from "../../legality/calls.js";
import { Passage, valueMayPass } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { Fragment } from "./fragment.js";
import { contentsOf, Refusal, type Region } from "./region.js";

/** Every region along a chain of pointers would rebuild all that is before it, at a quadratic cost. */
const MAX_REBUILT_DEPTH = 32;

/** A region whose values can all cross a call, and how each of them does. */
export interface Boundary {
  readonly region: Region;
  /** What the callee would hold: the first `rebuiltInputs` instructions, then the region's contents. */
  readonly body: Fragment;
  /** How many pointers and handles from before the region the callee computes again. */
  readonly rebuiltInputs: number;
  /** The places in `body` of the values that the callee must return. */
  readonly outputs: readonly number[];
  /** The pointers and handles of the region that the caller computes again, each after its operands. */
  readonly rebuiltOutputs: readonly Inst[];
}

/** How values enter and leave a region of legal shape, or why one of them cannot. */
export function boundaryOf(ir: Ir, region: Region): Boundary | Refusal {
  if (governsItsCode(ir, ir.functionOf(region.first))) {
    return new Refusal(region.blocks[0], "is in a function with a decoration that a new function would lack");
  }
  const contents = contentsOf(ir, region);
  const code = new Fragment(ir, contents);
  const inputs = new Crossing(ir, isPassable, (value) => code.placeOf(value) < 0 && isLocalValue(ir, value));
  const outputs = new Crossing(
    ir,
    (module, value) => valueMayPass(module, value, Passage.Call),
    (value) => code.placeOf(value) >= 0,
  );
  for (const inst of contents) {
    if (ir.op(inst) === Op.Label) continue;
    const block = ir.blockOf(inst);
    if (!mayOutline(ir, inst))
      return new Refusal(block, `holds ${opName(ir.op(inst))}, which cannot move to another function`);
    for (let i = 0; i < ir.operandCount(inst); i++) {
      const stuck = ir.isIdOperand(inst, i) && inputs.add(ir.operand(inst, i));
      if (stuck) return new Refusal(block, "needs a value that can be neither passed nor computed again:", stuck);
    }
    const stuck = code.isUsedOutside(inst) && outputs.add(inst);
    if (stuck) return new Refusal(block, "defines a value that is used later but cannot be returned:", stuck);
  }
  const body = inputs.rebuilt.length > 0 ? new Fragment(ir, inputs.rebuilt.concat(contents)) : code;
  return {
    region,
    body,
    rebuiltInputs: inputs.rebuilt.length,
    outputs: outputs.carried.map((value) => body.placeOf(value)),
    rebuiltOutputs: outputs.rebuilt,
  };
}

function isLocalValue(ir: Ir, def: Inst): boolean {
  return !ir.isGlobal(def) && ir.op(def) !== Op.Label;
}

/** The values that cross the call in one direction. One that cannot is rebuilt, and its operands cross instead. */
class Crossing {
  readonly carried: Inst[] = [];
  /** Each comes after its operands. */
  readonly rebuilt: Inst[] = [];
  private readonly seen = new Set<Inst>();

  constructor(
    private readonly ir: Ir,
    private readonly canCarry: (ir: Ir, value: Inst) => boolean,
    private readonly mustCross: (value: Inst) => boolean,
  ) {}

  /** Returns the value that stands in the way, if there is one. */
  add(value: Inst): Inst | undefined {
    const { ir, seen } = this;
    const isPending = (def: Inst): boolean => this.mustCross(def) && !seen.has(def);
    for (const stack = isPending(value) ? [value] : []; stack.length > 0; ) {
      const top = stack[stack.length - 1];
      if (!seen.has(top) && this.canCarry(ir, top)) {
        seen.add(top);
        this.carried.push(stack.pop() as Inst);
        continue;
      }
      if (stack.length > MAX_REBUILT_DEPTH || !isRebuildable(ir, top)) return top;
      seen.add(top);
      const operand = ir.operands(top).find((def, index) => ir.isIdOperand(top, index) && isPending(def));
      if (operand) stack.push(operand);
      else this.rebuilt.push(stack.pop() as Inst);
    }
    return undefined;
  }
}
