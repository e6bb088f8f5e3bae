import { moduleAnalysis } from "../analysis/cache.js";
import { type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Capability, Decoration, ExecutionMode, FPFastMathMode, Op, OperandKind } from "../spirv/enums.js";
import { enumerants } from "../spirv/grammar.js";
import { Binary, OpEntryPoint, OpExecutionMode, OpExecutionModeId } from "../spirv/operand-names.js";
import { shapeOf } from "./operation.js";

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
  /** The module itself says NotNaN, in a mask. Without that, a shader may still be looking for NaNs. */
  StatedNotNaN = 0x800000,
  All = 0xffffff,
}

export const FINITE = Liberty.NotNaN | Liberty.NotInf;
const SPECIAL_VALUES = FINITE | Liberty.NSZ | Liberty.StatedNotNaN;
export const ALGEBRA = Liberty.AllowRecip | Liberty.AllowContract | Liberty.AllowReassoc | Liberty.AllowTransform;
export const FAST_MATH = SPECIAL_VALUES | ALGEBRA;
const UNSTATED = FAST_MATH & ~Liberty.StatedNotNaN;
export const ENVIRONMENT = Liberty.NoFlush | Liberty.RoundToNearest;
const WIDTHS = [16, 32, 64];

export type LibertiesByWidth = Record<number, Liberty>;

/** What the execution modes say about undecorated float instructions. */
export interface FloatModes {
  /** What every entry point grants, and so what a pass may use. */
  readonly strictest: LibertiesByWidth;
  /** What some entry point grants, and so what a comparison must allow for. */
  readonly loosest: LibertiesByWidth;
  /** The widths at which some entry point flushes denormals. */
  readonly flushedWidths: readonly number[];
}

export const floatModesOf = moduleAnalysis("float-modes", readFloatModes, (ir) =>
  Math.max(
    ir.history.stamp(Section.ExecutionModes),
    ir.history.stamp(Section.EntryPoints),
    ir.history.stamp(Section.Capabilities),
    ir.history.globalEditStamp,
  ),
);

function readFloatModes(ir: ReadonlyIr): FloatModes {
  const initial = ENVIRONMENT | (ir.features.has(Capability.Kernel) ? Liberty.None : FAST_MATH);
  const modesByEntry = new Map<Inst, Inst[]>();
  for (const entry of ir.children(Section.EntryPoints))
    modesByEntry.set(ir.operand(entry, OpEntryPoint.EntryPoint), []);
  const flushedWidths: number[] = [];
  for (const inst of ir.children(Section.ExecutionModes)) {
    modesByEntry.get(ir.operand(inst, OpExecutionMode.EntryPoint))?.push(inst);
    if (ir.literal(inst, OpExecutionMode.Mode) === ExecutionMode.DenormFlushToZero)
      flushedWidths.push(ir.literal(inst, OpExecutionMode.Mode + 1));
  }
  const most = modesByEntry.size > 0 ? initial : initial & ~Liberty.StatedNotNaN;
  const strictest: LibertiesByWidth = { 16: most, 32: most, 64: most };
  const loosest: LibertiesByWidth = { 16: Liberty.None, 32: Liberty.None, 64: Liberty.None };
  for (const modes of modesByEntry.values()) {
    for (const width of WIDTHS) {
      const granted = initial & grantedBy(ir, modes, width);
      strictest[width] &= granted;
      loosest[width] |= granted;
    }
  }
  return { strictest, loosest, flushedWidths };
}

/** What the execution modes of one entry point leave at one width. */
function grantedBy(ir: ReadonlyIr, modes: readonly Inst[], width: number): Liberty {
  let granted = Liberty.All;
  let declared: Liberty | undefined;
  for (const inst of modes) {
    granted &= ~withheldBy(ir, inst, width);
    if (ir.literal(inst, OpExecutionMode.Mode) !== ExecutionMode.FPFastMathDefault) continue;
    // Once an entry point declares a default for one type, the types that it leaves out get nothing.
    declared ??= Liberty.None;
    if (shapeOf(ir, ir.operand(inst, OpExecutionModeId.Mode + 1))?.width === width)
      declared = fromMask(ir.constants.index(ir.operand(inst, OpExecutionModeId.Mode + 2)) ?? 0);
  }
  return granted & (ENVIRONMENT | (declared ?? UNSTATED));
}

function withheldBy(ir: ReadonlyIr, inst: Inst, width: number): Liberty {
  const mode: ExecutionMode = ir.literal(inst, OpExecutionMode.Mode);
  const isAtWidth = ir.operandCount(inst) > 2 && ir.literal(inst, OpExecutionMode.Mode + 1) === width;
  switch (mode) {
    case ExecutionMode.SignedZeroInfNanPreserve:
      return isAtWidth ? SPECIAL_VALUES : Liberty.None;
    case ExecutionMode.DenormFlushToZero:
      return isAtWidth ? Liberty.NoFlush : Liberty.None;
    case ExecutionMode.RoundingModeRTZ:
      return isAtWidth ? Liberty.RoundToNearest : Liberty.None;
    case ExecutionMode.RoundingModeRTPINTEL:
    case ExecutionMode.RoundingModeRTNINTEL:
    case ExecutionMode.FloatingPointModeALTINTEL:
      return isAtWidth ? Liberty.All : Liberty.None;
    case ExecutionMode.ContractionOff:
      return ALGEBRA;
    default:
      return enumerants(OperandKind.ExecutionMode).get(mode) ? Liberty.None : Liberty.All;
  }
}

function fromMask(mask: FPFastMathMode): Liberty {
  if (mask & FPFastMathMode.Fast) return FAST_MATH;
  return (mask & UNSTATED) | (mask & FPFastMathMode.NotNaN ? Liberty.StatedNotNaN : Liberty.None);
}

/** What an instruction's own decorations make of the liberties that it would otherwise have. */
export function underDecorations(ir: ReadonlyIr, inst: Inst, usual: Liberty): Liberty {
  const { decorations } = ir;
  if (decorations.has(inst, Decoration.FPRoundingMode)) return Liberty.None;
  const own = decorations.value(inst, Decoration.FPFastMathMode);
  const liberties = own === undefined ? usual : (usual & ENVIRONMENT) | fromMask(own);
  // Front ends spell `precise` so, and its users count on signed zeros, infinities and NaNs too.
  return decorations.has(inst, Decoration.NoContraction) ? liberties & ENVIRONMENT : liberties;
}

/** Whether an instruction asks if a value is NaN or infinite: outright, or by comparing the value with itself. */
export function testsSpecialValues(ir: ReadonlyIr, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op >= Op.IsNan && op <= Op.IsNormal) return true;
  const compares = op >= Op.FOrdEqual && op <= Op.FUnordGreaterThanEqual;
  return compares && ir.operand(inst, Binary.Left) === ir.operand(inst, Binary.Right);
}
