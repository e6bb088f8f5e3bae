import { callGraphOf, isOverridable } from "../../analysis/call-graph.js";
import { constructsOf } from "../../analysis/constructs.js";
import { Builder } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, type InstMap, withTables } from "../../ir/tables.js";
import { Decoration, FunctionParameterAttribute, Op } from "../../spirv/enums.js";
import { UNIVERSAL_LIMITS } from "../../spirv/limits.js";
import { isBranch, isReturn, isVariable } from "../../spirv/opcodes.js";
import { OpBranch, OpFunctionCall, OpReturnValue } from "../../spirv/operand-names.js";
import { InlinedLocations } from "../debug/inlined-at.js";
import { splitBlock, splitLoopHeader } from "./blocks.js";
import { cloneBlocks, cloneInst, cloneRecords } from "./clone.js";
import { lowerReturns } from "./lower-returns.js";
import { restoreBlockOrder } from "./ordering.js";
import { removeUnreachableBlocks } from "./unreachable.js";
import { inheritNonUniform, replaceValue } from "./values.js";

/** A call, and how it nests in its function's constructs. */
interface Site {
  readonly call: Inst;
  readonly inContinue: boolean;
  readonly depth: number;
}

/** What inlining needs to know of a callee whose returns have been lowered. */
interface Callee {
  readonly stamp: number;
  readonly blocks: readonly Block[];
  readonly sites: readonly Site[];
  readonly depth: number;
  /** The block that returns, or NONE. */
  readonly exit: Block;
  readonly kills: boolean;
}

/** Inlines calls. Make one per pass: it remembers which functions are recursive, and prepares each callee once. */
export class Inliner {
  private readonly callees = new Map<Fn, Callee>();
  private readonly isRecursive: (fn: Fn) => boolean;

  constructor(private readonly ir: Ir) {
    const graph = callGraphOf(ir);
    this.isRecursive = (fn) => graph.isRecursive(fn);
  }

  /**
   * Inlines the calls in `fn` that `wanted` picks, which is also asked about calls that arrive with inlined code.
   * A call stays if it is recursive or weak, would kill inside a continue construct, would nest too deeply, or has
   * returns that cannot be lowered.
   * Returns the callees of the calls that stay.
   */
  inlineCalls(fn: Fn, wanted: (call: Inst, callee: Fn) => boolean): Fn[] {
    const { ir } = this;
    const kept: Fn[] = [];
    let needsCleanup = false;
    // Taking the last call first keeps short the part of a block that each split moves.
    const pending = sitesIn(ir, fn);
    for (let site = pending.pop(); site; site = pending.pop()) {
      const { call, inContinue, depth } = site;
      const target = ir.operand(call, OpFunctionCall.Function) as Fn;
      const callee = this.canInline(target) && wanted(call, target) && this.prepare(target, inContinue);
      if (!callee || (inContinue && callee.kills) || depth + callee.depth >= UNIVERSAL_LIMITS.controlFlowNestingDepth) {
        kept.push(target);
        continue;
      }
      withTables(() => {
        const map = borrowMap();
        this.expand(call, callee, map);
        for (const inner of callee.sites) {
          pending.push({
            call: map.get(inner.call),
            inContinue: inContinue || inner.inContinue,
            depth: depth + inner.depth,
          });
        }
      });
      needsCleanup ||= inContinue || !callee.exit;
    }
    if (needsCleanup) removeUnreachableBlocks(ir, fn);
    return kept;
  }

  private canInline(fn: Fn): boolean {
    const { ir } = this;
    if (ir.op(fn) !== Op.Function || !ir.isEditable(fn) || this.isRecursive(fn) || isOverridable(ir, fn)) return false;
    const isCopiedIn = (decoration: Inst): boolean =>
      ir.decorations.kindOf(decoration) === Decoration.FuncParamAttr &&
      ir.decorations.valueOf(decoration) === FunctionParameterAttribute.ByVal;
    if (!ir.decorations.mayExist(Decoration.FuncParamAttr)) return true;
    return !ir.parameters(fn).some((parameter) => ir.decorations.all(parameter).some(isCopiedIn));
  }

  private prepare(fn: Fn, forContinue: boolean): Callee | undefined {
    const { ir } = this;
    if (forContinue && !lowerReturns(ir, fn, true)) return undefined;
    const known = this.callees.get(fn);
    if (known?.stamp === ir.history.stamp(fn)) return known;
    if (!lowerReturns(ir, fn)) return undefined;
    const blocks = orderedBlocks(ir, fn);
    const ends = blocks.map((block) => ir.op(ir.terminator(block)));
    const callee: Callee = {
      stamp: ir.history.stamp(fn),
      blocks,
      sites: sitesIn(ir, fn),
      depth: blocks.length === 1 ? 0 : constructsOf(ir, fn).maxDepth,
      exit: blocks[ends.findIndex(isReturn)] ?? NONE,
      kills: ends.some((op) => !isBranch(op) && !isReturn(op) && op !== Op.Unreachable),
    };
    this.callees.set(fn, callee);
    return callee;
  }

