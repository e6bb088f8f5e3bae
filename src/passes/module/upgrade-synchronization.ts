// The scopes and semantics of atomics and barriers, on the way to the Vulkan memory model.

import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { mayPointToDecorated } from "../../legality/memory.js";
import { Capability, Decoration, MemorySemantics, Op, OperandKind, Scope } from "../../spirv/enums.js";
import { ORDERS, SHARED_STORAGE, VULKAN_STORAGE } from "../../spirv/memory-semantics.js";
import { MemoryOp, OpControlBarrier, OpImageTexelPointer } from "../../spirv/operand-names.js";
import { refuse } from "../refusal.js";

const OPEN_SEMANTICS = "the memory semantics must change, but are not a constant (run --freeze-spec-const first)";

/** Under GLSL450 a tessellation control barrier orders the outputs without saying so. */
export function synchronizeOutputs(ir: Ir, barrier: Inst): void {
  const semantics = ir.constants.index(ir.operand(barrier, OpControlBarrier.Semantics));
  if (semantics === undefined) refuse(ir, OPEN_SEMANTICS, barrier);
  const order = semantics & ORDERS ? MemorySemantics.Relaxed : MemorySemantics.AcquireRelease;
  ir.setOperand(
    barrier,
    OpControlBarrier.Semantics,
    ir.constants.uint(semantics | order | MemorySemantics.OutputMemory),
  );
  if (ir.constants.index(ir.operand(barrier, OpControlBarrier.Memory)) === Scope.Invocation) {
    ir.setOperand(barrier, OpControlBarrier.Memory, ir.constants.uint(Scope.Workgroup));
  }
}

/** Atomics and barriers: each has a memory scope, then one or two semantics. */
export function upgradeSynchronization(ir: Ir, inst: Inst): void {
  const kinds = ir.syntax.operandKinds(inst).slice(0, ir.operandCount(inst));
  const first = kinds.indexOf(OperandKind.IdMemorySemantics);
  if (first < 0) return;
  const scope = ir.constants.index(ir.operand(inst, first - 1));
  if (scope === undefined) ir.features.require(Capability.VulkanMemoryModelDeviceScope);
  else if (scope === Scope.Device) ir.setOperand(inst, first - 1, ir.constants.uint(Scope.QueueFamily));
  const volatility = isVolatileAtomic(ir, inst) ? MemorySemantics.Volatile : 0;
  let allowedStorage = VULKAN_STORAGE;
  for (let at = first; kinds[at] === OperandKind.IdMemorySemantics; at++) {
    const before = ir.constants.index(ir.operand(inst, at));
    if (before === undefined && volatility) refuse(ir, OPEN_SEMANTICS, inst);
    if (before === undefined) continue;
    const order = orderFor(ir, inst, before, scope, at > first);
    // An order needs storage to apply to, and storage an order. To order more storage is always safe.
    const storage = order ? before & allowedStorage || SHARED_STORAGE & allowedStorage || allowedStorage : 0;
    if (!order && ir.op(inst) === Op.MemoryBarrier) {
      ir.erase(inst);
      return;
    }
    const after = (before & ~(ORDERS | VULKAN_STORAGE)) | order | storage | volatility;
    if (after !== before) ir.setOperand(inst, at, ir.constants.uint(after));
    // A failed compare-exchange may order no more than a successful one.
    allowedStorage = storage;
  }
}

function orderFor(ir: Ir, inst: Inst, semantics: number, scope: Scope | undefined, isForFailure: boolean): number {
  const op = ir.op(inst);
  if (scope === Scope.Invocation) return MemorySemantics.Relaxed;
  if (semantics & MemorySemantics.SequentiallyConsistent) return strongestOrder(op, isForFailure);
  // Older compilers name the storage of a barrier, and no order.
  const isBareBarrier = (op === Op.MemoryBarrier || op === Op.ControlBarrier) && (semantics & VULKAN_STORAGE) !== 0;
  return semantics & ORDERS || (isBareBarrier ? MemorySemantics.AcquireRelease : MemorySemantics.Relaxed);
}

function isVolatileAtomic(ir: Ir, inst: Inst): boolean {
  const pointer = ir.operand(inst, MemoryOp.Pointer);
  const memory = ir.op(pointer) === Op.ImageTexelPointer ? ir.operand(pointer, OpImageTexelPointer.Image) : pointer;
  return ir.types.isPointer(ir.typeOf(pointer)) && mayPointToDecorated(ir, memory, Decoration.Volatile);
}

/** The Vulkan memory model has no sequential consistency. */
function strongestOrder(op: Op, isForFailure: boolean): MemorySemantics {
  if (op === Op.AtomicLoad || isForFailure) return MemorySemantics.Acquire;
  return op === Op.AtomicStore ? MemorySemantics.Release : MemorySemantics.AcquireRelease;
}
