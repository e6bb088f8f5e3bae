import type { Apply } from "../../eval/kernel.js";
import { coreOperation, glslOperation } from "../../eval/operation.js";
import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import type { Glsl, Op } from "../../spirv/enums.js";
import { unsupported } from "../halt.js";

/** The binary operation behind an atomic instruction or a reduction. */
export type Combiner = { readonly core: Op } | { readonly glsl: Glsl };

export function combine(ir: ReadonlyIr, combiner: Combiner, type: Inst): Apply {
  const operation =
    "core" in combiner
      ? coreOperation(ir, combiner.core, type, [type, type])
      : glslOperation(ir, combiner.glsl, type, [type, type]);
  return operation?.apply ?? unsupported("an operation on this type");
}
