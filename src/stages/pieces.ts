import { addGlobalVariable } from "../ir/builder.js";
import { type Inst, NONE } from "../ir/handles.js";
import type { Ir } from "../ir/ir.js";
import { Decoration, Op, StorageClass } from "../spirv/enums.js";
import { OpStore, OpTypeArray, OpVariable } from "../spirv/operand-names.js";
import { AccessRewriter } from "./access-rewriter.js";
import type { Access, LaneSet, Port } from "./side.js";
import { allLanes, isLeaf, lanesIn, type Part } from "./varyings.js";

/** A new variable that holds one part of an old one. */
interface Piece {
  readonly variable: Inst;
  readonly part: Part;
  /** For a leaf that has lost some components, those that it keeps. */
  readonly lanes: readonly number[] | undefined;
}

export interface Cut {
  readonly storage: StorageClass;
  readonly kept: LaneSet;
  /** Whether to take apart even a part that loses nothing. */
  readonly splits: (part: Part) => boolean;
  readonly nameOf: (part: Part) => string;
}

/** New variables that hold what is kept of a varying, each as large as can be and at the location that it had. */
export class Pieces {
  readonly variables: Inst[] = [];
  /** For a piece's part and all below it. */
  private readonly holders = new Map<Part, Piece>();

  constructor(
    private readonly ir: Ir,
    private readonly port: Port,
    private readonly cut: Cut,
  ) {
    this.divide(port.root);
  }

  /** Makes a load or an interpolation read the pieces instead. */
  redirectRead(access: Access): void {
    const { ir } = this;
    const rewriter = new AccessRewriter(ir, this.port, access);
    const pointer = this.pointerInOnePiece(rewriter);
    if (pointer) {
      ir.setOperand(access.inst, access.pointerIndex, pointer);
      return;
    }
    rewriter.replaceLoad((part, vertex) => {
      const piece = this.holders.get(part);
      if (!piece) return this.cut.kept.touches(part) ? NONE : ir.constants.undef(part.type);
      const value = rewriter.load(pointerTo(rewriter, piece, part, vertex));
      const { lanes } = piece;
      if (!lanes) return value;
      return rewriter.vectorOf(part, (lane) =>
        lanes.includes(lane) ? rewriter.laneOf(value, lanes.indexOf(lane)) : NONE,
      );
    });
  }

  /** Writes to the pieces what a store writes. The store itself stays. */
  repeatStore(access: Access): void {
    const { ir } = this;
    const { inst, part, vertex, lane } = access;
    if (!this.cut.kept.touches(part)) return;
    const rewriter = new AccessRewriter(ir, this.port, access);
    const pointer = this.pointerInOnePiece(rewriter);
    if (pointer) {
      ir.setOperand(ir.insertBefore(inst, ir.copy(inst)), OpStore.Pointer, pointer);
      return;
    }
    const holder = this.holders.get(part);
    if (lane !== undefined && holder?.lanes) {
      const path = holder.lanes.length > 1 ? [holder.lanes.indexOf(lane)] : [];
      const value = ir.operand(inst, OpStore.Object);
      if (holder.lanes.includes(lane)) rewriter.builder.store(rewriter.pointer(holder.variable, vertex, path), value);
      return;
    }
    rewriter.scatter((each, at, value) => {
      const piece = this.holders.get(each);
      if (!piece) return false;
      const stored = piece.lanes ? rewriter.narrowed(value(), piece.lanes) : value();
      rewriter.builder.store(pointerTo(rewriter, piece, each, at), stored);
      return true;
    });
  }

  /** The new pointer of an access, if one piece holds all that it takes. */
  private pointerInOnePiece(rewriter: AccessRewriter): Inst {
    const { part, vertex, rest } = rewriter.access;
    const piece = this.holders.get(part);
    if (!piece || piece.lanes || (this.port.vertices && !vertex)) return NONE;
    return pointerTo(rewriter, piece, part, vertex, rest);
  }

  private divide(part: Part): void {
    const { ir, cut } = this;
    if (!cut.kept.touches(part)) return;
    const isWhole = part.leaves.every((leaf) => cut.kept.of(leaf) === allLanes(ir, leaf));
    if (!isLeaf(part) && (!isWhole || cut.splits(part))) {
      for (const child of part.children) this.divide(child);
      return;
    }
    const lanes = isWhole ? undefined : lanesIn(cut.kept.of(part));
    const piece = { part, lanes, variable: this.declare(part, lanes) };
    const below = [part];
    for (const each of below) {
      this.holders.set(each, piece);
      below.push(...each.children);
    }
  }

  private declare(part: Part, lanes: readonly number[] | undefined): Inst {
    const { ir, port, cut } = this;
    const type = lanes ? ir.types.vector(ir.types.scalarOf(part.type), lanes.length) : part.type;
    const initializer = this.initializerOf(part, type, lanes);
    const length = port.vertices && ir.operand(port.vertices, OpTypeArray.Length);
    const variable = addGlobalVariable(ir, cut.storage, length ? ir.intern(Op.TypeArray, NONE, [type, length]) : type);
    if (initializer) ir.appendOperand(variable, initializer);
    this.variables.push(variable);
    if (cut.nameOf(part)) ir.names.add(variable, cut.nameOf(part));
    const { decorations } = ir;
    if (cut.storage === StorageClass.Private) {
      if (part.qualifiers.has(Decoration.RelaxedPrecision)) decorations.add(variable, Decoration.RelaxedPrecision);
      return variable;
    }
    if (part === port.root) decorations.copy(port.variable, variable);
    decorations.add(variable, Decoration.Location, part.location);
    if (part.component > 0) decorations.add(variable, Decoration.Component, part.component);
    for (const [kind, value] of part.qualifiers)
      decorations.add(variable, kind, ...(value === undefined ? [] : [value]));
    return variable;
  }

  private initializerOf({ path }: Part, type: Inst, lanes: readonly number[] | undefined): Inst {
    const { ir, port } = this;
    if (ir.operandCount(port.variable) <= OpVariable.Initializer) return NONE;
    const whole = ir.operand(port.variable, OpVariable.Initializer);
    const value = path.reduce<Inst>((outer, index) => ir.constants.part(outer, index), whole);
    const kept = lanes?.map((lane) => ir.constants.part(value, lane));
    return !kept ? value : kept.length === 1 ? kept[0] : ir.constants.composite(type, kept);
  }
}

function pointerTo(rewriter: AccessRewriter, piece: Piece, part: Part, vertex: Inst, rest: readonly Inst[] = []): Inst {
  return rewriter.pointer(piece.variable, vertex, part.path.slice(piece.part.path.length), rest);
}
