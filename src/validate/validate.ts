import type { Ir } from "../ir/ir.js";
import { withTables } from "../ir/tables.js";
import { forEachInModule } from "../ir/traversal.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import type { Op } from "../spirv/enums.js";
import { type InstructionRule, Validation } from "./context.js";
import { FAMILIES } from "./families.js";
import type { ValidateOptions } from "./options.js";

let rulesByOpcode: Map<Op, InstructionRule[]> | undefined;

function collectRules(): Map<Op, InstructionRule[]> {
  const rules = new Map<Op, InstructionRule[]>();
  for (const family of FAMILIES) {
    family.instructions?.((ops, rule) => {
      for (const op of [ops].flat()) rules.set(op, [...(rules.get(op) ?? []), rule]);
    });
  }
  return rules;
}

/** Every fault of a module; none if it is valid. */
export function validateIr(ir: Ir, options: ValidateOptions = {}): Diagnostic[] {
  rulesByOpcode ??= collectRules();
  const rules = rulesByOpcode;
  const v = new Validation(ir, options);
  v.diagnostics.push(...ir.readFaults);
  withTables(() => {
    forEachInModule(ir, (inst) => {
      for (const rule of rules.get(ir.op(inst)) ?? []) rule(v, inst);
    });
    for (const fn of ir.functions()) {
      if (ir.entryBlock(fn)) for (const family of FAMILIES) withTables(() => family.function?.(v, fn));
    }
    for (const family of FAMILIES) family.module?.(v);
  });
  return v.diagnostics;
}
