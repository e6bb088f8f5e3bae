import { instructionPrinter } from "../format/instruction-printer.js";
import { type Container, type Inst, NONE, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { HEADER_WORDS, wordCount } from "../ir/traversal.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import { Op } from "../spirv/enums.js";
import { type Fault, MAX_FAULTS, MAX_WARNINGS, type Validation } from "./context.js";
import { sourcePositionOf } from "./source-position.js";

const NEIGHBOURS = 2;
const MAX_LINE_LENGTH = 160;

/** The faults of a finished validation in module order, each with its instruction, neighbours and source position. */
export function diagnosticsOf(v: Validation): Diagnostic[] {
  return describe(v, v.faults, "error", MAX_FAULTS, "faults");
}

/** The same for its warnings. */
export function warningsOf(v: Validation): Diagnostic[] {
  return describe(v, v.warnings, "warning", MAX_WARNINGS, "warnings");
}

function describe(
  v: Validation,
  found: readonly Fault[],
  severity: Diagnostic["severity"],
  limit: number,
  noun: string,
): Diagnostic[] {
  if (found.length === 0) return [];
  const { ir } = v;
  const print = instructionPrinter(ir);
  const lineOf = (inst: Inst): string => shortened(print(inst));
  const words = wordOffsets(ir);
  const faults = found.slice(0, limit).sort((a, b) => words[a.inst] - words[b.inst]);
  const diagnostics = faults.map(({ inst, code, message, vuid, blocks }): Diagnostic => {
    const fn = ir.functionOf(inst);
    const source = sourcePositionOf(ir, inst);
    return {
      severity,
      code,
      message,
      ...(vuid && { vuid }),
      ...(words[inst] > 0 && {
        // Misplaced instructions have been moved to their sections, so the offsets would not be the input's.
        ...(ir.readFaults.length === 0 && { word: words[inst] }),
        instruction: lineOf(inst),
        before: neighbours(inst, (each) => preceding(ir, each))
          .reverse()
          .map(lineOf),
        after: neighbours(inst, (each) => following(ir, each)).map(lineOf),
      }),
      ...(fn && { function: v.id(fn) }),
      ...(blocks && { blocks: blocks.map((block) => v.id(block)) }),
      ...(source && { source }),
    };
  });
  if (found.length > limit) {
    diagnostics.push({ severity, code: `limit/${noun}`, message: `stopped after ${limit} ${noun}` });
  }
  return diagnostics;
}

function shortened(text: string): string {
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)} ...` : text;
}

function wordOffsets(ir: ReadonlyIr): Uint32Array {
  const offsets = new Uint32Array(ir.handleBound);
  let at = HEADER_WORDS;
  const walk = (container: Container): void => {
    for (let inst = ir.first(container); inst; inst = ir.next(inst)) {
      const endWords = ir.op(inst) === Op.Function ? 1 : 0;
      offsets[inst] = at;
      at += wordCount(ir, inst) - endWords;
      walk(inst);
      at += endWords;
    }
  };
  for (let section = Section.Capabilities; section < Section.Hidden; section++) walk(section);
  return offsets;
}

function neighbours(inst: Inst, step: (from: Inst) => Inst): Inst[] {
  const found: Inst[] = [];
  for (let each = step(inst); each && found.length < NEIGHBOURS; each = step(each)) found.push(each);
  return found;
}

/** The instruction before, in the same function or section. */
function preceding(ir: ReadonlyIr, inst: Inst): Inst {
  const previous = ir.prev(inst);
  if (ir.op(previous) === Op.Function) return NONE;
  if (previous) return ir.last(previous) || previous;
  return ir.isGlobal(inst) ? NONE : (ir.parent(inst) as Inst);
}

function following(ir: ReadonlyIr, inst: Inst): Inst {
  const block = ir.blockOf(inst);
  return ir.first(inst) || ir.next(inst) || (block && ir.next(block));
}
