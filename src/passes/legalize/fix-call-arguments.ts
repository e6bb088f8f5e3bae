import { addLocalVariable, Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import { isLogicalPointerType, storageOf } from "../../ir/pointers.js";
import { Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { functionPass } from "../pass.js";

export const fixCallArguments = functionPass(
  {
    name: "fix-func-call-param",
    summary:
      "Passes a temporary variable, copied in and out, where a call passes an access chain into a local variable, " +
      "which logical addressing forbids.",
  },
  (ir, fn) => {
    ir.forEachInst(fn, (call) => {
      if (ir.op(call) !== Op.FunctionCall) return;
      const temporaries = new Map<Inst, Inst>();
      ir.forEachOperand(call, (argument, index) => {
        const type = ir.typeOf(argument);
        const isLocalPart = isAccessChain(ir.op(argument)) && storageOf(ir, argument) === StorageClass.Function;
        if (!isLocalPart || !isLogicalPointerType(ir, type)) return;
        const temporary = temporaries.get(argument) ?? addLocalVariable(ir, fn, ir.types.pointee(type));
        ir.setType(temporary, type);
        temporaries.set(argument, temporary);
        ir.setOperand(call, index, temporary);
      });
      const [before, after] = [Builder.before(ir, call), Builder.after(ir, call)];
      for (const [argument, temporary] of temporaries) {
        before.store(temporary, before.load(argument));
        after.store(argument, after.load(temporary));
      }
    });
  },
);
