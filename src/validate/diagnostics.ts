import type { Diagnostic } from "../spirv/diagnostic.js";
import { type Fault, MAX_FAULTS, type Validation } from "./context.js";

/** The faults of a finished validation, each with its instruction, neighbours and source position. */
export function diagnosticsOf(v: Validation): Diagnostic[] {
  const diagnostics = v.faults.slice(0, MAX_FAULTS).map((fault) => describe(v, fault));
  if (v.isFull) {
    diagnostics.push({ severity: "error", code: "limit/faults", message: `stopped after ${MAX_FAULTS} faults` });
  }
  return diagnostics;
}

function describe(v: Validation, { inst, code, message, vuid, blocks }: Fault): Diagnostic {
  const fn = v.ir.functionOf(inst);
  return {
    severity: "error",
    code,
    message,
    ...(vuid && { vuid }),
    ...(fn && { function: v.id(fn) }),
    ...(blocks && { blocks: blocks.map((block) => v.id(block)) }),
  };
}
