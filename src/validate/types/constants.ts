import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { isConstantOp, isSpecConstantOp } from "../../spirv/opcodes.js";
import { OpConstant, OpSpecConstantOp, OpTypeArray, OpTypeInt } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { requireCapability } from "../features/availability.js";
import { checkConstituents, checkReplicated } from "../operations/composites.js";
import { Operation, onOperation, span } from "../operations/signatures.js";
import { RESULT } from "../operations/type-rules.js";
import { checkTensorConstituents, isShapedTensor } from "./tensor-constants.js";
import { typeText } from "./type-text.js";

const CODE = "constant/type";

/** §3.3.7. */
export const constantRules: RuleFamily = {
  instructions(on) {
    const composites = [Op.ConstantComposite, Op.SpecConstantComposite];
    const replicated = [Op.ConstantCompositeReplicateEXT, Op.SpecConstantCompositeReplicateEXT];
    on([Op.ConstantTrue, Op.ConstantFalse, Op.SpecConstantTrue, Op.SpecConstantFalse], (v, inst) => {
      if (!v.ir.types.isBool(v.ir.typeOf(inst))) new Operation(v, inst).reject(CODE, RESULT, "a Boolean scalar");
    });
    on(Op.ConstantSampler, (v, inst) => {
      if (v.ir.op(v.ir.typeOf(inst)) !== Op.TypeSampler) new Operation(v, inst).reject(CODE, RESULT, "a sampler");
    });
    on([Op.Constant, Op.SpecConstant], checkNumber);
    on([Op.ConstantDataKHR, Op.SpecConstantDataKHR], onOperation(checkData));
    on(Op.ConstantNull, checkNull);
    on(
      composites,
      onOperation((operation) =>
        isShapedTensor(operation.ir, operation.result)
          ? checkTensorConstituents(operation, CODE)
          : checkConstituents(operation, CODE),
      ),
    );
    on(
      replicated,
      onOperation((operation) => checkReplicated(operation, CODE)),
    );
    on([...composites, ...replicated], checkPartsAreConstant);
    let operations: ReturnType<typeof specializableOperations> | undefined;
    on(Op.SpecConstantOp, (v, inst) => {
      operations ??= specializableOperations();
      checkSpecOperation(v, inst, operations);
    });
  },
};

function checkNumber(v: Validation, inst: Inst): void {
  const { ir } = v;
  const type = ir.typeOf(inst);
  if (!ir.types.isInt(type) && !ir.types.isFloat(type)) {
    new Operation(v, inst).reject(CODE, RESULT, "an integer or floating-point scalar");
    return;
  }
  const width = ir.literal(type, OpTypeInt.Width);
  if (ir.operandCount(inst) !== Math.ceil(width / 32)) {
    const message = `a constant of ${typeText(v, type)} takes ${Math.ceil(width / 32)} word(s), not ${ir.operandCount(inst)}`;
    v.fault(inst, "constant/literal", message);
  } else if (width < 32) {
    const [word, spare, isSigned] = [ir.literal(inst, OpConstant.Value), 32 - width, ir.types.isSigned(type)];
    if (isSigned ? (word << spare) >> spare === (word | 0) : word >>> width === 0) return;
    const message = `the bits above the low ${width} of a literal must ${isSigned ? "repeat its sign" : "be 0"}`;
    v.fault(inst, "constant/literal", message);
  }
}

/** SPV_KHR_constant_data. */
function checkData(operation: Operation): boolean {
  const { v, ir, result, operandCount } = operation;
  if (ir.op(result) !== Op.TypeArray || !ir.types.isInt(ir.operand(result, OpTypeArray.ElementType))) {
    return operation.reject(CODE, RESULT, "an array of integers");
  }
  if (ir.decorations.has(result, Decoration.ArrayStride))
    return operation.reject(CODE, RESULT, "an array without a stride");
  const words = Math.ceil(
    (ir.types.partCount(result) * ir.types.width(ir.operand(result, OpTypeArray.ElementType))) / 32,
  );
  if (words === 0 || words === operandCount) return true;
  return operation.fault(
    "constant/literal",
    `${typeText(v, result)} takes ${words} word(s) of data, not ${operandCount}`,
  );
}

