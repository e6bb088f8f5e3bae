import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { carryPrecision } from "../../legality/forms.js";
import { Op } from "../../spirv/enums.js";
import { isReturn } from "../../spirv/opcodes.js";
import { OpReturnValue } from "../../spirv/operand-names.js";
import { makeBreakable, splitBlock } from "./blocks.js";
import { breakOut } from "./break-out.js";
import { nestBreaks } from "./nest-breaks.js";
import { canRepairSsa } from "./ssa-repair.js";
import { Temporaries } from "./temporaries.js";
import { removeUnreachableBlocks } from "./unreachable.js";

/**
 * Leaves a function with at most one return, outside every construct, and no dead blocks but stubs. With
 * `alsoUnreachable`, a reachable OpUnreachable counts as a return. Returns false if the returns must stay as they are.
 */
export function lowerReturns(ir: Ir, fn: Fn, alsoUnreachable = false): boolean {
  removeUnreachableBlocks(ir, fn);
  const sources = cfgOf(ir, fn).order.filter((block) => {
    const op = ir.op(ir.terminator(block));
    return isReturn(op) || (alsoUnreachable && op === Op.Unreachable);
  });
  if (sources.length === 0) return true;
  const isOnlyExit = sources.length === 1 && isReturn(ir.op(ir.terminator(sources[0])));
  if (isOnlyExit && (sources[0] === ir.entryBlock(fn) || !constructsOf(ir, fn).of(sources[0]))) return true;
  const constructs = constructsOf(ir, fn);
  const { isStructured } = ir.features;
  const isRepairable = canRepairSsa(ir, fn);
  if (isStructured && !isRepairable && sources.some((block) => constructs.of(block)?.breakable)) return false;

  const temporaries = new Temporaries(ir, fn);
  const result = ir.types.isVoid(ir.typeOf(fn)) ? NONE : temporaries.add(ir.typeOf(fn));
  const exit = ir.append(fn, ir.createBlock());
  const returned = sources.map((from) => redirectReturn(ir, temporaries, from, exit, result));
  if (result) {
    carryPrecision(ir, result, [fn]);
    carryPrecision(ir, result, returned);
  }
  const builder = Builder.atEnd(ir, exit);
  builder.return(result && builder.load(result));
  if (isStructured) {
    breakOut(ir, constructs, temporaries, { sources, exit, scope: undefined, carried: result ? [result] : [] });
    const entry = ir.entryBlock(fn);
    makeBreakable(ir, entry, splitBlock(ir, ir.flow.blockStart(entry)), exit);
    if (isRepairable) nestBreaks(ir, temporaries, entry, constructs.maxDepth);
  }
  temporaries.promote();
  return true;
}

/** Returns the value that the block returned, or NONE. */
function redirectReturn(ir: Ir, temporaries: Temporaries, from: Block, exit: Block, result: Inst): Inst {
  const terminator = ir.terminator(from);
  const value = ir.op(terminator) === Op.ReturnValue ? ir.operand(terminator, OpReturnValue.Value) : NONE;
  ir.rewrite(terminator, Op.Branch, [exit]);
  if (value) temporaries.storeAtEnd(from, result, value);
  return value;
}
