import { type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { idsForMessages } from "../ir/numbering.js";
import { hasResult } from "../spirv/opcodes.js";
import { FriendlyNames } from "./friendly-names.js";
import { InstructionFormatter, type InstructionWords } from "./instruction-text.js";
import { type NumberType, numberTypeOf } from "./number-text.js";

/**
 * Prints single instructions of a module as assembly text, with the ids that encoding would give them.
 * It describes the module as it is now: make a new one after an edit. Strings are not escaped for a terminal.
 */
export function instructionPrinter(
  ir: ReadonlyIr,
  { rawIds = false }: { rawIds?: boolean } = {},
): (inst: Inst) => string {
  const ids = idsForMessages(ir);
  // Handles serve as ids throughout, and become numbers only in the text.
  const wordsOf = (inst: Inst): InstructionWords => ({
    op: ir.op(inst),
    type: ir.typeOf(inst),
    result: hasResult(ir.op(inst)) ? inst : 0,
    operands: Int32Array.from(ir.operands(inst)),
  });
  const numberType = (type: number): NumberType | undefined => {
    const [width, second] = ir.operands(type as Inst);
    return numberTypeOf(ir.op(type as Inst), width, second);
  };
  const names = new FriendlyNames({ numberType }, (inst) => ids[inst] || ir.inputId(inst as Inst));
  if (!rawIds) {
    for (const [inst, name] of ir.names.inText) names.suggest(inst, name);
    for (const section of [Section.Names, Section.Annotations, Section.Globals]) {
      for (const inst of ir.children(section)) names.add(wordsOf(inst));
    }
  }
  const formatter = new InstructionFormatter({
    nameOf: (inst) => names.nameOf(inst),
    importOf: (set) => ir.syntax.importOf(set as Inst),
    typeOf: (value) => ir.typeOf(value as Inst),
    numberType,
  });
  return (inst) => formatter.format(wordsOf(inst));
}
