import { Glsl, Op, StorageClass } from "../../spirv/enums.js";
import { type Operation, OperationTable, span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { RESULT } from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";

const CODE = "glsl/type";

/** The GLSL.std.450 instruction set. */
export function glslTable(): OperationTable<Glsl> {
  const floats = is.shaped(Shape.Float | Shape.ScalarOrVector);
  const ints = is.shaped(Shape.Int | Shape.ScalarOrVector);
  const float = is.shaped(Shape.Float | Shape.Scalar);
  const int32 = is.all(is.shaped(Shape.Int | Shape.Scalar), is.width(32));
  const floatVector = is.shaped(Shape.Float | Shape.Vector);
  const vec = (count: number): is.TypeRule => is.all(floatVector, is.lanes(count), is.width(32));
  const ivec2 = is.all(is.shaped(Shape.Int | Shape.Vector), is.lanes(2), is.width(32));
  const double = is.all(float, is.width(64));
  const same = is.sameType(RESULT);
  const sameInts = is.sameInts(RESULT);
  const lengthOf = is.all(floats, is.sameComponent(RESULT));
  const square = is.all(
    is.shaped(Shape.Float | Shape.Matrix),
    is.typeRule("a square matrix", (type, { ir }) => ir.literal(type, 1) === ir.types.lanes(ir.operand(type, 0))),
  );
  const exponent = is.all(
    ints,
    is.sameDimensions(0),
    is.typeRule("32 bits wide", (type, { ir }) => {
      const width = ir.types.width(type);
      return width === 32 || (width === 16 && ir.features.hasExtension("SPV_AMD_gpu_shader_int16"));
    }),
  );
  const exponentText = "32-bit integers, one for each component of x";
  const interpolated = is.all(floats, is.singleOrAmdHalf());

  const table = new OperationTable<Glsl>().signatures(CODE, [
    [
      [Glsl.Round, Glsl.RoundEven, Glsl.Trunc, Glsl.FAbs, Glsl.FSign, Glsl.Floor, Glsl.Ceil, Glsl.Fract, Glsl.Sqrt],
      floats,
      same,
    ],
    [
      [Glsl.InverseSqrt, Glsl.Normalize, Glsl.FMin, Glsl.FMax, Glsl.NMin, Glsl.NMax, Glsl.Step, Glsl.Reflect],
      floats,
      same,
      same,
    ],
    [[Glsl.FClamp, Glsl.NClamp, Glsl.FMix, Glsl.SmoothStep, Glsl.Fma, Glsl.FaceForward], floats, same, same, same],
    [span(Glsl.Radians, Glsl.Log2), is.all(floats, is.width(16, 32)), same, same],
    [[Glsl.SAbs, Glsl.SSign, Glsl.UMin, Glsl.SMin, Glsl.UMax, Glsl.SMax, Glsl.FindILsb], ints, sameInts, sameInts],
    [[Glsl.UClamp, Glsl.SClamp], ints, sameInts, sameInts, sameInts],
    [[Glsl.FindSMsb, Glsl.FindUMsb], is.all(ints, is.width(32)), sameInts],
    [[Glsl.Determinant], float, is.all(square, is.sameComponent(RESULT))],
    [[Glsl.MatrixInverse], square, same],
    [[Glsl.Modf], floats, same, is.pointerTo(same, "the result type")],
    [[Glsl.ModfStruct], structOf(is.sameType(0), "two members of the type of x"), floats],
    [[Glsl.Frexp], floats, same, is.pointerTo(exponent, exponentText)],
    [[Glsl.FrexpStruct], structOf(exponent, `the type of x and ${exponentText}`), floats],
    [[Glsl.Ldexp], floats, same, is.all(ints, is.sameDimensions(RESULT))],
    [[Glsl.PackSnorm4x8, Glsl.PackUnorm4x8], int32, vec(4)],
    [[Glsl.PackSnorm2x16, Glsl.PackUnorm2x16, Glsl.PackHalf2x16], int32, vec(2)],
    [[Glsl.PackDouble2x32], double, ivec2],
    [[Glsl.UnpackSnorm4x8, Glsl.UnpackUnorm4x8], vec(4), int32],
    [[Glsl.UnpackSnorm2x16, Glsl.UnpackUnorm2x16, Glsl.UnpackHalf2x16], vec(2), int32],
    [[Glsl.UnpackDouble2x32], ivec2, double],
    [[Glsl.Length, Glsl.Distance], float, lengthOf, is.sameType(0)],
    [[Glsl.Cross], is.all(floatVector, is.lanes(3)), same, same],
    [[Glsl.Refract], floats, same, same, float],
    [[Glsl.InterpolateAtCentroid], interpolated],
    [[Glsl.InterpolateAtSample], interpolated, undefined, int32],
    [[Glsl.InterpolateAtOffset], interpolated, undefined, vec(2)],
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
  const type = ir.typeOf(isLoaded ? ir.operand(interpolant, 0) : interpolant);
  if (ir.types.pointee(type) !== result || ir.types.storageClass(type) !== StorageClass.Input) {
    operation.reject(CODE, 0, "an Input pointer to the result type");
  }
}
