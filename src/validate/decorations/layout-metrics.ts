import type { Inst } from "../../ir/handles.js";
import { Decoration, Op } from "../../spirv/enums.js";
import type { Validation } from "../context.js";
import { componentWidth, laneCount, Shape, shapeOf } from "../types/shapes.js";
import { isArrayType, isDescriptorType, membersOf, TypeTable, withoutArrays } from "../types/type-facts.js";

/** The three alignments of Vulkan's "Offset and Stride Assignment". */
export type AlignmentKind = "scalar" | "base" | "extended";

/** How the matrices within a struct member are stored. */
export interface MatrixLayout {
  readonly rowMajor: boolean;
  readonly stride: number;
}

export const NO_MATRIX_LAYOUT: MatrixLayout = { rowMajor: false, stride: 0 };

const POINTER_BYTES = 8;
export const VEC4_BYTES = 16;

export function roundUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}

/** Sizes and alignments, in bytes, of explicitly laid out types. */
export class LayoutMetrics {
  private readonly structAlignments: TypeTable<number>;
  /** For a struct, its size; for an array, the offset of its last innermost element. */
  private readonly extents: TypeTable<number>;

  constructor(
    private readonly v: Validation,
    private readonly kind: AlignmentKind,
    private readonly isRelaxed: boolean,
  ) {
    this.structAlignments = new TypeTable(v.ir, 1, (type) => this.structAlignment(type));
    this.extents = new TypeTable(v.ir, 0, (type) => this.extent(type));
  }

  matrixLayout(struct: Inst, member: number): MatrixLayout {
    const members = membersOf(this.v, struct);
    const stride = members.value(member, Decoration.MatrixStride);
    return stride === undefined ? NO_MATRIX_LAYOUT : { rowMajor: members.has(member, Decoration.RowMajor), stride };
  }

  /** Relaxed layout lets a vector that is itself a member sit wherever its components can. */
  isLoose(type: Inst): boolean {
    return this.isRelaxed && (shapeOf(this.v.ir, type) & Shape.Vector) !== 0;
  }

  memberAlignment(type: Inst, matrices: MatrixLayout): number {
    return this.isLoose(type) ? this.scalarSize(type) : this.alignment(type, matrices);
  }

  alignment(type: Inst, matrices: MatrixLayout): number {
    const { ir } = this.v;
    const element = withoutArrays(this.v, type);
    switch (ir.op(element)) {
      case Op.TypeStruct:
        return this.structAlignments.get(element);
      case Op.TypeMatrix: {
        const column = ir.operand(element, 0);
        const length = matrices.rowMajor ? ir.literal(element, 1) : ir.types.lanes(column);
        return this.aggregateAlignment(this.vectorAlignment(column, length));
      }
      default: {
        const alignment = this.vectorAlignment(element, laneCount(ir, element) ?? 1);
        return element === type ? alignment : this.aggregateAlignment(alignment);
      }
    }
  }

  /** Up to the last byte that holds data. A descriptor, or an array of unknown length, counts as empty. */
  size(type: Inst, matrices: MatrixLayout): number {
    const { ir } = this.v;
    if (isArrayType(ir, type)) {
      if (ir.types.partCount(type) === 0) return 0;
      return this.extents.get(type) + this.size(withoutArrays(this.v, type), matrices);
    }
    if (ir.op(type) === Op.TypeStruct) return this.extents.get(type);
    if (isDescriptorType(ir, type)) return 0;
    if (ir.op(type) !== Op.TypeMatrix) return this.scalarSize(type) * (laneCount(ir, type) ?? 0);
    if (!matrices.rowMajor) return ir.literal(type, 1) * matrices.stride;
    return (ir.types.lanes(ir.operand(type, 0)) - 1) * matrices.stride + this.strideUnit(type, matrices);
  }

  /** The size of one column of a matrix, or of one row if it is row-major. */
  strideUnit(matrix: Inst, matrices: MatrixLayout): number {
    const { ir } = this.v;
    const column = ir.operand(matrix, 0);
    return this.scalarSize(column) * (matrices.rowMajor ? ir.literal(matrix, 1) : ir.types.lanes(column));
  }

  /** The size of a scalar or pointer, or of one component of a vector. */
  scalarSize(type: Inst): number {
    const { ir } = this.v;
    return ir.types.isPointer(type) ? POINTER_BYTES : Math.max(1, componentWidth(ir, type) >>> 3);
  }

  private vectorAlignment(type: Inst, length: number): number {
    return this.scalarSize(type) * (this.kind === "scalar" || length < 2 ? 1 : length === 2 ? 2 : 4);
  }

  private aggregateAlignment(alignment: number): number {
    return this.kind === "extended" ? roundUp(alignment, VEC4_BYTES) : alignment;
  }

  private structAlignment(type: Inst): number {
    const { ir } = this.v;
    if (ir.op(type) !== Op.TypeStruct) return 1;
    let largest = 1;
    for (let i = 0; i < ir.operandCount(type); i++) {
      largest = Math.max(largest, this.memberAlignment(ir.operand(type, i), this.matrixLayout(type, i)));
    }
    return this.aggregateAlignment(largest);
  }

  private extent(type: Inst): number {
    const { ir } = this.v;
    if (isArrayType(ir, type)) {
      const element = ir.operand(type, 0);
      const stride = ir.decorations.value(type, Decoration.ArrayStride) ?? 0;
      const inner = isArrayType(ir, element) ? this.extents.get(element) : 0;
      return Math.max(0, ir.types.partCount(type) - 1) * stride + inner;
    }
    if (ir.op(type) !== Op.TypeStruct) return 0;
    const members = membersOf(this.v, type);
    let end = 0;
    for (let i = 0; i < ir.operandCount(type); i++) {
      const offset = members.value(i, Decoration.Offset) ?? 0;
      end = Math.max(end, offset + this.size(ir.operand(type, i), this.matrixLayout(type, i)));
    }
    return end;
  }
}
