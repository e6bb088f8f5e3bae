// A loop pass: a division by a value that the loop does not change becomes a product with a reciprocal made before it.
// usage: spirv-ts-lab compare --load-pass hoist-reciprocals.ts -p -O -p '-O --hoist-reciprocals' FOLDER
import {
  addPreheader,
  Builder,
  canHavePreheader,
  carryPrecision,
  cfgOf,
  entriesOf,
  functionPass,
  type Inst,
  Liberties,
  Liberty,
  type Loop,
  loopsOf,
  motionOf,
  numberConstant,
  Op,
} from "spirv-ts-opt";
import { Binary } from "spirv-ts-opt/operands";

export const hoistReciprocals = functionPass(
  { name: "hoist-reciprocals", summary: "Divides once before a loop, and multiplies in it." },
  (ir, fn, { options }) => {
    const [loops, motion, liberties] = [loopsOf(ir, fn), motionOf(ir, fn), new Liberties(ir, options)];
    const divisorOf = (division: Inst): Inst => ir.operand(division, Binary.Right);
    const qualifies = (inst: Inst, loop: Loop): boolean => {
      if (ir.op(inst) !== Op.FDiv || !ir.types.isFloat(ir.types.scalarOf(ir.typeOf(inst)))) return false;
      const home = ir.blockOf(divisorOf(inst));
      const isInvariant = !ir.constants.isAny(divisorOf(inst)) && !(home && loops.contains(loop, home));
      return isInvariant && motion.mayLeaveLoop(inst, loop) && liberties.allows(inst, Liberty.AllowRecip);
    };

    // The analyses describe the function as it was, so every decision comes before the first edit.
    const plans = loops.all
      .filter((loop) => cfgOf(ir, fn).isReachable(loop.header) && canHavePreheader(ir, loop))
      .map((loop) => {
        const ownBlocks = loops.blocksOf(loop).filter((block) => loops.of(block) === loop);
        return {
          loop,
          divisions: ownBlocks.flatMap((block) => ir.children(block)).filter((inst) => qualifies(inst, loop)),
        };
      });

    for (const { loop, divisions } of plans.filter((plan) => plan.divisions.length > 0)) {
      const preheader = addPreheader(ir, loop.header, entriesOf(ir, loop));
      const builder = Builder.before(ir, ir.terminator(preheader));
      for (const divisor of new Set(divisions.map(divisorOf))) {
        const [type, users] = [ir.typeOf(divisor), divisions.filter((each) => divisorOf(each) === divisor)];
        const reciprocal = builder.emit(Op.FDiv, type, [numberConstant(ir, type, 1), divisor]);
        carryPrecision(ir, reciprocal, users);
        for (const division of users) ir.rewrite(division, Op.FMul, [ir.operand(division, Binary.Left), reciprocal]);
      }
    }
  },
);
