import { callGraphOf, isOverridable } from "../../analysis/call-graph.js";
import type { Fn } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { withTables } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { removeDeadFunctions } from "../calls/dead-functions.js";
import { forgetValuesInSkipped } from "../debug/lost-values.js";
import { modulePass } from "../pass.js";
import { removeUnreachableBlocks } from "../rewrite/unreachable.js";
import { removeDeadGlobals, removeUnreadStores } from "./dead-globals.js";
import { LivenessMarking } from "./liveness-marking.js";

export const eliminateDeadCodeAggressive = modulePass(
  {
    name: "eliminate-dead-code-aggressive",
    summary:
      "Removes every instruction, branch, loop, function and global that no output or side effect depends on. " +
      "Unused outputs stay.",
  },
  (ir, { options }) => {
    removeUnreadStores(ir);
    const functions = ir.functions();
    const effectFree = new Set<Fn>();
    for (const fn of functions.length > 1 ? callGraphOf(ir).bottomUp : functions) {
      const hasEffects = !ir.isEditable(fn) || withTables(() => removeDeadCode(ir, fn, effectFree));
      if (!hasEffects && !isOverridable(ir, fn)) effectFree.add(fn);
    }
    removeDeadFunctions(ir);
    removeDeadGlobals(ir, options, { variables: "any", constants: true, types: true });
  },
);

/** Returns whether the function has effects. */
function removeDeadCode(ir: Ir, fn: Fn, effectFree: ReadonlySet<Fn>): boolean {
  if (ir.nextBlock(ir.entryBlock(fn))) removeUnreachableBlocks(ir, fn);
  const { live, constructs, hasEffects } = new LivenessMarking(ir, fn, effectFree);
  let hasDeadConstruct = false;
  for (let block = ir.entryBlock(fn); block; block = ir.nextBlock(block)) {
    const end = ir.flow.blockEnd(block);
    for (let inst = ir.first(block); inst !== end; inst = ir.next(inst)) if (!live.has(inst)) ir.erase(inst);
    const construct = constructs?.headedBy(block);
    if (!construct || live.has(block)) continue;
    hasDeadConstruct = true;
    ir.erase(end);
    ir.rewrite(ir.terminator(block), Op.Branch, [construct.merge]);
  }
  if (constructs && hasDeadConstruct) {
    forgetValuesInSkipped(ir, fn, constructs);
    removeUnreachableBlocks(ir, fn);
  }
  return hasEffects;
}
