// Where the data of an explicitly laid out type lies, for the validator, the interpreter and --struct-packing alike.
import { type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Decoration, Op } from "../spirv/enums.js";
import { OpConstantSizeOfEXT, Repeated } from "../spirv/operand-names.js";
import { TypeTable } from "./type-table.js";

/** The bytes of a four-component register, to which std140 and HLSL align aggregates. */
export const VEC4_BYTES = 16;
const POINTER_BYTES = 8;

/** What the decorations of one struct member say. */
export interface MemberLayout {
  readonly type: Inst;
  /** Its Offset or OffsetIdEXT decoration, or NONE. */
  offsetDecoration: Inst;
  /** Of the matrices within it; 0 if it has no such decoration. */
  matrixStride: number;
  isRowMajor: boolean;
  isColumnMajor: boolean;
}

export function memberLayouts(ir: ReadonlyIr, struct: Inst): MemberLayout[] {
  const members = ir.operands(struct).map(
    (type): MemberLayout => ({
      type,
      offsetDecoration: NONE,
      matrixStride: 0,
      isRowMajor: false,
      isColumnMajor: false,
    }),
  );
  for (const { member, decoration } of ir.decorations.ofMembers(struct)) {
    if (member >= members.length || ir.op(decoration) === Op.MemberDecorateString) continue;
    const kind = ir.decorations.kindOf(decoration);
    if (kind === Decoration.Offset || kind === Decoration.OffsetIdEXT) members[member].offsetDecoration = decoration;
    else if (kind === Decoration.MatrixStride) members[member].matrixStride = ir.decorations.valueOf(decoration) ?? 0;
    else if (kind === Decoration.RowMajor) members[member].isRowMajor = true;
    else if (kind === Decoration.ColMajor) members[member].isColumnMajor = true;
  }
  return members;
}

/** The ArrayStride or ArrayStrideIdEXT decoration of an array, or NONE. */
export function strideDecoration(ir: ReadonlyIr, array: Inst): Inst {
  return ir.decorations.find(array, Decoration.ArrayStrideIdEXT) || ir.decorations.find(array, Decoration.ArrayStride);
}

/** The parameter of an offset or stride decoration. Undefined for NONE, or if specialization or the device decides it. */
export function declaredBytes(ir: ReadonlyIr, decoration: Inst, sizeOf?: LayoutRules["opaque"]): number | undefined {
  if (!decoration) return undefined;
  const index = ir.decorations.parameterIndex(decoration);
  if (!ir.isIdOperand(decoration, index)) return ir.literal(decoration, index);
  const value = ir.operand(decoration, index);
  if (ir.op(value) !== Op.ConstantSizeOfEXT) return ir.constants.index(value);
  return sizeOf?.(ir.operand(value, OpConstantSizeOfEXT.Type))?.size;
}

export function roundUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** In bytes. */
export interface Footprint {
  readonly alignment: number;
  readonly size: number;
}

export interface LayoutRules {
  /** The three of Vulkan's "Offset and Stride Assignment", or that of HLSL's constant buffers. */
  readonly alignment: "scalar" | "base" | "extended" | "register";
  /** A vector that is itself a member may sit wherever its components can. */
  readonly isRelaxed: boolean;
  /** Where the padding after a last element counts as taken: in all arrays and matrices, after a column, or nowhere. */
  readonly padding: "all" | "columns" | "none";
  /** The length that counts for an array. */
  lengthOf(array: Inst): number;
  /** The footprint of a Boolean or a descriptor, which no type states. Undefined counts as empty. */
  opaque(type: Inst): Footprint | undefined;
}

interface Measured extends Footprint {
  /** It is a matrix, or holds matrices through arrays only, so that a member's decorations reach them. */
  readonly isOfMatrices: boolean;
}

const EMPTY: Measured = { alignment: 1, size: 0, isOfMatrices: false };

/** Sizes follow the strides and offsets that the module declares; the rules decide alignment and padding. */
export class BlockLayout {
  private readonly members = new Map<Inst, readonly MemberLayout[]>();
  /** By the way in which matrices are stored. */
  private readonly tables = new Map<number, TypeTable<Measured>>();

  constructor(
    private readonly ir: ReadonlyIr,
    readonly rules: LayoutRules,
  ) {}

  membersOf(struct: Inst): readonly MemberLayout[] {
    const members = this.members.get(struct) ?? memberLayouts(this.ir, struct);
    this.members.set(struct, members);
    return members;
  }

