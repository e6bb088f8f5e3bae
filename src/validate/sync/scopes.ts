import type { Inst } from "../../ir/handles.js";
import { Capability, MemoryModel, Op, OperandKind, Scope } from "../../spirv/enums.js";
import { enumerantName, enumerants, opName } from "../../spirv/grammar.js";
import { Version } from "../../spirv/version.js";
import type { Validation } from "../context.js";
import { standalone } from "../environment/run.js";
import { expectValue } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { limitStages, Stage } from "../stages/stages.js";

/** The value of a scope or memory-semantics operand, where it is well-formed and known (§2.16.2). */
export function fixedOperand(v: Validation, inst: Inst, index: number, role: string): number | undefined {
  const { ir } = v;
  const operand = ir.operand(inst, index);
  if (!expectValue(v, inst, operand, role, is.INT32)) return undefined;
  const value = ir.constants.index(operand);
  if (value !== undefined || !ir.features.isStructured) return value;
  const canSpecialize =
    ir.features.has(Capability.CooperativeMatrixNV) || ir.features.has(Capability.CooperativeMatrixKHR);
  if (!canSpecialize || !ir.constants.isAny(operand)) {
    v.fault(
      inst,
      "scope/not-constant",
      `in a shader, the ${role} must be an OpConstant; ${v.name(operand)} is not one`,
      { isWarning: ir.op(operand) === Op.ConstantSizeOfEXT },
    );
  }
  return undefined;
}

export function checkScope(v: Validation, inst: Inst, index: number, role: string): Scope | undefined {
  const scope = fixedOperand(v, inst, index, role);
  if (scope === undefined || enumerants(OperandKind.Scope).get(scope)) return scope;
  v.fault(inst, "scope/unknown", `the ${role} is ${scope}, which is not a scope`);
  return undefined;
}

function scopeName(scope: Scope): string {
  return enumerantName(OperandKind.Scope, scope);
}

const WORKGROUP_STAGES = Stage.Workgroups | Stage.Control;

export function checkExecutionScope(v: Validation, inst: Inst, index: number): void {
  const scope = checkScope(v, inst, index, "execution scope");
  if (scope === undefined || scope === Scope.Subgroup) return;
  const op = v.ir.op(inst);
  const isNonUniform = opName(op).startsWith("OpGroupNonUniform");
  const limit = (allowed: string, rule: string): void => {
    const message = `the execution scope of ${opName(op)} must be ${allowed}, not ${scopeName(scope)}`;
    v.fault(inst, "scope/execution", message, standalone(v, rule));
  };
  if (isNonUniform && (v.isVulkan || op !== Op.GroupNonUniformRotateKHR)) limit("Subgroup", "None-04642");
  else if (scope !== Scope.Workgroup && (v.isVulkan || isNonUniform)) limit("Workgroup or Subgroup", "None-04636");
  else if (v.isVulkan) {
    const rule = op === Op.ControlBarrier ? "OpControlBarrier-04682" : "None-04637";
    limitStages(v, inst, WORKGROUP_STAGES, "the Workgroup execution scope", standalone(v, rule));
  }
}

const SUBGROUP_CAPABILITIES = [
  Capability.SubgroupBallotKHR,
  Capability.SubgroupVoteKHR,
  Capability.GroupNonUniformPartitionedEXT,
];

export function checkMemoryScope(v: Validation, inst: Inst, index: number): Scope | undefined {
  const { features } = v.ir;
  const scope = checkScope(v, inst, index, "memory scope");
  const fault = (message: string, rule?: string): void => v.fault(inst, "scope/memory", message, standalone(v, rule));
  if (scope === Scope.QueueFamily && !features.has(Capability.VulkanMemoryModel)) {
    fault("the QueueFamily scope needs the VulkanMemoryModel capability");
  } else if (scope === Scope.Device && features.has(Capability.VulkanMemoryModel)) {
    if (!features.has(Capability.VulkanMemoryModelDeviceScope)) {
      fault("under the Vulkan memory model, the Device scope needs the VulkanMemoryModelDeviceScope capability");
    }
  }
  if (!v.isVulkan) return scope;
  if (scope === Scope.CrossDevice) fault("Vulkan has no CrossDevice memory scope", "None-04638");
  else if (scope === Scope.Subgroup && v.env.apiVersion === Version.V1_0) {
    if (!SUBGROUP_CAPABILITIES.some((capability) => features.has(capability))) {
      fault("in Vulkan 1.0, the Subgroup memory scope needs a subgroup capability", "SubgroupVoteKHR-07951");
    }
  } else if (scope === Scope.ShaderCallKHR) {
    limitStages(v, inst, Stage.RayTracing, "the ShaderCallKHR memory scope", standalone(v, "None-04640"));
  } else if (scope === Scope.Workgroup) {
    limitStages(v, inst, WORKGROUP_STAGES, "the Workgroup memory scope", standalone(v, "None-07321"));
    if (features.memoryModel === MemoryModel.GLSL450) {
      const subject = "under the GLSL450 memory model, the Workgroup memory scope";
      limitStages(v, inst, Stage.All & ~Stage.Control, subject, standalone(v, "ExecutionModel-07320"));
    }
  }
  return scope;
}
