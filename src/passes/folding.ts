// Folding as a pass outside this package asks for it: in handles and numbers, without the evaluator's values.
import { constantOf } from "../eval/value.js";
import type { Inst } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import type { LoopShape } from "./loops/loop-shape.js";
import { tripCountOf } from "./loops/simulation.js";
import type { PassOptions } from "./pass.js";
import { Folder } from "./values/folder.js";
import { splat } from "./values/rules/numbers.js";

/** The constant that an instruction with constant operands gives; NONE if SPIR-V or its float modes leave that open. */
export function foldConstant(ir: Ir, inst: Inst, options: PassOptions): Inst {
  return new Folder(ir, options).fold(inst);
}

/** A number as a constant of a scalar type, or in every component of a vector type. It must be whole for integers. */
export function numberConstant(ir: Ir, type: Inst, value: number): Inst {
  return constantOf(ir, type, splat(ir, type, value));
}

/** How often a loop's back edge is taken unless it is left early, if a counter decides that within `limit` repeats. */
export function repeatsOf(shape: LoopShape, options: PassOptions, limit: number): number | undefined {
  return tripCountOf(shape, new Folder(shape.ir, options), limit)?.repeats;
}
