import { Op, Scope, StorageClass } from "../../spirv/enums.js";
import { rareOperations, VENDOR_TYPE } from "../operations/rare-operations.js";
import * as is from "../operations/type-rules.js";

/** SPV_AMDX_shader_enqueue. Its modes, decorations and built-in are with the others. */
export const nodePayloadRules = rareOperations(
  () => [
    ...[Op.AllocateNodePayloadsAMDX, Op.EnqueueNodePayloadsAMDX, Op.FinishWritingNodePayloadAMDX],
    ...[Op.NodePayloadArrayLengthAMDX, Op.IsNodePayloadValidAMDX],
  ],
  (table) => {
    const payload = is.pointerInto(StorageClass.NodePayloadAMDX);
    const payloads = is.all(payload, is.pointerTo(is.ofType(Op.TypeNodePayloadArrayAMDX)));
    const visibility = is.typeRule(
      "the scope Invocation or Workgroup",
      (_, { ir }, value) => [Scope.Invocation, Scope.Workgroup, undefined].includes(ir.constants.index(value)),
      is.INT32,
    );
    table.signatures(VENDOR_TYPE, [
      [[Op.AllocateNodePayloadsAMDX], payloads, visibility, is.INT, is.INT],
      [[Op.EnqueueNodePayloadsAMDX], undefined, payloads],
      [[Op.NodePayloadArrayLengthAMDX], is.UINT32, payloads],
      [[Op.FinishWritingNodePayloadAMDX], is.BOOL, payload],
      [[Op.IsNodePayloadValidAMDX], is.BOOL, undefined, is.INT],
    ]);
    table.add([Op.IsNodePayloadValidAMDX], (operation) => {
      if (operation.ir.op(operation.operand(0)) === Op.TypeNodePayloadArrayAMDX) return;
      operation.fault(VENDOR_TYPE, `${operation.operandText(0)} must be an OpTypeNodePayloadArrayAMDX`);
    });
  },
);
