import { entryPoints } from "../ir/entry-points.js";
import { type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, storageOf } from "../ir/pointers.js";
import { isArrayedByVertex } from "../ir/stage-interface.js";
import { fail } from "../spirv/diagnostic.js";
import { Decoration, Op, OperandKind, type StorageClass } from "../spirv/enums.js";
import { enumerantName } from "../spirv/grammar.js";
import { OpMemberName, OpVariable } from "../spirv/operand-names.js";
import type { Stage } from "./order.js";

/** A variable's contents for one vertex, or a member, element or column of them. A leaf is a scalar or a vector. */
export interface Part {
  readonly type: Inst;
  /** The indices that lead to it, below the level of vertices. */
  readonly path: readonly number[];
  /** What it would be called as a variable of its own; empty if the module has no names. */
  readonly name: string;
  readonly location: number;
  readonly component: number;
  /** The decorations in force that a variable of its own would need, with their parameter. */
  readonly qualifiers: ReadonlyMap<Decoration, number | undefined>;
  readonly children: readonly Part[];
  readonly leaves: readonly Part[];
}

/** A user-defined input or output. */
export interface Varying {
  readonly variable: Inst;
  readonly root: Part;
  /** The type of its outer array, if that runs over vertices or primitives. */
  readonly vertices: Inst;
  /** Transform feedback records it, so it stays as it is declared. */
  readonly isCaptured: boolean;
  /** Something about it is not understood, or another entry point has it too: it is left entirely alone. */
  readonly isOpaque: boolean;
}

const QUALIFIERS = new Set([
  Decoration.Flat,
  Decoration.NoPerspective,
  Decoration.Centroid,
  Decoration.Sample,
  Decoration.ExplicitInterpAMD,
  Decoration.PerVertexKHR,
  Decoration.PerPrimitiveEXT,
  Decoration.Patch,
  Decoration.Invariant,
  Decoration.RelaxedPrecision,
  Decoration.Stream,
  Decoration.XfbBuffer,
  Decoration.XfbStride,
]);
/** They say nothing about the value or its place. */
const HARMLESS = new Set([
  Decoration.UserSemantic,
  Decoration.UserTypeGOOGLE,
  Decoration.NoContraction,
  Decoration.RowMajor,
  Decoration.ColMajor,
  Decoration.MatrixStride,
]);
/** They change which output an input matches. */
const UNSUPPORTED = new Set([Decoration.PassthroughNV, Decoration.PerViewNV]);
/** Far beyond the locations of any device. */
const MAX_PARTS = 4096;

/** The inputs or the outputs of a stage, other than built-ins. */
export function varyingsOf(ir: ReadonlyIr, stage: Stage, storage: StorageClass): Varying[] {
  const entries = entryPoints(ir);
  const listed = (isOwn: boolean): Set<Inst> =>
    new Set(entries.filter(({ model }) => (model === stage.model) === isOwn).flatMap((entry) => entry.interface));
  const foreign = listed(false);
  return [...listed(true)]
    .filter((variable) => storageOf(ir, variable) === storage && isUserDefined(ir, variable))
    .map((variable) => new VaryingReader(ir, stage, foreign.has(variable)).read(variable));
}

function isUserDefined(ir: ReadonlyIr, variable: Inst): boolean {
  return [Decoration.BuiltIn, Decoration.PerTaskNV].every(
    (kind) => !ir.decorations.has(variable, kind) && !ir.decorations.findOnMember(blockTypeOf(ir, variable), 0, kind),
  );
}

export function isLeaf(part: Part): boolean {
  return part.leaves[0] === part;
}

/** A bit for each component of a leaf. */
export function allLanes(ir: ReadonlyIr, leaf: Part): number {
  return 2 ** ir.types.lanes(leaf.type) - 1;
}

export function lanesIn(mask: number): number[] {
  return Array.from({ length: 32 - Math.clz32(mask) }, (_, lane) => lane).filter((lane) => mask & (1 << lane));
}

type Context = Pick<Part, "path" | "name" | "component" | "qualifiers">;

