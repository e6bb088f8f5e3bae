import { callGraphOf } from "../../analysis/call-graph.js";
import { constructsOf } from "../../analysis/constructs.js";
import { addFunction, Builder } from "../../ir/builder.js";
import { type Fn, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { modulePass } from "../pass.js";

export const wrapKill = modulePass(
  {
    name: "wrap-opkill",
    summary:
      "Moves OpKill and OpTerminateInvocation into functions of their own wherever a continue construct can reach " +
      "them, so that their callers can be inlined there.",
  },
  (ir) => {
    const wrappers = new Map<Op, Fn>();
    for (const fn of calledFromContinue(ir)) {
      if (!ir.isEditable(fn)) continue;
      for (const block of ir.blocks(fn)) {
        const kill = ir.terminator(block);
        const op = ir.op(kill);
        const isWrapper = block === ir.entryBlock(fn) && kill === ir.first(block);
        if ((op !== Op.Kill && op !== Op.TerminateInvocation) || isWrapper) continue;
        const wrapper = wrappers.get(op) ?? addWrapper(ir, op);
        wrappers.set(op, wrapper);
        Builder.before(ir, kill).call(wrapper, []);
        if (ir.types.isVoid(ir.typeOf(fn))) ir.rewrite(kill, Op.Return, []);
        else ir.rewrite(kill, Op.ReturnValue, [ir.constants.undef(ir.typeOf(fn))]);
      }
    }
  },
);

function calledFromContinue(ir: Ir): Set<Fn> {
  const graph = callGraphOf(ir);
  const isCalledThere = (fn: Fn): boolean =>
    ir.uses.users(fn).some((call) => {
      const block = ir.blockOf(call);
      return block && constructsOf(ir, ir.functionOf(call)).continueConstructOf(block);
    });
  return graph.reachableFrom(ir.functions().filter(isCalledThere));
}

function addWrapper(ir: Ir, op: Op): Fn {
  const wrapper = addFunction(ir, ir.types.void(), []);
  Builder.atEnd(ir, ir.append(wrapper, ir.createBlock())).emit(op, NONE, []);
  return wrapper;
}
