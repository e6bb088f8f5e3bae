import { type FloatFormat, isDenormal } from "../../eval/float-formats.js";
import { type Inst, NONE } from "../../ir/handles.js";

/** The operations that a driver is left with once it has taken `normalize`, `exp` and the like apart. */
export enum Kind {
  Leaf,
  Constant,
  /** One component of a vector. */
  Lane,
  Add,
  Multiply,
  Negate,
  Reciprocal,
  Dot,
  Sqrt,
  InverseSqrt,
  Exp2,
  Log2,
  /** Clamps to between 0 and 1. */
  Saturate,
}

/** How often a value changes. */
export enum Rank {
  Constant,
  /** It is the same throughout a draw or dispatch. */
  Uniform,
  Varying,
}

/** Float arithmetic on scalars and vectors, outside the module. A scalar stands for itself in every lane. */
export interface Formula {
  readonly id: number;
  readonly kind: Kind;
  readonly operands: readonly Formula[];
  readonly lanes: number;
  readonly rank: Rank;
  /** Which component a Lane takes, and how many a Dot adds up. */
  readonly index: number;
  /** The lanes of a constant. */
  readonly values: readonly number[];
  /** The instruction that computes it already, or NONE. */
  inst: Inst;
  /** For pricing: when it was last met, how many users it had then, and how many of them fuse it. */
  mark: number;
  uses: number;
  fusions: number;
}

/** Keys hold the ids of two operands. */
const ID_BOUND = 2 ** 20;
const NOTHING: readonly never[] = [];

/** Makes formulas, with constants folded. Equal formulas are the same object. */
export class Formulas {
  private readonly operations = new Map<number, Formula>();
  private readonly constants = new Map<number | string, Formula>();
  private count = 0;

  constructor(private readonly format: FloatFormat) {}

  leaf(inst: Inst, lanes: number, rank: Rank): Formula {
    const leaf = this.operations.get(-inst) ?? this.create(Kind.Leaf, NOTHING, lanes, rank, 0, NOTHING);
    this.operations.set(-inst, leaf);
    leaf.inst = inst;
    return leaf;
  }

  /** A value that is out of range becomes NaN, and a formula that holds one is never used. */
  constant(...exact: readonly number[]): Formula {
    const { format } = this;
    const lanes = exact.every((value) => value === exact[0]) ? exact.slice(0, 1) : exact;
    const values = lanes.map((value) => {
      const rounded = format.round(value);
      return Number.isFinite(rounded) && (value === 0 || (rounded !== 0 && !isDenormal(format, rounded)))
        ? rounded
        : NaN;
    });
    const key = values.length === 1 ? values[0] : values.join();
    const known =
      this.constants.get(key) ?? this.create(Kind.Constant, NOTHING, values.length, Rank.Constant, 0, values);
    this.constants.set(key, known);
    return known;
  }

  add(a: Formula, b: Formula): Formula {
    if (isConstant(a) && isConstant(b)) return this.constant(...combine(a.values, b.values, (x, y) => x + y));
    return is(a, 0) ? b : is(b, 0) ? a : this.make(Kind.Add, [a, b]);
  }

  subtract(a: Formula, b: Formula): Formula {
    return this.add(a, this.negate(b));
  }

  multiply(a: Formula, b: Formula): Formula {
    if (isConstant(a) && isConstant(b)) return this.constant(...combine(a.values, b.values, multiplyInRange));
    if (isConstant(a)) return this.multiply(b, a);
    return is(b, 1) ? a : is(b, 0) ? b : is(b, -1) ? this.negate(a) : this.make(Kind.Multiply, [a, b]);
  }

  negate(a: Formula): Formula {
    if (isConstant(a)) return this.constant(...a.values.map((x) => -x));
    return a.kind === Kind.Negate ? a.operands[0] : this.make(Kind.Negate, [a]);
  }

  reciprocal(a: Formula): Formula {
    if (isConstant(a)) return this.constant(...a.values.map((x) => 1 / x));
    if (a.kind === Kind.Sqrt) return this.make(Kind.InverseSqrt, a.operands);
    return a.kind === Kind.Reciprocal ? a.operands[0] : this.make(Kind.Reciprocal, [a]);
  }

  lane(vector: Formula, index: number): Formula {
    if (vector.lanes === 1) return vector;
    return isConstant(vector) ? this.constant(vector.values[index]) : this.make(Kind.Lane, [vector], index);
  }

  /** An operation like `model` on other operands. */
  remake(model: Formula, operands: readonly Formula[]): Formula {
    const [a, b] = operands;
    switch (model.kind) {
      case Kind.Add:
        return this.add(a, b);
      case Kind.Multiply:
        return this.multiply(a, b);
      case Kind.Negate:
        return this.negate(a);
      case Kind.Reciprocal:
        return this.reciprocal(a);
      case Kind.Lane:
        return this.lane(a, model.index);
      default:
        return this.make(model.kind, operands, model.index);
    }
  }

  make(kind: Kind, operands: readonly Formula[], index = 0): Formula {
    const [a, b = a] = operands;
    const isSwapped = a.id > b.id;
    const key = kind + 16 * (index + 32 * (isSwapped ? b.id + ID_BOUND * a.id : a.id + ID_BOUND * b.id));
    const known = this.operations.get(key);
    if (known) return known;
    const lanes = kind === Kind.Lane || kind === Kind.Dot ? 1 : Math.max(a.lanes, b.lanes);
    const made = this.create(kind, operands, lanes, Math.max(a.rank, b.rank, Rank.Uniform), index, NOTHING);
    this.operations.set(key, made);
    return made;
  }

  private create(
    kind: Kind,
    operands: readonly Formula[],
    lanes: number,
    rank: Rank,
    index: number,
    values: readonly number[],
  ): Formula {
    return { id: this.count++, kind, operands, lanes, rank, index, values, inst: NONE, mark: 0, uses: 0, fusions: 0 };
  }
}

export function isConstant(formula: Formula): boolean {
  return formula.kind === Kind.Constant;
}

/** Whether a formula is this number in every lane. */
export function is(formula: Formula, value: number): boolean {
  return formula.values.length === 1 && formula.values[0] === value;
}

export function withoutSign(formula: Formula): Formula {
  return formula.kind === Kind.Negate ? formula.operands[0] : formula;
}

function combine(a: readonly number[], b: readonly number[], operation: (x: number, y: number) => number): number[] {
  return (a.length > b.length ? a : b).map((_, lane) => operation(a[lane % a.length], b[lane % b.length]));
}

/** A product of doubles can vanish before `constant` sees it. */
function multiplyInRange(x: number, y: number): number {
  return x * y === 0 && x !== 0 && y !== 0 ? NaN : x * y;
}
