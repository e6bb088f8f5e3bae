import { Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpExtension } from "../../spirv/operand-names.js";

export function removeExtensions(ir: Ir, names: readonly string[]): void {
  for (const inst of ir.children(Section.Extensions)) {
    if (ir.op(inst) === Op.Extension && names.includes(ir.string(inst, OpExtension.Name))) ir.erase(inst);
  }
}
