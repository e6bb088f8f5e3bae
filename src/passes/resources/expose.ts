import { callSitesOf, isExternallyVisible } from "../../analysis/call-graph.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpCopyObject, OpFunctionCall } from "../../spirv/operand-names.js";
import { Inliner } from "../rewrite/inline-call.js";
import { inheritNonUniform } from "../rewrite/values.js";

/**
 * Brings the accesses to a variable into view, for a pass that changes its type: copies of pointers into it go, and
 * calls that take one are inlined. Only pointers that `changes` picks count. A call that cannot be inlined stays.
 */
export function exposeAccesses(ir: Ir, variable: Inst, changes: (pointer: Inst) => boolean): void {
  const stuck = new Set<Inst>();
  for (;;) {
    const calls = new Set(callsTaking(ir, variable, changes).filter((call) => !stuck.has(call)));
    if (calls.size === 0) return;
    const callees = new Set([...calls].map((call) => ir.operand(call, OpFunctionCall.Function) as Fn));
    const inliner = new Inliner(ir);
    for (const fn of new Set([...calls].map((call) => ir.functionOf(call))))
      inliner.inlineCalls(fn, (call) => calls.has(call));
    for (const call of calls) if (!ir.isErased(call)) stuck.add(call);
    for (const fn of callees) if (callSitesOf(ir, fn).length === 0 && !isExternallyVisible(ir, fn)) ir.erase(fn);
  }
}

/** Removes the copies that it meets on the way. */
function callsTaking(ir: Ir, variable: Inst, changes: (pointer: Inst) => boolean): Inst[] {
  const calls: Inst[] = [];
  const pointers = [variable];
  for (const pointer of pointers) {
    for (const user of ir.uses.users(pointer)) {
      const op = ir.op(user);
      if (op === Op.FunctionCall) calls.push(user);
      else if ((op === Op.CopyObject || isAccessChain(op)) && changes(user)) pointers.push(user);
    }
  }
  for (const copy of pointers.filter((pointer) => ir.op(pointer) === Op.CopyObject)) {
    const original = ir.operand(copy, OpCopyObject.Operand);
    inheritNonUniform(ir, copy, original);
    ir.replace(copy, original);
  }
  return calls;
}
