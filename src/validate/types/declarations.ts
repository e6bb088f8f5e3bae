import { ENCODED_TYPES } from "../../format/number-text.js";
import { type Inst, Section } from "../../ir/handles.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Capability, type FPEncoding, Op, OperandKind, StorageClass } from "../../spirv/enums.js";
import { enumerantName, opName } from "../../spirv/grammar.js";
import { MAX_INSTRUCTION_WORDS } from "../../spirv/limits.js";
import { isConstantOp, isTypeOp } from "../../spirv/opcodes.js";
import {
  OpTypeArray,
  OpTypeFloat,
  OpTypeForwardPointer,
  OpTypeFunction,
  OpTypeInt,
  OpTypeMatrix,
  OpTypeVector,
  Repeated,
} from "../../spirv/operand-names.js";
import { hashStep } from "../../spirv/random.js";
import type { RuleFamily, Validation } from "../context.js";
import { perRun, standalone, storageName } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { isNonSemantic } from "../structure/operand-roles.js";
import { hasShape, Shape } from "./shapes.js";
import { typeText } from "./type-text.js";

/** No literal of a wider type fits into an instruction. */
const MAX_ARBITRARY_WIDTH = 32 * MAX_INSTRUCTION_WORDS;
const STORAGE_8_BIT = [
  Capability.StorageBuffer8BitAccess,
  Capability.StoragePushConstant8,
  Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
];
const STORAGE_16_BIT = [
  Capability.StorageBuffer16BitAccess,
  Capability.StoragePushConstant16,
  Capability.StorageInputOutput16,
  Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

/** Type declarations (§2.8, §3.3.6), other than those of images and extensions. */
export const typeDeclarationRules: RuleFamily = {
  instructions(on) {
    on(Op.TypeInt, checkInt);
    on(Op.TypeFloat, checkFloat);
    on(Op.TypeVector, checkVector);
    on(Op.TypeMatrix, checkMatrix);
    on([Op.TypeArray, Op.TypeRuntimeArray], checkElement);
    on(Op.TypeArray, checkLength);
    on(Op.TypeFunction, checkFunctionType);
    on(Op.TypeForwardPointer, checkForwardPointer);
  },
  module: checkUniqueness,
};

function checkInt(v: Validation, type: Inst): void {
  const { features } = v.ir;
  const [width, signedness] = [v.ir.literal(type, OpTypeInt.Width), v.ir.literal(type, OpTypeInt.Signedness)];
  if (width === 32) {
    const highest = features.has(Capability.Kernel) ? 0 : 1;
    if (signedness <= highest) return;
    const expected = highest === 0 ? "0 with the Kernel capability" : "0 or 1";
    v.fault(type, "type/signedness", `an integer's signedness is ${expected}, not ${signedness}`);
    return;
  }
  const what = `an integer type of ${width} bits`;
  if (width > 0 && width <= MAX_ARBITRARY_WIDTH && features.has(Capability.ArbitraryPrecisionIntegersALTERA)) return;
  if (width === 4) requireCapability(v, type, what, Capability.Int4TypeINTEL);
  else if (width === 8) requireCapability(v, type, what, Capability.Int8, ...STORAGE_8_BIT);
  else if (width === 64) requireCapability(v, type, what, Capability.Int64);
  else if (width !== 16) v.fault(type, "type/width", `an integer is 8, 16, 32 or 64 bits wide, not ${width}`);
  else if (!features.hasExtension("SPV_AMD_gpu_shader_int16")) {
    requireCapability(v, type, what, Capability.Int16, ...STORAGE_16_BIT);
  }
}

function checkFloat(v: Validation, type: Inst): void {
  const { ir } = v;
  const width = ir.literal(type, OpTypeFloat.Width);
  if (ir.operandCount(type) > 1) {
    const encoding: FPEncoding = ir.literal(type, OpTypeFloat.FloatingPointEncoding);
    const expected = ENCODED_TYPES[encoding]?.width;
    if (width !== expected)
      v.fault(
        type,
        "type/width",
        `${enumerantName(OperandKind.FPEncoding, encoding)} is ${expected} bits wide, not ${width}`,
      );
  } else if (width === 64) requireCapability(v, type, "a float type of 64 bits", Capability.Float64);
  else if (width === 16) {
    const extensions = ["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"];
    if (extensions.some((name) => ir.features.hasExtension(name))) return;
    requireCapability(
      v,
      type,
      "a float type of 16 bits",
      Capability.Float16,
      Capability.Float16Buffer,
      ...STORAGE_16_BIT,
    );
  } else if (width !== 32) v.fault(type, "type/width", `an IEEE 754 float is 16, 32 or 64 bits wide, not ${width}`);
}

function checkVector(v: Validation, type: Inst): void {
  const { ir } = v;
  const [component, count] = [
    ir.operand(type, OpTypeVector.ComponentType),
    ir.literal(type, OpTypeVector.ComponentCount),
  ];
  const isGatherable = ir.types.isPointer(component) && ir.features.has(Capability.MaskedGatherScatterINTEL);
  if (!ir.types.isScalar(component) && !isGatherable) {
    v.fault(type, "type/component", `the components of a vector must be scalars, not ${typeText(v, component)}`);
  }
  if ((count >= 2 && count <= 4) || (count > 0 && ir.features.has(Capability.LongVectorEXT))) return;
  if (count === 8 || count === 16) requireCapability(v, type, `a vector of ${count} components`, Capability.Vector16);
  else v.fault(type, "type/component-count", `a vector has 2, 3, 4, 8 or 16 components, not ${count}`);
}

function checkMatrix(v: Validation, type: Inst): void {
  const { ir } = v;
  const [column, count] = [ir.operand(type, OpTypeMatrix.ColumnType), ir.literal(type, OpTypeMatrix.ColumnCount)];
  if (!ir.types.isVector(column) || !hasShape(ir, column, Shape.AnyFloat | Shape.Vector)) {
    v.fault(type, "type/component", `the columns of a matrix must be float vectors, not ${typeText(v, column)}`);
  }
  if (count < 2 || count > 4) v.fault(type, "type/component-count", `a matrix has 2, 3 or 4 columns, not ${count}`);
}

function checkElement(v: Validation, type: Inst): void {
  const element = v.ir.op(v.ir.operand(type, Repeated.Element));
  if (element === Op.TypeVoid) v.fault(type, "type/element", "the elements of an array cannot be void");
  if (element === Op.TypeRuntimeArray && v.isVulkan) {
    v.fault(
      type,
      "type/element",
      "in Vulkan the elements of an array cannot be runtime arrays",
      standalone(v, "OpTypeRuntimeArray-04680"),
    );
  }
}

function checkLength(v: Validation, type: Inst): void {
  const { ir } = v;
  const length = ir.operand(type, OpTypeArray.Length);
  const lengthType = ir.typeOf(length);
  if (!isConstantOp(ir.op(length)) || !ir.types.isInt(lengthType)) {
    v.fault(type, "type/array-length", `the length ${v.name(length)} of an array must be an integer constant`);
    return;
  }
  const op = ir.op(length);
  if (op !== Op.Constant && op !== Op.ConstantNull) return;
  const words = ir.operands(length);
  if (words.every((word) => word === 0) || (ir.types.isSigned(lengthType) && words[words.length - 1] < 0)) {
    v.fault(type, "type/array-length", `the length ${v.name(length)} of an array must be at least 1`);
  }
}

function checkFunctionType(v: Validation, type: Inst): void {
  const { ir } = v;
  const parameters = ir.operands(type, OpTypeFunction.Parameter0Type);
  if (parameters.some((parameter) => ir.types.isVoid(parameter))) {
    v.fault(type, "type/parameter", "a function's parameter cannot be void");
  }
  if (parameters.length > v.limits.functionArgs) {
    v.fault(
      type,
      "limit/function-args",
      `a function can take ${v.limits.functionArgs} arguments, not ${parameters.length}`,
    );
  }
  if (ir.features.has(Capability.FunctionPointersINTEL)) return;
  const mayUse = (user: Inst): boolean =>
    ir.op(user) === Op.Function ||
    ir.op(user) === Op.AsmINTEL ||
    ir.parent(user) === Section.Annotations ||
    isNonSemantic(ir, user);
  const misuse = ir.uses.users(type).find((user) => !mayUse(user));
  if (misuse || ir.uses.isResultType(type)) {
    const how = misuse ? `by ${opName(ir.op(misuse))}` : "as a result type";
    v.fault(
      misuse ?? type,
      "type/function-use",
      `the function type ${v.name(type)} is only for OpFunction, but is used ${how}`,
      { isWarning: !misuse && !checkedResultTypes(v).has(type) },
    );
  }
}

/** spirv-val takes any result type for inline assembly and non-semantic instructions, which passes only carry along. */
const checkedResultTypes = perRun(({ ir }) => {
  const types = new Set<Inst>();
  forEachInModule(ir, (inst) => {
    if (ir.op(inst) !== Op.AsmINTEL && !isNonSemantic(ir, inst)) types.add(ir.typeOf(inst));
  });
  return types;
});

function checkForwardPointer(v: Validation, inst: Inst): void {
  const { ir } = v;
  const [pointer, storage] = [
    ir.operand(inst, OpTypeForwardPointer.PointerType),
    ir.literal(inst, OpTypeForwardPointer.StorageClass),
  ];
  const pointee = ir.types.pointee(pointer);
  if (ir.types.storageClass(pointer) !== storage || ir.op(pointee) !== Op.TypeStruct) {
    const expected = `a ${storageName(storage)} pointer to a struct`;
    v.fault(inst, "type/forward-pointer", `the type declared ahead must be ${expected}, not ${typeText(v, pointer)}`);
  }
  if (v.isVulkan && storage !== StorageClass.PhysicalStorageBuffer) {
    v.fault(
      inst,
      "type/forward-pointer",
      "in Vulkan only PhysicalStorageBuffer pointers can be declared ahead",
      standalone(v, "OpTypeForwardPointer-04711"),
    );
  }
}

function checkUniqueness(v: Validation): void {
  const { ir } = v;
  const byHash = new Map<number, Inst[]>();
  for (let type = ir.first(Section.Globals); type; type = ir.next(type)) {
    const op = ir.op(type);
    if (!isTypeOp(op) || mayBeRepeated(op)) continue;
    let hash: number = op;
    for (let i = 0; i < ir.operandCount(type); i++) hash = hashStep(hash, ir.operand(type, i));
    const alike = byHash.get(hash);
    const earlier = alike?.find((other) => ir.isIdentical(other, type));
    if (earlier) v.fault(type, "type/duplicate", `${v.name(type)} declares the type ${typeText(v, earlier)} again`);
    else if (alike) alike.push(type);
    else byHash.set(hash, [type]);
  }
}

/** Aggregates and pointers can differ in their decorations alone. */
function mayBeRepeated(op: Op): boolean {
  switch (op) {
    case Op.TypeArray:
    case Op.TypeRuntimeArray:
    case Op.TypeNodePayloadArrayAMDX:
    case Op.TypeStruct:
    case Op.TypePointer:
    case Op.TypeUntypedPointerKHR:
      return true;
    default:
      return false;
  }
}
