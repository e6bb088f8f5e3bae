import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpTypeVector, OpVectorShuffle } from "../../spirv/operand-names.js";
import type { Editor, Outcome } from "./editor.js";
import { Lanes, movesLanes, privateCost, SCALAR } from "./vector-lanes.js";

/** Costs are words, plus one for each instruction. This is the cost of an instruction before its operands. */
const BASE_COST = 4;
const IMPOSSIBLE = 1 << 20;
/** Longer vectors are left alone: a piece of one may have a length for which the module has no capability. */
export const MAX_LANES = 4;

/**
 * Rebuilds a tree of shuffles, constructions, insertions and extractions in the cheapest form that gives the same
 * components: one of its sources, a constant, one insertion, one shuffle, or a construction from pieces.
 * An undefined lane stays so: shipped shaders write out lanes that they never set, and rely on the zero that drivers give.
 */
export class VectorRebuilder {
  private readonly lanes: Lanes;
  private root: Inst = NONE;
  private type: Inst = NONE;

  constructor(
    private readonly ir: Ir,
    private readonly editor: Editor,
  ) {
    this.lanes = new Lanes(ir);
  }

  simplify(root: Inst): Outcome {
    const { ir, lanes } = this;
    this.root = root;
    this.type = ir.typeOf(root);
    if (ir.types.lanes(this.type) > MAX_LANES || !movesLanes(ir, root)) return NONE;
    lanes.trace(root, true);
    const existing = this.asConstant() || this.wholeVectorAt(0, lanes.count);
    if (existing) return existing;
    const isTree = this.hasMovingOperand();
    if (!isTree && ir.op(root) !== Op.VectorShuffle) return NONE;

    const budget = privateCost(ir, root);
    const deepCost = this.cheapestCost();
    // At equal cost a shuffle still skips a shared one, which dies once all its users have.
    const bypasses = deepCost === budget && ir.op(root) === Op.VectorShuffle && this.bypassesOperands();
    if (!isTree) return deepCost < budget || bypasses ? this.build(deepCost) : NONE;
    lanes.trace(root, false);
    const shared = this.wholeVectorAt(0, lanes.count);
    if (shared) return shared;
    const shallowCost = this.cheapestCost();
    if (shallowCost < budget && shallowCost < deepCost) return this.build(shallowCost);
    if (deepCost >= budget && !bypasses) return NONE;
    lanes.trace(root, true);
    return this.build(deepCost);
  }

  private hasMovingOperand(): boolean {
    const { ir, root } = this;
    for (let i = 0; i < ir.operandCount(root) && ir.isIdOperand(root, i); i++) {
      if (movesLanes(ir, ir.operand(root, i))) return true;
    }
    return false;
  }

  /** Whether the shuffle has an operand that it need not have. */
  private bypassesOperands(): boolean {
    return (
      !this.isSource(this.ir.operand(this.root, OpVectorShuffle.Vector1)) ||
      !this.isSource(this.ir.operand(this.root, OpVectorShuffle.Vector2))
    );
  }

  private isSource(vector: Inst): boolean {
    for (let lane = 0; lane < this.lanes.count; lane++) if (this.lanes.sources[lane] === vector) return true;
    return this.ir.op(vector) === Op.Undef;
  }

  private cheapestCost(): number {
    const cost = Math.min(this.insertCost(), this.shuffleCost());
    return Math.min(cost, this.constructCost(cost));
  }

  private build(cost: number): Outcome {
    if (cost === this.insertCost()) return this.buildInsert();
    return cost === this.shuffleCost() ? this.buildShuffle() : this.buildConstruct();
  }

  private asConstant(): Inst {
    const { ir, lanes, type } = this;
    let [constant, undefinedLanes] = [0, 0];
    for (let lane = 0; lane < lanes.count; lane++) {
      if (lanes.isConstant(lane)) constant++;
      else if (!lanes.sources[lane]) undefinedLanes++;
    }
    if (undefinedLanes === lanes.count) return ir.constants.undef(type);
    return constant === lanes.count ? this.gatherConstants(0) : NONE;
  }

  /** A constant that agrees with every constant lane, and repeats the lane `filler` elsewhere. */
  private gatherConstants(filler: number): Inst {
    const parts: Inst[] = [];
    for (let lane = 0; lane < this.lanes.count; lane++)
      parts.push(this.scalarAt(this.lanes.isConstant(lane) ? lane : filler));
    return this.ir.constants.composite(this.type, parts);
  }

  /** The vector that is exactly the lanes from `start` to `end`, or NONE. */
  private wholeVectorAt(start: number, end: number, except = -1): Inst {
    const { sources, indices } = this.lanes;
    let vector: Inst = NONE;
    for (let lane = start; lane < end; lane++) {
      if (lane === except) continue;
      if (!sources[lane] || indices[lane] !== lane - start || (vector && sources[lane] !== vector)) return NONE;
      vector = sources[lane];
    }
    return this.ir.types.lanes(this.ir.typeOf(vector)) === end - start ? vector : NONE;
  }

  /** The lane that must be inserted into an existing vector to give all of them, or -1. */
  private insertedLane(): number {
    const { sources, indices, count } = this.lanes;
    for (let lane = 0; lane < count; lane++) {
      if (sources[lane] && indices[lane] === SCALAR && this.wholeVectorAt(0, count, lane)) return lane;
    }
    return -1;
  }

