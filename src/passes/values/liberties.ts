import { moduleAnalysis } from "../../analysis/cache.js";
import { shapeOf } from "../../eval/operation.js";
import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, Decoration, ExecutionMode, FPFastMathMode, Op, OperandKind } from "../../spirv/enums.js";
import { enumerants } from "../../spirv/grammar.js";
import type { PassOptions } from "../pass.js";

/** What a rewrite may assume about a float instruction. The first seven are the bits of FPFastMathMode. */
export enum Liberty {
  None = 0,
  NotNaN = 0x1,
  NotInf = 0x2,
  NSZ = 0x4,
  AllowRecip = 0x8,
  AllowContract = 0x10000,
  AllowReassoc = 0x20000,
  AllowTransform = 0x40000,
  /** An operand may stand for the result even if it is a denormal, which the instruction would have had to flush. */
  NoFlush = 0x100000,
  /** No mode asks for another rounding than the evaluator's. */
  RoundToNearest = 0x200000,
  /** An inexact operation may be evaluated now, to a result that the device might not give. */
  Approximate = 0x400000,
  All = 0x7fffff,
}

const SPECIAL_VALUES = Liberty.NotNaN | Liberty.NotInf | Liberty.NSZ;
const ALGEBRA = Liberty.AllowRecip | Liberty.AllowContract | Liberty.AllowReassoc | Liberty.AllowTransform;
const FAST_MATH = SPECIAL_VALUES | ALGEBRA;
const ENVIRONMENT = Liberty.NoFlush | Liberty.RoundToNearest;
const APPROXIMATION_NEEDS = ENVIRONMENT | Liberty.AllowContract | Liberty.AllowReassoc;

/** The liberties of undecorated instructions, by float width, under the strictest of the module's entry points. */
type Defaults = Record<number, Liberty>;

const defaultsOf = moduleAnalysis("float-modes", readDefaults, (ir) =>
  Math.max(ir.stamp(Section.ExecutionModes), ir.stamp(Section.Capabilities), ir.globalEditStamp),
);

function readDefaults(ir: Ir): Defaults {
  const initial = ENVIRONMENT | (ir.features.has(Capability.Kernel) ? Liberty.None : FAST_MATH);
  const defaults: Defaults = { 16: initial, 32: initial, 64: initial };
  const withhold = (liberties: Liberty, width?: number): void => {
    for (const each of [16, 32, 64]) if ((width ?? each) === each) defaults[each] &= ~liberties;
  };
  const declared = new Map<Inst, Defaults>();
  for (const inst of ir.children(Section.ExecutionModes)) {
    const mode: ExecutionMode = ir.literal(inst, 1);
    switch (mode) {
      case ExecutionMode.SignedZeroInfNanPreserve:
        withhold(SPECIAL_VALUES, ir.literal(inst, 2));
        break;
      case ExecutionMode.DenormFlushToZero:
        withhold(Liberty.NoFlush, ir.literal(inst, 2));
        break;
      case ExecutionMode.RoundingModeRTZ:
        withhold(Liberty.RoundToNearest, ir.literal(inst, 2));
        break;
      case ExecutionMode.RoundingModeRTPINTEL:
      case ExecutionMode.RoundingModeRTNINTEL:
      case ExecutionMode.FloatingPointModeALTINTEL:
        withhold(FAST_MATH | ENVIRONMENT, ir.literal(inst, 2));
        break;
      case ExecutionMode.ContractionOff:
        withhold(ALGEBRA);
        break;
      case ExecutionMode.FPFastMathDefault: {
        const granted = declared.get(ir.operand(inst, 0)) ?? {};
        const width = shapeOf(ir, ir.operand(inst, 2))?.width ?? 0;
        granted[width] = fromMask(ir.constants.index(ir.operand(inst, 3)) ?? 0);
        declared.set(ir.operand(inst, 0), granted);
        break;
      }
      default:
        if (!enumerants(OperandKind.ExecutionMode).get(mode)) withhold(FAST_MATH | ENVIRONMENT);
    }
  }
  // Once an entry point declares a default for one type, the types that it leaves out get nothing.
  for (const granted of declared.values()) {
    for (const width of [16, 32, 64]) withhold(FAST_MATH & ~(granted[width] ?? Liberty.None), width);
  }
  return defaults;
}

function fromMask(mask: FPFastMathMode): Liberty {
  return mask & FPFastMathMode.Fast ? FAST_MATH : mask & FAST_MATH;
}

/** Tells which liberties each instruction grants. docs/floating-point.md gives the rules. */
export class Liberties {
  private readonly defaults: Defaults;
  private readonly ceiling: Liberty;

  constructor(
    private readonly ir: Ir,
    options: Pick<PassOptions, "strictFloat">,
  ) {
    this.defaults = defaultsOf(ir);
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
    if (ir.firstWeakUse(decorated)) {
      const own = ir.decorations.value(decorated, Decoration.FPFastMathMode);
      if (own !== undefined) liberties = (liberties & ENVIRONMENT) | fromMask(own);
      if (ir.decorations.has(decorated, Decoration.NoContraction)) liberties &= ~ALGEBRA;
      if (ir.decorations.has(decorated, Decoration.FPRoundingMode)) liberties = Liberty.None;
    }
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
