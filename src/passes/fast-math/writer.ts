import { floatFormat } from "../../eval/float-formats.js";
import { constantOf } from "../../eval/value.js";
import { Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import type { InstMap } from "../../ir/tables.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { type Formula, isConstant, Kind } from "./formula.js";

const FUNCTIONS: Partial<Record<Kind, Glsl>> = {
  [Kind.Sqrt]: Glsl.Sqrt,
  [Kind.InverseSqrt]: Glsl.InverseSqrt,
  [Kind.Exp2]: Glsl.Exp2,
  [Kind.Log2]: Glsl.Log2,
};

/**
 * Turns a formula into instructions. Each takes the place of the first dying instruction that follows its operands:
 * with all of them at the root, every operand would hold a register until then.
 */
export class Writer {
  private readonly scalar: Inst;
  /** In order, the last being the root. */
  private readonly places: readonly Inst[];
  /** For each new instruction, the index of its place. */
  private readonly placed = new Map<Inst, number>();

  constructor(
    private readonly ir: Ir,
    private readonly root: Inst,
    dying: readonly Inst[],
    /** Numbers that never fall along the root's block. */
    private readonly order: InstMap<number>,
  ) {
    this.scalar = ir.types.scalarOf(ir.typeOf(root));
    const earlier = dying.filter((inst) => ir.blockOf(inst) === ir.blockOf(root) && order.get(inst) < order.get(root));
    const distinct = new Map(earlier.map((inst) => [order.get(inst), inst]));
    this.places = [...[...distinct.values()].sort((a, b) => order.get(a) - order.get(b)), root];
  }

  write(formula: Formula, lanes = formula.lanes): Inst {
    const { ir } = this;
    if (isConstant(formula)) return this.constant(formula.values, lanes);
    formula.inst ||= this.operation(formula);
    if (formula.lanes === lanes) return formula.inst;
    return this.emit(
      Op.CompositeConstruct,
      ir.types.vector(this.scalar, lanes),
      new Array<Inst>(lanes).fill(formula.inst),
    );
  }

  private operation({ kind, operands, lanes, index }: Formula): Inst {
    const { ir } = this;
    const type = ir.types.vector(this.scalar, lanes);
    const all = (formulas: readonly Formula[], count = lanes): Inst[] =>
      formulas.map((each) => this.write(each, count));
    const glsl = (instruction: Glsl, values: readonly Inst[]): Inst =>
      this.emit(Op.ExtInst, type, values, [ir.features.requireImport("GLSL.std.450"), instruction, ...values]);
    /** The operands with one of a certain kind last, and that one's own operand in its place. */
    const around = (inner: Kind): Formula[] | undefined => {
      const side = operands.findLastIndex((each) => each.kind === inner && !each.inst && each.lanes === lanes);
      return side < 0 ? undefined : [operands[1 - side], operands[side].operands[0]];
    };
    switch (kind) {
      case Kind.Add: {
        const difference = around(Kind.Negate);
        return this.emit(difference ? Op.FSub : Op.FAdd, type, all(difference ?? operands));
      }
      case Kind.Multiply: {
        const [vector, scalar] = [...operands].sort((a, b) => b.lanes - a.lanes);
        if (scalar.lanes < lanes)
          return this.emit(Op.VectorTimesScalar, type, [this.write(vector), this.write(scalar)]);
        const quotient = around(Kind.Reciprocal);
        return this.emit(quotient ? Op.FDiv : Op.FMul, type, all(quotient ?? operands));
      }
      case Kind.Negate:
        return this.emit(Op.FNegate, type, all(operands));
      case Kind.Reciprocal:
        return this.emit(Op.FDiv, type, [this.constant([1], lanes), ...all(operands)]);
      case Kind.Dot:
        return this.emit(Op.Dot, type, all(operands, index));
      case Kind.Lane: {
        const vector = this.write(operands[0]);
        return this.emit(Op.CompositeExtract, type, [vector], [vector, index]);
      }
      case Kind.Saturate:
        return glsl(Glsl.FClamp, [...all(operands), this.constant([0], lanes), this.constant([1], lanes)]);
      default:
        return glsl(FUNCTIONS[kind] as Glsl, all(operands));
    }
  }

  private constant(values: readonly number[], lanes: number): Inst {
    const { ir, scalar } = this;
    const { encode } = floatFormat(ir.types.width(scalar));
    const bits = Array.from({ length: lanes }, (_, lane) => encode(values[lane % values.length]));
    return constantOf(ir, ir.types.vector(scalar, lanes), lanes > 1 ? bits : bits[0]);
  }

  private emit(op: Op, type: Inst, values: readonly Inst[], operands: readonly number[] = values): Inst {
    const { ir, order, places } = this;
    const last = places.length - 1;
    const firstAfter = (value: Inst): number => {
      if (ir.blockOf(value) !== ir.blockOf(this.root)) return 0;
      return (
        this.placed.get(value) ?? places.findIndex((place, at) => at === last || order.get(place) > order.get(value))
      );
    };
    const at = Math.max(...values.map(firstAfter));
    const inst = Builder.before(ir, places[at]).emit(op, type, operands);
    order.set(inst, order.get(places[at]));
    this.placed.set(inst, at);
    return inst;
  }
}
