import { AddressingModel, OpenCl as Cl, Op, StorageClass } from "../../spirv/enums.js";
import { OpTypeArray } from "../../spirv/operand-names.js";
import { OperationTable, type SignatureRow, span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { RESULT } from "../operations/type-rules.js";
import { componentWidth, Shape } from "../types/shapes.js";

const CODE = "opencl/type";
const WRITABLE = [StorageClass.Generic, StorageClass.CrossWorkgroup, StorageClass.Workgroup, StorageClass.Function];

/** The OpenCL.std instruction set. */
export function openClTable(): OperationTable<Cl> {
  const table = new OperationTable<Cl>().signatures(CODE, [...computations(), ...memoryAccesses()]);
  return table.add([Cl.vloadn, Cl.vload_halfn, Cl.vloada_halfn], (operation) => {
    const count = operation.literal(2);
    return (
      count === operation.ir.types.lanes(operation.result) || operation.reject(CODE, RESULT, `of ${count} components`)
    );
  });
}

function numbers(mask: number): is.TypeRule {
  return is.all(is.shaped(mask), is.lanes(1, 2, 3, 4, 8, 16));
}

function pointer(classes: readonly StorageClass[], pointee: is.TypeRule, text: string): is.TypeRule {
  return is.all(is.pointerInto(...classes), is.pointerTo(pointee, text));
}

function computations(): SignatureRow<Cl>[] {
  const floats = numbers(Shape.Float | Shape.ScalarOrVector);
  const ints = numbers(Shape.Int | Shape.ScalarOrVector);
  const anyNumbers = numbers(Shape.Int | Shape.Float | Shape.ScalarOrVector);
  const ints32 = is.all(ints, is.width(32));
  const counts = is.all(ints32, is.sameDimensions(RESULT));
  const countsOut = pointer(WRITABLE, counts, "32-bit integers, one for each component of the result");
  const short = is.all(floats, is.lanes(1, 2, 3, 4));
  const halfAsWide = is.typeRule(
    "half as wide as the result",
    (type, { ir, result }) => 2 * componentWidth(ir, type) === componentWidth(ir, result),
  );
  const shuffled = is.all(is.shaped(Shape.Int | Shape.Float | Shape.Vector), is.lanes(2, 4, 8, 16));
  const source = is.all(shuffled, is.sameComponent(RESULT));
  const special: SignatureRow<Cl>[] = [
    [[Cl.fract, Cl.modf, Cl.sincos], floats, is.SAME, pointer(WRITABLE, is.SAME, "the result type")],
    [[Cl.frexp, Cl.lgamma_r], floats, is.SAME, countsOut],
    [[Cl.remquo], floats, is.SAME, is.SAME, countsOut],
    [[Cl.ilogb], ints32, is.all(floats, is.sameDimensions(RESULT))],
    [[Cl.ldexp, Cl.pown, Cl.rootn], floats, is.SAME, counts],
    [[Cl.nan], floats, is.sameInts(RESULT)],
    [[Cl.cross], is.all(floats, is.lanes(3, 4)), is.SAME, is.SAME],
    [
      [Cl.distance, Cl.fast_distance, Cl.length, Cl.fast_length],
      is.FLOAT,
      is.all(short, is.sameComponent(RESULT)),
      is.sameType(0),
    ],
    [[Cl.normalize, Cl.fast_normalize], short, is.SAME],
    [[Cl.u_upsample, Cl.s_upsample], ints, is.all(ints, is.sameDimensions(RESULT), halfAsWide), is.sameType(0)],
    [span(Cl.s_mad24, Cl.u_mul24), ints32, is.SAME, is.SAME, is.SAME],
    [[Cl.bitselect], anyNumbers, is.SAME, is.SAME, is.SAME],
    [[Cl.select], anyNumbers, is.SAME, is.SAME, is.sameInts(RESULT)],
    [[Cl.shuffle], shuffled, source, is.sameInts(RESULT)],
    [[Cl.shuffle2], shuffled, source, is.sameType(0), is.sameInts(RESULT)],
  ];
  const isRegular = (code: Cl): boolean => !special.some(([codes]) => codes.includes(code));
  return [
    ...special,
    [span(Cl.acos, Cl.sign).filter(isRegular), floats, is.SAME, is.SAME, is.SAME],
    [
      [...span(Cl.s_abs, Cl.popcount), ...span(Cl.u_abs, Cl.u_mad_hi)].filter(isRegular),
      ints,
      is.SAME,
      is.SAME,
      is.SAME,
    ],
  ];
}

function memoryAccesses(): SignatureRow<Cl>[] {
  const readable = [StorageClass.UniformConstant, ...WRITABLE];
  const nothing = is.declaredBy("void", Op.TypeVoid);
  const size = is.typeRule("an integer as wide as a physical pointer", (type, { ir }) => {
    const model = ir.features.addressingModel;
    return (
      model !== AddressingModel.Logical &&
      ir.types.isInt(type) &&
      ir.types.width(type) === (model === AddressingModel.Physical32 ? 32 : 64)
    );
  });
  const vector = numbers(Shape.Int | Shape.Float | Shape.Vector);
  const floatVector = numbers(Shape.Float | Shape.Vector);
  // spirv-val lets bfloat16 pass for half.
  const half = is.scalar(Shape.AnyFloat, 16);
  const [halfIn, halfOut] = [pointer(readable, half, "a 16-bit float"), pointer(WRITABLE, half, "a 16-bit float")];
  const byte = is.scalar(Shape.Int, 8);
  const text = is.either(
    byte,
    is.typeRule(
      "",
      (type, site) =>
        site.ir.op(type) === Op.TypeArray && !is.brokenRule(byte, site.ir.operand(type, OpTypeArray.ElementType), site),
    ),
  );
  return [
    [[Cl.vloadn], vector, size, pointer(readable, is.componentOfType(RESULT), "the result's component type")],
    [[Cl.vstoren], nothing, vector, size, pointer(WRITABLE, is.componentOfType(0), "the data's component type")],
    [[Cl.vload_half], is.FLOAT, size, halfIn],
    [[Cl.vload_halfn, Cl.vloada_halfn], floatVector, size, halfIn],
    [[Cl.vstore_half, Cl.vstore_half_r], nothing, is.scalar(Shape.Float, 32, 64), size, halfOut],
    [
      [Cl.vstore_halfn, Cl.vstore_halfn_r, Cl.vstorea_halfn, Cl.vstorea_halfn_r],
      nothing,
      is.all(floatVector, is.width(32, 64)),
      size,
      halfOut,
    ],
    [
      [Cl.printf],
      is.INT32,
      is.either(
        pointer([StorageClass.UniformConstant], text, "bytes"),
        is.all(
          pointer(WRITABLE, text, "bytes"),
          is.typeRule("", (_, { ir }) => ir.features.hasExtension("SPV_EXT_relaxed_printf_string_address_space")),
        ),
        "a UniformConstant pointer to bytes",
      ),
    ],
    [
      [Cl.prefetch],
      nothing,
      pointer(
        [StorageClass.CrossWorkgroup],
        numbers(Shape.Int | Shape.Float | Shape.ScalarOrVector),
        "a numeric scalar or vector",
      ),
      size,
    ],
  ];
}
