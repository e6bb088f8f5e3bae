import type { Inst } from "../../ir/handles.js";
import { ExecutionMode, Op, OperandKind, StorageClass } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { OpVariable } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { enumerantList, globalVariables, standalone, storageName } from "../environment/run.js";
import { INTERLOCKS } from "./execution-modes.js";
import {
  entriesReaching,
  entryName,
  entryOutside,
  findMode,
  limitStages,
  Stage,
  stagesOfModule,
  usesInCode,
} from "./stages.js";

const INTERLOCK_OPS = [Op.BeginInvocationInterlockEXT, Op.EndInvocationInterlockEXT];

/** Instructions that only some stages can reach. */
const INSTRUCTION_STAGES: readonly (readonly [number, readonly Op[]])[] = [
  [Stage.Fragment, [Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation, Op.IsHelperInvocationEXT]],
  [Stage.Fragment, INTERLOCK_OPS],
  [Stage.Fragment, [Op.ColorAttachmentReadEXT, Op.DepthAttachmentReadEXT, Op.StencilAttachmentReadEXT]],
  [Stage.Geometry, [Op.EmitVertex, Op.EndPrimitive, Op.EmitStreamVertex, Op.EndStreamPrimitive]],
  [Stage.Tracing, [Op.TraceRayKHR]],
  [Stage.Tracing | Stage.Callable, [Op.ExecuteCallableKHR]],
  [Stage.Intersection, [Op.ReportIntersectionKHR]],
  [Stage.AnyHit, [Op.IgnoreIntersectionKHR, Op.TerminateRayKHR]],
  [Stage.TaskEXT, [Op.EmitMeshTasksEXT]],
  [Stage.MeshEXT, [Op.SetMeshOutputsEXT]],
];

/** The same, where spirv-val does not look. */
const ADVISED_STAGES: typeof INSTRUCTION_STAGES = [
  [Stage.Tracing, [Op.TraceNV, Op.TraceMotionNV, Op.TraceRayMotionNV]],
  [Stage.Tracing | Stage.Callable, [Op.ExecuteCallableNV]],
  [Stage.AnyHit, [Op.IgnoreIntersectionNV, Op.TerminateRayNV]],
];

/** Instructions that take derivatives. */
const DERIVATIVE_OPS = [
  Op.DPdx,
  Op.DPdy,
  Op.Fwidth,
  Op.DPdxFine,
  Op.DPdyFine,
  Op.FwidthFine,
  Op.DPdxCoarse,
  Op.DPdyCoarse,
  Op.FwidthCoarse,
  Op.ImageQueryLod,
  Op.ImageSampleImplicitLod,
  Op.ImageSampleDrefImplicitLod,
  Op.ImageSampleProjImplicitLod,
  Op.ImageSampleProjDrefImplicitLod,
  Op.ImageSparseSampleImplicitLod,
  Op.ImageSparseSampleDrefImplicitLod,
];
const DERIVATIVE_GROUPS = [ExecutionMode.DerivativeGroupQuadsKHR, ExecutionMode.DerivativeGroupLinearKHR];
const GROUPED_DERIVATIVE_STAGES = Stage.Compute | Stage.TaskEXT | Stage.MeshEXT;

interface StorageLimit {
  readonly stages: number;
  readonly rule?: string;
  readonly onlyVulkan?: boolean;
}

