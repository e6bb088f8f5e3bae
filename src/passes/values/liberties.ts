import {
  ENVIRONMENT,
  FAST_MATH,
  FINITE,
  floatModesOf,
  type LibertiesByWidth,
  Liberty,
  testsSpecialValues,
  underDecorations,
} from "../../eval/float-modes.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { coverageSliceOf, invariantSliceOf } from "../../legality/output-slices.js";
import type { Slice } from "../../legality/slice.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { OpTypeFloat, OpTypeMatrix } from "../../spirv/operand-names.js";
import type { PassOptions } from "../pass.js";

export { Liberty };

const APPROXIMATION_NEEDS = ENVIRONMENT | Liberty.AllowContract | Liberty.AllowReassoc;

/** Tells which liberties each instruction grants. docs/floating-point.md gives the rules. */
export class Liberties {
  private readonly defaults: LibertiesByWidth;
  private readonly ceiling: Liberty;
  private readonly invariant: Slice | undefined;
  private coverage: Slice | undefined = undefined;

  constructor(
    private readonly ir: Ir,
    options: Pick<PassOptions, "strictFloat">,
  ) {
    this.defaults = floatModesOf(ir).strictest;
    const hasOwnModes =
      ir.decorations.mayExist(Decoration.FunctionRoundingModeINTEL) ||
      ir.decorations.mayExist(Decoration.FunctionDenormModeINTEL) ||
      ir.decorations.mayExist(Decoration.FunctionFloatingPointModeINTEL);
    this.ceiling = hasOwnModes ? Liberty.None : options.strictFloat ? Liberty.RoundToNearest : FAST_MATH | ENVIRONMENT;
    this.invariant = ir.decorations.mayExist(Decoration.Invariant) ? invariantSliceOf(ir) : undefined;
  }

  /** All of them, for an instruction that neither takes nor gives floats. `decorated` lends it other decorations. */
  of(inst: Inst, decorated = inst): Liberty {
    const { ir } = this;
    const operand = ir.operand(inst, ir.op(inst) === Op.ExtInst ? 2 : 0);
    let liberties = this.ofType(ir.typeOf(inst)) & this.ofType(ir.typeOf(operand));
    if (liberties === Liberty.All) return liberties;
    if (ir.uses.firstWeak(decorated)) liberties = underDecorations(ir, decorated, liberties);
    liberties &= this.ceiling;
    // An Invariant output must match that of another module, which may be simplified differently.
    if (this.invariant?.has(ir, decorated)) liberties &= ENVIRONMENT;
    return grants(liberties, APPROXIMATION_NEEDS) ? liberties | Liberty.Approximate : liberties;
  }

  /** Whether a rewrite with these needs may replace the result of an instruction. */
  allows(inst: Inst, needs: Liberty): boolean {
    const liberties = this.of(inst);
    if (!grants(liberties, needs)) return false;
    return !(needs & FINITE) || grants(liberties, Liberty.StatedNotNaN) || !isAboutSpecialValues(this.ir, inst);
  }

  /**
   * Whether an instruction helps to decide which pixels are covered, and at what depth. A depth pre-pass computes the
   * same in a module that lacks the other outputs, so its rounding must not depend on who else uses its operands.
   */
  decidesCoverage(inst: Inst): boolean {
    this.coverage ??= coverageSliceOf(this.ir);
    return this.coverage.has(this.ir, inst);
  }

  private ofType(type: Inst): Liberty {
    const { ir } = this;
    const scalar = ir.types.scalarOf(ir.op(type) === Op.TypeMatrix ? ir.operand(type, OpTypeMatrix.ColumnType) : type);
    return ir.types.isFloat(scalar)
      ? (this.defaults[ir.literal(scalar, OpTypeFloat.Width)] ?? Liberty.None)
      : Liberty.All;
  }
}

/** `0.0 / 0.0` is written to make a NaN, and `isnan(x * 0.0)` or `x - x != 0.0` to find one. */
function isAboutSpecialValues(ir: Ir, inst: Inst): boolean {
  const isArithmetic = ir.op(inst) >= Op.FAdd && ir.op(inst) <= Op.FDiv;
  if (isArithmetic && ir.operands(inst).every((operand) => ir.constants.isKnown(operand))) return true;
  const equates = (user: Inst): boolean => ir.op(user) >= Op.FOrdEqual && ir.op(user) <= Op.FUnordNotEqual;
  return ir.uses.users(inst).some((user) => testsSpecialValues(ir, user) || equates(user));
}

export function grants(liberties: Liberty, needs: Liberty): boolean {
  return (needs & ~liberties) === 0;
}
