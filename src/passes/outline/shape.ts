import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { dominatorsOf } from "../../analysis/dominators.js";
import type { Block, Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { isBranch, isMerge } from "../../spirv/opcodes.js";
import { Merge } from "../../spirv/operand-names.js";
import { contentsOf, Refusal, type Region, structuralTargets } from "./region.js";

/** Why the control flow of a region rules out outlining it, if it does. */
export function checkShape(ir: Ir, region: Region): Refusal | undefined {
  const { blocks } = region;
  const [entry, exit] = [blocks[0], blocks[blocks.length - 1]];
  const fn = ir.functionOf(entry);
  if (ir.flow.isLoopHeader(exit))
    return new Refusal(exit, "is a loop header, and a region cannot end in a loop header");
  for (const block of [entry, exit]) {
    if (!cfgOf(ir, fn).isReachable(block)) return new Refusal(block, "is unreachable");
  }
  if (!dominatorsOf(ir, fn).dominates(entry, exit)) {
    return new Refusal(exit, "is not dominated by the region's entry", entry);
  }
  const around = constructsOf(ir, fn).around(exit);
  if (around && blocks.includes(around.header) && dominatorsOf(ir, fn).dominates(entry, around.header)) {
    return new Refusal(around.header, "is a header, and the region ends before its merge block", around.merge);
  }
  return checkEntries(ir, blocks) ?? checkExits(ir, fn, blocks) ?? checkUnreachableUses(ir, fn, region);
}

/** Whether a block inside the region names its entry, as the latch of a loop does. */
export function isReentered(ir: Ir, { blocks }: Region): boolean {
  return blocks.slice(0, -1).some((block) => structuralTargets(ir, block).includes(blocks[0]));
}

/** Only the entry may be named from outside. The exit's own branch stays in the caller, so it is outside too. */
function checkEntries(ir: Ir, blocks: readonly Block[]): Refusal | undefined {
  const inside = new Set(blocks.slice(0, -1));
  for (const block of blocks.slice(1)) {
    const outsiders = ir.uses.users(block).filter((user) => ir.op(user) !== Op.Phi && !inside.has(ir.blockOf(user)));
    const declaration = outsiders.find((user) => isMerge(ir.op(user)));
    if (declaration) {
      const role = ir.operand(declaration, Merge.MergeBlock) === block ? "merge block" : "continue target";
      return new Refusal(block, `would leave its construct: it is the ${role} of the header`, ir.blockOf(declaration));
    }
    if (outsiders.length > 0) {
      return new Refusal(
        block,
        "is a second entry: it is reached from outside the region, by",
        ir.blockOf(outsiders[0]),
      );
    }
  }
  return undefined;
}

function checkExits(ir: Ir, fn: Fn, blocks: readonly Block[]): Refusal | undefined {
  const [exit, inside] = [blocks[blocks.length - 1], new Set(blocks.slice(0, -1))];
  for (const block of inside) {
    const op = ir.op(ir.terminator(block));
    if (!isBranch(op)) return new Refusal(block, `is a second exit: it ends in ${opName(op)} before reaching`, exit);
  }
  const cfg = cfgOf(ir, fn);
  const reachesExit = new Set([exit]);
  for (const block of reachesExit)
    for (const from of cfg.predecessors(block)) if (inside.has(from)) reachesExit.add(from);
  const stuck = blocks.find((block) => cfg.isReachable(block) && !reachesExit.has(block));
  return stuck ? new Refusal(stuck, "is in an endless loop, and never reaches the exit", exit) : undefined;
}

/** Unreachable code may use any value, but an argument must dominate the call and a result the return. */
function checkUnreachableUses(ir: Ir, fn: Fn, region: Region): Refusal | undefined {
  const cfg = cfgOf(ir, fn);
  if (cfg.order.length === cfg.blocks.length) return undefined;
  const dominators = dominatorsOf(ir, fn);
  const [entry, exit] = [region.blocks[0], region.blocks[region.blocks.length - 1]];
  const contents = new Set(contentsOf(ir, region));
  const isLate = (def: Inst): boolean => !contents.has(def) && !dominators.isAvailableIn(def, entry);
  for (const inst of contents) {
    const late = ir.operands(inst).find((def, index) => ir.isIdOperand(inst, index) && isLate(def));
    if (late) return new Refusal(ir.blockOf(inst), "uses a value that does not dominate the entry:", late);
    if (!dominators.isAvailableIn(inst, exit) && ir.uses.users(inst).some((user) => !contents.has(user))) {
      return new Refusal(ir.blockOf(inst), "does not dominate the exit, yet unreachable code outside uses its", inst);
    }
  }
  return undefined;
}
