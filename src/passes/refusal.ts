import { instructionPrinter } from "../format/instruction-printer.js";
import { type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { idsForMessages } from "../ir/numbering.js";
import { fail } from "../spirv/diagnostic.js";
import { sourcePositionOf } from "../validate/source-position.js";

const MAX_SHOWN_LENGTH = 160;

/** Ends the run, because a pass that `guarantees` its work cannot do it at `inst`. */
export function refuse(ir: ReadonlyIr, message: string, inst: Inst = NONE): never {
  if (!inst) fail("pass/refused", message);
  const [fn, source] = [ir.functionOf(inst), sourcePositionOf(ir, inst)];
  const id = fn && idsForMessages(ir)[fn];
  fail("pass/refused", fn ? `in function %${ir.names.shown(fn) ?? id}, ${message}` : message, {
    instruction: instructionPrinter(ir)(inst).slice(0, MAX_SHOWN_LENGTH),
    ...(fn && { function: id }),
    ...(source && { source }),
  });
}

/** No guarantee covers a function that may not be edited. */
export function refuseFrozenFunctions(ir: ReadonlyIr): void {
  const frozen = ir.hasUnknownWords ? ir.functions().find((fn) => ir.isFrozen(fn)) : undefined;
  if (frozen) refuse(ir, "a function has instructions outside the grammar, and cannot be edited", frozen);
}

export function refuseUnknownWords(ir: ReadonlyIr): void {
  refuseFrozenFunctions(ir);
  if (ir.hasUnknownWords) refuse(ir, "the module has words outside the grammar, which may refer to what would change");
}
