import type { Inst } from "../../ir/handles.js";
import { basePointer, isLogicalPointerType } from "../../ir/pointers.js";
import { AddressingModel, Capability, Op, OperandKind, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { isAccessChain, isVariable } from "../../spirv/opcodes.js";
import {
  Binary,
  OpAccessChain,
  OpArrayLength,
  OpPtrAccessChain,
  OpReturnValue,
  OpSelect,
  OpTypePointer,
  Repeated,
} from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { operandType, storageName } from "../environment/run.js";
import { expectOperand, expectResult } from "../operations/expect.js";
import { span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { Holds, holds, isArrayType, isBlockType } from "../types/type-facts.js";

/** Instructions whose result, if it is a logical pointer, is a variable pointer (§2.2.2). */
const VARIABLE_POINTER_OPS = [
  Op.Select,
  Op.Phi,
  Op.FunctionCall,
  Op.PtrAccessChain,
  Op.UntypedPtrAccessChainKHR,
  Op.Load,
  Op.ConstantNull,
];

/** Instructions of extensions that are for physical pointers, or whose types would let a pointer through. */
const extensionOpsWithoutPointers = (): Op[] => [
  ...[Op.PoisonKHR, Op.ArithmeticFenceEXT, Op.FPGARegALTERA, Op.FunctionPointerCallINTEL, Op.AsmCallINTEL],
  ...[Op.SubgroupShuffleINTEL, Op.SubgroupShuffleDownINTEL, Op.SubgroupShuffleUpINTEL, Op.SubgroupShuffleXorINTEL],
  ...[Op.SubgroupBlockReadINTEL, Op.SubgroupBlockWriteINTEL, Op.SubgroupBlockPrefetchINTEL, Op.UntypedPrefetchKHR],
  ...[Op.VariableLengthArrayINTEL, Op.UntypedVariableLengthArrayINTEL, Op.SaveMemoryINTEL, Op.RestoreMemoryINTEL],
  ...span(Op.Subgroup2DBlockLoadINTEL, Op.Subgroup2DBlockStoreINTEL),
  ...[Op.UntypedGroupAsyncCopyKHR, Op.PtrCastToCrossWorkgroupALTERA, Op.CrossWorkgroupCastToPtrALTERA],
  ...[Op.ConditionalCopyObjectINTEL, Op.VmeImageINTEL, Op.TraceNV, Op.ExecuteCallableNV],
  ...[Op.FreezeKHR, Op.BitwiseFunctionINTEL, Op.ConvertFToBF16INTEL, Op.ConvertBF16ToFINTEL, Op.RoundFToTF32INTEL],
  ...[
    Op.SubgroupBallotKHR,
    Op.SubgroupFirstInvocationKHR,
    Op.SubgroupReadInvocationKHR,
    Op.GroupNonUniformPartitionEXT,
  ],
  ...[Op.GroupNonUniformQuadAllKHR, Op.GroupNonUniformQuadAnyKHR, Op.SubgroupMatrixMultiplyAccumulateINTEL],
  ...[Op.SubgroupImageBlockReadINTEL, Op.SubgroupImageBlockWriteINTEL, Op.MaskedGatherINTEL, Op.MaskedScatterINTEL],
  ...[Op.SubgroupImageMediaBlockReadINTEL, Op.SubgroupImageMediaBlockWriteINTEL],
  ...[Op.ImageSampleFootprintNV, Op.FragmentMaskFetchAMD, Op.FragmentFetchAMD, Op.ImageBoxFilterQCOM],
  ...[Op.GetKernelLocalSizeForSubgroupCount, Op.GetKernelMaxNumSubgroups, Op.WritePackedPrimitiveIndices4x8NV],
  ...[Op.FetchMicroTriangleVertexPositionNV, Op.FetchMicroTriangleVertexBarycentricNV],
  ...[Op.ImageSampleWeightedQCOM, Op.SizeOf],
  ...span(Op.EnqueueMarker, Op.BuildNDRange),
  ...span(Op.SubgroupAllKHR, Op.SubgroupAllEqualKHR),
  ...span(Op.GroupIAddNonUniformAMD, Op.GroupSMaxNonUniformAMD),
  ...span(Op.GroupIMulKHR, Op.GroupLogicalXorKHR),
  ...span(Op.UCountLeadingZerosINTEL, Op.UMul32x16INTEL),
  ...span(Op.ConvertUToImageNV, Op.ConvertSampledImageToUNV),
  ...span(Op.ConvertHandleToImageINTEL, Op.ConvertHandleToSampledImageINTEL),
  ...span(Op.ArbitraryFloatSinCosPiALTERA, Op.ArbitraryFloatPowNINTEL),
  ...span(Op.FixedSqrtALTERA, Op.FixedExpALTERA),
  ...span(Op.TaskSequenceAsyncALTERA, Op.TaskSequenceReleaseALTERA),
];

/** Instructions that can make a value of any type, but never a logical pointer. */
const NEVER_POINTER_OPS = [
  Op.CompositeExtract,
  Op.ConvertUToPtr,
  Op.InBoundsPtrAccessChain,
  Op.UntypedInBoundsPtrAccessChainKHR,
  Op.CopyLogical,
  ...span(Op.SpecConstantTargetINTEL, Op.SpecConstantCapabilitiesINTEL),
  Op.Bitcast,
];

/** Instructions that can take a value of any type, but never a logical pointer. */
const NEVER_TAKE_POINTER_OPS = [
  Op.CompositeConstruct,
  Op.CompositeInsert,
  Op.ConvertPtrToU,
  Op.GenericPtrMemSemantics,
  Op.Bitcast,
];

/** The limits on logical pointers, and what variable pointers lift of them (§2.16.1). */
export const logicalPointerRules: RuleFamily = {
  instructions(on) {
    on(VARIABLE_POINTER_OPS, (v, inst) => {
      if (isRestricted(v, v.ir.typeOf(inst))) checkVariablePointer(v, inst);
    });
    on(NEVER_POINTER_OPS, checkResultIsNotPointer);
    on(NEVER_TAKE_POINTER_OPS, checkOperandsAreNotPointers);
    on(Op.ReturnValue, (v, inst) => {
      const type = operandType(v.ir, inst, OpReturnValue.Value);
      if (isRestricted(v, type)) requireVariablePointers(v, inst, type);
    });
    on(Op.Function, (v, fn) => {
      if (isRestricted(v, v.ir.typeOf(fn))) requireVariablePointers(v, fn, v.ir.typeOf(fn));
    });
    on(Op.FunctionCall, (v, call) => {
      for (let i = 1; i < v.ir.operandCount(call); i++) {
        const argument = v.ir.operand(call, i);
        if (isRestricted(v, v.ir.typeOf(argument))) checkArgument(v, call, argument);
      }
    });
    on(Op.ArrayLength, (v, inst) => {
      const pointer = v.ir.operand(inst, OpArrayLength.Structure);
      if (!isRestricted(v, v.ir.typeOf(pointer))) return;
      if (!derivation(v, pointer).some((step) => VARIABLE_POINTER_OPS.includes(v.ir.op(step)))) return;
      v.fault(inst, "pointer/variable", "OpArrayLength cannot take a variable pointer");
    });
    on([Op.PtrEqual, Op.PtrNotEqual, Op.PtrDiff], checkComparison);
  },
  rareInstructions(on) {
    const ops = extensionOpsWithoutPointers();
    on(ops, checkResultIsNotPointer);
    on(ops, checkOperandsAreNotPointers);
  },
};

/** Whether the rules for logical pointers are in force. */
export function hasLogicalPointers({ ir, options }: Validation): boolean {
  const model = ir.features.addressingModel;
  const isLogical = model === AddressingModel.Logical || model === AddressingModel.PhysicalStorageBuffer64;
  return isLogical && !options.relaxLogicalPointer && !options.beforeHlslLegalization;
}

function isRestricted(v: Validation, type: Inst): boolean {
  return isLogicalPointerType(v.ir, type) && hasLogicalPointers(v);
}

function checkResultIsNotPointer(v: Validation, inst: Inst): void {
  if (!isRestricted(v, v.ir.typeOf(inst))) return;
  v.fault(inst, "pointer/result", `${opName(v.ir.op(inst))} cannot make a logical pointer`);
}

function checkOperandsAreNotPointers(v: Validation, inst: Inst): void {
  const { ir } = v;
  for (let i = 0; i < ir.operandCount(inst); i++) {
    if (!isRestricted(v, operandType(ir, inst, i))) continue;
    v.fault(
      inst,
      "pointer/operand",
      `${opName(ir.op(inst))} cannot take the logical pointer ${v.name(ir.operand(inst, i))}`,
      // spirv-val does not look at the scope of a vendor's group instruction.
      { isWarning: ir.syntax.operandKinds(inst)[i] === OperandKind.IdScope },
    );
  }
}

export function requireVariablePointers(v: Validation, inst: Inst, pointer: Inst): boolean {
  const { ir } = v;
  const storage: StorageClass = ir.literal(pointer, OpTypePointer.StorageClass);
  let remedy = "is never allowed: variable pointers point into StorageBuffer or Workgroup";
  if (storage === StorageClass.StorageBuffer) {
    if (ir.features.has(Capability.VariablePointersStorageBuffer)) return true;
    remedy = "needs the VariablePointersStorageBuffer capability";
  } else if (storage === StorageClass.Workgroup) {
    if (ir.features.has(Capability.VariablePointers)) return true;
    remedy = "needs the VariablePointers capability";
  }
  v.fault(
    inst,
    "pointer/variable",
    `${opName(ir.op(inst))} on a logical pointer into ${storageName(storage)} ${remedy}`,
  );
  return false;
}

const PASSABLE: ReadonlySet<StorageClass> = new Set([
  StorageClass.Function,
  StorageClass.Private,
  StorageClass.Workgroup,
  StorageClass.UniformConstant,
  StorageClass.AtomicCounter,
  StorageClass.TileImageEXT,
]);

function checkArgument(v: Validation, call: Inst, argument: Inst): void {
  const { ir } = v;
  const storage: StorageClass = ir.literal(ir.typeOf(argument), OpTypePointer.StorageClass);
  const isDeclared = isVariable(ir.op(argument)) || ir.op(argument) === Op.FunctionParameter;
  if (storage === StorageClass.StorageBuffer) requireVariablePointers(v, call, ir.typeOf(argument));
  else if (!PASSABLE.has(storage)) {
    v.fault(
      call,
      "pointer/argument",
      `a pointer into ${storageName(storage)}, such as ${v.name(argument)}, cannot be an argument`,
    );
  } else if (!isDeclared && storage !== StorageClass.UniformConstant) {
    if (storage === StorageClass.Workgroup && ir.features.has(Capability.VariablePointers)) return;
    v.fault(
      call,
      "pointer/argument",
      `a pointer argument must be a variable or a parameter; ${v.name(argument)} is neither`,
    );
  }
}

function checkVariablePointer(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (!requireVariablePointers(v, inst, ir.typeOf(inst))) return;
  const pointee = ir.types.pointee(ir.typeOf(inst));
  const fault = (problem: string): void => v.fault(inst, "pointer/variable", `a variable pointer cannot ${problem}`);
  if (isArrayType(ir, pointee) && isBlockType(ir, ir.operand(pointee, Repeated.Element)))
    fault("point to an array of blocks");
  else if (holds(v, pointee, Holds.Matrix)) fault("point to something that holds a matrix");
  const choices = choicesOf(v, inst);
  if (choices.some((choice) => pointsIntoMatrix(v, choice))) fault("point into a matrix");
  if (ir.features.has(Capability.VariablePointers)) return;
  const roots = new Set(choices.map((choice) => originOf(v, choice)).filter((root) => isVariable(ir.op(root))));
  if (roots.size > 1) fault("choose between buffers without the VariablePointers capability");
}

function choicesOf({ ir }: Validation, inst: Inst): Inst[] {
  if (ir.op(inst) === Op.Phi) return ir.operands(inst).filter((_, index) => index % 2 === 0);
  if (ir.op(inst) === Op.Select) return ir.operands(inst, OpSelect.Object1);
  return ir.op(inst) === Op.PtrAccessChain ? [ir.operand(inst, OpPtrAccessChain.Base)] : [];
}

/** A pointer and those that it is derived from. The set stops the cycles that unreachable code can have. */
export function derivation({ ir }: Validation, pointer: Inst): Inst[] {
  const steps = new Set([pointer]);
  for (const step of steps) steps.add(basePointer(ir, step) || step);
  return [...steps];
}

/** The first pointer in a derivation. */
export function originOf(v: Validation, pointer: Inst): Inst {
  return derivation(v, pointer).at(-1) ?? pointer;
}

function pointsIntoMatrix(v: Validation, pointer: Inst): boolean {
  const { ir } = v;
  return derivation(v, pointer).some((step) => {
    if (!isAccessChain(ir.op(step))) return false;
    let type = ir.types.pointee(operandType(ir, step, OpAccessChain.Base));
    for (const index of ir.operands(step, OpAccessChain.Indexes)) {
      if (ir.op(type) === Op.TypeMatrix) return true;
      type = ir.types.partType(type, ir.constants.index(index) ?? 0);
    }
    return false;
  });
}

function checkComparison(v: Validation, inst: Inst): void {
  const { ir } = v;
  const isDifference = ir.op(inst) === Op.PtrDiff;
  expectResult(v, inst, isDifference ? is.INT : is.BOOL);
  if (!expectOperand(v, inst, Binary.Left, is.POINTER) || !expectOperand(v, inst, Binary.Right, is.POINTER)) return;
  const [first, second] = [operandType(ir, inst, Binary.Left), operandType(ir, inst, Binary.Right)];
  const storage: StorageClass = ir.literal(first, OpTypePointer.StorageClass);
  const mayDiffer = !isDifference && !(ir.types.pointee(first) && ir.types.pointee(second));
  if (mayDiffer ? storage !== ir.literal(second, OpTypePointer.StorageClass) : first !== second) {
    v.fault(
      inst,
      "pointer/comparison",
      `pointers of the types ${v.name(first)} and ${v.name(second)} cannot be compared`,
    );
  } else if (storage === StorageClass.PhysicalStorageBuffer) {
    v.fault(
      inst,
      "pointer/comparison",
      "PhysicalStorageBuffer pointers are compared as integers, after OpConvertPtrToU",
    );
  } else if (isLogicalPointerType(ir, first)) requireVariablePointers(v, inst, first);
}
