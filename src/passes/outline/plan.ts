import type { Ir } from "../../ir/ir.js";
import { UNIVERSAL_LIMITS } from "../../spirv/limits.js";
import type { Boundary } from "./boundary.js";
import { type Input, inputsOf } from "./fragment.js";
import { Refusal } from "./region.js";

/** One new function, and the regions that would call it. */
export interface Plan {
  /** Matching regions that do not overlap. The code of the first becomes the function. */
  readonly sites: readonly Boundary[];
  readonly inputs: readonly Input[];
  /** The places of the values that any site needs back, in ascending order. */
  readonly outputs: readonly number[];
}

export function planFor(ir: Ir, sites: readonly Boundary[]): Plan | Refusal {
  const inputs = inputsOf(
    ir,
    sites.map((site) => site.body),
  );
  // In a fixed order of types, more functions can share one OpTypeFunction.
  inputs.sort((a, b) => ir.typeOf(a.values[0]) - ir.typeOf(b.values[0]));
  const outputs = [...new Set(sites.flatMap((site) => site.outputs))].sort((a, b) => a - b);
  const { functionArgs, structMembers } = UNIVERSAL_LIMITS;
  const entry = sites[0].region.blocks[0];
  if (inputs.length > functionArgs) {
    return new Refusal(
      entry,
      `begins a region with ${inputs.length} inputs, but a function has at most ${functionArgs}`,
    );
  }
  if (outputs.length > structMembers) {
    return new Refusal(
      entry,
      `begins a region with ${outputs.length} outputs, but a struct has at most ${structMembers}`,
    );
  }
  return { sites, inputs, outputs };
}
