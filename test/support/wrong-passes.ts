import { functionPass } from "../../src/passes/pass.js";
import { Op } from "../../src/spirv/enums.js";

/** Passes that are wrong on purpose: one alters behaviour, one breaks validity, and one crashes. */
export const WRONG_PASSES = [
  functionPass({ name: "subtract-for-add", summary: "" }, (ir, fn) => {
    ir.forEachInst(fn, (inst) => void (ir.op(inst) === Op.IAdd && ir.rewrite(inst, Op.ISub, ir.operands(inst))));
  }),
  functionPass({ name: "drop-merges", summary: "" }, (ir, fn) => {
    ir.forEachInst(fn, (inst) => void (ir.op(inst) === Op.LoopMerge && ir.erase(inst)));
  }),
  functionPass({ name: "throw-up", summary: "" }, (ir, fn) => {
    ir.forEachInst(fn, (inst) => {
      if (ir.op(inst) === Op.BitwiseXor) throw new Error("no exclusive or, please");
    });
  }),
];
