import { Op, type StorageClass } from "../spirv/enums.js";
import { OpConstant, OpTypeArray, OpTypeInt, OpTypePointer, OpTypeVector, Repeated } from "../spirv/operand-names.js";
import { type Inst, NONE } from "./handles.js";
import type { Interner } from "./interner.js";
import type { Reader } from "./reader.js";

/** The queries of `Types`, without what adds to the module. */
export type ReadonlyTypes = Omit<
  Types,
  "void" | "bool" | "int" | "anyInt32" | "float" | "vector" | "array" | "struct" | "pointer" | "function"
>;

/** Making and examining types. The queries accept any handle, and answer false, 0 or NONE where they do not apply. */
export class Types {
  constructor(
    private readonly ir: Reader,
    private readonly interner: Interner,
  ) {}

  void(): Inst {
    return this.interner.intern(Op.TypeVoid, NONE, []);
  }

  bool(): Inst {
    return this.interner.intern(Op.TypeBool, NONE, []);
  }

  int(width: number, signed: boolean): Inst {
    return this.interner.intern(Op.TypeInt, NONE, [width, Number(signed)]);
  }

  /** A 32-bit integer type. Debug information brings an unsigned one along, so only a signed one may sway the choice. */
  anyInt32(): Inst {
    return this.interner.find(Op.TypeInt, NONE, [32, 1]) || this.int(32, false);
  }

  float(width: number): Inst {
    return this.interner.intern(Op.TypeFloat, NONE, [width]);
  }

  /** A vector, or the component type itself for a count of one. */
  vector(component: Inst, count: number): Inst {
    return count === 1 ? component : this.interner.intern(Op.TypeVector, NONE, [component, count]);
  }

  array(element: Inst, length: number): Inst {
    const count = this.interner.intern(Op.Constant, this.int(32, false), [length | 0]);
    return this.interner.intern(Op.TypeArray, NONE, [element, count]);
  }

  struct(members: readonly Inst[]): Inst {
    return this.interner.intern(Op.TypeStruct, NONE, members);
  }

  pointer(storage: StorageClass, pointee: Inst): Inst {
    return this.interner.intern(Op.TypePointer, NONE, [storage, pointee]);
  }

  function(result: Inst, parameters: readonly Inst[]): Inst {
    return this.interner.intern(Op.TypeFunction, NONE, [result, ...parameters]);
  }

  isVoid(type: Inst): boolean {
    return this.ir.op(type) === Op.TypeVoid;
  }

  isBool(type: Inst): boolean {
    return this.ir.op(type) === Op.TypeBool;
  }

  isInt(type: Inst): boolean {
    return this.ir.op(type) === Op.TypeInt;
  }

  isFloat(type: Inst): boolean {
    return this.ir.op(type) === Op.TypeFloat;
  }

  isScalar(type: Inst): boolean {
    const op = this.ir.op(type);
    return op >= Op.TypeBool && op <= Op.TypeFloat;
  }

  isVector(type: Inst): boolean {
    return this.ir.op(type) === Op.TypeVector;
  }

  /** Typed or untyped. */
  isPointer(type: Inst): boolean {
    const op = this.ir.op(type);
    return op === Op.TypePointer || op === Op.TypeUntypedPointerKHR;
  }

  /** Whether its values are images, samplers or other handles that must be made where they are used. */
  isHandle(type: Inst): boolean {
    const op = this.ir.op(type);
    return (op >= Op.TypeImage && op <= Op.TypeSampledImage) || op === Op.TypeAccelerationStructureKHR;
  }

  /** Whether the components are signed integers. */
  isSigned(type: Inst): boolean {
    const scalar = this.scalarOf(type);
    return this.isInt(scalar) && this.ir.literal(scalar, OpTypeInt.Signedness) !== 0;
  }

  /** The component type of a vector; any other type itself. */
  scalarOf(type: Inst): Inst {
    return this.isVector(type) ? this.ir.operand(type, OpTypeVector.ComponentType) : type;
  }

  /** The component count of a vector; 1 for any other type. */
  lanes(type: Inst): number {
    return this.isVector(type) ? this.ir.literal(type, OpTypeVector.ComponentCount) : 1;
  }

  /** The bits in a numeric scalar, or in each component of a vector. */
  width(type: Inst): number {
    const scalar = this.scalarOf(type);
    return this.isInt(scalar) || this.isFloat(scalar) ? this.ir.literal(scalar, OpTypeInt.Width) : 0;
  }

  /** NONE for an untyped pointer too. */
  pointee(pointer: Inst): Inst {
    return this.ir.op(pointer) === Op.TypePointer ? this.ir.operand(pointer, OpTypePointer.Type) : NONE;
  }

  storageClass(pointer: Inst): StorageClass | undefined {
    return this.isPointer(pointer) ? this.ir.literal(pointer, OpTypePointer.StorageClass) : undefined;
  }

  /** How many parts a composite has; 0 also when that is known only after specialization or at run time. */
  partCount(type: Inst): number {
    const { ir } = this;
    switch (ir.op(type)) {
      case Op.TypeVector:
      case Op.TypeMatrix:
        return ir.literal(type, Repeated.Count);
      case Op.TypeArray:
        return knownIndex(ir, ir.operand(type, OpTypeArray.Length)) ?? 0;
      case Op.TypeStruct:
        return ir.operandCount(type);
      default:
        return 0;
    }
  }

  /** The type of one part of a composite. The index matters only for a struct. */
  partType(type: Inst, index: number): Inst {
    const { ir } = this;
    switch (ir.op(type)) {
      case Op.TypeStruct:
        return index >= 0 && index < ir.operandCount(type) ? ir.operand(type, index) : NONE;
      case Op.TypeVector:
      case Op.TypeMatrix:
      case Op.TypeArray:
      case Op.TypeRuntimeArray:
      case Op.TypeVectorIdEXT:
      case Op.TypeCooperativeMatrixKHR:
      case Op.TypeCooperativeMatrixNV:
      case Op.TypeNodePayloadArrayAMDX:
        return ir.operand(type, Repeated.Element);
      default:
        return NONE;
    }
  }

  /** The type that literal indices lead to, as those of OpCompositeExtract do. */
  typeAt(type: Inst, path: readonly number[]): Inst {
    let part = type;
    for (const index of path) part = this.partType(part, index);
    return part;
  }

  /** Whether the type or any part of it, pointees aside, passes a test. */
  contains(type: Inst, test: (part: Inst) => boolean): boolean {
    if (this.isScalar(type)) return test(type);
    const seen = new Set([type]);
    for (const part of seen) {
      if (test(part)) return true;
      const distinct = this.ir.op(part) === Op.TypeStruct ? this.ir.operandCount(part) : 1;
      for (let i = 0; i < distinct; i++) seen.add(this.partType(part, i) || part);
    }
    return false;
  }
}

/** The value of a known integer scalar that fits 32 bits, read as unsigned. */
export function knownIndex(ir: Reader, inst: Inst): number | undefined {
  const op = ir.op(inst);
  if ((op !== Op.Constant && op !== Op.ConstantNull) || ir.op(ir.typeOf(inst)) !== Op.TypeInt) return undefined;
  if (op === Op.ConstantNull) return 0;
  const hasHighBits = ir.operandCount(inst) > 1 && ir.literal(inst, OpConstant.Value + 1) !== 0;
  return hasHighBits ? undefined : ir.literal(inst, OpConstant.Value);
}