  private insertCost(): number {
    return this.insertedLane() < 0 ? IMPOSSIBLE : BASE_COST + 3;
  }

  private buildInsert(): Outcome {
    const lane = this.insertedLane();
    const operands = [this.lanes.sources[lane], this.wholeVectorAt(0, this.lanes.count, lane), lane];
    return this.editor.rewrite(this.root, Op.CompositeInsert, operands);
  }

  /** Constant scalars can be gathered into one vector, which then counts as a source. */
  private shuffleCost(): number {
    const { sources, indices, count } = this.lanes;
    let first: Inst = NONE;
    let second: Inst = NONE;
    let gathers = false;
    let hasUndefined = false;
    for (let lane = 0; lane < count; lane++) {
      const source = sources[lane];
      hasUndefined ||= !source;
      if (!source || source === first || source === second) continue;
      if (indices[lane] === SCALAR) {
        if (!this.lanes.isConstant(lane)) return IMPOSSIBLE;
        gathers = true;
      } else if (second) return IMPOSSIBLE;
      else if (first) second = source;
      else first = source;
    }
    if (Number(first !== NONE) + Number(second !== NONE) + Number(gathers) + Number(hasUndefined) > 2)
      return IMPOSSIBLE;
    return BASE_COST + 2 + count + (gathers ? 3 + count : 0);
  }

  private buildShuffle(): Outcome {
    const { ir, lanes } = this;
    const vectors: Inst[] = [];
    const components: number[] = [];
    let gathered: Inst = NONE;
    for (let lane = 0; lane < lanes.count; lane++) {
      let [source, index] = [lanes.sources[lane], lanes.indices[lane]];
      if (!source) [source, index] = [ir.constants.undef(this.type), lane];
      else if (index === SCALAR) {
        gathered ||= this.gatherConstants(lane);
        [source, index] = [gathered, lane];
      }
      if (!vectors.includes(source)) vectors.push(source);
      components.push(source === vectors[0] ? index : ir.types.lanes(ir.typeOf(vectors[0])) + index);
    }
    return this.editor.rewrite(this.root, Op.VectorShuffle, [vectors[0], vectors[1] ?? vectors[0], ...components]);
  }

  /** Where the piece that begins at a lane ends: it takes in the following lanes of the same vector. */
  private pieceEnd(start: number): number {
    const { sources, indices, count } = this.lanes;
    if (this.isAtHand(start)) return start + 1;
    const whole = start + this.ir.types.lanes(this.ir.typeOf(sources[start]));
    if (whole <= count && this.wholeVectorAt(start, whole)) return whole;
    let end = start + 1;
    while (end < count && sources[end] === sources[start] && indices[end] !== SCALAR) end++;
    return end;
  }

  /** Whether a lane is available as a scalar without a new instruction. */
  private isAtHand(lane: number): boolean {
    return !this.lanes.sources[lane] || this.lanes.indices[lane] === SCALAR || this.lanes.isConstant(lane);
  }

  /** It stops counting at `limit`. */
  private constructCost(limit: number): number {
    let cost = BASE_COST;
    for (let start = 0, end = 0; start < this.lanes.count && cost < limit; start = end) {
      end = this.pieceEnd(start);
      cost++;
      if (this.isAtHand(start)) continue;
      if (end - start === 1) cost += BASE_COST + 2;
      else if (!this.wholeVectorAt(start, end)) {
        cost += BASE_COST + 2 + (end - start);
        // A piece of a new length may need a new type as well.
        if (cost < limit) cost += this.typeCost(end - start);
      }
    }
    return cost;
  }

  private typeCost(count: number): number {
    return this.ir.findInterned(Op.TypeVector, NONE, [this.ir.operand(this.type, OpTypeVector.ComponentType), count])
      ? 0
      : 4;
  }

  private buildConstruct(): Outcome {
    const { ir, lanes, editor, root } = this;
    const pieces: Inst[] = [];
    for (let start = 0, end = 0; start < lanes.count; start = end) {
      end = this.pieceEnd(start);
      const source = lanes.sources[start];
      const type = ir.types.vector(ir.operand(this.type, OpTypeVector.ComponentType), end - start);
      const components = lanes.indices.slice(start, end);
      if (this.isAtHand(start)) pieces.push(this.scalarAt(start));
      else if (end - start === 1)
        pieces.push(editor.emitBefore(root, Op.CompositeExtract, type, [source, ...components]));
      else
        pieces.push(
          this.wholeVectorAt(start, end) ||
            editor.emitBefore(root, Op.VectorShuffle, type, [source, source, ...components]),
        );
    }
    return editor.rewrite(root, Op.CompositeConstruct, pieces);
  }

  /** A lane that is at hand. */
  private scalarAt(lane: number): Inst {
    const { sources, indices } = this.lanes;
    if (sources[lane])
      return indices[lane] === SCALAR ? sources[lane] : this.ir.constants.part(sources[lane], indices[lane]);
    return this.ir.constants.undef(this.ir.operand(this.type, OpTypeVector.ComponentType));
  }
}
