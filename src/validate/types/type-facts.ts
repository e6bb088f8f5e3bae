import { distinctParts, TypeTable } from "../../analysis/type-table.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Decoration, FPEncoding, Op, StorageClass } from "../../spirv/enums.js";
import { OpFunction, OpTypeFloat, OpTypePointer, OpTypeVector, Repeated } from "../../spirv/operand-names.js";
import type { Validation } from "../context.js";
import { perRun } from "../environment/run.js";
import { laneCount } from "./shapes.js";

/** What a type is, or has among its parts. */
export enum Holds {
  Bool = 1,
  LogicalPointer = 2,
  PhysicalPointer = 4,
  RuntimeArray = 8,
  /** An image, sampler, sampled image, acceleration structure, tensor or buffer descriptor. */
  Descriptor = 16,
  Cooperative = 32,
  BFloat16 = 64,
  Float8 = 128,
  LongVector = 256,
  Matrix = 512,
  Block = 1024,
  /** A vector whose length is an id. */
  SizedById = 2048,
  ImageOrSampler = 4096,
  SampledImage = 8192,
  AccelerationStructure = 16384,
  /** A vector whose length is a specialization constant. */
  SpecializedVector = 32768,
}

function ownContents(ir: ReadonlyIr, type: Inst): number {
  switch (ir.op(type)) {
    case Op.TypeBool:
      return Holds.Bool;
    case Op.TypeFloat:
      if (ir.operandCount(type) === 1) return 0;
      return ir.literal(type, OpTypeFloat.FloatingPointEncoding) === FPEncoding.BFloat16KHR
        ? Holds.BFloat16
        : Holds.Float8;
    case Op.TypeVector:
      return ir.literal(type, OpTypeVector.ComponentCount) > 4 ? Holds.LongVector : 0;
    case Op.TypeVectorIdEXT: {
      const lanes = laneCount(ir, type);
      return Holds.SizedById | (lanes === undefined ? Holds.SpecializedVector : lanes > 4 ? Holds.LongVector : 0);
    }
    case Op.TypeMatrix:
      return Holds.Matrix;
    case Op.TypePointer:
    case Op.TypeUntypedPointerKHR:
      return ir.literal(type, OpTypePointer.StorageClass) === StorageClass.PhysicalStorageBuffer
        ? Holds.PhysicalPointer
        : Holds.LogicalPointer;
    case Op.TypeRuntimeArray:
      return Holds.RuntimeArray;
    case Op.TypeImage:
    case Op.TypeSampler:
      return Holds.Descriptor | Holds.ImageOrSampler;
    case Op.TypeSampledImage:
      return Holds.Descriptor | Holds.SampledImage;
    case Op.TypeAccelerationStructureKHR:
      return Holds.Descriptor | Holds.AccelerationStructure;
    case Op.TypeTensorARM:
    case Op.TypeBufferEXT:
      return Holds.Descriptor;
    case Op.TypeStruct:
      return isBlockType(ir, type) ? Holds.Block : 0;
    case Op.TypeCooperativeMatrixKHR:
    case Op.TypeCooperativeMatrixNV:
      return Holds.Cooperative;
    default:
      return 0;
  }
}

const contents = perRun(
  ({ ir }) =>
    new TypeTable<number>(ir, 0, (type, table) => {
      let held = ownContents(ir, type);
      for (let i = distinctParts(ir, type) - 1; i >= 0; i--) held |= table.get(ir.operand(type, i));
      return held;
    }),
);

/** Whether a type is, or contains, any of a mask of `Holds`. */
export function holds(v: Validation, type: Inst, mask: number): boolean {
  const { ir } = v;
  const scalar = ir.types.scalarOf(type);
  const held = ir.types.isScalar(scalar) ? ownContents(ir, type) | ownContents(ir, scalar) : contents(v).get(type);
  return (held & mask) !== 0;
}

export function isDescriptorType(ir: ReadonlyIr, type: Inst): boolean {
  return (ownContents(ir, type) & Holds.Descriptor) !== 0;
}

/** The return type of a function, then its parameter types; nothing for any other id. */
export function functionTypeOf(ir: ReadonlyIr, fn: Inst): Inst[] {
  return ir.op(fn) === Op.Function ? ir.operands(ir.operand(fn, OpFunction.FunctionType)) : [];
}

export function isArrayType(ir: ReadonlyIr, type: Inst): boolean {
  return ir.op(type) === Op.TypeArray || ir.op(type) === Op.TypeRuntimeArray;
}

/** The element type of an array; any other type itself. */
export function withoutArray(ir: ReadonlyIr, type: Inst): Inst {
  return isArrayType(ir, type) ? ir.operand(type, Repeated.Element) : type;
}

const innermostElements = perRun(
  ({ ir }) =>
    new TypeTable<Inst>(ir, NONE, (type, table) =>
      isArrayType(ir, type) ? table.get(ir.operand(type, Repeated.Element)) : type,
    ),
);

/** The type within any number of array levels. */
export function withoutArrays(v: Validation, type: Inst): Inst {
  const element = withoutArray(v.ir, type);
  return isArrayType(v.ir, element) ? innermostElements(v).get(element) : element;
}

export function isBlockType(ir: ReadonlyIr, type: Inst): boolean {
  return (
    ir.op(type) === Op.TypeStruct &&
    (ir.decorations.has(type, Decoration.Block) || ir.decorations.has(type, Decoration.BufferBlock))
  );
}

/** The decorations of a struct's members, indexed once. */
class MemberDecorations {
  private readonly byKind = new Map<Decoration, Inst[]>();

  constructor(
    private readonly ir: ReadonlyIr,
    struct: Inst,
  ) {
    const count = ir.op(struct) === Op.TypeStruct ? ir.operandCount(struct) : 0;
    for (const { member, decoration } of count > 0 ? ir.decorations.ofMembers(struct) : []) {
      if (member >= count || ir.op(decoration) === Op.MemberDecorateString) continue;
      const kind = ir.decorations.kindOf(decoration);
      const members = this.byKind.get(kind) ?? [];
      members[member] = decoration;
      this.byKind.set(kind, members);
    }
  }

  any(kind: Decoration): boolean {
    return this.byKind.has(kind);
  }

  find(member: number, kind: Decoration): Inst {
    return this.byKind.get(kind)?.[member] ?? NONE;
  }

  has(member: number, kind: Decoration): boolean {
    return this.find(member, kind) !== NONE;
  }

  value(member: number, kind: Decoration): number | undefined {
    return this.ir.decorations.valueOf(this.find(member, kind));
  }
}

const memberIndexes = perRun(() => new Map<Inst, MemberDecorations>());

/** Empty for anything but a struct. */
export function membersOf(v: Validation, struct: Inst): MemberDecorations {
  const indexes = memberIndexes(v);
  let index = indexes.get(struct);
  if (!index) {
    index = new MemberDecorations(v.ir, struct);
    indexes.set(struct, index);
  }
  return index;
}
