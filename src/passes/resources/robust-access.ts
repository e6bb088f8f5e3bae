import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { basePointer, storageOf } from "../../ir/pointers.js";
import { canChange } from "../../legality/memory.js";
import { Capability, Glsl, Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpTypeArray } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { inheritNonUniform, recomputeBefore, replaceOperand } from "../rewrite/values.js";

export const graphicsRobustAccess = modulePass(
  {
    name: "graphics-robust-access",
    summary:
      "Clamps every index of an access chain to the bounds of what it indexes, as Vulkan's robustBufferAccess " +
      "asks. It fails on an access whose bounds the shader cannot know.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    if (!ir.features.has(Capability.Shader)) refuse(ir, "the module is not a shader");
    for (const fn of ir.bodies()) {
      sinkRuntimeIndexing(ir, fn);
      ir.forEachInst(fn, (inst) => {
        if (isAccessChain(ir.op(inst))) clampChain(ir, inst);
        else if (isUnbounded(ir, inst)) refuse(ir, `${opName(ir.op(inst))} has no bound to be clamped to`, inst);
      });
    }
  },
);

/** Pointer arithmetic, and the accesses that run on from their pointer by a stride or a size. */
function isUnbounded(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op === Op.RawAccessChainNV || op === Op.CopyMemorySized) return true;
  if (basePointer(ir, inst)) return op !== Op.CopyObject;
  const isPointer = (def: Inst, index: number): boolean =>
    ir.isIdOperand(inst, index) && ir.types.isPointer(ir.typeOf(def));
  return opName(op).startsWith("OpCooperative") && ir.operands(inst).some(isPointer);
}

/** The type that each index of a chain selects from, in order. */
function indexedTypes(ir: Ir, chain: Inst): Inst[] {
  let type = ir.types.pointee(ir.typeOf(ir.operand(chain, OpAccessChain.Base)));
  return ir.operands(chain, OpAccessChain.Indexes).map((index) => {
    const whole = type;
    type = ir.types.partType(type, ir.constants.index(index) ?? 0);
    return whole;
  });
}

/**
 * Asking for an array's length reads its descriptor, which need only be bound, and its index uniform, where the access
 * runs. So a pointer into a runtime array is made in each block that uses it.
 */
function sinkRuntimeIndexing(ir: Ir, fn: Fn): void {
  const pointers = new Set<Inst>();
  ir.forEachInst(fn, (inst) => {
    const isRuntime = (type: Inst): boolean => ir.op(type) === Op.TypeRuntimeArray;
    if (pointers.has(basePointer(ir, inst)) || (isAccessChain(ir.op(inst)) && indexedTypes(ir, inst).some(isRuntime)))
      pointers.add(inst);
  });
  for (const pointer of [...pointers].reverse()) {
    const users = new Set(ir.uses.users(pointer));
    for (const user of users) {
      if (ir.blockOf(user) === ir.blockOf(pointer) || ir.op(user) === Op.Phi) continue;
      replaceOperand(ir, user, pointer, recomputeBefore(ir, pointer, user));
    }
    if (users.size > 0 && !ir.hasUses(pointer)) ir.erase(pointer);
    else if (pointers.has(basePointer(ir, pointer))) inheritNonUniform(ir, pointer, basePointer(ir, pointer));
  }
}

function clampChain(ir: Ir, chain: Inst): void {
  for (const [level, type] of indexedTypes(ir, chain).entries()) {
    if (ir.op(type) === Op.TypeStruct) continue;
    const at = OpAccessChain.Indexes + level;
    const [index, count] = [ir.operand(chain, at), ir.types.partCount(type)];
    const clamped = count > 0 ? clampToCount(ir, chain, index, count) : clampToLength(ir, chain, at, type);
    if (!clamped)
      refuse(ir, `index ${level + 1} cannot be clamped: the shader cannot learn the length of what it indexes`, chain);
    ir.setOperand(chain, at, clamped);
    inheritNonUniform(ir, index, clamped);
  }
}

function largestSigned(width: number): bigint {
  return (1n << BigInt(width - 1)) - 1n;
}

/** Indices are signed, whatever their type says (§3.3.8). */
function clampToCount(ir: Ir, chain: Inst, index: Inst, count: number): Inst {
  const { constants } = ir;
  const type = ir.typeOf(index);
  const width = ir.types.width(type);
  const last = BigInt(count - 1) < largestSigned(width) ? BigInt(count - 1) : largestSigned(width);
  const bits = constants.bits(index);
  if (bits !== undefined) return bits <= last ? index : constants.scalar(type, bits > largestSigned(width) ? 0n : last);
  return Builder.before(ir, chain).glsl(Glsl.SClamp, type, [index, constants.null(type), constants.scalar(type, last)]);
}

/** For an array whose length is known only after specialization or at run time. NONE if it cannot be had. */
function clampToLength(ir: Ir, chain: Inst, at: number, array: Inst): Inst {
  const { constants, types } = ir;
  const index = ir.operand(chain, at);
  if (constants.index(index) === 0) return index;
  const build = Builder.before(ir, chain);
  const length =
    ir.op(array) === Op.TypeArray || ir.op(array) === Op.TypeVectorIdEXT
      ? ir.operand(array, OpTypeArray.Length)
      : runtimeLength(build, chain, at, array);
  if (!length) return NONE;
  const width = Math.max(types.width(ir.typeOf(index)), types.width(ir.typeOf(length)));
  const type = types.int(width, false);
  const convert = (value: Inst, widen: Op): Inst => {
    if (ir.typeOf(value) === type) return value;
    return build.emit(types.width(ir.typeOf(value)) === width ? Op.Bitcast : widen, type, [value]);
  };
  const one = constants.int(type, 1);
  // An empty array has no valid index; 0 is the one that the implementation's own bounds check is sure to cover.
  const count = build.glsl(Glsl.UClamp, type, [
    convert(length, Op.UConvert),
    one,
    constants.scalar(type, largestSigned(width)),
  ]);
  const last = build.emit(Op.ISub, type, [count, one]);
  return build.glsl(Glsl.SClamp, type, [convert(index, Op.SConvert), constants.null(type), last]);
}

/** OpArrayLength needs the struct that holds the array, which an earlier access chain may have passed through. */
function runtimeLength(build: Builder, chain: Inst, at: number, array: Inst): Inst {
  const { ir } = build;
  if (ir.op(array) !== Op.TypeRuntimeArray || storageOf(ir, chain) === StorageClass.PhysicalStorageBuffer) return NONE;
  // Vulkan forbids OpArrayLength on a uniform block (VUID-StandaloneSpirv-OpArrayLength-11805).
  if (!canChange(ir, chain) && storageOf(ir, chain) === StorageClass.Uniform) return NONE;
  let [link, end] = [chain, at];
  while (end === 1) {
    link = ir.operand(link, OpAccessChain.Base);
    if (!isAccessChain(ir.op(link)) && ir.op(link) !== Op.CopyObject) return NONE;
    end = ir.operandCount(link);
  }
  const [base, ...indices] = ir.operands(link).slice(0, end - 1);
  const struct = build.accessChain(base, indices);
  for (const access of [link, chain]) inheritNonUniform(ir, access, struct);
  const member = ir.constants.index(ir.operand(link, end - 1)) ?? 0;
  return build.emit(Op.ArrayLength, ir.types.int(32, false), [struct, member]);
}
