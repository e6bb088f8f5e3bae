import { Builder } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { MemoryOp, OpAccessChain } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { inheritNonUniform, replaceValue } from "../rewrite/values.js";
import { accessesOf, inheritPrecision, plainLocals, readPart, selectsValuePart, writePart } from "./accesses.js";

export const convertLocalAccessChains = functionPass(
  {
    name: "convert-local-access-chains",
    summary: "Turns loads and stores of parts of local variables into whole ones, with extracts and inserts.",
  },
  (ir, fn) => {
    for (const variable of plainLocals(ir, fn)) {
      const accesses = accessesOf(ir, variable);
      if (!accesses?.chains.every((chain) => selectsValuePart(ir, chain))) continue;
      for (const access of [...accesses.loads, ...accesses.stores]) {
        if (ir.operand(access, MemoryOp.Pointer) === variable) continue;
        const whole = Builder.before(ir, access).load(variable);
        inheritPrecision(ir, variable, whole);
        if (ir.op(access) === Op.Load) replaceValue(ir, access, readPart(ir, access, whole));
        else ir.setOperands(access, [variable, writePart(ir, access, whole)]);
      }
      for (const chain of accesses.chains) ir.erase(chain);
    }
  },
);

export const combineAccessChains = functionPass(
  {
    name: "combine-access-chains",
    summary: "Makes an access chain that is based on another start from that one's base.",
  },
  (ir, fn) => ir.forEachInst(fn, (inst) => isAnyChain(ir.op(inst)) && combine(ir, inst)),
);

/** The default limit on the indices of one access chain (§2.17). */
const MAX_INDICES = 255;

function hasElement(op: Op): boolean {
  return op === Op.PtrAccessChain || op === Op.InBoundsPtrAccessChain;
}

function isAnyChain(op: Op): boolean {
  return isAccessChain(op) || hasElement(op);
}

function combine(ir: Ir, outer: Inst): void {
  const inner = ir.operand(outer, OpAccessChain.Base);
  const [outerOp, innerOp] = [ir.op(outer), ir.op(inner)];
  if (!isAnyChain(innerOp) || ir.operandCount(inner) + ir.operandCount(outer) > MAX_INDICES) return;
  const [head, tail] = [ir.operands(inner), ir.operands(outer, OpAccessChain.Indexes)];
  if (hasElement(outerOp)) {
    const element = tail.shift() as Inst;
    const last = head.length - 1;
    const sum =
      ir.constants.index(element) === 0 ? head[last] : canStep(ir, inner) && add(ir, outer, head[last], element);
    if (!sum) return;
    head[last] = sum;
  }
  const isInBounds = [outerOp, innerOp].every(
    (op) => op === Op.InBoundsAccessChain || op === Op.InBoundsPtrAccessChain,
  );
  const withElement = isInBounds ? Op.InBoundsPtrAccessChain : Op.PtrAccessChain;
  const plain = isInBounds ? Op.InBoundsAccessChain : Op.AccessChain;
  ir.rewrite(outer, hasElement(innerOp) ? withElement : plain, [...head, ...tail]);
  inheritNonUniform(ir, inner, outer);
  if (!ir.hasUses(inner)) ir.erase(inner);
}

/** Whether stepping a chain's result by an element is the same as raising its last index. */
function canStep(ir: Ir, chain: Inst): boolean {
  const stride = (type: Inst): number | undefined => ir.decorations.value(type, Decoration.ArrayStride);
  const baseType = ir.typeOf(ir.operand(chain, OpAccessChain.Base));
  const first = hasElement(ir.op(chain)) ? 2 : 1;
  if (ir.operandCount(chain) === first) return first === 2 && stride(baseType) === stride(ir.typeOf(chain));
  let container = ir.types.pointee(baseType);
  for (let i = first; i < ir.operandCount(chain) - 1; i++) {
    container = ir.types.partType(container, ir.constants.index(ir.operand(chain, i)) ?? 0);
  }
  const isArray = ir.op(container) === Op.TypeArray || ir.op(container) === Op.TypeRuntimeArray;
  return isArray && stride(container) === stride(ir.typeOf(chain));
}

/** Indices are signed and do not wrap, so a sum that is computed at run time needs a pointer's width. */
function add(ir: Ir, anchor: Inst, a: Inst, b: Inst): Inst {
  const type = ir.typeOf(a);
  const width = ir.types.width(type);
  if (width !== ir.types.width(ir.typeOf(b)) || width < 32) return NONE;
  const [x, y] = [ir.constants.index(a), ir.constants.index(b)];
  if (x !== undefined && y !== undefined && x + y < 2 ** 31) return ir.constants.int(type, x + y);
  const isLogical =
    ir.features.isStructured && ir.types.storageClass(ir.typeOf(anchor)) !== StorageClass.PhysicalStorageBuffer;
  return width === 64 || isLogical ? Builder.before(ir, anchor).emit(Op.IAdd, type, [a, b]) : NONE;
}
