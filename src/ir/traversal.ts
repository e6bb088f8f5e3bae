import { Op } from "../spirv/enums.js";
import { hasResult } from "../spirv/opcodes.js";
import { type Container, type Inst, Section } from "./handles.js";
import type { ReadonlyIr } from "./ir.js";

/** Visits all that a container holds, to any depth, in the order of encoding. */
export function forEachWithin(ir: ReadonlyIr, container: Container, visit: (inst: Inst) => void): void {
  for (let inst = ir.first(container); inst; inst = ir.next(inst)) {
    if (ir.isErased(inst)) continue;
    visit(inst);
    if (ir.first(inst)) forEachWithin(ir, inst, visit);
  }
}

/** Visits every instruction of the module in the order of encoding. OpFunctionEnd is implicit, so it is left out. */
export function forEachInModule(ir: ReadonlyIr, visit: (inst: Inst) => void): void {
  for (let section = Section.Capabilities; section < Section.Hidden; section++) forEachWithin(ir, section, visit);
}

/** The words that one instruction takes; for a function, those of its OpFunction and OpFunctionEnd. */
export function wordCount(ir: ReadonlyIr, inst: Inst): number {
  const op = ir.op(inst);
  return (op === Op.Function ? 2 : 1) + (ir.typeOf(inst) ? 1 : 0) + (hasResult(op) ? 1 : 0) + ir.operandCount(inst);
}

/** The words of all that a section, function or block holds. */
export function wordsWithin(ir: ReadonlyIr, container: Container): number {
  let words = 0;
  for (let inst = ir.first(container); inst; inst = ir.next(inst)) {
    words += wordCount(ir, inst) + (ir.first(inst) ? wordsWithin(ir, inst) : 0);
  }
  return words;
}

export const HEADER_WORDS = 5;

/** The size of the module in words. Lifted debug information is not counted. */
export function moduleWords(ir: ReadonlyIr): number {
  let words = HEADER_WORDS;
  for (let section = Section.Capabilities; section < Section.Hidden; section++) words += wordsWithin(ir, section);
  return words;
}
