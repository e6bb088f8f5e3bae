import type { Ir } from "../ir/ir.js";
import { forEachInModule, moduleWords } from "../ir/traversal.js";
import { withOutputForm } from "../pipeline/output.js";
import { Op } from "../spirv/enums.js";

/** The size of a module as it would be written. */
export interface Metrics {
  readonly bytes: number;
  readonly instructions: number;
  readonly functions: number;
  readonly blocks: number;
}

export function metricsOf(ir: Ir): Metrics {
  return withOutputForm(ir, (output) => {
    let [instructions, functions, blocks] = [0, 0, 0];
    forEachInModule(output, (inst) => {
      instructions++;
      if (output.op(inst) === Op.Function) functions++;
      if (output.op(inst) === Op.Label) blocks++;
    });
    // The IR leaves each OpFunctionEnd implicit.
    return { bytes: 4 * moduleWords(output), instructions: instructions + functions, functions, blocks };
  });
}
