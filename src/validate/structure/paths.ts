import type { Cfg } from "../../analysis/cfg.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Validation } from "../context.js";

/** A longer path is shown by its two ends. */
const SHOWN_BLOCKS = 16;

/** Reports that `dominator` does not dominate `block`, with a shortest path from the entry that shows it. */
export function reportBypass(
  v: Validation,
  inst: Inst,
  code: string,
  rule: string,
  cfg: Cfg,
  dominator: Block,
  block: Block,
): void {
  if (v.isFull) return;
  const path = pathAvoiding(cfg, dominator, block);
  const evidence = path.length > 0 ? `: the path ${pathText(v, path)} bypasses ${v.name(dominator)}` : "";
  v.fault(inst, code, rule + evidence, { blocks: [dominator, block] });
}

function pathAvoiding(cfg: Cfg, avoided: Block, goal: Block): Block[] {
  const cameFrom = new Map<Block, Block>([[cfg.blocks[0], NONE]]);
  for (const block of cameFrom.keys()) {
    if (block === goal) break;
    if (block === avoided) continue;
    for (const next of cfg.successors(block)) if (!cameFrom.has(next)) cameFrom.set(next, block);
  }
  const path: Block[] = [];
  for (let block = goal; cameFrom.has(block); block = cameFrom.get(block) ?? NONE) path.push(block);
  return path.reverse();
}

function pathText(v: Validation, path: readonly Block[]): string {
  if (path.length > SHOWN_BLOCKS) {
    return `${pathText(v, path.slice(0, SHOWN_BLOCKS / 2))} -> ... -> ${pathText(v, path.slice(-SHOWN_BLOCKS / 2))}`;
  }
  return path.map((block, i) => (i > 0 ? arrow(v, path[i - 1], block) : "") + v.name(block)).join("");
}

function arrow({ ir }: Validation, from: Block, to: Block): string {
  if (ir.flow.targets(from).includes(to)) return " -> ";
  return ir.flow.mergeBlock(from) === to ? " -(merge)-> " : " -(continue)-> ";
}
