import { Builder } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir, ReadonlyIr } from "../../ir/ir.js";
import { borrowSet, type InstSet } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { MemoryOp, OpAccessChain, OpStore, OpTypePointer } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { refuse } from "../refusal.js";

export const fixStorageClass = functionPass(
  {
    name: "fix-storage-class",
    summary:
      "Gives each derived pointer the storage class and pointee of its base, and copies member by member where a " +
      "load or store then disagrees in layout.",
    guarantees: true,
    checkResult(ir) {
      for (const fn of ir.bodies()) {
        ir.forEachInst(fn, (inst) => {
          if (mixesPointers(ir, inst)) refuse(ir, "pointers of different types meet, so no one type is right", inst);
        });
      }
    },
  },
  (ir, fn) => {
    const accesses: Inst[] = [];
    const merges: Inst[] = [];
    const fixed = borrowSet();
    // Definitions come before their uses in layout order, phis aside, and each phi has an input from before it.
    ir.forEachInst(fn, (inst) => {
      const op = ir.op(inst);
      if (op === Op.Load || op === Op.Store) accesses.push(inst);
      if (!ir.types.pointee(ir.typeOf(inst))) return;
      fixPointer(ir, inst, fixed);
      fixed.add(inst);
      if (op === Op.Phi || op === Op.Select) merges.push(inst);
    });
    for (const merge of merges) retypeUndefinedInputs(ir, merge);
    for (const access of accesses) fixAccess(ir, access);
  },
);

function mixesPointers(ir: ReadonlyIr, inst: Inst): boolean {
  const [op, type] = [ir.op(inst), ir.typeOf(inst)];
  if ((op !== Op.Phi && op !== Op.Select) || !ir.types.isPointer(type)) return false;
  return ir.operands(inst).some((input) => ir.types.isPointer(ir.typeOf(input)) && ir.typeOf(input) !== type);
}

function fixPointer(ir: Ir, inst: Inst, fixed: InstSet): void {
  const { types } = ir;
  const op = ir.op(inst);
  const isPtrChain = op === Op.PtrAccessChain || op === Op.InBoundsPtrAccessChain;
  if (isAccessChain(op) || isPtrChain) {
    const base = ir.typeOf(ir.operand(inst, OpAccessChain.Base));
    let pointee = types.pointee(base);
    for (const index of ir.operands(inst, isPtrChain ? 2 : 1)) {
      pointee = types.partType(pointee, ir.constants.index(index) ?? 0);
    }
    const isRight =
      types.pointee(ir.typeOf(inst)) === pointee &&
      ir.literal(ir.typeOf(inst), OpTypePointer.StorageClass) === ir.literal(base, OpTypePointer.StorageClass);
    if (pointee && !isRight) ir.setType(inst, types.pointer(ir.literal(base, OpTypePointer.StorageClass), pointee));
  } else if (op === Op.CopyObject || op === Op.Phi || op === Op.Select) {
    const isSettled = (input: Inst): boolean =>
      types.isPointer(ir.typeOf(input)) && !isPlaceholder(ir, input) && (!ir.blockOf(input) || fixed.has(input));
    const input = ir.operands(inst).find(isSettled);
    if (input) ir.setType(inst, ir.typeOf(input));
  }
}

function isPlaceholder(ir: Ir, pointer: Inst): boolean {
  return ir.op(pointer) === Op.Undef || ir.op(pointer) === Op.ConstantNull;
}

function retypeUndefinedInputs(ir: Ir, merge: Inst): void {
  const type = ir.typeOf(merge);
  ir.forEachOperand(merge, (input, index) => {
    if (ir.types.isPointer(ir.typeOf(input)) && ir.typeOf(input) !== type && isPlaceholder(ir, input)) {
      ir.setOperand(merge, index, ir.intern(ir.op(input), type, []));
    }
  });
}

function fixAccess(ir: Ir, access: Inst): void {
  const stored = ir.types.pointee(ir.typeOf(ir.operand(access, MemoryOp.Pointer)));
  const isLoad = ir.op(access) === Op.Load;
  const given = ir.typeOf(isLoad ? access : ir.operand(access, OpStore.Object));
  if (stored === given || !haveSameShape(ir, stored, given)) return;
  const build = Builder.before(ir, access);
  if (isLoad) {
    const load = build.emit(Op.Load, stored, ir.operands(access));
    ir.decorations.copy(access, load);
    ir.replace(access, convert(build, load, given));
  } else ir.setOperand(access, OpStore.Object, convert(build, ir.operand(access, OpStore.Object), stored));
}

/** Whether two types differ only in the identity, and so the layout, of their structs and arrays. */
function haveSameShape(ir: Ir, first: Inst, second: Inst): boolean {
  const { types } = ir;
  const pairs = [[first, second]];
  for (const [a, b] of pairs) {
    if (a === b) continue;
    const op = ir.op(a);
    const count = types.partCount(a);
    const isAggregate = op === Op.TypeStruct || (op === Op.TypeArray && count > 0);
    if (!isAggregate || op !== ir.op(b) || count !== types.partCount(b)) return false;
    for (let i = 0; i < (op === Op.TypeStruct ? count : 1); i++)
      pairs.push([types.partType(a, i), types.partType(b, i)]);
  }
  return true;
}

/** Rebuilds a value, part by part, in a type of the same shape. */
function convert(build: Builder, value: Inst, type: Inst): Inst {
  const { ir } = build;
  const open = [{ value, type, parts: [] as Inst[] }];
  let result: Inst = NONE;
  while (open.length > 0) {
    const top = open[open.length - 1];
    const index = top.parts.length;
    const fits = ir.typeOf(top.value) === top.type;
    if (!fits && index < ir.types.partCount(top.type)) {
      open.push({ value: build.extract(top.value, [index]), type: ir.types.partType(top.type, index), parts: [] });
    } else {
      result = fits ? top.value : build.construct(top.type, top.parts);
      open.pop();
      open.at(-1)?.parts.push(result);
    }
  }
  return result;
}
