import { Op } from "./enums.js";
import { ExtSet } from "./grammar.js";
import { firstIrregularOperand, plainIdCount, Trait } from "./opcodes.js";
import { endsString, type OperandClassifier } from "./operands.js";

/**
 * Which operand words of a well-formed instruction are ids: those before `idEnd`, but for one `literalAmongIds`.
 * Nearly every instruction fits this, and so needs no walk through the grammar.
 */
export type OperandLayout = number;

/** The operands are faulty, or have no layout. Ask the classifier. */
export const IRREGULAR: OperandLayout = -1;

export function idEnd(layout: OperandLayout): number {
  return layout & 0xffff;
}

/** An index, or -1. */
export function literalAmongIds(layout: OperandLayout): number {
  return (layout >> 16) - 1;
}

/** Opcodes and deciding words below this, and counts below 16, pack into a small integer. */
const KEY_FIELD = 1 << 13;
/** The layouts met so far, by opcode, word count and the one word that decides, such as a decoration or a mask. */
const layouts = new Map<number, OperandLayout>();

export function layoutOf(
  classifier: OperandClassifier,
  op: Op,
  traits: number,
  words: Int32Array,
  start: number,
  count: number,
): OperandLayout {
  if (!(traits & Trait.Known)) return IRREGULAR;
  const idCount = plainIdCount(traits, count);
  // While a pass runs, a phi may be longer than a layout, or any instruction, can say.
  if (idCount >= 0) return idCount <= 0xffff ? idCount : IRREGULAR;
  const index = firstIrregularOperand(traits);
  if (index >= count) return IRREGULAR;
  if (op === Op.Constant) return 0;
  if (op === Op.Name || op === Op.MemberName) return isOneString(words, start + index, start + count) ? 1 : IRREGULAR;
  const code = op === Op.ExtInst ? codeOfSet(classifier, words[start]) : op;
  const word = words[start + index];
  if (code >= KEY_FIELD || word >>> 0 >= KEY_FIELD || count > 15) return IRREGULAR;
  const key = (code * KEY_FIELD + word) * 16 + count;
  const known = layouts.get(key);
  if (known !== undefined) return known;
  if (classifier.classify(op, words, start, count) || classifier.lastDecidingWord !== index) return IRREGULAR;
  const layout = classifiedLayout(classifier, count);
  layouts.set(key, layout);
  return layout;
}

function isOneString(words: Int32Array, start: number, end: number): boolean {
  let at = start;
  while (at < end && !endsString(words[at])) at++;
  return at === end - 1;
}

/** Stands in for the opcode, for the extended sets that have only one grammar. */
function codeOfSet(classifier: OperandClassifier, set: number): number {
  const known = classifier.context.importOf(set)?.set;
  return known === ExtSet.Glsl ? KEY_FIELD - 1 : known === ExtSet.OpenCl ? KEY_FIELD - 2 : KEY_FIELD;
}

function classifiedLayout(classifier: OperandClassifier, count: number): OperandLayout {
  let end = count;
  while (end > 0 && !classifier.isId(end - 1)) end--;
  let literal = -1;
  for (let i = 0; i < end; i++) {
    if (classifier.isId(i)) continue;
    if (literal >= 0) return IRREGULAR;
    literal = i;
  }
  return ((literal + 1) << 16) | end;
}
