import { addPhi, Builder } from "../../ir/builder.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isUniform, mayBeConvergent, mayBeUndefined } from "../../legality/branches.js";
import { Op } from "../../spirv/enums.js";
import { Choice } from "../../spirv/operand-names.js";
import { functionPass } from "../pass.js";
import { renamePredecessor, splitBlock } from "../rewrite/blocks.js";
import { copyLoop } from "./copy-loop.js";
import { preheaderOf } from "./isolate.js";
import type { LoopShape } from "./loop-shape.js";
import { transformLoops } from "./rounds.js";

/** Each condition doubles a loop, so the growth of a function is capped. */
const MAX_GROWTH = 20_000;

export const loopUnswitch = functionPass(
  {
    name: "loop-unswitch",
    summary:
      "Moves a branch or switch on a loop-invariant value out of the loop, with a copy of the loop for each way, " +
      "adding at most 20,000 instructions to a function.",
  },
  (ir, fn, { options }) => {
    transformLoops<{ branch: Inst }>(ir, fn, options, MAX_GROWTH, {
      plan(shape) {
        const branch = findInvariantBranch(shape);
        const copies = branch && new Set(ir.flow.targets(ir.blockOf(branch))).size - 1;
        return copies ? { branch, growth: copies * shape.instructions().length } : undefined;
      },
      apply: (shape, { branch }) => unswitch(shape, branch),
    });
  },
);

function findInvariantBranch(shape: LoopShape): Inst {
  const { ir } = shape;
  let isConvergent: boolean | undefined;
  for (const block of shape.blocks) {
    const branch = ir.terminator(block);
    if (block === shape.latch || new Set(ir.flow.targets(block)).size < 2) continue;
    const condition = ir.operand(branch, Choice.Selector);
    if (shape.holds(condition) || ir.constants.isKnown(condition) || mayBeUndefined(ir, condition)) continue;
    // Narrow selectors may have no value left over to stand for the default.
    if (ir.op(branch) === Op.Switch && ir.types.width(ir.typeOf(condition)) !== 32) continue;
    // Invocations that took different copies would no longer run the loop together.
    isConvergent ??= mayBeConvergent(ir, shape.instructions());
    if (!isConvergent || isUniform(ir, condition)) return branch;
  }
  return NONE;
}

/** For each distinct target of a branch, a constant condition or selector that leads there. */
function waysOf(ir: Ir, branch: Inst): Map<Block, Inst> {
  const [condition, first, ...rest] = ir.operands(branch);
  if (ir.op(branch) === Op.BranchConditional) {
    return new Map([first, rest[0]].map((target, i) => [target as Block, ir.constants.bool(i === 0)]));
  }
  const literals = new Set<number>(rest.filter((_, i) => i % 2 === 0));
  let unused = 0;
  while (literals.has(unused)) unused++;
  const ways = new Map([[first as Block, ir.constants.int(ir.typeOf(condition), unused)]]);
  for (let i = 0; i < rest.length; i += 2) {
    if (!ways.has(rest[i + 1] as Block))
      ways.set(rest[i + 1] as Block, ir.constants.int(ir.typeOf(condition), rest[i]));
  }
  return ways;
}

function unswitch(shape: LoopShape, branch: Inst): void {
  const { ir, header, merge } = shape;
  const preheader = preheaderOf(shape);
  const join = splitBlock(ir, ir.terminator(merge));
  const results = ir.flow.phis(merge).map((phi) => {
    const joined = addPhi(ir, join, ir.typeOf(phi), []);
    ir.decorations.copy(phi, joined);
    ir.replaceAllUses(phi, joined);
    return [phi, joined];
  });
  const operands = ir.operands(branch);
  const ways = [...waysOf(ir, branch)];
  const versions = ways.map((_, i) => (i === 0 ? <T>(inst: T): T => inst : copyLoop(shape, merge)));
  const entries = new Map<Inst, Block>();
  for (const [i, [target, constant]] of ways.entries()) {
    const copyOf = versions[i];
    const entry = ir.insertBefore(copyOf(header), ir.createBlock());
    Builder.atEnd(ir, entry).branch(copyOf(header));
    renamePredecessor(ir, preheader, entry, copyOf(header));
    entries.set(target, entry);
    ir.setOperand(copyOf(branch), Choice.Selector, constant);
    for (const [phi, joined] of results) ir.addIncoming(joined, copyOf(phi), copyOf(merge));
  }
  const choice = operands.map((word, i) => (i > 0 && ir.isIdOperand(branch, i) ? (entries.get(word) ?? word) : word));
  Builder.before(ir, ir.terminator(preheader)).selectionMerge(join);
  ir.rewrite(ir.terminator(preheader), ir.op(branch), choice);
}