const STORAGE_STAGES: ReadonlyMap<StorageClass, StorageLimit> = new Map<StorageClass, StorageLimit>([
  [StorageClass.Output, { stages: ~(Stage.Compute | Stage.RayTracing), rule: "None-04644", onlyVulkan: true }],
  [StorageClass.Workgroup, { stages: Stage.Workgroups, rule: "None-04645", onlyVulkan: true }],
  [StorageClass.TileImageEXT, { stages: Stage.Fragment, rule: "None-08720", onlyVulkan: true }],
  [StorageClass.RayPayloadKHR, { stages: Stage.Tracing, rule: "RayPayloadKHR-04698" }],
  [StorageClass.IncomingRayPayloadKHR, { stages: Stage.Hit | Stage.Miss, rule: "IncomingRayPayloadKHR-04699" }],
  [StorageClass.HitAttributeKHR, { stages: Stage.Intersection | Stage.Hit, rule: "HitAttributeKHR-04701" }],
  [StorageClass.CallableDataKHR, { stages: Stage.Tracing | Stage.Callable, rule: "CallableDataKHR-04704" }],
  [StorageClass.IncomingCallableDataKHR, { stages: Stage.Callable, rule: "IncomingCallableDataKHR-04705" }],
  [StorageClass.ShaderRecordBufferKHR, { stages: Stage.RayTracing, rule: "ShaderRecordBufferKHR-07119" }],
  [StorageClass.TaskPayloadWorkgroupEXT, { stages: Stage.TaskEXT | Stage.MeshEXT }],
  [StorageClass.HitObjectAttributeNV, { stages: Stage.Tracing }],
  [StorageClass.HitObjectAttributeEXT, { stages: Stage.Tracing }],
]);

/** What the call tree of an entry point can hold, given its stage and modes. */
export const stageLimitRules: RuleFamily = {
  instructions(on) {
    for (const [stages, ops] of INSTRUCTION_STAGES) {
      on(ops, (v, inst) => limitStages(v, inst, stages, opName(v.ir.op(inst))));
    }
    for (const [stages, ops] of ADVISED_STAGES) {
      on(ops, (v, inst) => limitStages(v, inst, stages, opName(v.ir.op(inst)), { isWarning: true }));
    }
    on([Op.ControlBarrierArriveINTEL, Op.ControlBarrierWaitINTEL], (v, inst) => {
      limitStages(v, inst, Stage.Compute | Stage.Kernel, opName(v.ir.op(inst)), standalone(v, "SplitBarrierEXT-13552"));
    });
    on(INTERLOCK_OPS, (v, inst) => requireMode(v, inst, Stage.Fragment, INTERLOCKS));
    on(DERIVATIVE_OPS, (v, inst) => {
      if (!entryOutside(v, inst, Stage.Fragment)) return;
      limitStages(v, inst, Stage.Fragment | GROUPED_DERIVATIVE_STAGES, opName(v.ir.op(inst)));
      if (needsDerivativeGroup(v, inst)) requireMode(v, inst, GROUPED_DERIVATIVE_STAGES, DERIVATIVE_GROUPS);
    });
  },
  module(v) {
    for (const variable of globalVariables(v)) {
      const storage: StorageClass = v.ir.literal(variable, OpVariable.StorageClass);
      const limit = STORAGE_STAGES.get(storage);
      if (!limit || (limit.onlyVulkan && !v.isVulkan) || !(stagesOfModule(v) & ~limit.stages)) continue;
      // Like spirv-val, this leaves untyped variables out.
      if (v.ir.op(variable) !== Op.Variable) continue;
      for (const use of usesInCode(v, variable)) {
        limitStages(v, use, limit.stages, `the ${storageName(storage)} storage class`, standalone(v, limit.rule));
      }
    }
  },
};

/** Like spirv-val, this lets an explicit derivative pass in a module that lacks the KHR extension for derivative groups. */
function needsDerivativeGroup({ ir }: Validation, inst: Inst): boolean {
  const isExplicit = ir.op(inst) >= Op.DPdx && ir.op(inst) <= Op.FwidthCoarse;
  return !isExplicit || ir.features.hasExtension("SPV_KHR_compute_shader_derivatives");
}

function requireMode(v: Validation, inst: Inst, stages: number, modes: readonly ExecutionMode[]): void {
  const lacking = entriesReaching(v, inst).find(
    (entry) => entry.stage & stages && !modes.some((mode) => findMode(v, entry, mode)),
  );
  if (!lacking) return;
  const needed = enumerantList(OperandKind.ExecutionMode, modes);
  v.fault(inst, "stage/needs-mode", `${opName(v.ir.op(inst))} needs ${entryName(v, lacking)} to declare ${needed}`);
}
