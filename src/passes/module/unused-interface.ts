import { callGraphOf } from "../../analysis/call-graph.js";
import { entryPoints, hasVisibleInitializer, setInterface } from "../../ir/entry-points.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isVariable } from "../../spirv/opcodes.js";
import { modulePass } from "../pass.js";

export const removeUnusedInterfaceVariables = modulePass(
  {
    name: "remove-unused-interface-variables",
    summary:
      "Takes the variables that an entry point never refers to off its interface, which may then no longer match " +
      "that of another stage.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir, { options }) => {
    if (options.preserveInterface) return;
    const graph = callGraphOf(ir);
    for (const entry of entryPoints(ir)) {
      const used = globalVariablesUsedBy(ir, graph.reachableFrom([entry.fn]));
      setInterface(
        ir,
        entry.inst,
        [...new Set(entry.interface)].filter((variable) => used.has(variable) || hasVisibleInitializer(ir, variable)),
      );
    }
  },
);

/** The global variables that some functions refer to, directly or through an initializer. */
export function globalVariablesUsedBy(ir: Ir, functions: Iterable<Fn>): Set<Inst> {
  const used = new Set<Inst>();
  const note = (def: Inst): void => {
    if (isVariable(ir.op(def)) && ir.isGlobal(def)) used.add(def);
  };
  for (const fn of functions) ir.forEachInst(fn, (inst) => ir.forEachOperand(inst, note));
  for (const variable of used) ir.forEachOperand(variable, note);
  return used;
}
