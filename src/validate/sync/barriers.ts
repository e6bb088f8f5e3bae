import type { Inst } from "../../ir/handles.js";
import { Op, Scope } from "../../spirv/enums.js";
import { OpControlBarrier, OpMemoryBarrier, OpMemoryNamedBarrier, OpReadClockKHR } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { standalone } from "../environment/run.js";
import { signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { limitStages, Stage } from "../stages/stages.js";
import { Shape } from "../types/shapes.js";
import { checkExecutionScope, checkMemoryScope, checkScope } from "./scopes.js";
import { checkSemantics } from "./semantics.js";

const EARLY_BARRIER_STAGES = Stage.Control | Stage.Compute | Stage.Kernel | Stage.TaskNV | Stage.MeshNV;

/** Barriers (§3.3.20), geometry streams (§3.3.19) and clocks. */
export const barrierRules: RuleFamily = {
  instructions(on) {
    on(Op.ControlBarrier, (v, inst) => {
      if (v.ir.header.version < Version.V1_3)
        limitStages(v, inst, EARLY_BARRIER_STAGES, "before SPIR-V 1.3, OpControlBarrier");
    });
    on([Op.ControlBarrier, Op.ControlBarrierArriveINTEL, Op.ControlBarrierWaitINTEL], (v, inst) => {
      checkExecutionScope(v, inst, OpControlBarrier.Execution);
      checkMemoryOrdering(v, inst, OpControlBarrier.Memory);
    });
    on(Op.MemoryBarrier, (v, inst) => checkMemoryOrdering(v, inst, OpMemoryBarrier.Memory));
    on(Op.NamedBarrierInitialize, signature(is.ofType(Op.TypeNamedBarrier), is.INT32));
    on(Op.MemoryNamedBarrier, signature(undefined, is.ofType(Op.TypeNamedBarrier)));
    on(Op.MemoryNamedBarrier, (v, inst) => checkMemoryOrdering(v, inst, OpMemoryNamedBarrier.Memory));
    on([Op.EmitStreamVertex, Op.EndStreamPrimitive], signature(undefined, is.constant(is.INT)));
    on(Op.ReadClockKHR, signature(is.either(is.scalar(Shape.Unsigned, 64), is.vector(Shape.Unsigned, 2, 32))));
    on(Op.ReadClockKHR, checkClockScope);
  },
};

function checkMemoryOrdering(v: Validation, inst: Inst, scopeIndex: number): void {
  checkSemantics(v, inst, scopeIndex + 1, checkMemoryScope(v, inst, scopeIndex));
}

function checkClockScope(v: Validation, inst: Inst): void {
  const scope = checkScope(v, inst, OpReadClockKHR.Scope, "scope");
  if (scope === undefined || scope === Scope.Subgroup || scope === Scope.Device) return;
  if (v.isVulkan) {
    v.fault(inst, "scope/clock", "Vulkan has only Subgroup and Device clocks", standalone(v, "OpReadClockKHR-04652"));
  } else if (v.env.api === "opencl" && scope !== Scope.Workgroup) {
    v.fault(inst, "scope/clock", "OpenCL has only Subgroup, Workgroup and Device clocks");
  }
}
