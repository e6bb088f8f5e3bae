import { cfgOf } from "../../analysis/cfg.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, borrowSet } from "../../ir/tables.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import { OpCompositeExtract, OpCompositeInsert, OpExtInst, OpVectorShuffle } from "../../spirv/operand-names.js";
import { forgetValue } from "../debug/lost-values.js";
import { functionPass } from "../pass.js";

export const vectorDce = functionPass(
  {
    name: "vector-dce",
    summary: "Finds the parts of vectors and other composites that nothing reads, and stops computing them.",
  },
  (ir, fn) => new LiveParts(ir, fn).prune(false),
);

export const eliminateDeadInserts = functionPass(
  { name: "eliminate-dead-inserts", summary: "Removes insertions into parts of composites that nothing reads." },
  (ir, fn) => new LiveParts(ir, fn).prune(true),
);

/** A set of parts has a bit for each of the first 30, and one that the others share. A scalar is its part 0. */
const SHARED_PART = 30;
const ALL_PARTS = 0x7fffffff;

function partBit(index: number): number {
  return 1 << Math.min(index, SHARED_PART);
}

/** Which top-level parts of each value are read: a backward data flow from the instructions that read everything. */
export class LiveParts {
  private readonly live = borrowMap<number>();
  /** Instructions that have passed their live parts on, and must again if those grow. */
  private readonly passedOn = borrowMap();
  private readonly pending: Inst[] = [];
  private readonly candidates: Inst[] = [];
  private readonly disowned = borrowSet();

  constructor(
    private readonly ir: Ir,
    fn: Fn,
  ) {
    const cfg = cfgOf(ir, fn);
    for (const block of cfg.blocks) {
      if (!cfg.isReachable(block)) for (const inst of ir.children(block)) this.readOperands(inst, ALL_PARTS);
    }
    for (let i = cfg.order.length - 1; i >= 0; i--) {
      for (let inst = ir.last(cfg.order[i]); inst; inst = ir.prev(inst)) {
        if (!this.isPartwise(inst)) this.readOperands(inst, ALL_PARTS);
        else {
          if (ir.op(inst) >= Op.VectorShuffle && ir.op(inst) <= Op.CompositeInsert) this.candidates.push(inst);
          this.passOn(inst);
        }
      }
    }
    for (let inst = this.pending.pop(); inst; inst = this.pending.pop()) this.passOn(inst);
  }

  /** A bit for each part of a value that is read. */
  of(value: Inst): number {
    return this.live.get(value);
  }

  /** Cuts the uses that only dead parts have, which leaves whole instructions for dead-code elimination. */
  prune(insertsOnly: boolean): void {
    const { ir } = this;
    for (const inst of this.candidates) {
      const op = ir.op(inst);
      const live = this.live.get(inst);
      if (op === Op.CompositeInsert && !(live & partBit(ir.literal(inst, OpCompositeInsert.Indexes)))) {
        if (ir.hasUnknownWords) continue;
        this.disown(inst);
        ir.replace(inst, ir.operand(inst, OpCompositeInsert.Composite));
      } else if (!insertsOnly && op !== Op.CompositeExtract && live !== 0) this.dropDeadOperands(inst);
    }
  }

  private dropDeadOperands(inst: Inst): void {
    const { ir } = this;
    const live = this.live.get(inst);
    const count = ir.op(inst) === Op.CompositeConstruct ? ir.operandCount(inst) : 2;
    let liveOperand: Inst = NONE;
    const dead: number[] = [];
    for (let i = 0; i < count; i++) {
      if (this.partsOfOperand(inst, i, live) === 0) dead.push(i);
      else liveOperand = ir.operand(inst, i);
    }
    for (const i of dead) {
      const operand = ir.operand(inst, i);
      const type = ir.typeOf(operand);
      // What others read stays anyway, and an OpUndef would only add words.
      if (!ir.blockOf(operand) || this.live.get(operand) !== 0 || ir.op(operand) === Op.Undef) continue;
      const hasStandIn = ir.typeOf(liveOperand) === type;
      if (!hasStandIn && !mayPass(ir, type, Passage.Undef)) continue;
      this.disown(inst);
      ir.setOperand(inst, i, hasStandIn ? liveOperand : ir.constants.undef(type));
    }
  }

  /** The dead parts of a value are about to change, and with them those of the values that are made from it. */
  private disown(changed: Inst): void {
    const { ir } = this;
    const values = ir.debug.none && this.disowned.add(changed) ? [changed] : [];
    for (const value of values) {
      forgetValue(ir, value);
      for (const user of ir.uses.users(value))
        if (this.hasDeadParts(user) && this.disowned.add(user)) values.push(user);
    }
  }

