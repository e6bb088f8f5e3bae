import type { Inst } from "../../ir/handles.js";
import { Capability, MemoryModel, Op, Scope, MemorySemantics as Semantics } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { ACQUIRES, ORDERS, RELEASES, VULKAN_STORAGE } from "../../spirv/memory-semantics.js";
import type { Validation } from "../context.js";
import { type Problem, reportProblem } from "../environment/problem.js";
import { hasSeveralBits, standalone } from "../environment/run.js";
import { fixedOperand } from "./scopes.js";

const MEMORY_MODEL_BITS = Semantics.OutputMemory | Semantics.MakeAvailable | Semantics.MakeVisible | Semantics.Volatile;

function followsVulkan(v: Validation): boolean {
  return v.isVulkan || v.ir.features.memoryModel === MemoryModel.Vulkan;
}

function isBarrier(op: Op): boolean {
  return opName(op).includes("Barrier");
}

/** Checks a memory-semantics operand (§3.2.24), and returns its value if that is known. */
export function checkSemantics(v: Validation, inst: Inst, index: number, scope: Scope | undefined): number | undefined {
  const mask = fixedOperand(v, inst, index, "memory semantics");
  if (mask === undefined) return undefined;
  const op = v.ir.op(inst);
  const problem = universalProblem(v, op, mask) ?? (followsVulkan(v) ? vulkanProblem(op, mask, scope) : undefined);
  reportProblem(v, inst, "semantics/mask", problem);
  return mask;
}

function universalProblem(v: Validation, op: Op, mask: number): Problem | undefined {
  const { features } = v.ir;
  if (mask & Semantics.UniformMemory && !features.has(Capability.Shader)) {
    return ["UniformMemory semantics need the Shader capability"];
  }
  if (mask & MEMORY_MODEL_BITS && !features.has(Capability.VulkanMemoryModel)) {
    return ["OutputMemory, MakeAvailable, MakeVisible and Volatile semantics need the VulkanMemoryModel capability"];
  }
  if (hasSeveralBits(mask & ORDERS))
    return ["memory semantics can have only one memory order", "MemorySemantics-10865"];
  if (mask & Semantics.SequentiallyConsistent && followsVulkan(v)) {
    return ["Vulkan has no SequentiallyConsistent memory order", "MemorySemantics-10866"];
  }
  if ((op === Op.AtomicStore || op === Op.AtomicFlagClear) && mask & ACQUIRES) {
    return [`${opName(op)} only writes, so it cannot acquire`, "MemorySemantics-10867"];
  }
  if (op === Op.AtomicLoad && mask & RELEASES)
    return ["OpAtomicLoad only reads, so it cannot release", "MemorySemantics-10868"];
  if (mask & Semantics.MakeAvailable && !(mask & RELEASES)) {
    return ["MakeAvailable needs the Release or AcquireRelease order", "MemorySemantics-10872"];
  }
  if (mask & Semantics.MakeVisible && !(mask & ACQUIRES)) {
    return ["MakeVisible needs the Acquire or AcquireRelease order", "MemorySemantics-10873"];
  }
  if (mask & Semantics.Volatile && isBarrier(op)) return ["a barrier cannot be Volatile", "MemorySemantics-13551"];
  return undefined;
}

function vulkanProblem(op: Op, mask: number, scope: Scope | undefined): Problem | undefined {
  const storage = "UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory";
  if (!(mask & ORDERS)) {
    if (op === Op.MemoryBarrier) return ["OpMemoryBarrier needs a memory order", "MemorySemantics-10869"];
    return mask & VULKAN_STORAGE ? [`${storage} needs a memory order`, "MemorySemantics-10871"] : undefined;
  }
  if (!(mask & VULKAN_STORAGE)) return [`a memory order needs ${storage}`, "MemorySemantics-10870"];
  if (scope === Scope.Invocation) return ["the Invocation scope allows only the Relaxed order", "None-04641"];
  if (op === Op.ControlBarrierArriveINTEL && mask & ACQUIRES) {
    return ["arriving at a barrier can only release", "MemorySemantics-13556"];
  }
  if (op === Op.ControlBarrierWaitINTEL && mask & RELEASES) {
    return ["waiting at a barrier can only acquire", "MemorySemantics-13557"];
  }
  return undefined;
}

/** The semantics of a failed compare-exchange must be no stronger than those of a successful one. */
export function checkUnequalSemantics(v: Validation, inst: Inst, equal: number, unequal: number): void {
  const fault = (problem: string, rule: string): void =>
    v.fault(
      inst,
      "semantics/unequal",
      `the Unequal semantics ${problem}`,
      standalone(v, `UnequalMemorySemantics-${rule}`),
    );
  const extra = unequal & ~equal;
  const isStronger = extra & Semantics.SequentiallyConsistent || (unequal & Semantics.Acquire && !(equal & ORDERS));
  if (unequal & RELEASES) fault("cannot release", "10875");
  else if ((equal ^ unequal) & Semantics.Volatile)
    fault("must be Volatile exactly when the Equal semantics are", "10879");
  else if (isStronger) fault("cannot have a stronger order than the Equal semantics", "10876");
  else if (!followsVulkan(v)) return;
  else if (extra & VULKAN_STORAGE) fault("cannot name storage that the Equal semantics do not", "10877");
  else if (extra & Semantics.MakeVisible) fault("cannot have MakeVisible unless the Equal semantics do", "10878");
}
