import {
  ENVIRONMENT,
  FAST_MATH,
  floatModesOf,
  type LibertiesByWidth,
  Liberty,
  underDecorations,
} from "../../eval/float-modes.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { OpTypeFloat, OpTypeMatrix } from "../../spirv/operand-names.js";
import type { PassOptions } from "../pass.js";

export { Liberty };

const APPROXIMATION_NEEDS = ENVIRONMENT | Liberty.AllowContract | Liberty.AllowReassoc;

/** Tells which liberties each instruction grants. docs/floating-point.md gives the rules. */
export class Liberties {
  private readonly defaults: LibertiesByWidth;
  private readonly ceiling: Liberty;

  constructor(
    private readonly ir: Ir,
    options: Pick<PassOptions, "strictFloat">,
  ) {
    this.defaults = floatModesOf(ir).strictest;
    const hasOwnModes =
      ir.decorations.mayExist(Decoration.FunctionRoundingModeINTEL) ||
      ir.decorations.mayExist(Decoration.FunctionDenormModeINTEL) ||
      ir.decorations.mayExist(Decoration.FunctionFloatingPointModeINTEL);
    // An Invariant output must match that of another module, which may be simplified differently.
    const ceiling = ir.decorations.mayExist(Decoration.Invariant) ? ENVIRONMENT : FAST_MATH | ENVIRONMENT;
    this.ceiling = hasOwnModes ? Liberty.None : options.strictFloat ? Liberty.RoundToNearest : ceiling;
  }

  /** All of them, for an instruction that neither takes nor gives floats. `decorated` lends it other decorations. */
  of(inst: Inst, decorated = inst): Liberty {
    const { ir } = this;
    const operand = ir.operand(inst, ir.op(inst) === Op.ExtInst ? 2 : 0);
    let liberties = this.ofType(ir.typeOf(inst)) & this.ofType(ir.typeOf(operand));
    if (liberties === Liberty.All) return liberties;
    if (ir.uses.firstWeak(decorated)) liberties = underDecorations(ir, decorated, liberties);
    liberties &= this.ceiling;
    return grants(liberties, APPROXIMATION_NEEDS) ? liberties | Liberty.Approximate : liberties;
  }

  private ofType(type: Inst): Liberty {
    const { ir } = this;
    const scalar = ir.types.scalarOf(ir.op(type) === Op.TypeMatrix ? ir.operand(type, OpTypeMatrix.ColumnType) : type);
    return ir.types.isFloat(scalar)
      ? (this.defaults[ir.literal(scalar, OpTypeFloat.Width)] ?? Liberty.None)
      : Liberty.All;
  }
}

export function grants(liberties: Liberty, needs: Liberty): boolean {
  return (needs & ~liberties) === 0;
}
