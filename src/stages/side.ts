import { type Fn, type Inst, NONE } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { indicesFromRoot } from "../ir/pointers.js";
import { mayPass, Passage } from "../legality/placement.js";
import { LiveParts } from "../passes/dead-code/dead-parts.js";
import { codeUsersOf } from "../passes/resources/variables.js";
import { Glsl, Op, type StorageClass } from "../spirv/enums.js";
import { ExtSet } from "../spirv/grammar.js";
import { isAccessChain } from "../spirv/opcodes.js";
import { OpCompositeExtract, OpExtInst, OpLoad, OpStore } from "../spirv/operand-names.js";
import type { Stage } from "./order.js";
import { allLanes, isLeaf, type Part, type Varying, varyingsOf } from "./varyings.js";

/** Some components of some leaves, as a mask for each. */
export class LaneSet extends Map<Part, number> {
  of(leaf: Part): number {
    return this.get(leaf) ?? 0;
  }

  add(leaf: Part, lanes: number): void {
    this.set(leaf, this.of(leaf) | lanes);
  }

  touches(part: Part): boolean {
    return part.leaves.some((leaf) => this.of(leaf) !== 0);
  }
}

/** A load, a store or an interpolation. */
export interface Access {
  readonly inst: Inst;
  /** Which of its operands is the pointer. */
  readonly pointerIndex: number;
  /** The smallest part that it is known to stay within. */
  readonly part: Part;
  /** The index of the vertex. NONE if the variable is not arrayed, or if the access takes the whole array. */
  readonly vertex: Inst;
  /** The indices below `part`. */
  readonly rest: readonly Inst[];
  /** The component, if it takes just one of a vector. */
  readonly lane: number | undefined;
  /** It cannot be taken apart, as when an index is not constant. So `part` stays whole, or goes as a whole. */
  readonly isPinned: boolean;
  /** The components whose values it needs. */
  readonly reads: LaneSet;
}

/** A varying, with all that the code does to it. An opaque one has no accesses listed. */
export interface Port extends Varying {
  readonly accesses: readonly Access[];
  /** Its access chains. */
  readonly chains: readonly Inst[];
}

/** The inputs or the outputs of one stage. It is a snapshot, which an edit of their accesses outdates. */
export class Side {
  readonly ports: readonly Port[];
  /** The components that the stage itself may read. */
  readonly reads = new LaneSet();
  private readonly owners = new Map<Part, Port>();
  private readonly liveParts = new Map<Fn, LiveParts>();

  constructor(
    readonly ir: Ir,
    readonly stage: Stage,
    storage: StorageClass,
  ) {
    this.ports = varyingsOf(ir, stage, storage).map((varying) => this.portOf(varying));
    for (const port of this.ports) {
      for (const leaf of port.root.leaves) this.owners.set(leaf, port);
      if (port.isOpaque) this.addAll(this.reads, port.root);
      for (const { reads } of port.accesses) for (const [leaf, lanes] of reads) this.reads.add(leaf, lanes);
    }
  }

  get leaves(): Part[] {
    return [...this.owners.keys()];
  }

  ownerOf(leaf: Part): Port {
    return this.owners.get(leaf) as Port;
  }

  /** The parts that cannot be taken apart. */
  pinnedParts(): Part[] {
    return this.ports.flatMap(({ isOpaque, isCaptured, root, accesses }) =>
      isOpaque || isCaptured ? [root] : accesses.filter(({ isPinned }) => isPinned).map(({ part }) => part),
    );
  }

  private portOf(varying: Varying): Port {
    const { ir } = this;
    const opaque = { ...varying, isOpaque: true, accesses: [], chains: [] };
    if (varying.isOpaque) return opaque;
    const accesses: Access[] = [];
    const pointers = [varying.variable];
    for (const pointer of pointers) {
      for (const user of codeUsersOf(ir, pointer)) {
        if (isAccessChain(ir.op(user))) {
          pointers.push(user);
          continue;
        }
        const access = this.accessOf(varying, user, pointer);
        if (!access) return opaque;
        accesses.push(access);
      }
    }
    return { ...varying, accesses, chains: pointers.slice(1) };
  }

