import { cfgOf, structuralCfgOf } from "../../analysis/cfg.js";
import { dominatorsOf } from "../../analysis/dominators.js";
import { addPhi, Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import { Op } from "../../spirv/enums.js";
import type { Program } from "./program.js";

/** Adds blocks that nothing reaches: loops among themselves, and branches into the middle of live constructs. */
export function addDeadBlocks(program: Program, fn: Fn): void {
  const { ir, random } = program;
  const cfg = structuralCfgOf(ir, fn);
  const continueTargets = new Set(cfg.blocks.map((block) => ir.flow.continueTarget(block)));
  const targets = cfg.blocks.slice(1).filter((block) => !ir.flow.isLoopHeader(block) && !continueTargets.has(block));
  for (let left = random.below(4); left > 0; left--) {
    let block = ir.append(fn, ir.createBlock());
    let value = program.anyConstant();
    if (random.chance(0.4)) [block, value] = addDeadLoop(program, fn, block);
    const at = Builder.atEnd(ir, block);
    if (random.chance(0.5)) at.store(program.trace, value);
    if (targets.length === 0 || random.chance(0.2)) {
      at.emit(Op.Unreachable, NONE, []);
      continue;
    }
    const target = random.pick(targets);
    at.branch(target);
    for (const phi of ir.flow.phis(target)) {
      const type = ir.typeOf(phi);
      ir.addIncoming(phi, type === program.uint && random.chance(0.7) ? value : ir.constants.undef(type), block);
    }
  }
}

/** Makes `header` head a cycle with no way in. Returns its merge block, still empty, and a value that it computes. */
function addDeadLoop(program: Program, fn: Fn, header: Block): [Block, Inst] {
  const { ir, random, uint } = program;
  const latch = random.chance(0.5) ? header : ir.append(fn, ir.createBlock());
  const merge = ir.append(fn, ir.createBlock());
  const [atHeader, atLatch] = [Builder.atEnd(ir, header), Builder.atEnd(ir, latch)];
  const phi = addPhi(ir, header, uint, []);
  const next = atHeader.emit(Op.IAdd, uint, [phi, program.anyConstant()]);
  ir.addIncoming(phi, random.chance(0.7) ? next : phi, latch);
  const goesOn = atHeader.emit(Op.ULessThan, program.bool, [next, program.anyConstant()]);
  atHeader.loopMerge(merge, latch);
  if (latch !== header) atHeader.branch(latch);
  if (random.chance(0.5)) atLatch.branchIf(goesOn, header, merge);
  else atLatch.branch(header);
  return [merge, next];
}

/** Lays the blocks out at random, but each after its dominator and after the values that it uses (§2.16.1). */
export function shuffleBlocks(program: Program, fn: Fn): void {
  const { ir, random } = program;
  const cfg = cfgOf(ir, fn);
  const dominators = dominatorsOf(ir, fn);
  const prerequisites = (block: Block): Block[] => {
    if (cfg.isReachable(block)) return [dominators.parent(block)];
    // A cycle with no way in begins at its first block, which must therefore be its header.
    const homes = cfg.blocks.filter((header) => ir.flow.continueTarget(header) === block);
    for (const inst of ir.children(block)) {
      if (ir.op(inst) !== Op.Phi) ir.forEachOperand(inst, (def) => homes.push(ir.blockOf(def)));
    }
    return homes.filter((home) => home && home !== block);
  };
  const waiting = new Map(cfg.blocks.slice(1).map((block) => [block, prerequisites(block)]));
  while (waiting.size > 0) {
    const ready = [...waiting].filter(([, needs]) => needs.every((need) => !waiting.has(need)));
    const [block] = random.pick(ready);
    waiting.delete(block);
    ir.append(fn, block);
  }
}
