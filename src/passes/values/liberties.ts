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
      ir.mayHaveDecoration(Decoration.FunctionRoundingModeINTEL) ||
      ir.mayHaveDecoration(Decoration.FunctionDenormModeINTEL) ||
      ir.mayHaveDecoration(Decoration.FunctionFloatingPointModeINTEL);
    // An Invariant output must match that of another module, which may be simplified differently.
    const ceiling = ir.mayHaveDecoration(Decoration.Invariant) ? ENVIRONMENT : FAST_MATH | ENVIRONMENT;
    this.ceiling = hasOwnModes ? Liberty.None : options.strictFloat ? Liberty.RoundToNearest : ceiling;
  }

  /** All of them, for an instruction that neither takes nor gives floats. `decorated` lends it other decorations. */
  of(inst: Inst, decorated = inst): Liberty {
    const { ir } = this;
    const operand = ir.operand(inst, ir.op(inst) === Op.ExtInst ? 2 : 0);
    let liberties = this.ofType(ir.typeOf(inst)) & this.ofType(ir.typeOf(operand));
    if (liberties === Liberty.All) return liberties;
    if (ir.firstWeakUse(decorated)) liberties = underDecorations(ir, decorated, liberties);
    liberties &= this.ceiling;
    return grants(liberties, APPROXIMATION_NEEDS) ? liberties | Liberty.Approximate : liberties;
  }

  private ofType(type: Inst): Liberty {
    const { ir } = this;
    const scalar = ir.types.scalarOf(ir.op(type) === Op.TypeMatrix ? ir.operand(type, 0) : type);
    return ir.types.isFloat(scalar) ? (this.defaults[ir.literal(scalar, 0)] ?? Liberty.None) : Liberty.All;
  }
}

export function grants(liberties: Liberty, needs: Liberty): boolean {
  return (needs & ~liberties) === 0;
}
