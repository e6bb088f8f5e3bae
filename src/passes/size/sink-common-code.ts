import { cfgOf } from "../../analysis/cfg.js";
import { dominatorsOf } from "../../analysis/dominators.js";
import { addPhi } from "../../ir/builder.js";
import type { Block, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { mayVary } from "../../legality/calls.js";
import { carryPrecision } from "../../legality/forms.js";
import { type Motion, motionOf } from "../../legality/motion.js";
import { Passage, valueMayPass } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import { haveSameForm } from "../outline/fragment.js";
import { codeWords } from "../outline/price.js";
import { functionPass } from "../pass.js";
import { inheritNonUniform, recomputeBefore, replaceValue } from "../rewrite/values.js";

/** The label and branch of an arm that is left empty. */
const EMPTY_ARM_WORDS = 4;

export const sinkCommonCode = functionPass(
  {
    name: "sink-common-code",
    summary:
      "Do once, where paths join, an operation or store with which every one of them ends. " +
      "Operands that differ become phis, if that still saves words.",
  },
  (ir, fn) => {
    const cfg = cfgOf(ir, fn);
    const motion = motionOf(ir, fn);
    for (const block of cfg.order) {
      const predecessors = cfg.predecessors(block);
      const isForward = (from: Block): boolean => cfg.isReachable(from) && !dominatorsOf(ir, fn).dominates(block, from);
      if (predecessors.length < 2 || ir.flow.isLoopHeader(block) || !predecessors.every(isForward)) continue;
      sinkInto(ir, motion, block, predecessors);
    }
  },
);

function sinkInto(ir: Ir, motion: Motion, join: Block, predecessors: readonly Block[]): void {
  const phis = ir.flow.phis(join);
  const phiWords = 3 + 2 * predecessors.length;
  // What sinks was computed before what sank earlier, so each goes in front of the last.
  let front = ir.flow.blockStart(join);
  const sink = (insts: readonly Inst[], from: readonly Block[], bonus: number): boolean => {
    const differing = differingOperands(ir, insts);
    if (!differing || (insts.length - 1) * codeWords(ir, insts[0]) + bonus <= differing.length * phiWords) return false;
    if (!motion.maySinkAll(insts, join, differing)) return false;
    front = recomputeBefore(ir, insts[0], front);
    for (const index of differing) {
      const values = insts.map((inst) => ir.operand(inst, index));
      const incoming = values.flatMap((value, i) => [value, from[i]]);
      const phi = addPhi(ir, join, ir.typeOf(values[0]), incoming);
      for (const value of values) inheritNonUniform(ir, value, phi);
      carryPrecision(ir, phi, values);
      ir.setOperand(front, index, phi);
      phis.push(phi);
    }
    return true;
  };

  for (let stores = lastStores(ir, predecessors); stores; stores = lastStores(ir, predecessors)) {
    const emptiesArms = stores.every((store) => !ir.prev(store));
    if (!sink(stores, predecessors, emptiesArms ? EMPTY_ARM_WORDS * stores.length : 0)) break;
    for (const store of stores) ir.erase(store);
  }
  for (const phi of phis) {
    const entries = ir.operands(phi);
    const values = entries.filter((_, index) => index % 2 === 0);
    if (
      !values.every(
        (value) => ir.uses.soleUser(value) === phi && ir.op(value) !== Op.Phi && valueMayPass(ir, value, Passage.Phi),
      )
    )
      continue;
    if (!sink(values, entries.filter((_, index) => index % 2 === 1) as Block[], phiWords)) continue;
    replaceValue(ir, phi, front);
    for (const value of values) ir.erase(value);
  }
}

/** The stores with which all the blocks end, if they do, and if they have only one successor. */
function lastStores(ir: Ir, blocks: readonly Block[]): Inst[] | undefined {
  const stores = blocks.map((block) => ir.prev(ir.terminator(block)));
  const isFinalStore = (store: Inst): boolean => ir.op(store) === Op.Store && ir.op(ir.next(store)) === Op.Branch;
  return stores.every(isFinalStore) ? stores : undefined;
}

/** The operands that need phis for one instruction to stand for all; undefined if none can. */
function differingOperands(ir: Ir, insts: readonly Inst[]): number[] | undefined {
  const [model] = insts;
  if (!insts.every((inst) => haveSameForm(ir, model, inst))) return undefined;
  const differing: number[] = [];
  for (let index = 0; index < ir.operandCount(model); index++) {
    const values = insts.map((inst) => ir.operand(inst, index));
    const isId = ir.isIdOperand(model, index);
    if (values.every((value) => value === values[0])) continue;
    if (!isId || !mayVary(ir, model, index) || !ir.typeOf(values[0])) return undefined;
    if (!values.every((value) => ir.typeOf(value) === ir.typeOf(values[0]) && valueMayPass(ir, value, Passage.Phi)))
      return undefined;
    differing.push(index);
  }
  return differing;
}
