import { type Fn, type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap } from "../../ir/tables.js";
import { forEachInModule, forEachWithin } from "../../ir/traversal.js";
import { Op } from "../../spirv/enums.js";
import { hasResult, isTypeOp } from "../../spirv/opcodes.js";
import { OpDecorate } from "../../spirv/operand-names.js";
import { hashStep } from "../../spirv/random.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { assignIds } from "./compact-ids.js";

/** Where the ids of each kind begin. Apart, the globals keep theirs however much code a module has. */
enum First {
  Type = 1,
  SmallInteger = 1024,
  OtherGlobal = 1280,
  Local = 2560,
}
const SMALL_INTEGERS = 128;
/** Only modules with the same range share ids, so most get this one. Drivers take memory in proportion to it. */
const SMALLEST_RANGE = 1 << 15;

export const canonicalizeIds = wholeModulePass(
  {
    name: "canonicalize-ids",
    summary: "Derives each id from what it defines, so that a project's modules compress well together.",
  },
  (ir, { options }) => {
    let results = 0;
    forEachInModule(ir, (inst) => {
      if (hasResult(ir.op(inst))) results++;
    });
    let range = SMALLEST_RANGE;
    while (range < results) range *= 2;
    const numbering = new CanonicalNumbering(ir, range);
    for (let section = Section.Capabilities; section <= Section.Graphs; section++) {
      if (section !== Section.Functions) forEachWithin(ir, section, (inst) => numbering.addGlobal(inst));
    }
    for (const inst of ir.children(Section.Functions)) numbering.addGlobal(inst);
    for (const fn of ir.functions()) numbering.addBody(fn);
    if (numbering.bound > options.maxIdBound) assignIds(ir, () => 0, 1);
    else assignIds(ir, (inst) => numbering.ids.get(inst), numbering.bound);
  },
);

/**
 * Equal instructions get neighbouring ids, counting up from one that their hash picks. A compressor then finds the same
 * bytes in other modules, and within a module the repeats differ in one byte. Scattering them costs two bytes of noise
 * at each definition and use. No hash depends on an input id or a name.
 */
class CanonicalNumbering {
  readonly ids = borrowMap<number>();
  bound = 1;
  private readonly hashes = borrowMap<number>();
  /** For each id that is taken, one that is no further than the next free id. */
  private readonly skips = new Map<number, number>();

  constructor(
    private readonly ir: Ir,
    private readonly range: number,
  ) {}

  addGlobal(inst: Inst): void {
    const { ir } = this;
    const op = ir.op(inst);
    if (!hasResult(op)) return;
    // Bindings and locations tell variables of one type apart. Their order does not count.
    let hash = this.hashOf(inst);
    for (const decoration of ir.decorations.all(inst))
      hash = (hash + this.hashOf(decoration, OpDecorate.Decoration)) | 0;
    this.hashes.set(inst, hash);
    const value = op === Op.Constant ? (ir.constants.index(inst) ?? SMALL_INTEGERS) : SMALL_INTEGERS;
    if (isTypeOp(op)) this.place(inst, pick(hash, First.Type, First.SmallInteger));
    else if (value >= SMALL_INTEGERS) this.place(inst, pick(hash, First.OtherGlobal, First.Local));
    else this.place(inst, First.SmallInteger + value + (ir.types.isSigned(ir.typeOf(inst)) ? SMALL_INTEGERS : 0));
  }

  addBody(fn: Fn): void {
    forEachWithin(this.ir, fn, (inst) => {
      if (hasResult(this.ir.op(inst))) this.place(inst, pick(this.hashOf(inst), First.Local, this.range));
    });
  }

  /** Local operands count by their opcode alone, so that an edit changes few hashes. */
  private hashOf(inst: Inst, from = 0): number {
    const { ir, hashes } = this;
    let hash = hashStep(ir.op(inst), hashes.get(ir.typeOf(inst)));
    for (let i = from; i < ir.operandCount(inst); i++) {
      const word = ir.operand(inst, i);
      hash = hashStep(hash, !ir.isIdOperand(inst, i) ? word : ir.isGlobal(word) ? hashes.get(word) : ir.op(word));
    }
    return hash;
  }

  /** Gives an instruction the first free id from `wanted` on. */
  private place(inst: Inst, wanted: number): void {
    const passed: number[] = [];
    let id = wanted;
    for (let next = this.skips.get(id); next !== undefined; next = this.skips.get(id)) {
      passed.push(id);
      id = next;
    }
    for (const each of [...passed, id]) this.skips.set(each, id + 1);
    this.ids.set(inst, id);
    this.bound = Math.max(this.bound, id + 1);
  }
}

/** A number from `first` up to `end`, in which every bit of the hash has a say. */
function pick(hash: number, first: number, end: number): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  return first + Math.floor(((Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32) * (end - first));
}
