import type { Builder } from "../../ir/builder.js";
import { type Inst, NONE } from "../../ir/handles.js";
import { AmdBallot, AmdGcn, AmdMinMax, Capability, Glsl, GroupOperation, Op, Scope } from "../../spirv/enums.js";

/** Emits the equivalent of one extended instruction, and returns its result. */
export type Lowering = (build: Builder, instruction: number, type: Inst, operands: readonly Inst[]) => Inst;

/** The set lists each of min, max and mid for floats, unsigned and signed integers, as GLSL.std.450 does its own. */
export const lowerTrinary: Lowering = (build, instruction, type, [x, y, z]) => {
  const flavour = (instruction - AmdMinMax.FMin3AMD) % 3;
  const min = (a: Inst, b: Inst): Inst => build.glsl(Glsl.FMin + flavour, type, [a, b]);
  const max = (a: Inst, b: Inst): Inst => build.glsl(Glsl.FMax + flavour, type, [a, b]);
  if (instruction < AmdMinMax.FMax3AMD) return min(min(x, y), z);
  if (instruction < AmdMinMax.FMid3AMD) return max(max(x, y), z);
  return build.glsl(Glsl.FClamp + flavour, type, [x, min(y, z), max(y, z)]);
};

export const lowerGcn: Lowering = (build, instruction, type, [direction]) => {
  const { ir } = build;
  if (instruction !== AmdGcn.TimeAMD) return lowerCubeFace(build, instruction, type, direction);
  ir.features.require(Capability.ShaderClockKHR);
  ir.features.requireExtension("SPV_KHR_shader_clock");
  return build.emit(Op.ReadClockKHR, type, [ir.constants.uint(Scope.Subgroup)]);
};

/** Vulkan's table of cube map faces. A tie goes to z, then y. */
function lowerCubeFace(build: Builder, instruction: AmdGcn, type: Inst, direction: Inst): Inst {
  const { constants, types } = build.ir;
  const [float, bool] = [types.scalarOf(type), types.bool()];
  const number = (value: number): Inst =>
    constants.scalar(float, BigInt(new Uint32Array(Float32Array.of(value).buffer)[0]));
  const select = (condition: Inst, a: Inst, b: Inst): Inst => build.emit(Op.Select, float, [condition, a, b]);
  const [x, y, z] = [0, 1, 2].map((axis) => build.extract(direction, [axis]));
  const [absX, absY, absZ] = [x, y, z].map((each) => build.glsl(Glsl.FAbs, float, [each]));
  const [isLeft, isDown, isBack] = [x, y, z].map((each) => build.emit(Op.FOrdLessThan, bool, [each, number(0)]));
  const largerOfXY = build.glsl(Glsl.FMax, float, [absX, absY]);
  const zLeads = build.emit(Op.FOrdGreaterThanEqual, bool, [absZ, largerOfXY]);
  const yLeads = build.emit(Op.FOrdGreaterThanEqual, bool, [absY, absX]);
  const byFace = (faces: readonly Inst[]): Inst => {
    const [ofX, ofY, ofZ] = [isLeft, isDown, isBack].map((isNegative, axis) =>
      select(isNegative, faces[2 * axis + 1], faces[2 * axis]),
    );
    return select(zLeads, ofZ, select(yLeads, ofY, ofX));
  };
  if (instruction === AmdGcn.CubeFaceIndexAMD) return byFace([0, 1, 2, 3, 4, 5].map(number));

  const [minusX, minusY, minusZ] = [x, y, z].map((each) => build.emit(Op.FNegate, float, [each]));
  const span = build.emit(Op.FMul, float, [number(2), build.glsl(Glsl.FMax, float, [absZ, largerOfXY])]);
  const coordinates = [byFace([minusZ, z, x, x, x, minusX]), byFace([minusY, minusY, z, minusZ, minusY, minusY])];
  return build.construct(
    type,
    coordinates.map((each) => build.emit(Op.FAdd, float, [build.emit(Op.FDiv, float, [each, span]), number(0.5)])),
  );
}

export const lowerBallot: Lowering = (build, instruction, type, [value, second, third]) => {
  const { ir } = build;
  const { constants, types } = ir;
  const uint = types.int(32, false);
  const ballotType = types.vector(uint, 4);
  const subgroup = constants.uint(Scope.Subgroup);
  const integer = (op: Op, a: Inst, b: Inst): Inst => build.emit(op, uint, [a, b]);
  const bitsBelow = (mask: Inst): Inst =>
    build.emit(Op.GroupNonUniformBallotBitCount, uint, [subgroup, GroupOperation.ExclusiveScan, mask]);
  const select = (condition: Inst, a: Inst, b: Inst): Inst => {
    const lanes = types.lanes(type);
    const perLane = lanes > 1 ? build.construct(types.vector(types.bool(), lanes), Array(lanes).fill(condition)) : NONE;
    return build.emit(Op.Select, type, [perLane || condition, a, b]);
  };
  ir.features.require(Capability.GroupNonUniformBallot);
  if (instruction === AmdBallot.MbcntAMD) {
    const words = types.width(ir.typeOf(value)) / 32;
    const padding = Array<Inst>(4 - words).fill(constants.uint(0));
    return bitsBelow(
      build.construct(ballotType, [build.emit(Op.Bitcast, types.vector(uint, words), [value]), ...padding]),
    );
  }

  // Counting a full mask gives SubgroupLocalInvocationId without adding to any entry point's interface.
  const lane = bitsBelow(constants.splat(ballotType, constants.uint(-1)));
  if (instruction === AmdBallot.WriteInvocationAMD) {
    return select(build.emit(Op.IEqual, types.bool(), [lane, third]), second, value);
  }
  let source: Inst;
  if (instruction === AmdBallot.SwizzleInvocationsAMD) {
    const inQuad = integer(Op.BitwiseAnd, lane, constants.uint(3));
    source = integer(Op.IAdd, integer(Op.BitwiseXor, lane, inQuad), integer(Op.VectorExtractDynamic, second, inQuad));
  } else {
    const [and, or, xor] = [0, 1, 2].map((index) => build.extract(second, [index]));
    const kept = integer(Op.BitwiseAnd, lane, integer(Op.BitwiseOr, and, constants.uint(~31)));
    source = integer(Op.BitwiseXor, integer(Op.BitwiseOr, kept, or), xor);
  }
  ir.features.require(Capability.GroupNonUniformShuffle);
  const active = build.emit(Op.GroupNonUniformBallot, ballotType, [subgroup, constants.bool(true)]);
  const isActive = build.emit(Op.GroupNonUniformBallotBitExtract, types.bool(), [subgroup, active, source]);
  return select(isActive, build.emit(Op.GroupNonUniformShuffle, type, [subgroup, value, source]), constants.null(type));
};
