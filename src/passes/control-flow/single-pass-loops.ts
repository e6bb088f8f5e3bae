import { type Cfg, cfgOf } from "../../analysis/cfg.js";
import { type Construct, type Constructs, constructsOf } from "../../analysis/constructs.js";
import { type Block, type Fn, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpBranchConditional } from "../../spirv/operand-names.js";
import { makeBreakable, splitBlock } from "../rewrite/blocks.js";

/**
 * Turns each loop that cannot repeat, such as `do { } while (false)`, into a default-only switch: its breaks still
 * have somewhere to go, and branch folding unwraps it further if it can. Returns whether there were any.
 */
export function unwrapSinglePassLoops(ir: Ir, fn: Fn): boolean {
  const cfg = cfgOf(ir, fn);
  const candidates = cfg.order.filter((header) => ir.flow.isLoopHeader(header) && mayNeverRepeat(ir, cfg, header));
  if (candidates.length === 0 || !ir.features.isStructured) return false;
  const constructs = constructsOf(ir, fn);
  const loops = candidates
    .map((header) => constructs.headedBy(header) as Construct)
    .filter((loop) => canUnwrap(ir, cfg, constructs, loop));
  for (const loop of loops) unwrap(ir, cfg, loop);
  return loops.length > 0;
}

function latchOf(cfg: Cfg, header: Block): Block {
  const isLatch = (block: Block): boolean => !cfg.isReachable(block) || cfg.position(block) >= cfg.position(header);
  return cfg.predecessors(header).find(isLatch) ?? NONE;
}

function mayNeverRepeat(ir: Ir, cfg: Cfg, header: Block): boolean {
  if (!cfg.isReachable(ir.flow.continueTarget(header))) return true;
  const branch = ir.terminator(latchOf(cfg, header));
  const isTrue =
    ir.op(branch) === Op.BranchConditional
      ? ir.constants.truth(ir.operand(branch, OpBranchConditional.Condition))
      : undefined;
  return isTrue !== undefined && ir.operand(branch, isTrue ? 1 : 2) === ir.flow.mergeBlock(header);
}

function canUnwrap(ir: Ir, cfg: Cfg, constructs: Constructs, loop: Construct): boolean {
  const { header, merge, continueTarget } = loop;
  const isInLoop = (block: Block): boolean => constructs.contains(loop, block);
  const breaksDirectly = (block: Block): boolean => !isInLoop(block) || constructs.of(block)?.breakable === loop;
  if (cfg.predecessors(header).length !== 2 || !cfg.predecessors(merge).every(breaksDirectly)) return false;
  const targets = ir.flow.targets(header);
  if (targets.length > 1 && !targets.includes(merge)) return false;
  if (continueTarget === header || !cfg.isReachable(continueTarget)) return true;
  // The continue construct becomes ordinary code, so only the end of the body may lead to it.
  const [from, ...others] = cfg.predecessors(continueTarget);
  if (others.length > 0 || constructs.of(from) !== loop) return false;
  return ir.flow.targets(from).every((target) => target === continueTarget || target === merge);
}

function unwrap(ir: Ir, cfg: Cfg, { header, merge }: Construct): void {
  const latch = latchOf(cfg, header);
  if (cfg.isReachable(latch)) ir.rewrite(ir.terminator(latch), Op.Branch, [merge]);
  ir.erase(ir.mergeInst(header));
  makeBreakable(ir, header, splitBlock(ir, ir.terminator(header)), merge);
}
