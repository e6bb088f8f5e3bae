import type { Apply } from "../../eval/kernel.js";
import { operationOf } from "../../eval/operation.js";
import { laneOf, type Value } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { noisyOperation } from "../float-noise.js";
import { flushingDenormals } from "../float-values.js";
import type { Program } from "../program.js";
import type { Step } from "../thread.js";

/** An instruction that `src/eval` computes. */
export function pureStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const operation = operationOf(ir, inst);
  if (!operation) return undefined;
  const result = program.register(inst);
  const inputs = operation.inputs.map((input) => program.register(input));
  const apply = absorbingUndefined(ir, inst, flushingDenormals(ir, inst, operation));
  const values: Value[] = inputs.map(() => undefined);
  const noisy = program.floatMode === "noisy" ? noisyOperation(ir, inst, { ...operation, apply }) : undefined;
  return (registers, thread) => {
    for (let i = 0; i < inputs.length; i++) values[i] = registers[inputs[i]];
    registers[result] = noisy ? noisy(values, thread.machine.noise) : apply(values);
  };
}

/** `0 & x` and `0 * x` are 0 whatever x is, and rewrites rely on that. `src/eval` does the same for `false && x`. */
function absorbingUndefined(ir: ReadonlyIr, inst: Inst, apply: Apply): Apply {
  const op = ir.op(inst);
  const isOr = op === Op.BitwiseOr;
  if (!isOr && op !== Op.BitwiseAnd && op !== Op.IMul) return apply;
  const width = ir.types.width(ir.typeOf(inst));
  const absorbing = width > 32 ? BigInt(isOr) * (2n ** 64n - 1n) : Number(isOr) * (2 ** width - 1);
  const repair = (lane: Value, values: readonly Value[], index: number): Value =>
    lane ?? (laneOf(values[0], index) === absorbing || laneOf(values[1], index) === absorbing ? absorbing : undefined);
  return (values) => {
    const result = apply(values);
    if (typeof result !== "object") return repair(result, values, 0);
    return result.includes(undefined) ? result.map((lane, index) => repair(lane, values, index)) : result;
  };
}
