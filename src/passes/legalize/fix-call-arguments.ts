import { addLocalVariable, Builder } from "../../ir/builder.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isLogicalPointerType, rootPointer, storageOf } from "../../ir/pointers.js";
import { Capability, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { inheritQualifiers } from "../resources/variables.js";
import { Inliner } from "../rewrite/inline-call.js";

export const fixCallArguments = modulePass(
  {
    name: "fix-func-call-param",
    summary:
      "Passes a temporary variable, copied in and out, where a call passes an access chain into a local variable, " +
      "which logical addressing forbids. A call that passes a part of other memory in such a way is inlined.",
    guarantees: true,
  },
  (ir) => {
    const passesSharedPart = (inst: Inst): boolean =>
      ir.op(inst) === Op.FunctionCall && ir.operands(inst).some((argument) => isForbiddenSharedPart(ir, argument));
    const callsIn = (fn: Fn): Inst[] =>
      ir.blocks(fn).flatMap((block) => ir.children(block).filter((inst) => ir.op(inst) === Op.FunctionCall));
    const inliner = new Inliner(ir);
    for (const fn of ir.bodies()) {
      if (callsIn(fn).some(passesSharedPart)) inliner.inlineCalls(fn, passesSharedPart);
      for (const call of callsIn(fn)) {
        if (passesSharedPart(call))
          refuse(ir, "this call passes a part of a global variable, and cannot be inlined", call);
        passTemporaries(ir, fn, call);
      }
    }
  },
);

function isPart(ir: Ir, argument: Inst): boolean {
  return isAccessChain(ir.op(argument)) && isLogicalPointerType(ir, ir.typeOf(argument));
}

/** §2.16.1. No temporary can stand in for it: the callee or another invocation may also reach it by its own name. */
function isForbiddenSharedPart(ir: Ir, argument: Inst): boolean {
  if (!isPart(ir, argument)) return false;
  switch (storageOf(ir, argument)) {
    case StorageClass.Function:
    case StorageClass.UniformConstant:
      return false;
    case StorageClass.StorageBuffer:
      return !ir.features.has(Capability.VariablePointersStorageBuffer);
    case StorageClass.Workgroup:
      return !ir.features.has(Capability.VariablePointers);
    default:
      return true;
  }
}

function passTemporaries(ir: Ir, fn: Fn, call: Inst): void {
  const temporaries = new Map<Inst, Inst>();
  ir.forEachOperand(call, (argument, index) => {
    if (!isPart(ir, argument) || storageOf(ir, argument) !== StorageClass.Function) return;
    const type = ir.typeOf(argument);
    const temporary = temporaries.get(argument) ?? addLocalVariable(ir, fn, ir.types.pointee(type));
    ir.setType(temporary, type);
    inheritQualifiers(ir, rootPointer(ir, argument), temporary);
    temporaries.set(argument, temporary);
    ir.setOperand(call, index, temporary);
  });
  const [before, after] = [Builder.before(ir, call), Builder.after(ir, call)];
  for (const [argument, temporary] of temporaries) {
    before.store(temporary, before.load(argument));
    after.store(argument, after.load(temporary));
  }
}
