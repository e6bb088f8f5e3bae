import { cfgOf } from "../../analysis/cfg.js";
import { dominatorsOf } from "../../analysis/dominators.js";
import { addLocalVariable, Builder } from "../../ir/builder.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { wordCount } from "../../ir/traversal.js";
import { carryPrecision } from "../../legality/forms.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import { functionPass } from "../pass.js";

/** OpVariable, OpLoad, and a share of the pointer type. */
const VARIABLE_WORDS = 10;
const STORE_WORDS = 3;

export const demotePhis = functionPass(
  {
    name: "demote-phis",
    summary:
      "Replace a phi that takes the same value along most of its many edges by a local variable, where that saves words.",
  },
  (ir, fn) => {
    if (!ir.features.isStructured) return;
    const cfg = cfgOf(ir, fn);
    for (const join of cfg.order) {
      const predecessors = cfg.predecessors(join);
      if (predecessors.length < 4 || ir.flow.isLoopHeader(join) || !predecessors.every((from) => cfg.isReachable(from)))
        continue;
      const dominators = dominatorsOf(ir, fn);
      const fork = dominators.parent(join);
      for (const phi of ir.flow.phis(join)) {
        const usual = commonestIncoming(ir, phi);
        if (!mayPass(ir, ir.typeOf(phi), Passage.Variable | Passage.Select) || !dominators.isAvailableIn(usual, fork))
          continue;
        const exceptions = edgesWithout(ir, phi, usual);
        // A store in a block with another way out could reach the join in place of the usual value.
        if (exceptions.some(({ from }) => cfg.successors(from).length > 1)) continue;
        if (VARIABLE_WORDS + STORE_WORDS * (exceptions.length + 1) >= wordCount(ir, phi)) continue;
        demote(ir, phi, [{ value: usual, from: fork }, ...exceptions]);
      }
    }
  },
);

interface Edge {
  readonly value: Inst;
  readonly from: Block;
}

function commonestIncoming(ir: Ir, phi: Inst): Inst {
  const counts = new Map<Inst, number>();
  let commonest: Inst = NONE;
  for (let i = 0; i < ir.operandCount(phi); i += 2) {
    const value = ir.operand(phi, i);
    counts.set(value, (counts.get(value) ?? 0) + 1);
    if ((counts.get(value) ?? 0) > (counts.get(commonest) ?? 0)) commonest = value;
  }
  return commonest;
}

/** The edges along which a phi takes a defined value other than `usual`. */
function edgesWithout(ir: Ir, phi: Inst, usual: Inst): Edge[] {
  const edges: Edge[] = [];
  for (let i = 0; i < ir.operandCount(phi); i += 2) {
    const value = ir.operand(phi, i);
    if (value !== usual && ir.op(value) !== Op.Undef) edges.push({ value, from: ir.blockOperand(phi, i + 1) });
  }
  return edges;
}

/** The phi becomes the load, and so keeps its name and decorations. */
function demote(ir: Ir, phi: Inst, stores: readonly Edge[]): void {
  const variable = addLocalVariable(ir, ir.functionOf(phi), ir.typeOf(phi));
  carryPrecision(ir, variable, [phi]);
  for (const { value, from } of stores) Builder.before(ir, ir.flow.blockEnd(from)).store(variable, value);
  ir.insertBefore(ir.flow.blockStart(ir.blockOf(phi)), phi);
  ir.rewrite(phi, Op.Load, [variable]);
}
