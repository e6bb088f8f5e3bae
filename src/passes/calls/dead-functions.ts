import { callGraphOf, isExternallyVisible } from "../../analysis/call-graph.js";
import type { Ir } from "../../ir/ir.js";
import { modulePass } from "../pass.js";

export const eliminateDeadFunctions = modulePass(
  { name: "eliminate-dead-functions", summary: "Removes functions that no entry point or export can reach." },
  removeDeadFunctions,
);

export function removeDeadFunctions(ir: Ir): void {
  const functions = ir.functions();
  const roots = functions.filter((fn) => ir.isFrozen(fn) || isExternallyVisible(ir, fn));
  if (roots.length === functions.length) return;
  const live = callGraphOf(ir).reachableFrom(roots);
  for (const fn of functions) if (!live.has(fn)) ir.erase(fn);
}
