import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Decoration, LinkageType, Op } from "../../spirv/enums.js";
import type { RuleFamily } from "../context.js";
import { globalVariables } from "../environment/run.js";

/** What is imported has no definition, and what has no definition is imported (§2.13). */
export const linkageRules: RuleFamily = {
  module(v) {
    const { ir } = v;
    for (const fn of ir.functions()) {
      const hasBody = Boolean(ir.entryBlock(fn));
      if (hasBody !== isImported(ir, fn)) continue;
      const problem = hasBody ? "has a body, so it cannot have" : "has no body, so it needs";
      v.fault(fn, "linkage/import", `the function ${v.name(fn)} ${problem} Import linkage`);
    }
    for (const variable of globalVariables(v)) {
      if (ir.op(variable) !== Op.Variable || ir.operandCount(variable) < 2 || !isImported(ir, variable)) continue;
      v.fault(variable, "linkage/import", `${v.name(variable)} is imported, so it cannot have an initializer`);
    }
  },
};

function isImported(ir: ReadonlyIr, inst: Inst): boolean {
  if (!ir.decorations.mayExist(Decoration.LinkageAttributes)) return false;
  const linkage = ir.decorations.find(inst, Decoration.LinkageAttributes);
  return Boolean(linkage) && ir.literal(linkage, ir.operandCount(linkage) - 1) === LinkageType.Import;
}
