import { Builder } from "../ir/builder.js";
import { type Inst, NONE } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import { OpStore } from "../spirv/operand-names.js";
import type { Access, Port } from "./side.js";
import { isLeaf, type Part } from "./varyings.js";

/** Emits, before one access, the code that takes its place. */
export class AccessRewriter {
  readonly builder: Builder;

  constructor(
    private readonly ir: Ir,
    private readonly port: Port,
    readonly access: Access,
  ) {
    this.builder = Builder.before(ir, access.inst);
  }

  /** A pointer into an input, an output or a stand-in for one. */
  pointer(variable: Inst, vertex: Inst, path: readonly number[], rest: readonly Inst[] = []): Inst {
    const { constants, types } = this.ir;
    const indices = path.map((index) => constants.int(types.anyInt32(), index));
    return this.builder.accessChain(variable, [...(vertex ? [vertex] : []), ...indices, ...rest]);
  }

  load(pointer: Inst): Inst {
    return this.likeTheLoad(this.builder.load(pointer));
  }

  /** One component of a leaf's value. */
  laneOf(value: Inst, lane: number): Inst {
    return this.ir.types.isVector(this.ir.typeOf(value))
      ? this.likeTheLoad(this.builder.extract(value, [lane]))
      : value;
  }

  /** A leaf's value from its components. Those that are missing are never read. */
  vectorOf({ type }: Part, laneAt: (lane: number) => Inst): Inst {
    const { types, constants } = this.ir;
    const lanes = Array.from(
      { length: types.lanes(type) },
      (_, lane) => laneAt(lane) || constants.undef(types.scalarOf(type)),
    );
    return lanes.length === 1 ? lanes[0] : this.likeTheLoad(this.builder.construct(type, lanes));
  }

  /** Replaces a load that is not pinned. `read` gives the value of any leaf, and may give that of a larger part. */
  replaceLoad(read: (part: Part, vertex: Inst) => Inst): void {
    const { inst, part, lane } = this.access;
    const gather = (each: Part, vertex: Inst): Inst =>
      read(each, vertex) ||
      this.likeTheLoad(
        this.builder.construct(
          each.type,
          each.children.map((child) => gather(child, vertex)),
        ),
      );
    const values = this.vertices().map((vertex) => gather(part, vertex));
    if (this.spansVertices) this.ir.replace(inst, this.likeTheLoad(this.builder.construct(this.port.vertices, values)));
    else this.ir.replace(inst, lane === undefined ? values[0] : this.laneOf(values[0], lane));
  }

  /** Takes apart what a store of whole parts writes. `write` tells whether it has dealt with a part. */
  scatter(write: (part: Part, vertex: Inst, value: () => Inst) => boolean): void {
    const stored = this.ir.operand(this.access.inst, OpStore.Object);
    const visit = (part: Part, vertex: Inst, path: readonly number[]): void => {
      if (write(part, vertex, () => this.builder.extract(stored, path)) || isLeaf(part)) return;
      for (const [index, child] of part.children.entries()) visit(child, vertex, [...path, index]);
    };
    for (const [index, vertex] of this.vertices().entries())
      visit(this.access.part, vertex, this.spansVertices ? [index] : []);
  }

  /** Some components of a vector, as a scalar or a shorter vector. */
  narrowed(vector: Inst, lanes: readonly number[]): Inst {
    const { types } = this.ir;
    const type = types.vector(types.scalarOf(this.ir.typeOf(vector)), lanes.length);
    return lanes.length === 1
      ? this.builder.extract(vector, lanes)
      : this.builder.emit(Op.VectorShuffle, type, [vector, vector, ...lanes]);
  }

  private get spansVertices(): boolean {
    return this.port.vertices !== NONE && !this.access.vertex;
  }

  private vertices(): Inst[] {
    const { constants, types } = this.ir;
    if (!this.spansVertices) return [this.access.vertex];
    return Array.from({ length: types.partCount(this.port.vertices) }, (_, index) =>
      constants.int(types.anyInt32(), index),
    );
  }

  /** RelaxedPrecision and NonUniform go with the value. */
  private likeTheLoad(value: Inst): Inst {
    this.ir.decorations.copy(this.access.inst, value);
    return value;
  }
}