  private hasDeadParts(inst: Inst): boolean {
    const count = this.ir.types.partCount(this.ir.typeOf(inst)) || 1;
    const all = count > SHARED_PART ? ALL_PARTS : partBit(count) - 1;
    return this.isPartwise(inst) && (this.live.get(inst) & all) !== all;
  }

  private passOn(inst: Inst): void {
    const { ir } = this;
    const live = this.live.get(inst);
    this.passedOn.add(inst);
    if (live === 0) return;
    for (let i = 0; i < ir.operandCount(inst); i++) {
      if (ir.isIdOperand(inst, i)) this.read(ir.operand(inst, i), this.partsOfOperand(inst, i, live));
    }
  }

  /** The parts of one operand that the live parts of a result depend on. */
  private partsOfOperand(inst: Inst, index: number, live: number): number {
    const { ir } = this;
    const { types } = ir;
    const operandType = ir.typeOf(ir.operand(inst, index));
    switch (ir.op(inst)) {
      case Op.CompositeExtract:
        return partBit(ir.literal(inst, OpCompositeExtract.Indexes));
      case Op.CompositeInsert: {
        const part = ir.literal(inst, OpCompositeInsert.Indexes);
        if (index === 0) return live & partBit(part) ? ALL_PARTS : 0;
        return ir.operandCount(inst) === 3 && part < SHARED_PART ? live & ~partBit(part) : live;
      }
      case Op.VectorShuffle: {
        const start = index === 0 ? 0 : types.lanes(ir.typeOf(ir.operand(inst, OpVectorShuffle.Vector1)));
        let parts = 0;
        for (let lane = 0; lane < ir.operandCount(inst) - 2; lane++) {
          const component = ir.literal(inst, 2 + lane) - start;
          if (live & partBit(lane) && component >= 0 && component < types.lanes(operandType))
            parts |= partBit(component);
        }
        return parts;
      }
      case Op.CompositeConstruct: {
        if (!types.isVector(ir.typeOf(inst))) return live & partBit(index) ? ALL_PARTS : 0;
        let start = 0;
        for (let i = 0; i < index; i++) start += types.lanes(ir.typeOf(ir.operand(inst, i)));
        return (live >> start) & (partBit(types.lanes(operandType)) - 1);
      }
      case Op.Phi:
      case Op.CopyObject:
        return live;
      default:
        return types.lanes(operandType) > 1 && types.lanes(operandType) === types.lanes(ir.typeOf(inst))
          ? live
          : ALL_PARTS;
    }
  }

  private readOperands(inst: Inst, parts: number): void {
    const { ir } = this;
    for (let i = 0; i < ir.operandCount(inst); i++) if (ir.isIdOperand(inst, i)) this.read(ir.operand(inst, i), parts);
  }

  private read(value: Inst, parts: number): void {
    const before = this.live.get(value);
    if ((parts & ~before) === 0) return;
    this.live.set(value, before | parts);
    if (!this.passedOn.has(value)) return;
    this.passedOn.delete(value);
    this.pending.push(value);
  }

  /** Whether each part of the result depends only on certain parts of the operands, and nothing else does. */
  private isPartwise(inst: Inst): boolean {
    const { ir } = this;
    const op = ir.op(inst);
    switch (op) {
      case Op.CompositeExtract:
      case Op.Phi:
      case Op.CopyObject:
        return true;
      case Op.CompositeInsert:
        return ir.types.partCount(ir.typeOf(inst)) > 0;
      case Op.VectorShuffle:
      case Op.CompositeConstruct:
        for (let i = 0; i < ir.operandCount(inst) && ir.isIdOperand(inst, i); i++) {
          if (ir.op(ir.typeOf(ir.operand(inst, i))) === Op.TypeVectorIdEXT) return false;
        }
        return ir.types.partCount(ir.typeOf(inst)) > 0;
      case Op.ExtInst:
        return ir.syntax.extSetOf(inst) === ExtSet.Glsl && isComponentwiseGlsl(ir.literal(inst, OpExtInst.Instruction));
      default:
        return isComponentwise(op);
    }
  }
}

/** Integer divisions and conversions to integers are left out: an undefined operand could make their behaviour so. */
function isComponentwise(op: Op): boolean {
  if (op >= Op.ConvertSToF && op <= Op.QuantizeToF16) return true;
  if (op >= Op.Bitcast && op <= Op.FMul) return true;
  return op === Op.FDiv || (op >= Op.FRem && op <= Op.VectorTimesScalar) || (op >= Op.IsNan && op <= Op.BitCount);
}

function isComponentwiseGlsl(instruction: Glsl): boolean {
  if (instruction <= Glsl.InverseSqrt || (instruction >= Glsl.FMin && instruction <= Glsl.Fma)) return true;
  return instruction >= Glsl.NMin && instruction <= Glsl.NClamp;
}
