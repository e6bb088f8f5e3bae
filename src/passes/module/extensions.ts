import { Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";

export function removeExtensions(ir: Ir, names: readonly string[]): void {
  for (const inst of ir.children(Section.Extensions)) {
    if (ir.op(inst) === Op.Extension && names.includes(ir.string(inst, 0))) ir.erase(inst);
  }
}
