import { cfgOf } from "../../analysis/cfg.js";
import { Liberty } from "../../eval/float-modes.js";
import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { Binary, OpCompositeExtract } from "../../spirv/operand-names.js";
import { functionPass, type PassOptions } from "../pass.js";
import { Editor } from "../values/editor.js";
import { Freedom } from "./freedom.js";
import { replaceAndPrune } from "./instructions.js";
import { cornerSourceOf, type Size, sizeOf } from "./matrices.js";

export const reorderMatrixProducts = functionPass(
  {
    name: "reorder-matrix-products",
    summary:
      "Multiplies a vector by each matrix of a chain in turn, where that is cheaper than multiplying the matrices, " +
      "and drops the transposes on the way. It changes rounding.",
  },
  (ir, fn, { options }) => new Chains(ir, fn, options).run(),
);

const NEEDS = Liberty.AllowReassoc | Liberty.AllowTransform | Liberty.NotNaN | Liberty.NotInf | Liberty.NSZ;
/** Squaring a matrix again and again doubles its factors each time. */
const MAX_FACTORS = 12;

/** A product of a matrix and a vector, in either order. */
interface Application {
  readonly inst: Inst;
  /** The top left part of the matrix that counts. The vector is zero beyond it, and the result unread. */
  readonly part: Size;
  readonly decidesCoverage: boolean;
}

/**
 * No matrix has under two rows or columns, so for one vector the cheapest order is always to begin with the vector.
 * What is left to choose is whether a matrix that serves several users is worth computing. Matrices are visited after
 * their users, and each hands its applications on to its operands.
 */
