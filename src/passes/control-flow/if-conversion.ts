import { cfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, dominatorsOf } from "../../analysis/dominators.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { type Motion, motionOf } from "../../legality/motion.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Op, SelectionControl } from "../../spirv/enums.js";
import { OpBranch, OpBranchConditional, OpSelectionMerge } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import { forgetSpeculatedValues } from "../debug/lost-values.js";
import { functionPass } from "../pass.js";
import { fuseBlocks, hasRole, predecessorsOf } from "../rewrite/blocks.js";
import { registersFor } from "../rewrite/lifetimes.js";
import { replaceValue } from "../rewrite/values.js";

/** How many components may come to be computed unconditionally: about what the branching itself costs. */
const SPECULATION_BUDGET = 8;
const FLATTEN_BUDGET = 256;
/** What an instruction with a scalar result counts as. */
const MIN_COST = 2;

export const ifConversion = functionPass(
  {
    name: "if-conversion",
    summary:
      "Turns the phis after an if-else into OpSelect, and flattens an if-else whose arms are short and harmless.",
  },
  (ir, fn) => {
    if (!ir.nextBlock(ir.entryBlock(fn))) return;
    const cfg = cfgOf(ir, fn);
    const headers = cfg.order.filter((block) => isConvertibleIf(ir, block));
    if (headers.length === 0) return;
    const dominators = dominatorsOf(ir, fn);
    const motion = motionOf(ir, fn);
    // Inner before outer, and then first to last, so that flattening appends short blocks to long ones.
    const position = (header: Block): number => cfg.position(ir.flow.mergeBlock(header));
    const merges = headers.sort((a, b) => position(a) - position(b)).map((header) => ir.mergeInst(header));
    // Flattening fuses blocks, but leaves dominance among those that remain as it was.
    for (const merge of merges) {
      if (!flatten(ir, motion, ir.blockOf(merge))) selectAvailableValues(ir, dominators, ir.blockOf(merge));
    }
  },
);

function isConvertibleIf(ir: Ir, block: Block): boolean {
  const merge = ir.mergeInst(block);
  if (ir.op(merge) !== Op.SelectionMerge || ir.op(ir.terminator(block)) !== Op.BranchConditional) return false;
  return (
    !(ir.literal(merge, OpSelectionMerge.SelectionControl) & SelectionControl.DontFlatten) &&
    ir.op(ir.first(ir.flow.mergeBlock(block))) === Op.Phi
  );
}

function needsVectorCondition(ir: Ir, type: Inst): boolean {
  return ir.header.version < Version.V1_4 && ir.types.isVector(type);
}

function flatten(ir: Ir, motion: Motion, header: Block): boolean {
  const merge = ir.flow.mergeBlock(header);
  const targets = ir.flow.targets(header);
  const arms = targets.filter((target) => target !== merge);
  if (targets[0] === targets[1] || predecessorsOf(ir, merge).length !== 2) return false;
  const phis = ir.flow.phis(merge);
  const wantsFlat = ir.literal(ir.mergeInst(header), OpSelectionMerge.SelectionControl) & SelectionControl.Flatten;
  let budget = wantsFlat ? FLATTEN_BUDGET : SPECULATION_BUDGET;
  for (const arm of arms) {
    const branch = ir.terminator(arm);
    if (ir.op(branch) !== Op.Branch || ir.operand(branch, OpBranch.TargetLabel) !== merge) return false;
    if (predecessorsOf(ir, arm).length > 1 || hasRole(ir, arm)) return false;
    for (let inst = ir.first(arm); inst !== branch; inst = ir.next(inst)) {
      budget -= Math.max(registersFor(ir, ir.typeOf(inst)), MIN_COST);
      if (budget < 0 || !motion.mayHoist(inst, header)) return false;
    }
  }
  if (!phis.every((phi) => mayPass(ir, ir.typeOf(phi), Passage.Select))) return false;

  const [declaration, branch] = [ir.mergeInst(header), ir.terminator(header)];
  const condition = ir.operand(branch, OpBranchConditional.Condition);
  ir.erase(declaration);
  ir.detach(branch);
  forgetSpeculatedValues(ir, arms);
  for (const arm of arms) ir.moveHead(ir.terminator(arm), header);
  ir.rewrite(ir.append(header, branch), Op.Branch, [merge]);
  const sources = targets.map((target) => (target === merge ? header : target));
  replaceBySelects(ir, phis, condition, sources, branch);
  for (const arm of arms) ir.erase(arm);
  fuseBlocks(ir, header, merge);
  return true;
}

/** Where both values exist before the branch, a select is smaller than a phi, and may leave the branch dead. */
function selectAvailableValues(ir: Ir, dominators: DominatorTree, header: Block): void {
  const merge = ir.flow.mergeBlock(header);
  const predecessors = predecessorsOf(ir, merge);
  const sources = ir.flow.targets(header).map((target) => {
    if (target === merge) return header;
    const isOwn = predecessorsOf(ir, target).length === 1;
    return predecessors.find((block) => isOwn && block !== header && dominators.dominates(target, block)) ?? NONE;
  });
  if (predecessors.length !== 2 || sources.includes(NONE) || sources[0] === sources[1] || ir.flow.isLoopHeader(merge))
    return;
  const phis = ir.flow.phis(merge).filter((phi) => {
    if (ir.flow.incoming(phi, sources[0]) === ir.flow.incoming(phi, sources[1])) return true;
    const isAvailable = sources.every((source) => dominators.isAvailableIn(ir.flow.incoming(phi, source), header));
    return isAvailable && mayPass(ir, ir.typeOf(phi), Passage.Select) && !needsVectorCondition(ir, ir.typeOf(phi));
  });
  replaceBySelects(
    ir,
    phis,
    ir.operand(ir.terminator(header), OpBranchConditional.Condition),
    sources,
    ir.flow.blockStart(merge),
  );
}

function replaceBySelects(
  ir: Ir,
  phis: readonly Inst[],
  condition: Inst,
  sources: readonly Block[],
  anchor: Inst,
): void {
  const builder = Builder.before(ir, anchor);
  const conditions: Inst[] = [NONE, condition];
  for (const phi of phis) {
    const type = ir.typeOf(phi);
    const [whenTrue, whenFalse] = sources.map((source) => ir.flow.incoming(phi, source));
    if (whenTrue === whenFalse) {
      replaceValue(ir, phi, whenTrue);
      continue;
    }
    const lanes = needsVectorCondition(ir, type) ? ir.types.lanes(type) : 1;
    conditions[lanes] ??= builder.construct(ir.types.vector(ir.types.bool(), lanes), new Array(lanes).fill(condition));
    const select = builder.emit(Op.Select, type, [conditions[lanes], whenTrue, whenFalse]);
    ir.decorations.copy(phi, select);
    ir.replace(phi, select);
  }
}
