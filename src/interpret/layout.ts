import { declaredBytes, type MemberLayout, memberLayouts, strideDecoration } from "../analysis/block-layout.js";
import { shapeOf } from "../eval/operation.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op, StorageClass } from "../spirv/enums.js";
import { OpTypeArray, Repeated } from "../spirv/operand-names.js";
import { undefinedBehaviour, unsupported } from "./halt.js";

/** What a scalar holds. An opaque one is an image, a sampler or a logical pointer. */
export type Form = "bool" | "int" | "uint" | "float" | "address" | "opaque";

export interface Scalar {
  readonly kind: "scalar";
  readonly size: number;
  readonly form: Form;
  readonly width: number;
}

/** A vector, a matrix or an array. A runtime array has an infinite count. */
export interface Sequence {
  readonly kind: "sequence";
  readonly size: number;
  readonly count: number;
  readonly stride: number;
  readonly element: Layout;
}

export interface Structure {
  readonly kind: "structure";
  readonly size: number;
  readonly offsets: readonly number[];
  readonly members: readonly Layout[];
}

/** Where the scalars of a type lie: in bytes for an explicit layout, and otherwise in cells of one scalar each. */
export type Layout = Scalar | Sequence | Structure;

/** The distance between the buffers of a descriptor array, which share one address space. */
export const DESCRIPTOR_STRIDE = 2 ** 40;
const MAX_NESTING = 256;

export function scalar(form: Form, width: number, size = width / 8): Scalar {
  return { kind: "scalar", size, form, width };
}

export const UINT: Scalar = { kind: "scalar", size: 4, form: "uint", width: 32 };

function sequence(element: Layout, count: number, stride: number): Sequence {
  return { kind: "sequence", size: count * stride, count, stride, element };
}

/** The layouts of a module's types, for one choice of array lengths. */
export class Layouts {
  private readonly inCells = new Map<Inst, Layout>();
  private readonly inBytes = new Map<Inst, Layout>();

  constructor(
    private readonly ir: ReadonlyIr,
    private readonly lengthOf: (constant: Inst) => number,
  ) {}

  logical(type: Inst, depth = 0): Layout {
    const layout = this.inCells.get(type) ?? this.buildLogical(type, depth);
    this.inCells.set(type, layout);
    return layout;
  }

  /** Follows the Offset, ArrayStride, MatrixStride and RowMajor decorations. */
  explicit(type: Inst, depth = 0, matrix?: MemberLayout): Layout {
    if (matrix) return this.buildExplicit(type, depth, matrix);
    const layout = this.inBytes.get(type) ?? this.buildExplicit(type, depth);
    this.inBytes.set(type, layout);
    return layout;
  }

  /** The layout of a buffer variable, which may be an array of buffers. */
  buffer(type: Inst): Layout {
    if (this.ir.op(type) === Op.TypeStruct) return this.explicit(type);
    const element = this.ir.types.partType(type, 0);
    if (this.ir.op(element) !== Op.TypeStruct) unsupported("a buffer that is not a block or an array of blocks");
    const count = Math.min(this.countOf(type), Number.MAX_SAFE_INTEGER / DESCRIPTOR_STRIDE);
    return sequence(this.explicit(element), Math.floor(count), DESCRIPTOR_STRIDE);
  }

  private buildLogical(type: Inst, depth: number): Layout {
    const { ir } = this;
    if (depth > MAX_NESTING) unsupported("types that are nested this deeply");
    if (ir.op(type) === Op.TypeStruct) {
      const members = ir.operands(type).map((member) => this.logical(member, depth + 1));
      const offsets: number[] = [];
      let size = 0;
      for (const member of members) {
        offsets.push(size);
        size += member.size;
      }
      return { kind: "structure", size, offsets, members };
    }
    if (!this.isSequence(type)) return scalar(formOf(ir, type), ir.types.width(type), 1);
    const element = this.logical(ir.operand(type, Repeated.Element), depth + 1);
    return sequence(element, this.countOf(type), element.size);
  }

  private buildExplicit(type: Inst, depth: number, matrix?: MemberLayout): Layout {
    const { ir } = this;
    if (depth > MAX_NESTING) unsupported("types that are nested this deeply");
    const op = ir.op(type);
    if (op === Op.TypeStruct) return this.explicitStructure(type, depth);
    if (!this.isSequence(type)) {
      const form = formOf(ir, type);
      if (form === "opaque") unsupported("an opaque type in a buffer");
      return scalar(form, form === "address" ? 64 : ir.types.width(type) || 32);
    }
    const element = this.explicit(
      ir.operand(type, Repeated.Element),
      depth + 1,
      op === Op.TypeMatrix ? undefined : matrix,
    );
    const count = this.countOf(type);
    if (op !== Op.TypeMatrix || element.kind !== "sequence") {
      return sequence(element, count, declaredBytes(ir, strideDecoration(ir, type)) ?? element.size);
    }
    if (!matrix?.isRowMajor) return sequence(element, count, matrix?.matrixStride ?? element.size);
    return sequence(sequence(element.element, element.count, matrix.matrixStride), count, element.stride);
  }

  private explicitStructure(type: Inst, depth: number): Structure {
    const { ir } = this;
    const declared = memberLayouts(ir, type);
    const offsets = declared.map(
      ({ offsetDecoration }) => declaredBytes(ir, offsetDecoration) ?? unsupported("a buffer member without an Offset"),
    );
    const members = declared.map((member) =>
      this.explicit(member.type, depth + 1, member.matrixStride ? member : undefined),
    );
    const size = members.reduce((end, member, index) => Math.max(end, offsets[index] + member.size), 0);
    return { kind: "structure", size, offsets, members };
  }

  private isSequence(type: Inst): boolean {
    const op = this.ir.op(type);
    return op === Op.TypeVector || op === Op.TypeMatrix || op === Op.TypeArray || op === Op.TypeRuntimeArray;
  }

  private countOf(type: Inst): number {
    const { ir } = this;
    if (ir.op(type) === Op.TypeRuntimeArray) return Infinity;
    const count = ir.types.partCount(type) || this.lengthOf(ir.operand(type, OpTypeArray.Length));
    return count >= 1 && count < 2 ** 31 ? count : undefinedBehaviour("an array is specialized to an invalid length");
  }
}

export function formOf(ir: ReadonlyIr, type: Inst): Form {
  const { types } = ir;
  if (types.isInt(type)) return types.isSigned(type) ? "int" : "uint";
  if (types.isBool(type)) return "bool";
  // Floats of other encodings, such as bfloat16, can only be moved, so they count as their bits.
  if (types.isFloat(type)) return shapeOf(ir, type) ? "float" : "uint";
  return types.storageClass(type) === StorageClass.PhysicalStorageBuffer ? "address" : "opaque";
}
