import { dominatorsOf } from "../../analysis/dominators.js";
import { Builder } from "../../ir/builder.js";
import { type Fn, type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { storageOf } from "../../ir/pointers.js";
import { withTables } from "../../ir/tables.js";
import { wordCount } from "../../ir/traversal.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { carryPrecision, isLoopTest, mayLoadAsOneValue } from "../../legality/forms.js";
import { type Motion, motionOf } from "../../legality/motion.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpLoad } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";
import { Lifetimes, registersFor } from "../rewrite/lifetimes.js";
import { replaceValue } from "../rewrite/values.js";

const LOAD_WORDS = 4;
/** OpAccessChain and OpCompositeExtract, without their indices. */
const SELECTOR_WORDS = 4;
/** An access chain also needs a pointer type and constants, which are often its alone. */
const DECLARATION_WORDS = 2;

export const widenLoads = modulePass(
  {
    name: "widen-loads",
    summary:
      "Load a vector, matrix or fully used struct in an input, uniform block or push constant once, " +
      "and extract its parts, where that is smaller than an access chain and a load for each.",
  },
  (ir) => {
    const byFunction = ir.bodies().map((fn) => [fn, readsOf(ir, fn)] as const);
    // A member that one entry point reads need not be there for another.
    const isOneShader = ir.children(Section.EntryPoints).length === 1;
    const usedInModule = usedMembers(
      ir,
      byFunction.flatMap(([, reads]) => reads),
    );
    for (const [fn, reads] of byFunction) {
      if (reads.length === 0) continue;
      const used = isOneShader ? usedInModule : usedMembers(ir, reads);
      withTables(() => {
        const site = { motion: motionOf(ir, fn), lifetimes: new Lifetimes(ir, fn) };
        for (const group of groupBy(reads, (read) => read.variable)) widen(ir, site, group, used);
      });
    }
  },
);

/** A load from a fixed place in a global variable that nothing can write. */
interface Read {
  readonly load: Inst;
  readonly variable: Inst;
  readonly path: readonly number[];
}

function readsOf(ir: Ir, fn: Fn): Read[] {
  const reads: Read[] = [];
  ir.forEachInst(fn, (load) => {
    if (ir.op(load) !== Op.Load || ir.operandCount(load) > 1) return;
    const pointer = ir.operand(load, OpLoad.Pointer);
    const storage = storageOf(ir, pointer);
    if (storage !== StorageClass.Input && storage !== StorageClass.Uniform && storage !== StorageClass.PushConstant)
      return;
    const [variable, ...indices] = isAccessChain(ir.op(pointer)) ? ir.operands(pointer) : [pointer];
    if (ir.op(variable) !== Op.Variable || effectsOf(ir, load) & ~Effect.MayTrap) return;
    let type = ir.types.pointee(ir.typeOf(variable));
    // An element of an array of blocks need not be bound.
    if (storage === StorageClass.Uniform && ir.op(type) !== Op.TypeStruct) return;
    const path: number[] = [];
    for (const index of indices) {
      const part = ir.constants.index(index);
      if (part === undefined || part >= ir.types.partCount(type)) return;
      path.push(part);
      type = ir.types.partType(type, part);
    }
    reads.push({ load, variable, path });
  });
  return reads;
}

/** For each variable, the members of its block that are read. */
function usedMembers(ir: Ir, reads: readonly Read[]): Map<Inst, Set<number>> {
  const used = new Map<Inst, Set<number>>();
  for (const { variable, path } of reads) {
    const members = used.get(variable) ?? new Set();
    const type = ir.types.pointee(ir.typeOf(variable));
    const count = ir.op(type) === Op.TypeStruct ? ir.operandCount(type) : 0;
    if (path.length > 0) members.add(path[0]);
    else for (let member = members.size < count ? 0 : count; member < count; member++) members.add(member);
    used.set(variable, members);
  }
  return used;
}

function groupBy(reads: readonly Read[], keyOf: (read: Read) => number): Read[][] {
  const groups = new Map<number, Read[]>();
  for (const read of reads) {
    const group = groups.get(keyOf(read));
    if (group) group.push(read);
    else groups.set(keyOf(read), [read]);
  }
  return [...groups.values()];
}

/** What is known of the function that the reads are in. */
interface Site {
  readonly motion: Motion;
  readonly lifetimes: Lifetimes;
}

/** Descends through one variable, and loads whole each outermost part for which that is legal and pays. */
function widen(
  ir: Ir,
  { motion, lifetimes }: Site,
  all: readonly Read[],
  used: ReadonlyMap<Inst, ReadonlySet<number>>,
): void {
  const [{ variable }] = all;
  const pending = [{ reads: all, depth: 0, type: ir.types.pointee(ir.typeOf(variable)) }];
  for (const { reads, depth, type } of pending) {
    const deeper = reads.filter((read) => read.path.length > depth);
    const parts = groupBy(deeper, (read) => read.path[depth]);
    const usedParts = depth === 0 ? (used.get(variable)?.size ?? 0) : parts.length;
    if (
      deeper.length > 0 &&
      canLoadWhole(ir, variable, type, usedParts) &&
      isWellUsed(ir, type, reads) &&
      pays(ir, reads, depth)
    ) {
      const anchor = placeFor(ir, reads);
      const isNear = ({ load }: Read): boolean => lifetimes.isCheapToKeep(type, ir.blockOf(anchor), ir.blockOf(load));
      if (anchor && motion.mayReadIn(variable, ir.blockOf(anchor)) && reads.every(isNear)) {
        loadOnce(ir, anchor, reads, depth);
        continue;
      }
      const byBlock = groupBy(reads, ({ load }) => ir.blockOf(load));
      if (byBlock.length > 1) {
        for (const near of byBlock) pending.push({ reads: near, depth, type });
        continue;
      }
    }
    for (const part of parts)
      pending.push({ reads: part, depth: depth + 1, type: ir.types.partType(type, part[0].path[depth]) });
  }
}

/** Arrays stay in memory, and so does a struct with a member that the shader never reads and so need not exist. */
function canLoadWhole(ir: Ir, variable: Inst, type: Inst, usedParts: number): boolean {
  const isFlat = (part: Inst): boolean =>
    ir.op(part) !== Op.TypeStruct && ir.op(part) !== Op.TypeArray && mayPass(ir, part, Passage.Call);
  if (ir.op(type) !== Op.TypeStruct) return isFlat(type);
  return (
    mayLoadAsOneValue(ir, type) &&
    storageOf(ir, variable) !== StorageClass.Input &&
    usedParts === ir.operandCount(type) &&
    ir.operands(type).every(isFlat)
  );
}

/** A wide load takes registers for all its components, so at least half of them must be wanted. */
function isWellUsed(ir: Ir, type: Inst, reads: readonly Read[]): boolean {
  const distinct = new Map(reads.map(({ load, path }) => [path.join(), registersFor(ir, ir.typeOf(load))]));
  return 2 * [...distinct.values()].reduce((sum, registers) => sum + registers) >= registersFor(ir, type);
}

function pays(ir: Ir, reads: readonly Read[], depth: number): boolean {
  let saving = -LOAD_WORDS - (depth > 0 ? SELECTOR_WORDS + depth + DECLARATION_WORDS : 0);
  for (const { path } of reads) saving += LOAD_WORDS - (path.length > depth ? SELECTOR_WORDS + path.length - depth : 0);
  for (const pointer of new Set(reads.map(({ load }) => ir.operand(load, OpLoad.Pointer)))) {
    const diesWithLoads = !ir.isGlobal(pointer) && ir.uses.users(pointer).every((user) => ir.op(user) === Op.Load);
    if (diesWithLoads) saving += wordCount(ir, pointer) + DECLARATION_WORDS;
  }
  return saving > 0;
}

/** The last place that comes before all the reads, which keeps the wide value alive for the shortest time. */
function placeFor(ir: Ir, reads: readonly Read[]): Inst {
  const dominators = dominatorsOf(ir, ir.functionOf(reads[0].load));
  let block = reads.reduce(
    (common, { load }) => dominators.commonAncestor(common, ir.blockOf(load)),
    ir.blockOf(reads[0].load),
  );
  while (block && isLoopTest(ir, block)) block = dominators.parent(block);
  // Reads are in layout order.
  return block && (reads.find(({ load }) => ir.blockOf(load) === block)?.load ?? ir.flow.blockEnd(block));
}

function loadOnce(ir: Ir, anchor: Inst, reads: readonly Read[], depth: number): void {
  const [{ load: first, variable }] = reads;
  const builder = Builder.before(ir, anchor);
  const indices = ir.operands(ir.operand(first, OpLoad.Pointer), OpAccessChain.Indexes).slice(0, depth);
  const whole = builder.load(builder.accessChain(variable, indices));
  carryPrecision(
    ir,
    whole,
    reads.map(({ load }) => load),
  );
  for (const { load, path } of reads) {
    const pointer = ir.operand(load, OpLoad.Pointer);
    if (path.length === depth) replaceValue(ir, load, whole);
    else ir.rewrite(load, Op.CompositeExtract, [whole, ...path.slice(depth)]);
    if (!ir.isGlobal(pointer) && !ir.hasUses(pointer)) ir.erase(pointer);
  }
}
