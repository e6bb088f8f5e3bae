import { Glsl, Op, StorageClass } from "../../spirv/enums.js";
import { OpLoad, OpTypeMatrix } from "../../spirv/operand-names.js";
import { type Operation, OperationTable, span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { RESULT } from "../operations/type-rules.js";
import { componentWidth, Shape } from "../types/shapes.js";

const CODE = "glsl/type";

/** The GLSL.std.450 instruction set. */
export function glslTable(): OperationTable<Glsl> {
  const floatVector = is.shaped(Shape.Float | Shape.Vector);
  const vec = (count: number): is.TypeRule => is.vector(Shape.Float, count, 32);
  const ivec2 = is.vector(Shape.Int, 2, 32);
  const double = is.scalar(Shape.Float, 64);
  const sameInts = is.sameInts(RESULT);
  const lengthOf = is.all(is.FLOATS, is.sameComponent(RESULT));
  const square = is.all(
    is.shaped(Shape.Float | Shape.Matrix),
    is.typeRule(
      "a square matrix",
      (type, { ir }) =>
        ir.literal(type, OpTypeMatrix.ColumnCount) === ir.types.lanes(ir.operand(type, OpTypeMatrix.ColumnType)),
    ),
  );
  const exponent = is.all(
    is.INTS,
    is.sameDimensions(0),
    is.typeRule("32 bits wide", (type, { ir }) => {
      const width = componentWidth(ir, type);
      return width === 32 || (width === 16 && ir.features.hasExtension("SPV_AMD_gpu_shader_int16"));
    }),
  );
  const exponentText = "32-bit integers, one for each component of x";
  const interpolated = is.all(is.FLOATS, is.singleOrAmdHalf());

  const table = new OperationTable<Glsl>().signatures(CODE, [
    [
      [Glsl.Round, Glsl.RoundEven, Glsl.Trunc, Glsl.FAbs, Glsl.FSign, Glsl.Floor, Glsl.Ceil, Glsl.Fract, Glsl.Sqrt],
      is.FLOATS,
      is.SAME,
    ],
    [
      [Glsl.InverseSqrt, Glsl.Normalize, Glsl.FMin, Glsl.FMax, Glsl.NMin, Glsl.NMax, Glsl.Step, Glsl.Reflect],
      is.FLOATS,
      is.SAME,
      is.SAME,
    ],
    [
      [Glsl.FClamp, Glsl.NClamp, Glsl.FMix, Glsl.SmoothStep, Glsl.Fma, Glsl.FaceForward],
      is.FLOATS,
      is.SAME,
      is.SAME,
      is.SAME,
    ],
    [span(Glsl.Radians, Glsl.Log2), is.all(is.FLOATS, is.width(16, 32)), is.SAME, is.SAME],
    [[Glsl.SAbs, Glsl.SSign, Glsl.UMin, Glsl.SMin, Glsl.UMax, Glsl.SMax, Glsl.FindILsb], is.INTS, sameInts, sameInts],
    [[Glsl.UClamp, Glsl.SClamp], is.INTS, sameInts, sameInts, sameInts],
    [[Glsl.FindSMsb, Glsl.FindUMsb], is.all(is.INTS, is.width(32)), sameInts],
    [[Glsl.Determinant], is.FLOAT, is.all(square, is.sameComponent(RESULT))],
    [[Glsl.MatrixInverse], square, is.SAME],
    [[Glsl.Modf], is.FLOATS, is.SAME, is.pointerTo(is.SAME, "the result type")],
    [[Glsl.ModfStruct], structOf(is.sameType(0), "two members of the type of x"), is.FLOATS],
    [[Glsl.Frexp], is.FLOATS, is.SAME, is.pointerTo(exponent, exponentText)],
    [[Glsl.FrexpStruct], structOf(exponent, `the type of x and ${exponentText}`), is.FLOATS],
    [[Glsl.Ldexp], is.FLOATS, is.SAME, is.all(is.INTS, is.sameDimensions(RESULT))],
    [[Glsl.PackSnorm4x8, Glsl.PackUnorm4x8], is.INT32, vec(4)],
    [[Glsl.PackSnorm2x16, Glsl.PackUnorm2x16, Glsl.PackHalf2x16], is.INT32, vec(2)],
    [[Glsl.PackDouble2x32], double, ivec2],
    [[Glsl.UnpackSnorm4x8, Glsl.UnpackUnorm4x8], vec(4), is.INT32],
    [[Glsl.UnpackSnorm2x16, Glsl.UnpackUnorm2x16, Glsl.UnpackHalf2x16], vec(2), is.INT32],
    [[Glsl.UnpackDouble2x32], ivec2, double],
    [[Glsl.Length, Glsl.Distance], is.FLOAT, lengthOf, is.sameType(0)],
    [[Glsl.Cross], is.all(floatVector, is.lanes(3)), is.SAME, is.SAME],
    [[Glsl.Refract], is.FLOATS, is.SAME, is.SAME, is.FLOAT],
    [[Glsl.InterpolateAtCentroid], interpolated],
    [[Glsl.InterpolateAtSample], interpolated, undefined, is.INT32],
    [[Glsl.InterpolateAtOffset], interpolated, undefined, is.all(is.vector(Shape.Float, 2), is.singleOrAmdHalf())],
  ]);
  table.add(span(Glsl.InterpolateAtCentroid, Glsl.InterpolateAtOffset), checkInterpolant);
  return table.add([Glsl.IMix], (operation) => operation.fault("glsl/reserved", "this instruction is reserved"));
}

/** A struct of the first operand's type and one more member. */
function structOf(second: is.TypeRule, text: string): is.TypeRule {
  return is.typeRule(`a struct of ${text}`, (type, site) => {
    const { ir } = site;
    if (ir.op(type) !== Op.TypeStruct || ir.operandCount(type) !== 2) return false;
    return ir.operand(type, 0) === site.operandType(0) && !is.brokenRule(second, ir.operand(type, 1), site);
  });
}

function checkInterpolant(operation: Operation): void {
  const { v, ir, result } = operation;
  const interpolant = operation.operand(0);
  // HLSL passes the loaded value, and legalization puts the pointer in its place.
  const isLoaded = v.options.beforeHlslLegalization && ir.op(interpolant) === Op.Load;
  const type = ir.typeOf(isLoaded ? ir.operand(interpolant, OpLoad.Pointer) : interpolant);
  if (ir.types.pointee(type) !== result || ir.types.storageClass(type) !== StorageClass.Input) {
    operation.reject(CODE, 0, "an Input pointer to the result type");
  }
}