function checkNull(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (!ir.types.contains(ir.typeOf(inst), (part) => !hasNull(ir, part))) return;
  v.fault(inst, CODE, `${typeText(v, ir.typeOf(inst))} has no null value`);
}

/** A composite has one if its parts do. */
function hasNull(ir: ReadonlyIr, type: Inst): boolean {
  switch (ir.op(type)) {
    case Op.TypeEvent:
    case Op.TypeDeviceEvent:
    case Op.TypeReserveId:
    case Op.TypeQueue:
    case Op.TypeStruct:
      return true;
    case Op.TypeRuntimeArray:
    case Op.TypeNodePayloadArrayAMDX:
      return false;
    case Op.TypeTensorARM:
      return isShapedTensor(ir, type);
    case Op.TypePointer:
    case Op.TypeUntypedPointerKHR:
      return ir.types.storageClass(type) !== StorageClass.PhysicalStorageBuffer;
    default:
      return ir.types.isScalar(type) || ir.types.partType(type, 0) !== 0;
  }
}

function checkPartsAreConstant(v: Validation, inst: Inst): void {
  const { ir } = v;
  const isSpecializable = isSpecConstantOp(ir.op(inst));
  for (let i = 0; i < ir.operandCount(inst); i++) {
    const op = ir.op(ir.operand(inst, i));
    if (op === Op.Undef || op === Op.PoisonKHR || (isConstantOp(op) && (isSpecializable || !isSpecConstantOp(op))))
      continue;
    const expected = isSpecializable ? "constants" : "constants that are not specializable";
    const found = `${v.name(ir.operand(inst, i))} is an ${opName(op)}`;
    v.fault(
      inst,
      "constant/constituent",
      `the constituents of ${opName(ir.op(inst))} must be ${expected}, but ${found}`,
    );
    return;
  }
}

/** What OpSpecConstantOp can do, and the capability that each operation needs, if any. */
function specializableOperations(): ReadonlyMap<Op, Capability | undefined> {
  const always = [
    ...[Op.SConvert, Op.FConvert, Op.UConvert, Op.SNegate, Op.IAdd, Op.ISub, Op.IMul, Op.UDiv, Op.SDiv],
    ...[Op.UMod, Op.SRem, Op.SMod, Op.VectorShuffle, Op.CompositeExtract, Op.CompositeInsert],
    ...[Op.CooperativeMatrixLengthKHR, Op.CooperativeMatrixLengthNV],
    ...span(Op.ShiftRightLogical, Op.Not),
    ...span(Op.LogicalEqual, Op.SLessThanEqual),
  ];
  const inKernels = [
    ...span(Op.ConvertFToU, Op.ConvertUToF),
    ...[Op.ConvertPtrToU, Op.ConvertUToPtr, Op.GenericCastToPtr, Op.PtrCastToGeneric, Op.Bitcast],
    ...[Op.FNegate, Op.FAdd, Op.FSub, Op.FMul, Op.FDiv, Op.FRem, Op.FMod],
    ...[Op.AccessChain, Op.InBoundsAccessChain, Op.PtrAccessChain, Op.InBoundsPtrAccessChain],
    ...[Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR],
    ...[Op.UntypedPtrAccessChainKHR, Op.UntypedInBoundsPtrAccessChainKHR],
  ];
  const operations = new Map<Op, Capability | undefined>([[Op.QuantizeToF16, Capability.Shader]]);
  for (const op of always) operations.set(op, undefined);
  for (const op of inKernels) operations.set(op, Capability.Kernel);
  return operations;
}

function checkSpecOperation(v: Validation, inst: Inst, operations: ReadonlyMap<Op, Capability | undefined>): void {
  const { header, features } = v.ir;
  const op: Op = v.ir.literal(inst, OpSpecConstantOp.Opcode);
  const capability = operations.get(op);
  if (!operations.has(op)) v.fault(inst, "constant/operation", `OpSpecConstantOp cannot perform ${opName(op)}`);
  else if (capability !== undefined) requireCapability(v, inst, `${opName(op)} in OpSpecConstantOp`, capability);
  else if (op === Op.UConvert && header.version < Version.V1_4 && !features.hasExtension("SPV_AMD_gpu_shader_int16")) {
    requireCapability(v, inst, "before SPIR-V 1.4, OpUConvert in OpSpecConstantOp", Capability.Kernel);
  }
}