class Chains {
  private readonly freedom: Freedom;
  private readonly editor: Editor;
  private readonly applications = new Map<Inst, Application[]>();
  private readonly factorCounts = borrowMap<number>();

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    options: PassOptions,
  ) {
    this.freedom = new Freedom(ir, fn, options, NEEDS);
    this.editor = new Editor(ir);
  }

  run(): void {
    const { ir, freedom } = this;
    const matrices: Inst[] = [];
    for (const block of cfgOf(ir, this.fn).order) {
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
        const isApplication = ir.op(inst) === Op.MatrixTimesVector || ir.op(inst) === Op.VectorTimesMatrix;
        if (isApplication && freedom.mayRewrite(inst)) {
          const part = sizeOf(ir, this.matrixOf(inst));
          this.note({ inst, part, decidesCoverage: freedom.decidesCoverage(inst) });
        } else if (ir.op(ir.typeOf(inst)) === Op.TypeMatrix && this.countFactors(inst)) matrices.push(inst);
      }
    }
    for (const matrix of matrices.reverse()) if (!ir.isErased(matrix)) this.visit(matrix);
  }

  /** Tells whether the matrix can be taken apart. */
  private countFactors(matrix: Inst): boolean {
    const operands = this.matricesIn(matrix);
    const count = operands.reduce((sum, operand) => sum + (this.factorCounts.get(operand) || 1), 1);
    if (operands.length > 0) this.factorCounts.set(matrix, Math.min(count, 2 * MAX_FACTORS));
    return operands.length > 0 && count < 2 * MAX_FACTORS;
  }

  private matricesIn(matrix: Inst): Inst[] {
    const { ir } = this;
    const op = ir.op(matrix);
    if (op === Op.MatrixTimesMatrix || op === Op.Transpose) return ir.operands(matrix);
    const source = op === Op.MatrixTimesScalar ? ir.operand(matrix, Binary.Left) : cornerSourceOf(ir, matrix);
    return source ? [source] : [];
  }

  private matrixOf(application: Inst): Inst {
    return this.ir.operand(application, this.ir.op(application) === Op.MatrixTimesVector ? Binary.Left : Binary.Right);
  }

  private note(application: Application): void {
    const matrix = this.matrixOf(application.inst);
    if (!this.applications.get(matrix)?.push(application)) this.applications.set(matrix, [application]);
  }

  private visit(matrix: Inst): void {
    const all = (this.applications.get(matrix) ?? []).filter(({ inst }) => this.freedom.mayAbsorb(inst, matrix));
    const [covering, others] = [true, false].map((kind) => all.filter((each) => each.decidesCoverage === kind));
    if (this.pays(matrix, covering, undefined)) for (const each of covering) this.split(each, matrix);
    if (this.ir.isErased(matrix) || others.length === 0) return;
    if (this.pays(matrix, others, this.columnsKept(matrix, others)))
      for (const each of others) this.split(each, matrix);
  }

  /** Counts products of scalars. The columns in `kept` are computed anyway. */
  private pays(matrix: Inst, applications: readonly Application[], kept: ReadonlySet<number> | undefined): boolean {
    const { ir } = this;
    const op = ir.op(matrix);
    if (op === Op.Transpose) return true;
    // Only a product, or a transposed one, has anything to gain from a whole vector.
    const source = this.matricesIn(matrix)[0];
    if (op === Op.CompositeConstruct) return this.factorCounts.get(source) > 0;
    const depth = op === Op.MatrixTimesMatrix ? sizeOf(ir, source).columns : 0;
    let [added, rows, columns] = [0, 0, 0];
    for (const { part } of applications) {
      added += depth
        ? depth * (part.rows + part.columns) - part.rows * part.columns
        : Math.max(part.rows, part.columns);
      [rows, columns] = [Math.max(rows, part.rows), Math.max(columns, part.columns)];
    }
    let saved = 0;
    for (let column = 0; column < columns; column++) if (!kept?.has(column)) saved += rows * (depth || 1);
    return added < saved;
  }

  private columnsKept(matrix: Inst, applications: readonly Application[]): Set<number> {
    const { ir } = this;
    const leaving = new Set(applications.map(({ inst }) => inst));
    const users = ir.uses.users(matrix).filter((user) => !leaving.has(user));
    if (users.every((user) => ir.op(user) === Op.CompositeExtract)) {
      return new Set(users.map((user) => ir.literal(user, OpCompositeExtract.Indexes)));
    }
    return new Set(Array.from({ length: sizeOf(ir, matrix).columns }, (_, column) => column));
  }

  private split(application: Application, matrix: Inst): void {
    const { ir } = this;
    const { inst, part } = application;
    const isColumn = ir.op(inst) === Op.MatrixTimesVector;
    const vector = ir.operand(inst, isColumn ? Binary.Right : Binary.Left);
    const [left, right] = this.matricesIn(matrix);
    const apply = (factor: Inst, to: Inst, used: Size, asColumn = isColumn): Inst => {
      const { rows, columns } = sizeOf(ir, factor);
      const type = ir.types.vector(ir.types.scalarOf(ir.typeOf(to)), asColumn ? rows : columns);
      const op = asColumn ? Op.MatrixTimesVector : Op.VectorTimesMatrix;
      const made = this.editor.emitFor(inst, op, type, asColumn ? [factor, to] : [to, factor]);
      this.note({ ...application, inst: made, part: used });
      return made;
    };
    let result: Inst = NONE;
    if (ir.op(matrix) === Op.Transpose)
      result = apply(left, vector, { rows: part.columns, columns: part.rows }, !isColumn);
    else if (ir.op(matrix) === Op.MatrixTimesScalar) {
      const operands = [apply(left, vector, part), ir.operand(matrix, Binary.Right)];
      result = this.editor.emitFor(inst, Op.VectorTimesScalar, ir.typeOf(inst), operands);
    } else if (ir.op(matrix) === Op.MatrixTimesMatrix) {
      const depth = sizeOf(ir, left).columns;
      const [ofLeft, ofRight] = [
        { ...part, columns: depth },
        { ...part, rows: depth },
      ];
      result = isColumn
        ? apply(left, apply(right, vector, ofRight), ofLeft)
        : apply(right, apply(left, vector, ofLeft), ofRight);
    } else {
      const whole = sizeOf(ir, left);
      const padded = this.resize(inst, vector, isColumn ? whole.columns : whole.rows);
      result = this.resize(inst, apply(left, padded, part), ir.types.lanes(ir.typeOf(inst)));
    }
    replaceAndPrune(ir, inst, result);
  }

  /** The first lanes of a vector, or the vector with zeros after it. */
  private resize(user: Inst, vector: Inst, lanes: number): Inst {
    const { ir } = this;
    const [scalar, own] = [ir.types.scalarOf(ir.typeOf(vector)), ir.types.lanes(ir.typeOf(vector))];
    if (lanes === own) return vector;
    const [build, type] = [Builder.before(ir, user), ir.types.vector(scalar, lanes)];
    const resized =
      lanes < own
        ? build.emit(Op.VectorShuffle, type, [vector, vector, ...Array(lanes).keys()])
        : build.construct(type, [vector, ...new Array<Inst>(lanes - own).fill(ir.constants.null(scalar))]);
    if (this.freedom.isRelaxed(user)) ir.decorations.add(resized, Decoration.RelaxedPrecision);
    return resized;
  }
}