/** Follows "Location and Component Assignment" in Vulkan's chapter on shader interfaces. */
class VaryingReader {
  private location: number | undefined = undefined;
  private partCount = 0;
  private isCaptured = false;

  constructor(
    private readonly ir: ReadonlyIr,
    private readonly stage: Stage,
    private isOpaque: boolean,
  ) {}

  read(variable: Inst): Varying {
    const { ir } = this;
    const declared = ir.types.pointee(ir.typeOf(variable));
    const vertices = isArrayedByVertex(ir, this.stage.model, variable) ? declared : NONE;
    const name = ir.names.of(variable) || ir.names.of(blockTypeOf(ir, variable)) || "";
    const context = this.under(ir.decorations.all(variable), { path: [], name, component: 0, qualifiers: new Map() });
    const root = this.part(vertices ? ir.types.partType(declared, 0) : declared, context);
    if (ir.operandCount(variable) > OpVariable.Initializer) {
      this.isOpaque ||= vertices !== NONE || !ir.constants.isKnown(ir.operand(variable, OpVariable.Initializer));
    }
    return { variable, root, vertices, isCaptured: this.isCaptured, isOpaque: this.isOpaque };
  }

  private under(decorations: readonly Inst[], outer: Context): Context {
    const qualifiers = new Map(outer.qualifiers);
    let { component } = outer;
    for (const decoration of decorations) {
      const [kind, value] = [this.ir.decorations.kindOf(decoration), this.ir.decorations.valueOf(decoration)];
      if (kind === Decoration.Location) this.location = value;
      else if (kind === Decoration.Component) component = value ?? 0;
      else if (kind === Decoration.Offset) this.isCaptured = true;
      else if (QUALIFIERS.has(kind)) qualifiers.set(kind, value);
      else if (UNSUPPORTED.has(kind)) this.refuse(`is ${enumerantName(OperandKind.Decoration, kind)}`);
      else this.isOpaque ||= !HARMLESS.has(kind);
    }
    return { ...outer, component, qualifiers };
  }

  private part(type: Inst, context: Context): Part {
    const { ir } = this;
    if (++this.partCount > MAX_PARTS) this.refuse(`has more than ${MAX_PARTS} parts`);
    if (ir.types.isScalar(type) || ir.types.isVector(type)) return this.leaf(type, context);
    const members = ir.op(type) === Op.TypeStruct ? ir.decorations.ofMembers(type) : [];
    if (!ir.types.partType(type, 0)) this.refuse("is not made of numbers");
    // The length of an array may be known only after specialization. Its first element then stands for all.
    this.isOpaque ||= ir.types.partCount(type) === 0;
    const children: Part[] = [];
    for (let index = 0; index < Math.max(ir.types.partCount(type), 1); index++) {
      const name = context.name && `${context.name}_${memberName(ir, type, index) ?? index}`;
      const decorations = members.filter(({ member }) => member === index).map(({ decoration }) => decoration);
      const inner = this.under(decorations, { ...context, name, path: [...context.path, index] });
      children.push(this.part(ir.types.partType(type, index), inner));
    }
    const leaves = children.flatMap((child) => child.leaves);
    return { ...context, type, location: leaves[0].location, children, leaves };
  }

  private leaf(type: Inst, context: Context): Part {
    const { types } = this.ir;
    const location = this.location ?? this.refuse("has no Location");
    this.location = location + Math.ceil((types.lanes(type) * (types.width(type) > 32 ? 2 : 1)) / 4);
    const leaves: Part[] = [];
    leaves.push({ ...context, type, location, children: [], leaves });
    return leaves[0];
  }

  private refuse(what: string): never {
    const place = this.location === undefined ? "" : ` at location ${this.location}`;
    fail("stages/unsupported", `${this.stage.title} cannot be linked: an input or output${place} ${what}`);
  }
}

function memberName(ir: ReadonlyIr, struct: Inst, member: number): string | undefined {
  for (let use = ir.uses.firstWeak(struct); use; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    if (ir.op(user) === Op.MemberName && ir.literal(user, OpMemberName.Member) === member) {
      return ir.string(user, OpMemberName.Name);
    }
  }
  return undefined;
}
