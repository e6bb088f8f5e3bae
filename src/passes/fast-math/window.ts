import { floatFormat } from "../../eval/float-formats.js";
import { constantValue, type Lane } from "../../eval/value.js";
import { glslOf } from "../../ir/glsl.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { Binary, OpVectorShuffle } from "../../spirv/operand-names.js";
import { repeatedScalar } from "../values/splats.js";
import { MAX_LANES } from "../values/vectors.js";
import { type Formula, Formulas, Kind, Rank } from "./formula.js";
import type { Freedom } from "./freedom.js";
import { argumentsOf } from "./instructions.js";

/** `lanes` is that of the first operand's type. */
type Reading = (f: Formulas, operands: readonly Formula[], lanes: number) => Formula;

const squared = (f: Formulas, vector: Formula, lanes: number): Formula =>
  lanes > 1 ? f.make(Kind.Dot, [vector, vector], lanes) : f.multiply(vector, vector);
const plain =
  (kind: Kind): Reading =>
  (f, operands) =>
    f.make(kind, operands);

function smoothStep(f: Formulas, [low, high, x]: readonly Formula[]): Formula {
  const t = f.make(Kind.Saturate, [f.multiply(f.subtract(x, low), f.reciprocal(f.subtract(high, low)))]);
  return f.multiply(t, f.multiply(t, f.add(f.multiply(t, f.constant(-2)), f.constant(3))));
}

const CORE_READINGS: Partial<Record<Op, Reading>> = {
  [Op.FAdd]: (f, [a, b]) => f.add(a, b),
  [Op.FSub]: (f, [a, b]) => f.subtract(a, b),
  [Op.FNegate]: (f, [a]) => f.negate(a),
  [Op.FMul]: (f, [a, b]) => f.multiply(a, b),
  [Op.VectorTimesScalar]: (f, [a, b]) => f.multiply(a, b),
  [Op.FDiv]: (f, [a, b]) => f.multiply(a, f.reciprocal(b)),
  [Op.Dot]: (f, operands, lanes) => f.make(Kind.Dot, operands, lanes),
};

/** As drivers expand them. */
const GLSL_READINGS: Partial<Record<Glsl, Reading>> = {
  [Glsl.Sqrt]: plain(Kind.Sqrt),
  [Glsl.InverseSqrt]: plain(Kind.InverseSqrt),
  [Glsl.Exp]: (f, [x]) => f.make(Kind.Exp2, [f.multiply(x, f.constant(Math.LOG2E))]),
  [Glsl.Log]: (f, [x]) => f.multiply(f.make(Kind.Log2, [x]), f.constant(Math.LN2)),
  [Glsl.Radians]: (f, [x]) => f.multiply(x, f.constant(Math.PI / 180)),
  [Glsl.Degrees]: (f, [x]) => f.multiply(x, f.constant(180 / Math.PI)),
  [Glsl.SmoothStep]: smoothStep,
  [Glsl.Length]: (f, [v], lanes) => f.make(Kind.Sqrt, [squared(f, v, lanes)]),
  [Glsl.Normalize]: (f, [v], lanes) => f.multiply(v, f.make(Kind.InverseSqrt, [squared(f, v, lanes)])),
};

export function readingOf(ir: Ir, inst: Inst): Reading | undefined {
  const instruction = glslOf(ir, inst);
  const reading = instruction === undefined ? CORE_READINGS[ir.op(inst)] : GLSL_READINGS[instruction];
  // The same opcodes work on cooperative matrices.
  const scalar = reading && ir.types.scalarOf(ir.typeOf(inst));
  const isPlain =
    scalar && ir.types.isFloat(scalar) && ir.types.lanes(ir.typeOf(argumentsOf(ir, inst)[0])) <= MAX_LANES;
  return isPlain ? reading : undefined;
}

/** A window is no deeper and no larger than this, which keeps the cost of each instruction constant. */
const MAX_DEPTH = 6;
const MAX_OPENED = 24;
const MAX_USERS_SEEN = 16;

