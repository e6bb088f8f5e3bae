import { switchCases } from "../eval/branches.js";
import { floatFormat } from "../eval/float-formats.js";
import { FINITE, floatModesOf, Liberty, testsSpecialValues } from "../eval/float-modes.js";
import { constantValue, type Lane } from "../eval/value.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { AddressingModel, Decoration, Op } from "../spirv/enums.js";
import { comparesWithItself, floatWidth } from "./float-values.js";

/** What a module suggests for its own inputs. Two versions of it must be run with the same dictionary. */
export interface Dictionary {
  /** The constants that it compares with, switches on or masks by, and their neighbours. */
  readonly integers: readonly number[];
  /** Never empty. */
  readonly floats: readonly number[];
  /** Its 64-bit integers may be buffer addresses. */
  readonly usesAddresses: boolean;
  /** Whether it tests for a NaN, or has arithmetic that must keep its special values. */
  readonly mindsSpecialValues: boolean;
  /** The widths of the integers that it reads as floats. */
  readonly castWidths: readonly number[];
}

export function dictionaryOf(ir: ReadonlyIr): Dictionary {
  const integers = new Set<number>();
  const floats = new Set([0, 1]);
  const castWidths = new Set<number>();
  let mindsSpecialValues =
    [Decoration.NoContraction, Decoration.FPFastMathMode].some((kind) => ir.decorations.mayExist(kind)) ||
    Object.values(floatModesOf(ir).loosest).some((liberties) => (~liberties & (FINITE | Liberty.NSZ)) !== 0);
  const addOperand = (operand: Inst, withNeighbours: boolean): void => {
    const type = ir.types.scalarOf(ir.typeOf(operand));
    const width = ir.types.width(type);
    if (width === 0 || !ir.constants.isKnown(operand)) return;
    for (const lane of [constantValue(ir, operand)].flat() as Lane[]) {
      if (ir.types.isFloat(type)) floats.add(floatFormat(width).decode(lane));
      else for (const step of withNeighbours ? [0, -1, 1] : [0]) integers.add(Math.max(Number(lane) + step, 0));
    }
  };
  for (const fn of ir.functions()) {
    ir.forEachInst(fn, (inst) => {
      const op = ir.op(inst);
      mindsSpecialValues ||= testsSpecialValues(ir, inst) || comparesWithItself(ir, inst);
      if (op === Op.Bitcast && floatWidth(ir, ir.typeOf(inst))) castWidths.add(floatWidth(ir, ir.typeOf(inst)));
      if (op === Op.Switch) {
        for (const { label } of switchCases(ir, inst)) integers.add(Number(label));
      } else if ((op >= Op.IEqual && op <= Op.FUnordGreaterThanEqual) || op === Op.BitwiseAnd) {
        ir.forEachOperand(inst, (operand) => addOperand(operand, op > Op.INotEqual && op !== Op.BitwiseAnd));
      }
    });
  }
  const usesAddresses = ir.features.addressingModel === AddressingModel.PhysicalStorageBuffer64;
  return {
    integers: [...integers],
    floats: [...floats].filter(Number.isFinite),
    usesAddresses,
    mindsSpecialValues,
    castWidths: [...castWidths],
  };
}
