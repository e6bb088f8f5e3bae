import { callGraphOf } from "../../analysis/call-graph.js";
import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, type InstMap, withTables } from "../../ir/tables.js";
import { countArgument, modulePass } from "../../passes/pass.js";
import { PassRegistry } from "../../passes/registry.js";
import { cloneBlocks, cloneInst } from "../../passes/rewrite/clone.js";
import { Inliner } from "../../passes/rewrite/inline-call.js";
import { passes } from "../../pipeline/pipeline.js";
import { runPipeline } from "../../pipeline/runner.js";
import { Decoration } from "../../spirv/enums.js";

/**
 * Makes a module's code `factor` times as large, to see how costs grow. Each function that nothing calls gets that many
 * copies of its body in a row, and each copy calls copies of its own: functions grow both in size and in number.
 */
export function enlarge(ir: Ir, factor: number): void {
  const info = { name: "enlarge", summary: "Repeats the code.", argument: countArgument("N", 2) };
  const pass = modulePass(info, (_, { argument }) => repeatCode(ir, argument));
  runPipeline(ir, passes(`enlarge=${factor}`), { registry: new PassRegistry([pass]) });
}

function repeatCode(ir: Ir, factor: number): void {
  const graph = callGraphOf(ir);
  const originals = graph.bottomUp.filter((fn) => ir.isEditable(fn));
  const roots = originals.filter((fn) => graph.callers(fn).length === 0);
  const rootCopies = Array.from({ length: factor }, () =>
    withTables(() => {
      const map = borrowMap();
      for (const fn of originals) copyFunction(ir, fn, map);
      return roots.map((root) => map.get(root) as Fn);
    }),
  );
  roots.forEach((root, index) => {
    const copies = rootCopies.map((each) => each[index]);
    callInTurn(ir, root, copies);
  });
  const [inliner, inlined] = [new Inliner(ir), new Set(rootCopies.flat())];
  for (const root of roots) inliner.inlineCalls(root, (_, callee) => inlined.has(callee));
  const replaced = [...inlined, ...originals.filter((fn) => !roots.includes(fn)).reverse()];
  for (const fn of replaced) if (!ir.hasUses(fn)) ir.erase(fn);
}

function copyFunction(ir: Ir, fn: Fn, map: InstMap): void {
  const copy = ir.insertAfter(fn, cloneInst(ir, fn, map));
  ir.decorations.remove(copy, Decoration.LinkageAttributes);
  for (const parameter of ir.parameters(fn)) ir.append(copy, cloneInst(ir, parameter, map));
  const anchor = ir.append(copy, ir.createBlock());
  cloneBlocks(ir, ir.blocks(fn), map, anchor);
  ir.erase(anchor);
}

/** Replaces the body of `fn` with a call to each of `callees`, which have its type. */
function callInTurn(ir: Ir, fn: Fn, callees: readonly Fn[]): void {
  for (const block of ir.blocks(fn)) ir.erase(block);
  const builder = Builder.atEnd(ir, ir.append(fn, ir.createBlock()));
  let result: Inst = NONE;
  for (const callee of callees) result = builder.call(callee, ir.parameters(fn));
  builder.return(ir.types.isVoid(ir.typeOf(fn)) ? NONE : result);
}
