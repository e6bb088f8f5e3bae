import { type Fn, type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, type InstMap } from "../../ir/tables.js";
import { forEachInModule, forEachWithin } from "../../ir/traversal.js";
import { hasResult } from "../../spirv/opcodes.js";
import { hashStep } from "../../spirv/random.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { assignIds } from "./compact-ids.js";

/** Modules whose ids come from a range of the same size can share them, so most get this one. */
const SMALLEST_RANGE = 1 << 14;

export const canonicalizeIds = wholeModulePass(
  {
    name: "canonicalize-ids",
    summary:
      "Derives each id from what it defines and from its name, so that similar modules compress well together. " +
      "Run it before --strip-debug.",
  },
  (ir, { options }) => {
    const results: Inst[] = [];
    forEachInModule(ir, (inst) => {
      if (hasResult(ir.op(inst))) results.push(inst);
    });
    let range = SMALLEST_RANGE;
    while (range < 2 * results.length) range *= 2;
    if (range > options.maxIdBound) {
      assignIds(ir, () => 0, 1);
      return;
    }
    const hashes = hashResults(ir);
    const ids = borrowMap<number>();
    const taken = new Set([0]);
    /** Where the search for each hash stopped, so that many equal instructions do not retrace it. */
    const attempts = new Map<number, number>();
    let bound = 1;
    for (const inst of results) {
      const hash = hashes.get(inst);
      let attempt = attempts.get(hash) ?? 0;
      let id = 0;
      while (taken.has(id)) id = (hashStep(hashStep(hash, attempt++), hash) >>> 7) % range;
      attempts.set(hash, attempt);
      taken.add(id);
      ids.set(inst, id);
      bound = Math.max(bound, id + 1);
    }
    assignIds(ir, (inst) => ids.get(inst), bound);
  },
);

/** No hash depends on an input id, nor on where in the module its instruction is. */
function hashResults(ir: Ir): InstMap<number> {
  const hashes = borrowMap<number>();
  const hashOf = (inst: Inst, seed: number, isShallow: (def: Inst) => boolean): number => {
    let hash = hashStep(hashStep(seed, ir.op(inst)), hashes.get(ir.typeOf(inst)));
    for (let i = 0; i < ir.operandCount(inst); i++) {
      const word = ir.operand(inst, i);
      hash = hashStep(hash, !ir.isIdOperand(inst, i) ? word : isShallow(word) ? ir.op(word) : hashes.get(word));
    }
    for (const char of ir.names.of(inst) ?? "") hash = hashStep(hash, char.charCodeAt(0));
    return hash;
  };
  for (let section = Section.Capabilities; section <= Section.Graphs; section++) {
    for (const inst of ir.children(section)) {
      if (hasResult(ir.op(inst)))
        hashes.set(
          inst,
          hashOf(inst, 0, () => false),
        );
    }
  }
  // Local operands count by opcode alone: an edit to a function then moves only the ids next to it.
  const isLocal = (def: Inst): boolean => !ir.isGlobal(def);
  const hashBody = (fn: Fn): void =>
    forEachWithin(ir, fn, (inst) => {
      const neighbours = hashStep(ir.op(ir.prev(inst)), ir.op(ir.first(inst) || ir.next(inst)));
      hashes.set(inst, hashOf(inst, hashStep(hashes.get(fn), neighbours), isLocal));
    });
  ir.functions().forEach(hashBody);
  return hashes;
}
