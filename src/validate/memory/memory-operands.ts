import { distinctParts, TypeTable } from "../../analysis/type-table.js";
import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { MemoryAccess, Op, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { OpStore, OpTypePointer } from "../../spirv/operand-names.js";
import type { Validation } from "../context.js";
import { hasSeveralBits, optionalId, perRun, standalone, storageName } from "../environment/run.js";
import { checkMemoryScope } from "../sync/scopes.js";

const SHAREABLE: ReadonlySet<StorageClass> = new Set([
  StorageClass.Uniform,
  StorageClass.Workgroup,
  StorageClass.CrossWorkgroup,
  StorageClass.Generic,
  StorageClass.Image,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
]);

export enum Direction {
  Read = 1,
  Write = 2,
  Both = Read | Write,
}

/** In bytes. */
const largestScalars = perRun(
  ({ ir }) =>
    new TypeTable<number>(ir, 0, (type, table) => {
      let largest = ir.types.isPointer(type) ? 8 : ir.types.width(type) >>> 3;
      for (let i = distinctParts(ir, type) - 1; i >= 0; i--)
        largest = Math.max(largest, table.get(ir.operand(type, i)));
      return largest;
    }),
);

/** The index after the memory operands that start at `index`: a mask, an alignment if it says so, then ids. */
export function afterMemoryOperands(ir: ReadonlyIr, inst: Inst, index: number): number {
  if (index >= ir.operandCount(inst)) return index;
  let next = index + (ir.literal(inst, index) & MemoryAccess.Aligned ? 2 : 1);
  while (optionalId(ir, inst, next)) next++;
  return next;
}

/** Checks the memory operands (§3.2.25) from `index`, present or not, of an access through the type `pointer`. */
export function checkMemoryOperands(
  v: Validation,
  inst: Inst,
  index: number,
  pointer: Inst,
  direction: Direction,
): void {
  const { ir } = v;
  const mask = index < ir.operandCount(inst) ? ir.literal(inst, index) : MemoryAccess.None;
  const storage: StorageClass = ir.literal(pointer, OpTypePointer.StorageClass);
  let next = index + 1;
  if (mask & MemoryAccess.Aligned) checkAlignment(v, inst, ir.literal(inst, next++), pointer);
  else if (storage === StorageClass.PhysicalStorageBuffer) {
    const message = "an access through a PhysicalStorageBuffer pointer needs the Aligned memory operand";
    v.fault(inst, "memory/alignment", message, standalone(v, "PhysicalStorageBuffer64-04708"));
  }
  if (mask < MemoryAccess.MakePointerAvailable) return;
  if (mask & MemoryAccess.MakePointerAvailable) {
    if (!(direction & Direction.Write)) v.fault(inst, "memory/operands", "MakePointerAvailable is only for writes");
    checkMemoryScope(v, inst, next++);
  }
  if (mask & MemoryAccess.MakePointerVisible) {
    if (!(direction & Direction.Read)) v.fault(inst, "memory/operands", "MakePointerVisible is only for reads");
    checkMemoryScope(v, inst, next++);
  }
  if (!(mask & MemoryAccess.NonPrivatePointer)) {
    if (mask & (MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible)) {
      v.fault(inst, "memory/operands", "MakePointerAvailable and MakePointerVisible need NonPrivatePointer");
    }
  } else if (!SHAREABLE.has(storage)) {
    v.fault(
      inst,
      "memory/operands",
      `NonPrivatePointer is for memory that is shared, which ${storageName(storage)} is not`,
    );
  }
}

function checkAlignment(v: Validation, inst: Inst, alignment: number, pointer: Inst): void {
  const { ir } = v;
  if (alignment === 0 || hasSeveralBits(alignment)) {
    v.fault(inst, "memory/alignment", `the alignment ${alignment} is not a power of two`);
    return;
  }
  const op = ir.op(inst);
  if (ir.literal(pointer, OpTypePointer.StorageClass) !== StorageClass.PhysicalStorageBuffer) return;
  if (op !== Op.Load && op !== Op.Store) return;
  const needed = largestScalars(v).get(ir.typeOf(op === Op.Load ? inst : ir.operand(inst, OpStore.Object)));
  if (alignment >= needed) return;
  const message = `${opName(op)} is aligned to ${alignment} bytes, but its largest scalar takes ${needed}`;
  v.fault(inst, "memory/alignment", message, standalone(v, "PhysicalStorageBuffer64-06314"));
}