/** An instruction as a formula of the values some way before it. */
export class Window {
  readonly formulas: Formulas;
  readonly result: Formula;
  /** The instructions that the formula stands for. */
  readonly opened = new Map<Inst, Formula>();
  private readonly divisors: Inst[] = [];
  private openedCount = 0;

  constructor(
    private readonly ir: Ir,
    private readonly root: Inst,
    private readonly freedom: Freedom,
  ) {
    this.formulas = new Formulas(floatFormat(ir.types.width(ir.typeOf(root))));
    this.result = this.read(root, 0);
  }

  isUsedOutside(inst: Inst): boolean {
    const { uses } = this.ir;
    for (let use = uses.first(inst); use; use = uses.next(use)) if (!this.opened.has(uses.user(use))) return true;
    return false;
  }

  /** What has to be computed whatever becomes of the root. Drivers share the reciprocal of a divisor. */
  needed(): Formula[] {
    const needed = [...this.opened].filter(([inst]) => inst !== this.root && this.isUsedOutside(inst));
    const divisors = this.divisors.filter((divisor) => this.dividesOutside(divisor));
    return [
      ...needed.map(([, formula]) => formula),
      ...divisors.map((each) => this.formulas.reciprocal(this.read(each, MAX_DEPTH))),
    ];
  }

  private dividesOutside(divisor: Inst): boolean {
    const { ir } = this;
    for (let use = ir.uses.first(divisor), seen = 0; use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      const divides = ir.op(user) === Op.FDiv && ir.uses.index(use) === Binary.Right;
      if (++seen > MAX_USERS_SEEN || (!this.opened.has(user) && (divides || repeatedScalar(ir, user)))) return true;
    }
    return false;
  }

  private read(inst: Inst, depth: number): Formula {
    const { ir, formulas } = this;
    const known = this.opened.get(inst) ?? this.readConstant(inst);
    if (known) return known;
    const scalar = repeatedScalar(ir, inst);
    const reading = depth < MAX_DEPTH && this.openedCount < MAX_OPENED ? readingOf(ir, inst) : undefined;
    const opens = reading && this.freedom.mayAbsorb(this.root, inst) && !this.freedom.isBrittle(inst, this.root);
    if (!scalar && !opens) return this.readLeaf(inst);
    this.openedCount++;
    const operands = argumentsOf(ir, inst);
    const formula = reading
      ? reading(
          formulas,
          operands.map((operand) => this.read(operand, depth + 1)),
          ir.types.lanes(ir.typeOf(operands[0])),
        )
      : this.read(scalar, depth);
    if (ir.op(inst) === Op.FDiv) this.divisors.push(operands[1], repeatedScalar(ir, operands[1]) || operands[1]);
    if (formula.lanes === ir.types.lanes(ir.typeOf(inst))) formula.inst ||= inst;
    this.opened.set(inst, formula);
    return formula;
  }

  private readConstant(inst: Inst): Formula | undefined {
    const { ir } = this;
    if (!ir.constants.isKnown(inst)) return undefined;
    const { decode } = floatFormat(ir.types.width(ir.typeOf(inst)));
    return this.formulas.constant(...([constantValue(ir, inst)].flat() as Lane[]).map(decode));
  }

  /** A swizzle such as `.xxxx` is a scalar. */
  private readLeaf(inst: Inst): Formula {
    const { ir, formulas } = this;
    const leaf = (value: Inst): Formula => {
      const rank = this.freedom.isUniform(value) ? Rank.Uniform : Rank.Varying;
      return formulas.leaf(value, ir.types.lanes(ir.typeOf(value)), rank);
    };
    if (ir.op(inst) !== Op.VectorShuffle) return leaf(inst);
    const [lane, ...others] = ir.operands(inst, OpVectorShuffle.Components);
    const vector = ir.operand(inst, OpVectorShuffle.Vector1);
    const isRepeated = lane >= 0 && lane < ir.types.lanes(ir.typeOf(vector)) && others.every((other) => other === lane);
    return isRepeated ? formulas.lane(leaf(vector), lane) : leaf(inst);
  }
}
