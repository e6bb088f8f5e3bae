import { type Inst, NONE } from "../../ir/handles.js";
import { rootPointer } from "../../ir/pointers.js";
import { borrowMap, borrowSet } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { OpLoad, OpStore } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { replaceValue } from "../rewrite/values.js";
import { accessesOf, plainLocals } from "./accesses.js";

export const eliminateLocalSingleBlock = functionPass(
  {
    name: "eliminate-local-single-block",
    summary: "Within each block, forwards stores of local variables to later loads, and removes overwritten stores.",
  },
  (ir, fn) => {
    const isPrivate = borrowSet();
    for (const variable of plainLocals(ir, fn)) if (accessesOf(ir, variable)) isPrivate.add(variable);
    const known = borrowMap();
    const unreadStore = borrowMap();
    for (const block of ir.blocks(fn)) {
      known.clear();
      unreadStore.clear();
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
        const isLoad = ir.op(inst) === Op.Load;
        const pointer: Inst = isLoad || ir.op(inst) === Op.Store ? ir.operand(inst, OpLoad.Pointer) : NONE;
        const variable = rootPointer(ir, pointer);
        if (!isPrivate.has(variable)) continue;
        if (pointer !== variable) {
          unreadStore.delete(variable);
          if (!isLoad) known.delete(variable);
        } else if (!isLoad) {
          if (unreadStore.has(variable)) ir.erase(unreadStore.get(variable));
          unreadStore.set(variable, inst);
          known.set(variable, ir.operand(inst, OpStore.Object));
        } else if (known.has(variable)) replaceValue(ir, inst, known.get(variable));
        else known.set(variable, inst);
      }
    }
  },
);
