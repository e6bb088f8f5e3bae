import { Builder } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { basePointer, pointsToReadOnly, storageOf } from "../../ir/pointers.js";
import { Capability, Glsl, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpTypeArray } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { inheritNonUniform } from "../rewrite/values.js";

export const graphicsRobustAccess = modulePass(
  {
    name: "graphics-robust-access",
    summary:
      "Clamps every index of an access chain to the bounds of what it indexes, as Vulkan's robustBufferAccess " +
      "asks. It warns of accesses whose bounds the shader cannot know.",
    changesMeaning: true,
  },
  (ir, context) => {
    if (!ir.features.has(Capability.Shader)) {
      context.warn("pass/skipped", "--graphics-robust-access was skipped: the module is not a shader");
      return;
    }
    let unclamped = 0;
    for (const fn of ir.bodies()) {
      ir.forEachInst(fn, (inst) => {
        if (isAccessChain(ir.op(inst))) unclamped += clampChain(ir, inst);
        else if (ir.op(inst) !== Op.CopyObject && basePointer(ir, inst)) unclamped++;
      });
    }
    if (unclamped > 0) context.warn("pass/unclamped", `${unclamped} index(es) have no known bound and are not clamped`);
    if (ir.hasUnknownWords) context.warn("pass/unclamped", "code with instructions outside the grammar is not clamped");
  },
);

/** Returns how many indices it had to leave. */
function clampChain(ir: Ir, chain: Inst): number {
  const { types } = ir;
  let unclamped = 0;
  let type = types.pointee(ir.typeOf(ir.operand(chain, OpAccessChain.Base)));
  for (let at = 1; at < ir.operandCount(chain); at++) {
    const index = ir.operand(chain, at);
    if (ir.op(type) !== Op.TypeStruct) {
      const count = types.partCount(type);
      const clamped = count > 0 ? clampToCount(ir, chain, index, count) : clampToLength(ir, chain, at, type);
      if (clamped) {
        ir.setOperand(chain, at, clamped);
        inheritNonUniform(ir, index, clamped);
      } else unclamped++;
    }
    type = types.partType(type, ir.constants.index(index) ?? 0);
  }
  return unclamped;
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
    ir.op(array) === Op.TypeArray ? ir.operand(array, OpTypeArray.Length) : runtimeLength(build, chain, at, array);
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
  if (pointsToReadOnly(ir, chain) && storageOf(ir, chain) === StorageClass.Uniform) return NONE;
  let [link, end] = [chain, at];
  while (end === 1) {
    link = ir.operand(link, OpAccessChain.Base);
    if (!isAccessChain(ir.op(link)) && ir.op(link) !== Op.CopyObject) return NONE;
    end = ir.operandCount(link);
  }
  const [base, ...indices] = ir.operands(link).slice(0, end - 1);
  const struct = build.accessChain(base, indices);
  if (struct !== base) ir.decorations.copy(link, struct);
  const member = ir.constants.index(ir.operand(link, end - 1)) ?? 0;
  return build.emit(Op.ArrayLength, ir.types.int(32, false), [struct, member]);
}
