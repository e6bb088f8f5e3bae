import { Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { motionOf } from "../../legality/motion.js";
import { Op } from "../../spirv/enums.js";
import { OpCompositeExtract, OpLoad } from "../../spirv/operand-names.js";
import { badArgument, functionPass } from "../pass.js";
import { inheritNonUniform } from "../rewrite/values.js";

export const reduceLoadSize = functionPass(
  {
    name: "reduce-load-size",
    summary:
      "Loads just the used parts of a struct or array from read-only memory, when their share of all its parts is " +
      "below T (0.9 by default).",
    argument: {
      syntax: "T",
      required: false,
      example: "0.9",
      parse: (text = "0.9") =>
        /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : badArgument("a number such as 0.9"),
    },
  },
  (ir, fn, { argument: threshold }) => {
    const motion = motionOf(ir, fn);
    ir.forEachInst(fn, (inst) => {
      if (ir.op(inst) !== Op.Load || !isSparselyUsed(ir, inst, threshold)) return;
      if (ir.uses.users(inst).every((user) => motion.mayReadAgain(inst, ir.blockOf(user)))) narrow(ir, inst);
    });
  },
);

function isSparselyUsed(ir: Ir, load: Inst, threshold: number): boolean {
  const type = ir.typeOf(load);
  if (ir.op(type) !== Op.TypeStruct && ir.op(type) !== Op.TypeArray) return false;
  if (effectsOf(ir, load) & Effect.Reads || ir.operandCount(load) > 1) return false;
  const users = ir.uses.users(load);
  if (users.length === 0 || users.some((user) => ir.op(user) !== Op.CompositeExtract)) return false;
  if (!ir.types.pointee(ir.typeOf(ir.operand(load, OpLoad.Pointer)))) return false;
  const used = new Set(users.map((user) => ir.literal(user, OpCompositeExtract.Indexes)));
  return threshold >= 1 || used.size < threshold * (ir.types.partCount(type) || Number.POSITIVE_INFINITY);
}

/** The memory cannot change, so each part can be loaded where it was extracted. */
function narrow(ir: Ir, load: Inst): void {
  const base = ir.operand(load, OpLoad.Pointer);
  for (const extract of ir.uses.users(load)) {
    const indices = ir
      .operands(extract, OpCompositeExtract.Indexes)
      .map((index) => ir.constants.int(ir.types.anyInt32(), index));
    const chain = Builder.before(ir, extract).accessChain(base, indices);
    inheritNonUniform(ir, base, chain);
    inheritNonUniform(ir, load, extract);
    ir.rewrite(extract, Op.Load, [chain]);
  }
  ir.erase(load);
}
