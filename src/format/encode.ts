import { type Container, type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { numberIds } from "../ir/numbering.js";
import { HEADER_WORDS } from "../ir/traversal.js";
import { fail } from "../spirv/diagnostic.js";
import { Op } from "../spirv/enums.js";
import { opName } from "../spirv/grammar.js";
import { MAX_INSTRUCTION_WORDS } from "../spirv/limits.js";
import { hasResult } from "../spirv/opcodes.js";
import { MAGIC, wordsToBytes } from "./binary.js";

/** The binary of a module, in the byte order that it came in. Lifted debug information is left out. */
export function encode(ir: ReadonlyIr, maxIdBound?: number): Uint8Array {
  return wordsToBytes(encodeWords(ir, maxIdBound), ir.header.bigEndian);
}

function encodeWords(ir: ReadonlyIr, maxIdBound?: number): Int32Array {
  const { ids, bound, words: size } = numberIds(ir, maxIdBound);
  const words = new Int32Array(size);
  words.set([MAGIC, ir.header.version, ir.header.generator, bound, ir.header.schema]);
  let at = HEADER_WORDS;
  for (let section = Section.Capabilities; section < Section.Hidden; section++) {
    at = writeList(ir, section, ids, words, at);
  }
  return words;
}

function writeList(ir: ReadonlyIr, container: Container, ids: Uint32Array, words: Int32Array, start: number): number {
  let at = start;
  for (let inst = ir.first(container); inst; inst = ir.next(inst)) {
    const op = ir.op(inst);
    const head = at++;
    const type = ir.typeOf(inst);
    if (type) words[at++] = ids[type] || dangling(ir, inst);
    if (hasResult(op)) words[at++] = ids[inst];
    for (let i = 0, count = ir.operandCount(inst); i < count; i++) {
      const operand = ir.operand(inst, i);
      words[at++] = ir.isIdOperand(inst, i) ? ids[operand] || dangling(ir, inst) : operand;
    }
    if (at - head > MAX_INSTRUCTION_WORDS) {
      fail(
        "limit/instruction-length",
        `${opName(op)} would need ${at - head} words, more than an instruction can have`,
      );
    }
    words[head] = ((at - head) << 16) | op;
    if (ir.first(inst)) at = writeList(ir, inst, ids, words, at);
    if (op === Op.Function) words[at++] = (1 << 16) | Op.FunctionEnd;
  }
  return at;
}

function dangling(ir: ReadonlyIr, inst: Inst): never {
  fail("id/undefined", `${opName(ir.op(inst))} refers to an instruction that is no longer in the module`);
}
