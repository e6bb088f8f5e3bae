import { fail } from "../spirv/diagnostic.js";
import { UNIVERSAL_LIMITS } from "../spirv/limits.js";
import { hasResult } from "../spirv/opcodes.js";
import { type Container, type Inst, PseudoOp, Section } from "./handles.js";
import type { ReadonlyIr } from "./ir.js";
import { forEachInModule, HEADER_WORDS, wordCount } from "./traversal.js";

/** The id of every result, indexed by handle, and the bound for the header. */
export interface Numbering {
  readonly ids: Uint32Array;
  readonly bound: number;
  /** The size of the encoded module, which the same walk finds. */
  readonly words: number;
}

/**
 * Chooses ids without changing the module. Results keep their input ids, and new ones count up from the input's bound.
 * If that would pass `maxBound`, the module is numbered afresh: ids run out only when the live results do not fit.
 */
export function numberIds(ir: ReadonlyIr, maxBound: number = UNIVERSAL_LIMITS.idBound): Numbering {
  const ids = new Uint32Array(ir.handleBound);
  const counts = { bound: ir.header.bound, words: HEADER_WORDS };
  for (let section = Section.Capabilities; section < Section.Hidden; section++) numberList(ir, section, ids, counts);
  let { bound } = counts;
  for (const inst of ir.children(Section.Hidden))
    if (ir.op(inst) === PseudoOp.Placeholder) ids[inst] = ir.inputId(inst);
  if (bound > maxBound && !ir.hasUnknownWords) {
    bound = 1;
    forEachInModule(ir, (inst: Inst) => {
      if (ids[inst]) ids[inst] = bound++;
    });
  }
  if (bound > maxBound) {
    fail(
      "limit/id-bound",
      `the module needs an id bound of ${bound}, but the limit is ${maxBound} (see --max-id-bound)`,
    );
  }
  return { ids, bound, words: counts.words };
}

function numberList(
  ir: ReadonlyIr,
  container: Container,
  ids: Uint32Array,
  counts: { bound: number; words: number },
): void {
  for (let inst = ir.first(container); inst; inst = ir.next(inst)) {
    if (hasResult(ir.op(inst))) ids[inst] = ir.inputId(inst) || counts.bound++;
    counts.words += wordCount(ir, inst);
    if (ir.first(inst)) numberList(ir, inst, ids, counts);
  }
}

/** Names instructions in messages, by the id that encoding would give them and their OpName. */
export function idsForMessages(ir: ReadonlyIr): Uint32Array {
  return numberIds(ir, Number.POSITIVE_INFINITY).ids;
}
