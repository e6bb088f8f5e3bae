import { cfgOf, structuralCfgOf } from "../../analysis/cfg.js";
import { perBlock } from "../../analysis/graph.js";
import { type Block, type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet } from "../../ir/tables.js";
import { Op } from "../../spirv/enums.js";
import { OpExtInst } from "../../spirv/operand-names.js";

/** Puts blocks after their dominators (§2.16.1), if an edit has left them otherwise. */
export function restoreBlockOrder(ir: Ir, fn: Fn): void {
  if (hasLegalOrder(ir, fn)) return;
  const cfg = cfgOf(ir, fn);
  const structural = structuralCfgOf(ir, fn);
  // Dominance means nothing in unreachable code, so any that computes goes last, in its present order.
  const staysInPlace = (block: Block): boolean => cfg.isReachable(block) || !usesLocalValue(ir, block);
  const rest = cfg.blocks.filter((block) => !structural.isReachable(block) || !staysInPlace(block));
  for (const block of structural.order) if (staysInPlace(block)) ir.append(fn, block);
  for (const block of rest) ir.append(fn, block);
  if (hasLegalOrder(ir, fn)) return;
  for (const block of [...cfg.order, ...ir.blocks(fn).filter((each) => !cfg.isReachable(each))]) ir.append(fn, block);
  undefineForwardUses(ir, fn);
}

/** A reachable block that follows one of its predecessors follows a whole path from the entry, and so its dominators. */
function hasLegalOrder(ir: Ir, fn: Fn): boolean {
  const cfg = cfgOf(ir, fn);
  const { starts, ends, targets } = cfg.numbered.forward;
  const isAnnounced = perBlock(cfg.bound, 0);
  const placed = borrowSet();
  for (let i = 0; i < cfg.blocks.length; i++) {
    const block = cfg.blocks[i];
    const number = ir.flow.blockNumber(block);
    if (cfg.isReachable(block)) {
      if (i > 0 && !isAnnounced[number]) return false;
      for (let at = starts[number]; at < ends[number]; at++) isAnnounced[targets[at]] = 1;
    } else if (forwardUses(ir, block, placed).length > 0) return false;
    placed.add(block);
  }
  return true;
}

function usesLocalValue(ir: Ir, block: Block): boolean {
  return ir.first(block) !== ir.terminator(block) || forwardUses(ir, block, { has: () => false }).length > 0;
}

/** The operands of a block, phis aside, that are defined in another block which is not yet placed. */
function forwardUses(ir: Ir, block: Block, placed: { has(block: Block): boolean }): [Inst, number][] {
  const uses: [Inst, number][] = [];
  for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
    if (ir.op(inst) === Op.Phi) continue;
    ir.forEachOperand(inst, (def, index) => {
      const home = ir.blockOf(def);
      if (home && home !== block && !placed.has(home)) uses.push([inst, index]);
    });
  }
  return uses;
}

function undefineForwardUses(ir: Ir, fn: Fn): void {
  const placed = borrowSet();
  for (const block of ir.blocks(fn)) {
    for (const [inst, index] of forwardUses(ir, block, placed)) {
      ir.setOperand(inst, index, ir.constants.undef(ir.typeOf(ir.operand(inst, index))));
    }
    placed.add(block);
  }
}

/** Moves types, constants and global variables up, where an edit has left one after something that refers to it. */
export function restoreGlobalOrder(ir: Ir): void {
  const seen = borrowSet();
  const isUnseen = (def: Inst): boolean => def !== NONE && !seen.has(def) && ir.parent(def) === Section.Globals;
  const unseenDependency = (inst: Inst): Inst => {
    const op = ir.op(inst);
    if (op === Op.TypeForwardPointer || op === Op.ExtInstWithForwardRefsKHR) return NONE;
    for (let i = -1; i < ir.operandCount(inst); i++) {
      const def = i < 0 ? ir.typeOf(inst) : ir.isIdOperand(inst, i) ? ir.operand(inst, i) : NONE;
      if (isUnseen(def) && !mayReferForward(ir, inst, def)) return def;
    }
    return findDecorationParameter(ir, inst, isUnseen);
  };
  for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
    if (!seen.add(inst) || !unseenDependency(inst)) continue;
    for (const stack = [inst]; stack.length > 0; ) {
      const dependency = unseenDependency(stack[stack.length - 1]);
      if (dependency) {
        seen.add(dependency);
        stack.push(dependency);
      } else {
        const ready = stack.pop() as Inst;
        if (ready !== inst) ir.insertBefore(inst, ready);
      }
    }
  }
}

/** The ids in a decoration must be defined before its target. */
function findDecorationParameter(ir: Ir, target: Inst, wanted: (id: Inst) => boolean): Inst {
  for (let use = ir.uses.firstWeak(target); use; use = ir.uses.next(use)) {
    const decoration = ir.uses.user(use);
    if (ir.op(decoration) !== Op.DecorateId && ir.op(decoration) !== Op.MemberDecorateIdEXT) continue;
    const found = ir.operands(decoration).find((id, i) => i > 0 && ir.isIdOperand(decoration, i) && wanted(id));
    if (found) return found;
  }
  return NONE;
}

function mayReferForward(ir: Ir, user: Inst, def: Inst): boolean {
  if (ir.op(user) === Op.ExtInst)
    return ir.op(def) === Op.ExtInst && !ir.syntax.importOf(ir.operand(user, OpExtInst.Set))?.isNonSemantic;
  if (!ir.types.isPointer(def) || ir.typeOf(user) === def) return false;
  return ir.uses.users(def).some((each) => ir.op(each) === Op.TypeForwardPointer);
}
