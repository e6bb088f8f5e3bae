import { AccessQualifier, Op, OperandKind, StorageClass } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { OpTypePipe } from "../../spirv/operand-names.js";
import type { OperationTable, Signature } from "./signatures.js";
import * as is from "./type-rules.js";

/** Pipes (§3.3.23) and lifetimes (§3.3.17). */
export function addKernelOperations(table: OperationTable<Op>): void {
  const pipe = is.declaredBy("a pipe", Op.TypePipe);
  const reservation = is.declaredBy("a reserve id", Op.TypeReserveId);
  const packet = is.pointerInto(StorageClass.Generic);
  const sizes: Signature = [is.INT32, is.INT32];
  const directions = [
    [AccessQualifier.ReadOnly, 0],
    [AccessQualifier.WriteOnly, 1],
  ];
  // Each instruction that writes has the opcode after its counterpart that reads.
  for (const [access, step] of directions) {
    const end = is.typeRule(
      `a ${enumerantName(OperandKind.AccessQualifier, access)} pipe`,
      (type, { ir }) => ir.literal(type, OpTypePipe.Qualifier) === access,
      pipe,
    );
    table.signatures("pipe/type", [
      [[Op.ReadPipe + step], is.INT32, end, packet, ...sizes],
      [[Op.ReservedReadPipe + step], is.INT32, end, reservation, is.INT32, packet, ...sizes],
      [[Op.ReserveReadPipePackets + step], reservation, end, is.INT32, ...sizes],
      [[Op.GroupReserveReadPipePackets + step], reservation, undefined, end, is.INT32, ...sizes],
      [[Op.CommitReadPipe + step], undefined, end, reservation, ...sizes],
      [[Op.GroupCommitReadPipe + step], undefined, undefined, end, reservation, ...sizes],
    ]);
  }
  table.signatures("pipe/type", [
    [[Op.IsValidReserveId], is.BOOL, reservation],
    [[Op.GetNumPipePackets, Op.GetMaxPipePackets], is.INT32, pipe, ...sizes],
    [[Op.ConstantPipeStorage], is.declaredBy("pipe storage", Op.TypePipeStorage)],
    [[Op.CreatePipeFromPipeStorage], pipe, is.declaredBy("pipe storage", Op.TypePipeStorage)],
  ]);
  table.signatures("misc/type", [
    [[Op.LifetimeStart, Op.LifetimeStop], undefined, is.pointerInto(StorageClass.Function)],
  ]);
}