  private expand(call: Inst, { blocks, exit }: Callee, map: InstMap): void {
    const { ir } = this;
    const target = ir.operand(call, OpFunctionCall.Function) as Fn;
    ir.parameters(target).forEach((parameter, index) => {
      map.set(parameter, ir.operand(call, index + 1));
      inheritNonUniform(ir, parameter, ir.operand(call, index + 1));
    });
    const locations = ir.debug.isLifted ? new InlinedLocations(ir, ir.debug.locationOf(call)) : undefined;
    this.hoistVariables(call, blocks[0], map);
    const returned =
      exit && ir.op(ir.terminator(exit)) === Op.ReturnValue
        ? ir.operand(ir.terminator(exit), OpReturnValue.Value)
        : NONE;
    if (blocks.length === 1 && exit) this.splice(call, exit, map, locations);
    else this.branchThrough(call, blocks, exit, map, locations);
    if (returned) replaceValue(ir, call, map.get(returned) || returned);
    else if (ir.hasUses(call)) ir.replace(call, ir.constants.undef(ir.typeOf(call)));
    else ir.erase(call);
  }

  /** An initializer applies at each call, so it becomes a store. */
  private hoistVariables(call: Inst, entry: Block, map: InstMap): void {
    const { ir } = this;
    const home = ir.entryBlock(ir.functionOf(call));
    for (let variable = ir.first(entry); isVariable(ir.op(variable)); variable = ir.next(variable)) {
      const copy = ir.prepend(home, cloneInst(ir, variable, map));
      const initializerAt = ir.op(copy) === Op.Variable ? 1 : 2;
      if (ir.operandCount(copy) <= initializerAt) continue;
      Builder.before(ir, call).store(copy, ir.operand(copy, initializerAt));
      ir.setOperands(copy, ir.operands(copy).slice(0, initializerAt));
    }
  }

  private splice(call: Inst, body: Block, map: InstMap, locations: InlinedLocations | undefined): void {
    const { ir } = this;
    // Records are gathered behind a stand-in, so that the caller's own are not moved to the callee's scope.
    const start = locations ? Builder.before(ir, call).emit(Op.Nop, NONE, []) : NONE;
    cloneRecords(ir, body, start, map);
    for (let inst = ir.first(body); inst !== ir.terminator(body); inst = ir.next(inst)) {
      if (!map.has(inst)) ir.insertBefore(call, cloneInst(ir, inst, map));
      cloneRecords(ir, inst, ir.prev(call), map);
    }
    if (!locations) return;
    ir.debug.addStatement(ir.prev(call), ir.debug.locationOf(ir.terminator(body)));
    ir.debug.setLocation(start, NONE);
    for (let inst = start; inst !== call; inst = ir.next(inst)) locations.relocate(inst);
    ir.erase(start);
  }

  private branchThrough(
    call: Inst,
    blocks: readonly Block[],
    exit: Block,
    map: InstMap,
    locations: InlinedLocations | undefined,
  ): void {
    const { ir } = this;
    if (ir.flow.isLoopHeader(ir.blockOf(call))) splitLoopHeader(ir, ir.blockOf(call));
    const head = ir.blockOf(call);
    const tail = splitBlock(ir, call);
    const copies = cloneBlocks(ir, blocks, map, head);
    ir.setOperand(ir.terminator(head), OpBranch.TargetLabel, copies[0]);
    if (exit) ir.rewrite(ir.terminator(map.get(exit) as Block), Op.Branch, [tail]);
    if (!locations) return;
    for (const block of copies) for (const inst of [block, ...ir.children(block)]) locations.relocate(inst);
  }
}

/** The calls of a function, in layout order. */
function sitesIn(ir: Ir, fn: Fn): Site[] {
  const sites: Site[] = [];
  for (let block = ir.entryBlock(fn); block; block = ir.nextBlock(block)) {
    for (let call = ir.first(block); call; call = ir.next(call)) {
      if (ir.op(call) !== Op.FunctionCall) continue;
      const constructs = block === ir.entryBlock(fn) ? undefined : constructsOf(ir, fn);
      // Splitting a loop of one block gives it a continue target that the call is not in.
      const loop = constructs?.continueConstructOf(block);
      const isOwnLoop = loop?.header === block && ir.flow.targets(block).includes(block);
      const inContinue = (isOwnLoop ? loop.withinContinueOf : loop) !== undefined;
      sites.push({ call, inContinue, depth: constructs?.of(block)?.depth ?? 0 });
    }
  }
  return sites;
}

/** Cloning needs each definition before its uses, which lowering the returns may have upset. */
function orderedBlocks(ir: Ir, fn: Fn): Block[] {
  withTables(() => restoreBlockOrder(ir, fn));
  return ir.blocks(fn);
}
