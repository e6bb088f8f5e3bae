import { type Construct, type Constructs, constructsOf } from "../../analysis/constructs.js";
import { type Block, type Fn, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpSelectionMerge } from "../../spirv/operand-names.js";
import { predecessorsOf } from "../rewrite/blocks.js";

/** The spine of an arm: its blocks that lie directly in a construct, in order, stepping over nested constructs. */
export class Spine {
  readonly constructs: Constructs;

  constructor(
    readonly ir: Ir,
    fn: Fn,
  ) {
    this.constructs = constructsOf(ir, fn);
  }

  /** The spine from `start` to wherever it leaves the construct of `header`; undefined if it forks. */
  follow(header: Block, start: Block): Block[] | undefined {
    const { ir } = this;
    const construct = this.constructs.headedBy(header) as Construct;
    const path: Block[] = [];
    for (let block = start; block && this.constructs.contains(construct, block); ) {
      // Only in an invalid module, under --skip-validation, can the path be a cycle.
      if (path.push(block) > ir.flow.blockBound(ir.functionOf(header))) return undefined;
      const onward = ir.flow.mergeBlock(block) ? [ir.flow.mergeBlock(block)] : ir.flow.targets(block);
      const inside = onward.filter((target) => target !== header && this.constructs.contains(construct, target));
      if (inside.length > 1 && inside[0] !== inside[1]) return undefined;
      block = inside[0] ?? NONE;
    }
    return path;
  }
}

/**
 * Turns a selection or switch header into a plain branch to the start of `path`, its only live arm. If that arm can
 * leave early for the merge block, the block that decides so becomes the header. Returns false if none could.
 */
export function dissolveSelection(ir: Ir, spine: Spine, header: Block, path: readonly Block[], taken: Block): boolean {
  const merge = ir.flow.mergeBlock(header);
  const hosts = breakHosts(spine, header, path);
  const heir = path.find((block) => hosts.has(block) || leavesEarly(ir, block, merge)) ?? NONE;
  if (hosts.size > 1 || (hosts.size === 1 && !(hosts.has(heir) && canAbsorbRest(spine, heir, merge)))) return false;
  const declaration = ir.mergeInst(header);
  if (hosts.size === 1) ir.setOperand(ir.mergeInst(heir), OpSelectionMerge.MergeBlock, merge);
  if (heir && hosts.size === 0) ir.insertBefore(ir.terminator(heir), declaration);
  else ir.erase(declaration);
  ir.rewrite(ir.terminator(header), Op.Branch, [taken]);
  return true;
}

function leavesEarly(ir: Ir, block: Block, merge: Block): boolean {
  return (
    !ir.mergeInst(block) &&
    ir.op(ir.terminator(block)) === Op.BranchConditional &&
    ir.flow.targets(block).includes(merge)
  );
}

/** The headers on the spine from inside whose constructs something breaks to the merge block of `header`. */
function breakHosts({ ir, constructs }: Spine, header: Block, path: readonly Block[]): Set<Block> {
  const hosts = new Set<Block>();
  const onPath = new Set(path);
  for (const block of predecessorsOf(ir, ir.flow.mergeBlock(header))) {
    let host = ir.mergeInst(block) ? block : NONE;
    // Inner constructs may have been dissolved or given a new header since the analysis; both count as hosts still.
    for (let each = constructs.of(block); each && each.header !== header; each = each.parent) host = each.header;
    if (host !== header && onPath.has(host)) hosts.add(host);
  }
  return hosts;
}

/**
 * `if (c) { ...; break; } rest` can become `if (c) { ... } else { rest }`, provided that the breaks are directly in
 * that selection and that its old merge block joins nothing.
 */
function canAbsorbRest({ ir, constructs }: Spine, host: Block, merge: Block): boolean {
  if (ir.op(ir.mergeInst(host)) !== Op.SelectionMerge || ir.op(ir.terminator(host)) !== Op.BranchConditional)
    return false;
  const construct = constructs.headedBy(host);
  if (construct?.merge !== ir.flow.mergeBlock(host)) return false;
  const isDirect = (block: Block): boolean =>
    !constructs.contains(construct, block) ||
    (constructs.of(block) === construct && (block === host || !ir.mergeInst(block)));
  const joining = predecessorsOf(ir, construct.merge);
  const isPlainEdge = (block: Block): boolean => block === host || ir.op(ir.terminator(block)) === Op.Branch;
  return joining.length <= 1 && joining.every(isPlainEdge) && predecessorsOf(ir, merge).every(isDirect);
}
