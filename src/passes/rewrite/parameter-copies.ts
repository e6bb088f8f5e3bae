import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { carryPrecision, convertsParameter } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";

/** Any pass that forwards a value can bring a parameter to arithmetic of the other precision. That gets a copy of it. */
export function copyConvertedParameters(ir: Ir, fn: Fn): void {
  for (const parameter of ir.parameters(fn)) {
    let copy: Inst = NONE;
    for (let use = ir.uses.first(parameter), next = use; use; use = next) {
      next = ir.uses.next(use);
      if (!convertsParameter(ir, ir.uses.user(use), parameter)) continue;
      copy ||= copyAtStart(ir, fn, parameter);
      ir.setUse(use, copy);
    }
  }
}

function copyAtStart(ir: Ir, fn: Fn, parameter: Inst): Inst {
  const start = ir.flow.blockStart(ir.entryBlock(fn));
  const copy = Builder.before(ir, start).emit(Op.CopyObject, ir.typeOf(parameter), [parameter]);
  carryPrecision(ir, copy, [parameter]);
  return copy;
}
