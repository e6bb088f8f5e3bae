import { Op, StorageClass } from "../../spirv/enums.js";
import { invokeIndex } from "../structure/operand-roles.js";
import { Shape } from "../types/shapes.js";
import { functionTypeOf } from "../types/type-facts.js";
import { rareOperations, VENDOR_TYPE } from "./rare-operations.js";
import { type Operation, span } from "./signatures.js";
import * as is from "./type-rules.js";

/** Device-side enqueue (§3.3.22), and the other queries that only kernels have. */
export const deviceEnqueueRules = rareOperations(
  () => [
    ...span(Op.EnqueueMarker, Op.BuildNDRange),
    ...[Op.GetKernelLocalSizeForSubgroupCount, Op.GetKernelMaxNumSubgroups, Op.SizeOf],
  ],
  (table) => {
    const event = is.declaredBy("a device event", Op.TypeDeviceEvent);
    const queue = is.declaredBy("a queue", Op.TypeQueue);
    const events = [is.INT32, is.pointerTo(event), is.pointerTo(event)];
    const invocation = [undefined, is.pointerTo(is.scalar(Shape.Int, 8)), is.INT32, is.INT32];
    const range = is.declaredBy("an ND-range struct", Op.TypeStruct);
    // Clang passes a pointer to the range.
    const givenRange = is.either(range, is.pointerTo(range), range.text);
    // The LLVM translator names a pointer type, where the specification has a pointer.
    const pointerType = is.typeRule("a pointer type", (_, { ir }, operand) => ir.types.isPointer(operand));
    const onRange = [Op.GetKernelNDrangeSubGroupCount, Op.GetKernelNDrangeMaxSubGroupSize];
    const onKernel = [
      Op.GetKernelWorkGroupSize,
      Op.GetKernelPreferredWorkGroupSizeMultiple,
      Op.GetKernelMaxNumSubgroups,
    ];
    table.signatures(VENDOR_TYPE, [
      [[Op.RetainEvent, Op.ReleaseEvent, Op.SetUserEventStatus], undefined, event, is.INT32],
      [[Op.CaptureEventProfilingInfo], undefined, event, is.INT, is.POINTER],
      [[Op.IsValidEvent], is.BOOL, event],
      [[Op.CreateUserEvent], event],
      [[Op.GetDefaultQueue], queue],
      [[Op.EnqueueMarker], is.INT32, queue, ...events],
      [[Op.EnqueueKernel], is.INT32, queue, is.INT32, givenRange, ...events, ...invocation],
      [onRange, is.INT32, givenRange, ...invocation],
      [onKernel, is.INT32, ...invocation],
      [[Op.GetKernelLocalSizeForSubgroupCount], is.INT32, is.INT32, ...invocation],
      [[Op.BuildNDRange], range, is.either(is.INT, is.arrayOf(is.INT)), is.sameType(0), is.sameType(0)],
      [[Op.SizeOf], is.INT, is.either(is.POINTER, pointerType, is.POINTER.text)],
    ]);
    table.add([Op.EnqueueKernel, Op.GetKernelLocalSizeForSubgroupCount, ...onRange, ...onKernel], checkInvoke);
  },
);

function checkInvoke(operation: Operation): void {
  const { ir, inst } = operation;
  const index = invokeIndex(ir.op(inst));
  const [result, block, ...locals] = functionTypeOf(ir, operation.operand(index));
  const areLocal = locals.every((type) => ir.types.storageClass(type) === StorageClass.Workgroup);
  if (ir.types.isVoid(result) && block && ir.types.isPointer(block) && areLocal) return;
  operation.fault(VENDOR_TYPE, "Invoke must return void, and take a pointer and then only Workgroup pointers");
}
