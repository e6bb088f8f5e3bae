import { Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { OpFunction, OpTypeVector } from "../../spirv/operand-names.js";
import { rareOperations, VENDOR_TYPE } from "../operations/rare-operations.js";
import { type Operation, type OperationTable, span } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { RESULT } from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";

/** Intel's and Altera's extensions for kernels, and the kernel instructions of SPV_KHR_untyped_pointers. */
export const kernelExtensionRules = rareOperations(
  () => [
    ...[Op.UntypedPrefetchKHR, Op.UntypedGroupAsyncCopyKHR, Op.MaskedGatherINTEL, Op.MaskedScatterINTEL],
    ...[Op.ConstantFunctionPointerINTEL, Op.UntypedVariableLengthArrayINTEL, Op.LoopControlINTEL, Op.FPGARegALTERA],
    ...span(Op.VariableLengthArrayINTEL, Op.RestoreMemoryINTEL),
    ...span(Op.ArbitraryFloatSinCosPiALTERA, Op.ArbitraryFloatPowNINTEL),
    ...span(Op.FixedSqrtALTERA, Op.CrossWorkgroupCastToPtrALTERA),
    ...span(Op.TypeStructContinuedINTEL, Op.CompositeConstructContinuedINTEL),
    ...span(Op.TaskSequenceCreateALTERA, Op.TaskSequenceReleaseALTERA),
  ],
  (table) => {
    addMemory(table);
    addFpgaOperations(table);
    table.add([Op.ConstantFunctionPointerINTEL], (operation) => {
      const { ir, result } = operation;
      const matches =
        ir.op(result) === Op.TypeUntypedPointerKHR ||
        ir.types.pointee(result) === ir.operand(operation.operand(0), OpFunction.FunctionType);
      return matches || operation.reject("result/type", RESULT, "a pointer to the function's type");
    });
    table.add([Op.LoopControlINTEL], (operation) => {
      const next = operation.ir.op(operation.ir.next(operation.inst));
      if (next === Op.Branch || next === Op.BranchConditional) return;
      operation.fault("vendor/position", "it must come just before OpBranch or OpBranchConditional");
    });
    for (const [op, first] of [
      [Op.TypeStructContinuedINTEL, Op.TypeStruct],
      [Op.ConstantCompositeContinuedINTEL, Op.ConstantComposite],
      [Op.SpecConstantCompositeContinuedINTEL, Op.SpecConstantComposite],
      [Op.CompositeConstructContinuedINTEL, Op.CompositeConstruct],
    ]) {
      table.add([op], (operation) => checkContinuation(operation, first));
    }
  },
);

function addMemory(table: OperationTable<Op>): void {
  const own = is.pointerInto(StorageClass.Function);
  const global = is.pointerInto(StorageClass.CrossWorkgroup);
  const placed = is.pointerInto(StorageClass.DeviceOnlyALTERA, StorageClass.HostOnlyALTERA);
  const shared = is.all(is.UNTYPED_POINTER, is.pointerInto(StorageClass.Workgroup, StorageClass.CrossWorkgroup));
  const event = is.ofType(Op.TypeEvent);
  const hint = is.constant(is.INT);
  const lanes = is.shaped(Shape.Components | Shape.Vector);
  const pointers = is.typeRule(
    "a vector of pointers",
    (type, { ir }) => ir.types.isVector(type) && ir.types.isPointer(ir.operand(type, OpTypeVector.ComponentType)),
  );
  const maskedLike = (place: number) => [
    is.all(pointers, is.sameDimensions(place)),
    undefined,
    is.all(is.BOOLS, is.sameDimensions(place)),
  ];
  table.signatures(VENDOR_TYPE, [
    [[Op.UntypedPrefetchKHR], undefined, global, is.INT, hint, hint, hint],
    [[Op.UntypedGroupAsyncCopyKHR], event, is.INT32, shared, shared, is.INT, is.INT, is.INT, event],
    [[Op.VariableLengthArrayINTEL, Op.SaveMemoryINTEL], own, is.INT],
    [[Op.UntypedVariableLengthArrayINTEL], is.all(is.UNTYPED_POINTER, own), undefined, is.INT],
    [[Op.RestoreMemoryINTEL], undefined, own],
    [[Op.PtrCastToCrossWorkgroupALTERA], global, is.all(placed, is.samePointee(RESULT))],
    [[Op.CrossWorkgroupCastToPtrALTERA], placed, is.all(global, is.samePointee(RESULT))],
    // The text asks for a scalar FillEmpty, where LLVM's gather has a vector.
    [[Op.MaskedGatherINTEL], lanes, ...maskedLike(RESULT), is.sameComponent(RESULT)],
    [[Op.MaskedScatterINTEL], undefined, lanes, ...maskedLike(0)],
  ]);
}

function addFpgaOperations(table: OperationTable<Op>): void {
  const sequence = is.ofType(Op.TypeTaskSequenceALTERA);
  // A number of arbitrary precision is held in an integer. The sine and cosine together, and truth, may be too.
  const bits = is.shaped(Shape.Int | Shape.Bool | Shape.ScalarOrVector);
  table.signatures(VENDOR_TYPE, [
    [span(Op.ArbitraryFloatSinCosPiALTERA, Op.ArbitraryFloatPowNINTEL), bits, is.INT],
    [span(Op.FixedSqrtALTERA, Op.FixedExpALTERA), is.INTS, is.INT],
    [[Op.FPGARegALTERA], undefined, is.SAME],
    [[Op.TaskSequenceCreateALTERA], sequence],
    [span(Op.TaskSequenceAsyncALTERA, Op.TaskSequenceReleaseALTERA), undefined, sequence],
  ]);
}

/** SPV_INTEL_long_composites. */
function checkContinuation(operation: Operation, first: Op): void {
  const { ir, inst } = operation;
  const previous = ir.op(ir.prev(inst));
  if (previous === first || previous === ir.op(inst)) return;
  operation.fault("vendor/position", `it must follow ${opName(first)} or another continuation`);
}
