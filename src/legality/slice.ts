import { callSitesOf } from "../analysis/call-graph.js";
import { cfgOf } from "../analysis/cfg.js";
import { dominatorsOf, postDominatorsOf } from "../analysis/dominators.js";
import type { Block, Fn, Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { basePointer, rootPointer, storageOf } from "../ir/pointers.js";
import { Op, StorageClass } from "../spirv/enums.js";
import { OpFunctionCall, OpStore } from "../spirv/operand-names.js";
import { Effect, effectsOf } from "./effects.js";

/** The instructions that can affect some results: through operands, memory, calls or the branches that are taken. */
export class Slice {
  constructor(
    private readonly members: ReadonlySet<Inst>,
    private readonly handleBound: number,
  ) {}

  /** An instruction that is newer than the slice counts as in it if its function has any part in it. */
  has(ir: ReadonlyIr, inst: Inst): boolean {
    return this.members.has(inst < this.handleBound ? inst : ir.functionOf(inst));
  }
}

/** Memory that only its own variable leads to. All other memory counts as one space. */
const OWN_STORAGE = [StorageClass.Function, StorageClass.Private, StorageClass.Output];
const SHARED_SPACE = StorageClass.Generic;

/** Collects a slice. Each instruction, block, pointer and space of memory is visited once. */
export class Slicer {
  /** Instructions that matter; blocks and functions for which it matters whether they run. */
  private readonly members = new Set<Inst>();
  /** Pointers to memory whose contents matter. */
  private readonly places = new Set<Inst>();
  private readonly spaces = new Set<StorageClass>();
  private readonly returning = new Set<Fn>();
  private readonly pendingMembers: Inst[] = [];
  private readonly pendingPlaces: Inst[] = [];
  /** What the calls pass for each parameter, and the parameters of each function. */
  private readonly passed = new Map<Inst, Inst[]>();
  private readonly parameters = new Map<Fn, Inst[]>();

  constructor(private readonly ir: ReadonlyIr) {}

  add(inst: Inst): void {
    if (this.members.has(inst)) return;
    this.members.add(inst);
    this.pendingMembers.push(inst);
  }

  /** Adds whatever writes through a pointer, or through one that is derived from it. */
  addWritesThrough(pointer: Inst): void {
    if (this.places.has(pointer)) return;
    this.places.add(pointer);
    this.pendingPlaces.push(pointer);
  }

  finish(): Slice {
    for (;;) {
      const member = this.pendingMembers.pop();
      const place = member ? undefined : this.pendingPlaces.pop();
      if (member) this.visit(member);
      else if (place) this.visitPlace(place);
      else return new Slice(this.members, this.ir.handleBound);
    }
  }

  private visit(inst: Inst): void {
    const { ir } = this;
    const op = ir.op(inst);
    if (op === Op.Label) this.visitBlock(inst as Block);
    else if (op === Op.Function) for (const call of callSitesOf(ir, inst as Fn)) this.add(ir.blockOf(call));
    else if (op === Op.FunctionParameter) for (const argument of this.argumentsFor(inst)) this.add(argument);
    else if (ir.blockOf(inst)) {
      this.add(ir.blockOf(inst));
      if (op === Op.FunctionCall && this.calleeOf(inst)) this.addReturns(this.calleeOf(inst) as Fn);
      else this.visitOperands(inst);
    }
  }

  private visitOperands(inst: Inst): void {
    const { ir } = this;
    const reads = (effectsOf(ir, inst) & Effect.Reads) !== 0;
    ir.forEachOperand(inst, (def) => {
      if (ir.op(def) !== Op.Label) this.add(def);
      else if (ir.op(inst) === Op.Phi) this.add(ir.terminator(def as Block));
      if (reads && ir.types.isPointer(ir.typeOf(def))) this.addRead(def);
    });
    if (reads && ir.op(inst) !== Op.Load) this.addSpace(SHARED_SPACE);
  }

  /** A block that runs whenever its dominator does depends on no branch between the two. */
  private visitBlock(block: Block): void {
    const { ir } = this;
    const fn = ir.functionOf(block);
    const cfg = cfgOf(ir, fn);
    const dominator = dominatorsOf(ir, fn).parent(block);
    this.add(fn);
    if (dominator && !cfg.hasBackEdgeInto(block) && postDominatorsOf(ir, fn).dominates(block, dominator)) {
      this.add(dominator);
    } else for (const predecessor of cfg.predecessors(block)) this.add(ir.terminator(predecessor));
  }

  private addReturns(callee: Fn): void {
    const { ir } = this;
    if (this.returning.has(callee)) return;
    this.returning.add(callee);
    for (const block of ir.blocks(callee)) {
      if (ir.op(ir.terminator(block)) === Op.ReturnValue) this.add(ir.terminator(block));
    }
  }

  private addRead(pointer: Inst): void {
    const { ir } = this;
    const root = rootPointer(ir, pointer);
    const space = this.spaceOf(pointer);
    const isNamed = ir.op(root) === Op.Variable || ir.op(root) === Op.FunctionParameter;
    if (space === SHARED_SPACE || !isNamed) this.addSpace(space);
    else this.addWritesThrough(root);
  }

  private visitPlace(pointer: Inst): void {
    const { ir } = this;
    if (ir.op(pointer) === Op.FunctionParameter) for (const each of this.argumentsFor(pointer)) this.addRead(each);
    for (let use = ir.uses.first(pointer); use; use = ir.uses.next(use)) {
      const [user, index] = [ir.uses.user(use), ir.uses.index(use)];
      const op = ir.op(user);
      const callee = op === Op.FunctionCall ? this.calleeOf(user) : undefined;
      const escapes = op === Op.ReturnValue || (op === Op.Store && index === OpStore.Object);
      if (!ir.blockOf(user) || op === Op.Load) continue;
      if (callee) this.addWritesThrough(this.parametersOf(callee)[index - 1]);
      else if (escapes) this.addSpace(this.spaceOf(pointer));
      else if (basePointer(ir, user) === pointer || op === Op.Phi || op === Op.Select) this.addWritesThrough(user);
      else if (effectsOf(ir, user) & Effect.Writes) this.add(user);
    }
  }

  /** Adds every write that may be to a space. There are four spaces, so as many walks at most. */
  private addSpace(space: StorageClass): void {
    const { ir } = this;
    if (this.spaces.has(space)) return;
    this.spaces.add(space);
    const mayWrite = (inst: Inst): boolean => {
      if (ir.op(inst) === Op.Store) return this.spaceOf(ir.operand(inst, OpStore.Pointer)) === space;
      return (effectsOf(ir, inst) & Effect.Writes) !== 0 && !(ir.op(inst) === Op.FunctionCall && this.calleeOf(inst));
    };
    for (const fn of ir.functions()) {
      ir.forEachInst(fn, (inst) => {
        if (mayWrite(inst)) this.add(inst);
      });
    }
  }

  private spaceOf(pointer: Inst): StorageClass {
    const storage = storageOf(this.ir, pointer);
    return storage !== undefined && OWN_STORAGE.includes(storage) ? storage : SHARED_SPACE;
  }

  /** Undefined for a function without a body. */
  private calleeOf(call: Inst): Fn | undefined {
    const callee = this.ir.operand(call, OpFunctionCall.Function) as Fn;
    return this.ir.entryBlock(callee) ? callee : undefined;
  }

  private parametersOf(fn: Fn): Inst[] {
    const { ir } = this;
    let parameters = this.parameters.get(fn);
    if (parameters) return parameters;
    parameters = ir.parameters(fn);
    this.parameters.set(fn, parameters);
    const calls = callSitesOf(ir, fn);
    for (const [index, parameter] of parameters.entries()) {
      this.passed.set(
        parameter,
        calls.map((call) => ir.operand(call, index + 1)),
      );
    }
    return parameters;
  }

  private argumentsFor(parameter: Inst): readonly Inst[] {
    this.parametersOf(this.ir.functionOf(parameter));
    return this.passed.get(parameter) ?? [];
  }
}
