import { type Inst, Role, Section, type Use } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { hashStep } from "../../spirv/random.js";

/** A 64-bit running hash, as two independent halves. */
export class Digest {
  private low = 1;
  private high = 2;

  add(word: number): void {
    this.low = hashStep(this.low, word);
    const mixed = Math.imul(this.high + word, 0x85ebca6b);
    this.high = mixed ^ (mixed >>> 13);
  }

  toString(): string {
    return [this.high, this.low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

let ranks = new Int32Array(0);

/**
 * Equal for two modules that no pass can tell apart. Equal bytes would not do: what a pass makes of a module also
 * depends on the order of its use lists and of its handles. So this hashes both, and ignores only the gaps that erased
 * instructions leave among the handles.
 */
export function fingerprint(ir: Ir): string {
  const bound = ir.handleBound;
  if (ranks.length < bound) ranks = new Int32Array(2 * bound);
  for (let inst = 1 as Inst, rank = 0; inst < bound; inst++) ranks[inst] = ir.isErased(inst) ? 0 : ++rank;

  const digest = new Digest();
  digest.add(ir.header.version);
  digest.add(ir.header.bound);
  digest.add(Number(ir.debug.isLifted));
  for (let inst = (Section.Hidden + 1) as Inst; inst < bound; inst++) if (ranks[inst]) addInst(digest, ir, inst);
  return digest.toString();
}

function addInst(digest: Digest, ir: Ir, inst: Inst): void {
  const count = ir.operandCount(inst);
  digest.add((count << 16) | ir.op(inst));
  digest.add(ir.inputId(inst));
  digest.add(ranks[ir.typeOf(inst)]);
  digest.add(ranks[ir.parent(inst)]);
  digest.add(ranks[ir.next(inst)]);
  for (let i = 0; i < count; i++) {
    const operand = ir.operand(inst, i);
    digest.add(ir.operandRole(inst, i) === Role.Literal ? operand : ranks[operand]);
  }
  addUses(digest, ir, ir.uses.first(inst));
  addUses(digest, ir, ir.uses.firstWeak(inst));
  if (!ir.debug.isLifted) return;
  digest.add(ranks[ir.debug.locationOf(inst)]);
  for (const record of ir.debug.records.after(inst)) digest.add(ranks[record]);
}

function addUses(digest: Digest, ir: Ir, first: Use): void {
  if (!first || !ir.uses.next(first)) return;
  for (let use = first; use; use = ir.uses.next(use)) digest.add(ranks[ir.uses.user(use)] ^ (ir.uses.index(use) << 24));
}
