import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpCompositeExtract, OpCompositeInsert, OpVectorShuffle } from "../../spirv/operand-names.js";
import { NO_COMPONENT } from "./aggregates.js";
import { isOnlyUsedBy } from "./editor.js";
import { isLiteralConstant } from "./folder.js";

/** The index of a lane whose source is a scalar. */
export const SCALAR = -1;
/** How many instructions deep a lane is followed. */
const MAX_DEPTH = 6;

/** Where each component of a vector comes from: a component of another vector, a scalar, or NONE if undefined. */
export class Lanes {
  readonly sources: Inst[] = [];
  readonly indices: number[] = [];
  count = 0;

  constructor(private readonly ir: Ir) {}

  /** Follows the components of `root` back through shuffles and the like: all, or only those that would die with it. */
  trace(root: Inst, throughShared: boolean): void {
    const { ir } = this;
    this.count = ir.types.lanes(ir.typeOf(root));
    for (let lane = 0; lane < this.count; lane++) {
      this.set(lane, root, lane);
      let isPrivate = true;
      for (let depth = 0; depth < MAX_DEPTH && isPrivate; depth++) {
        const user = this.sources[lane];
        this.stepBack(lane);
        const source = this.sources[lane];
        if (!movesLanes(ir, source)) break;
        isPrivate = throughShared || isOnlyUsedBy(ir, source, user);
      }
      if (ir.op(this.sources[lane]) === Op.Undef) this.sources[lane] = NONE;
    }
  }

  isConstant(lane: number): boolean {
    return isLiteralConstant(this.ir.op(this.sources[lane]));
  }

  private set(lane: number, source: Inst, index: number): void {
    this.sources[lane] = source;
    this.indices[lane] = index;
  }

  private stepBack(lane: number): void {
    const { ir } = this;
    const source = this.sources[lane];
    let index = this.indices[lane];
    switch (ir.op(source)) {
      case Op.CompositeExtract:
        this.set(
          lane,
          ir.operand(source, OpCompositeExtract.Composite),
          ir.literal(source, OpCompositeExtract.Indexes),
        );
        break;
      case Op.CompositeInsert:
        if (ir.literal(source, OpCompositeInsert.Indexes) === index)
          this.set(lane, ir.operand(source, OpCompositeInsert.Object), SCALAR);
        else this.set(lane, ir.operand(source, OpCompositeInsert.Composite), index);
        break;
      case Op.VectorShuffle: {
        const component = ir.literal(source, 2 + index);
        const split = ir.types.lanes(ir.typeOf(ir.operand(source, OpVectorShuffle.Vector1)));
        if (component === NO_COMPONENT) this.set(lane, NONE, SCALAR);
        else if (component < split) this.set(lane, ir.operand(source, OpVectorShuffle.Vector1), component);
        else this.set(lane, ir.operand(source, OpVectorShuffle.Vector2), component - split);
        break;
      }
      default:
        for (let i = 0; index >= 0 && i < ir.operandCount(source); i++) {
          const part = ir.operand(source, i);
          const width = ir.types.lanes(ir.typeOf(part));
          this.set(lane, part, width === 1 ? SCALAR : index);
          index -= width;
        }
    }
  }
}

/** Whether an instruction does nothing but move components between ordinary vectors and scalars. */
export function movesLanes(ir: Ir, inst: Inst): boolean {
  const { types } = ir;
  switch (ir.op(inst)) {
    case Op.CompositeExtract:
      return types.isVector(ir.typeOf(ir.operand(inst, OpCompositeExtract.Composite)));
    case Op.CompositeInsert:
      return types.isVector(ir.typeOf(inst));
    case Op.VectorShuffle:
    case Op.CompositeConstruct:
      for (let i = 0; i < ir.operandCount(inst) && ir.isIdOperand(inst, i); i++) {
        if (!types.isScalar(types.scalarOf(ir.typeOf(ir.operand(inst, i))))) return false;
      }
      return types.isVector(ir.typeOf(inst));
    default:
      return false;
  }
}

/** The words of `root`, and of the lane moves that die with it, plus one for each of those instructions. */
export function privateCost(ir: Ir, root: Inst, depth = 1): number {
  let cost = 4 + ir.operandCount(root);
  for (let i = 0; depth < MAX_DEPTH && i < ir.operandCount(root) && ir.isIdOperand(root, i); i++) {
    const operand = ir.operand(root, i);
    let isRepeat = false;
    for (let j = 0; j < i; j++) isRepeat ||= ir.operand(root, j) === operand;
    if (!isRepeat && movesLanes(ir, operand) && isOnlyUsedBy(ir, operand, root))
      cost += privateCost(ir, operand, depth + 1);
  }
  return cost;
}
