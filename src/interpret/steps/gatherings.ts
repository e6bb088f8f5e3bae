import { glslOperation } from "../../eval/operation.js";
import type { Value } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import { Glsl, Op, Scope } from "../../spirv/enums.js";
import { OpControlBarrier } from "../../spirv/operand-names.js";
import { isDerivative } from "../gathering-ops.js";
import type { Program } from "../program.js";
import type { Gathering, Thread } from "../thread.js";
import { combine } from "./combiners.js";
import { type Collective, subgroupOperation } from "./subgroups.js";

export function compileGathering(program: Program, inst: Inst): Gathering {
  const { ir } = program;
  if (ir.op(inst) === Op.ControlBarrier) {
    const isLocal = ir.constants.index(ir.operand(inst, OpControlBarrier.Execution)) === Scope.Subgroup;
    return { scope: isLocal ? "subgroup" : "workgroup", perform() {} };
  }
  const result = program.register(inst);
  const compute = isDerivative(ir.op(inst)) ? derivative(program, inst) : subgroupOperation(program, inst);
  return {
    scope: "subgroup",
    perform(threads) {
      for (const thread of threads) thread.registers[result] = compute(thread, threads);
    },
  };
}

/** A difference across the quad. It is undefined if a neighbour that it needs is elsewhere (§2.19). */
function derivative(program: Program, inst: Inst): Collective {
  const { ir } = program;
  const [op, type, operand] = [ir.op(inst), ir.typeOf(inst), program.operand(inst, 0)];
  const [subtract, add] = [combine(ir, { core: Op.FSub }, type), combine(ir, { core: Op.FAdd }, type)];
  const absolute = glslOperation(ir, Glsl.FAbs, type, [type])?.apply;
  const isCoarse = op >= Op.DPdxCoarse;
  const along = (axis: number, { lane }: Thread, threads: readonly Thread[]): Value => {
    const valueAt = (wanted: number): Value => threads.find((each) => each.lane === wanted)?.registers[operand];
    const origin = lane & ~(isCoarse ? 3 : axis);
    return subtract([valueAt(origin | axis), valueAt(origin)]);
  };
  // Each precision has its opcodes in the order x, y, width.
  const which = (op - Op.DPdx) % 3;
  if (which < 2) return (thread, threads) => along(1 + which, thread, threads);
  return (thread, threads) => add([1, 2].map((axis) => absolute?.([along(axis, thread, threads)])));
}
