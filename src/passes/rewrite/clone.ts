import { type Block, type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import type { InstMap } from "../../ir/tables.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { OpName } from "../../spirv/operand-names.js";
import { debugOpOf } from "../debug/debug-insts.js";

/**
 * Copies blocks to follow `after`, which may be in another function, and returns the copies in order.
 * `map` gains each original's copy. Operands that it maps, from before or now, are replaced in the copies; an
 * instruction that it already maps is not copied. Decorations, variable names and debug records come along.
 */
export function cloneBlocks(ir: Ir, blocks: readonly Block[], map: InstMap, after: Block): Block[] {
  const copies: Block[] = [];
  let previous = after;
  for (const block of blocks) {
    previous = ir.insertAfter(previous, ir.createBlock());
    map.set(block, previous);
    copies.push(previous);
  }
  const phis: Inst[] = [];
  for (let i = 0; i < blocks.length; i++) {
    cloneRecords(ir, blocks[i], copies[i], map);
    for (let inst = ir.first(blocks[i]); inst; inst = ir.next(inst)) {
      if (!map.has(inst)) {
        const copy = ir.append(copies[i], cloneInst(ir, inst, map));
        if (ir.op(copy) === Op.Phi) phis.push(inst);
      }
      cloneRecords(ir, inst, ir.last(copies[i]) || copies[i], map);
    }
  }
  // Only a phi can refer forward, provided that the blocks come after their dominators.
  for (const phi of phis) {
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      if (map.has(ir.operand(phi, i))) ir.setOperand(map.get(phi), i, map.get(ir.operand(phi, i)));
    }
  }
  return copies;
}

/** A copy of one instruction in no list, with mapped operands. It is added to `map`. */
export function cloneInst(ir: Ir, inst: Inst, map: InstMap): Inst {
  const copy = ir.copy(inst, map);
  map.set(inst, copy);
  if (!ir.uses.firstWeak(inst)) return copy;
  ir.decorations.copy(inst, copy);
  if (ir.op(inst) === Op.Variable) copyName(ir, inst, copy);
  return copy;
}

/** Gives `anchor` copies of the debug records that follow `original`. */
export function cloneRecords(ir: Ir, original: Inst, anchor: Inst, map: InstMap): void {
  if (ir.debug.records.isEmpty) return;
  for (const record of ir.debug.records.after(original)) {
    if (ir.isErased(record) || debugOpOf(ir, record) === DebugOp.DebugFunctionDefinition) continue;
    ir.debug.records.add(anchor, ir.copy(record, map));
  }
}

function copyName(ir: Ir, from: Inst, to: Inst): void {
  let name: Inst = NONE;
  for (let use = ir.uses.firstWeak(from); use && !name; use = ir.uses.next(use)) {
    if (ir.op(ir.uses.user(use)) === Op.Name) name = ir.copy(ir.uses.user(use));
  }
  if (!name) return;
  ir.setOperand(name, OpName.Target, to);
  ir.append(Section.Names, name);
}