  private accessOf({ root, vertices }: Varying, inst: Inst, pointer: Inst): Access | undefined {
    const { ir } = this;
    const op = ir.op(inst);
    const pointerIndex = op === Op.ExtInst ? OpExtInst.Operand1 : OpLoad.Pointer;
    if (op !== Op.Load && op !== Op.Store && !isInterpolation(ir, inst)) return undefined;
    if (ir.operand(inst, pointerIndex) !== pointer) return undefined;
    const rest = indicesFromRoot(ir, pointer);
    const vertex = (vertices && rest.shift()) || NONE;
    let part = root;
    for (let child = childAt(ir, part, rest[0]); child; child = childAt(ir, part, rest[0])) {
      part = child;
      rest.shift();
    }
    const last = isLeaf(part) && rest.length === 1 ? ir.constants.index(rest[0]) : undefined;
    const lane = last !== undefined && last < ir.types.lanes(part.type) ? last : undefined;
    const isPlain =
      op !== Op.ExtInst && ir.operandCount(inst) === (op === Op.Load ? OpLoad.Pointer : OpStore.Object) + 1;
    const isPinned = !isPlain || (rest.length > 0 && lane === undefined) || !mayPass(ir, part.type, Passage.Undef);
    const spansVertices = vertices !== NONE && !vertex;
    if (spansVertices && (isPinned || ir.types.partCount(vertices) === 0)) return undefined;
    const reads = new LaneSet();
    if (op !== Op.Store) {
      if (isPinned) this.addAll(reads, part);
      else if (lane !== undefined) reads.add(part, this.liveLanes(inst) ? 1 << lane : 0);
      else this.addNeeded(reads, inst, part, spansVertices);
    }
    const depth = part.path.length + Number(vertex !== NONE);
    return {
      inst,
      pointerIndex,
      part,
      lane,
      isPinned,
      reads,
      // An index may itself be the load of an input, and be replaced before this access is.
      get vertex() {
        return vertex && indicesFromRoot(ir, pointer)[0];
      },
      get rest() {
        return indicesFromRoot(ir, pointer).slice(depth);
      },
    };
  }

  /** `value` holds `part`, or an array of them. */
  private addNeeded(reads: LaneSet, value: Inst, part: Part, isArray: boolean): void {
    const { ir } = this;
    if (isLeaf(part) && !isArray) {
      reads.add(part, this.liveLanes(value) & allLanes(ir, part));
      return;
    }
    for (const user of codeUsersOf(ir, value)) {
      if (ir.op(user) !== Op.CompositeExtract) {
        this.addAll(reads, part);
        return;
      }
      const path: number[] = ir.operands(user, OpCompositeExtract.Indexes + Number(isArray));
      let inner = part;
      while (path.length > 0 && !isLeaf(inner)) inner = inner.children[path.shift() as number];
      if (path.length === 0) this.addNeeded(reads, user, inner, false);
      else if (this.liveLanes(user)) reads.add(inner, 1 << path[0]);
    }
  }

  private addAll(reads: LaneSet, part: Part): void {
    for (const leaf of part.leaves) reads.add(leaf, allLanes(this.ir, leaf));
  }

  private liveLanes(value: Inst): number {
    const fn = this.ir.functionOf(value);
    const live = this.liveParts.get(fn) ?? new LiveParts(this.ir, fn);
    this.liveParts.set(fn, live);
    return live.of(value);
  }
}

function childAt(ir: Ir, part: Part, index: Inst | undefined): Part | undefined {
  const known = index && ir.constants.index(index);
  return known === undefined ? undefined : part.children[known];
}

function isInterpolation(ir: Ir, inst: Inst): boolean {
  if (ir.syntax.extSetOf(inst) !== ExtSet.Glsl) return false;
  const which = ir.literal(inst, OpExtInst.Instruction);
  return which >= Glsl.InterpolateAtCentroid && which <= Glsl.InterpolateAtOffset;
}