  bytesOf(decoration: Inst): number | undefined {
    return declaredBytes(this.ir, decoration, this.rules.opaque);
  }

  /** Of a type by itself, or as it is or occurs in `member`. */
  footprint(type: Inst, member?: MemberLayout): Footprint {
    const plain = this.table(0, false).get(type);
    return member && plain.isOfMatrices ? this.table(member.matrixStride, member.isRowMajor).get(type) : plain;
  }

  /** Whether a member of this type needs only the alignment of its components. */
  isLoose(type: Inst): boolean {
    return this.rules.isRelaxed && (this.ir.op(type) === Op.TypeVector || this.ir.op(type) === Op.TypeVectorIdEXT);
  }

  memberAlignment(member: MemberLayout): number {
    const { type } = member;
    return this.footprint(this.isLoose(type) ? this.ir.operand(type, Repeated.Element) : type, member).alignment;
  }

  /** One column of a matrix, or one row if it is row-major. */
  line(matrix: Inst, isRowMajor: boolean): Footprint {
    const { types } = this.ir;
    const column = types.partType(matrix, 0);
    return this.vector(types.scalarOf(column), isRowMajor ? types.partCount(matrix) : types.lanes(column));
  }

  private table(stride: number, isRowMajor: boolean): TypeTable<Measured> {
    const key = 2 * stride + Number(isRowMajor);
    let table = this.tables.get(key);
    if (!table) {
      table = new TypeTable(this.ir, EMPTY, (type, parts) => this.measure(type, parts, stride, isRowMajor));
      this.tables.set(key, table);
    }
    return table;
  }

  private measure(type: Inst, parts: TypeTable<Measured>, matrixStride: number, isRowMajor: boolean): Measured {
    const { ir, rules } = this;
    const part = ir.types.partType(type, 0);
    switch (ir.op(type)) {
      case Op.TypeStruct:
        return this.structure(type);
      case Op.TypeArray:
      case Op.TypeRuntimeArray: {
        const element = parts.get(part);
        const decoration = strideDecoration(ir, type);
        const stride = decoration ? (this.bytesOf(decoration) ?? 0) : undefined;
        return this.repeated(element, rules.lengthOf(type), stride, rules.padding === "all", element.isOfMatrices);
      }
      case Op.TypeMatrix: {
        const count = isRowMajor ? ir.types.lanes(part) : ir.types.partCount(type);
        const isPadded = rules.padding === "all" || (rules.padding === "columns" && !isRowMajor);
        return this.repeated(this.line(type, isRowMajor), count, matrixStride || undefined, isPadded, true);
      }
      case Op.TypeVectorIdEXT:
        return this.vector(part, ir.constants.index(ir.operand(type, Repeated.Count)) ?? 0);
      default:
        return this.vector(part || type, ir.types.lanes(type));
    }
  }

  private structure(struct: Inst): Measured {
    let [alignment, size] = [1, 0];
    for (const member of this.membersOf(struct)) {
      alignment = Math.max(alignment, this.memberAlignment(member));
      size = Math.max(size, (this.bytesOf(member.offsetDecoration) ?? 0) + this.footprint(member.type, member).size);
    }
    return { alignment: this.aggregateAlignment(alignment), size, isOfMatrices: false };
  }

  private vector(component: Inst, lanes: number): Measured {
    const { types } = this.ir;
    const bytes = types.isPointer(component) ? POINTER_BYTES : Math.ceil(types.width(component) / 8);
    const { alignment, size } = bytes > 0 ? { alignment: bytes, size: bytes } : (this.rules.opaque(component) ?? EMPTY);
    const alignsWhole = lanes > 1 && (this.rules.alignment === "base" || this.rules.alignment === "extended");
    return {
      alignment: alignment * (alignsWhole ? (lanes === 2 ? 2 : 4) : 1),
      size: size * lanes,
      isOfMatrices: false,
    };
  }

  private repeated(
    element: Footprint,
    count: number,
    declaredStride: number | undefined,
    isPadded: boolean,
    isOfMatrices: boolean,
  ): Measured {
    const alignment = this.aggregateAlignment(element.alignment);
    const stride = declaredStride ?? roundUp(element.size, alignment);
    const size = isPadded || count === 0 ? stride * count : stride * (count - 1) + element.size;
    return { alignment, size, isOfMatrices };
  }

  private aggregateAlignment(alignment: number): number {
    const alignsToRegister = this.rules.alignment === "extended" || this.rules.alignment === "register";
    return alignsToRegister ? roundUp(alignment, VEC4_BYTES) : alignment;
  }
}
