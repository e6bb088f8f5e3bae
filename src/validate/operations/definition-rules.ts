import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import type { Op } from "../../spirv/enums.js";
import { isVariable } from "../../spirv/opcodes.js";

/** A demand on an id that need not be a value: the target of a decoration, or an operand of debug information. */
export interface DefinitionRule {
  readonly text: string;
  readonly accepts: (ir: ReadonlyIr, def: Inst) => boolean;
}

export function definitionRule(text: string, accepts: DefinitionRule["accepts"]): DefinitionRule {
  return { text, accepts };
}

export function definedBy(text: string, ...ops: Op[]): DefinitionRule {
  return definitionRule(text, (ir, def) => ops.includes(ir.op(def)));
}

export const VARIABLE = definitionRule("a variable", (ir, def) => isVariable(ir.op(def)));
