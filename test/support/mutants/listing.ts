import { MAGIC, wordsToBytes } from "../../../src/format/binary.js";
import { decode } from "../../../src/format/decode.js";
import { type Container, type Inst, Section } from "../../../src/ir/handles.js";
import type { Ir } from "../../../src/ir/ir.js";
import { Op, OperandKind, StorageClass } from "../../../src/spirv/enums.js";
import { Version } from "../../../src/spirv/version.js";

/** One instruction, with ids as numbers. A result type or id that it lacks is 0. */
export interface Line {
  readonly op: Op;
  readonly type: number;
  readonly id: number;
  readonly operands: readonly number[];
  readonly kinds: readonly OperandKind[];
  /** The id of the enclosing function, or 0. */
  readonly fn: number;
  /** For an extended instruction, the name of its set. */
  readonly set?: string;
}

/** A module as a flat list, which unlike the IR can hold any fault. */
export interface Listing {
  readonly version: number;
  readonly bound: number;
  readonly lines: readonly Line[];
}

export function plainLine(op: Op, ...operands: number[]): Line {
  return { op, type: 0, id: 0, operands, kinds: [], fn: 0 };
}

export function listingOf(bytes: Uint8Array): Listing {
  const ir = decode(bytes);
  const lines: Line[] = [];
  const add = (container: Container): void => {
    for (const inst of ir.children(container)) {
      lines.push(lineOf(ir, inst));
      add(inst);
      if (ir.op(inst) === Op.Function) lines.push(plainLine(Op.FunctionEnd));
    }
  };
  for (let section = Section.Capabilities; section < Section.Hidden; section++) add(section);
  return { version: ir.header.version, bound: ir.header.bound, lines };
}

function lineOf(ir: Ir, inst: Inst): Line {
  return {
    op: ir.op(inst),
    type: ir.inputId(ir.typeOf(inst)),
    id: ir.inputId(inst),
    operands: ir.operands(inst).map((word, index) => (ir.isIdOperand(inst, index) ? ir.inputId(word) : word)),
    kinds: [...ir.syntax.operandKinds(inst).subarray(0, ir.operandCount(inst))],
    fn: ir.inputId(ir.functionOf(inst)),
    set: ir.op(inst) === Op.ExtInst ? ir.syntax.importOf(ir.operand(inst, 0))?.name : undefined,
  };
}

/** The module as an older SPIR-V would have it, if it is newer than `version`. It may no longer be valid. */
export function withVersionAtMost(listing: Listing, version: Version): Listing {
  if (listing.version <= version) return listing;
  const isListed = (id: number): boolean => {
    const storage = listing.lines.find((line) => line.id === id)?.operands[0];
    return version >= Version.V1_4 || storage === StorageClass.Input || storage === StorageClass.Output;
  };
  const lines = listing.lines.map((line): Line => {
    if (line.op !== Op.EntryPoint) return line;
    const isKept = (_: number, at: number): boolean =>
      at < 2 || line.kinds[at] !== OperandKind.IdRef || isListed(line.operands[at]);
    return { ...line, operands: line.operands.filter(isKept), kinds: line.kinds.filter(isKept) };
  });
  return { version, bound: listing.bound, lines };
}

export function bytesOf({ version, bound, lines }: Listing): Uint8Array {
  const words = [MAGIC, version, 0, bound, 0];
  for (const { op, type, id, operands } of lines) {
    const head = words.push(0) - 1;
    if (type) words.push(type);
    if (id) words.push(id);
    for (const word of operands) words.push(word);
    words[head] = ((words.length - head) << 16) | op;
  }
  return wordsToBytes(Int32Array.from(words));
}
