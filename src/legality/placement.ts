import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { isBlockType, isLogicalPointerType } from "../ir/pointers.js";
import { Capability, Decoration, Op } from "../spirv/enums.js";
import { OpTypeFloat } from "../spirv/operand-names.js";
import { staysWithItsUser } from "./forms.js";

/** The ways in which a value can travel, other than straight from its definition to its user. */
export enum Passage {
  None = 0,
  Phi = 1,
  Select = 2,
  Undef = 4,
  /** As an argument, a result, or a member of a struct of results. */
  Call = 8,
  /** A local variable. */
  Variable = 16,
  Any = Phi | Select | Undef | Call | Variable,
}

/** Whether values of a type may take all of some passages. */
export function mayPass(ir: ReadonlyIr, type: Inst, passages: Passage): boolean {
  const { types } = ir;
  const scalar = types.scalarOf(type);
  if (types.isScalar(scalar)) return (passages & ~passagesOfPart(ir, scalar)) === 0;
  // From SPIR-V 1.4 a select may take any composite, but naga's may not.
  return !(passages & Passage.Select) && !types.contains(type, (part) => (passages & ~passagesOfPart(ir, part)) !== 0);
}

/** `mayPass`, for one value. A shader's rounded conversion must feed its store directly (§2.16.2). */
export function valueMayPass(ir: ReadonlyIr, value: Inst, passages: Passage): boolean {
  if (!mayPass(ir, ir.typeOf(value), passages) || staysWithItsUser(ir, value)) return false;
  return !ir.features.isStructured || !ir.decorations.has(value, Decoration.FPRoundingMode);
}

/** Whether numbers of a type can only be loaded, stored and converted, for want of a capability. */
export function isStorageOnly(ir: ReadonlyIr, type: Inst): boolean {
  const width = ir.types.width(type);
  if (width !== 8 && width !== 16) return false;
  if (ir.types.isFloat(ir.types.scalarOf(type))) return width === 8 || !ir.features.has(Capability.Float16);
  return !ir.features.has(width === 8 ? Capability.Int8 : Capability.Int16);
}

export function mayHaveStorageOnlyValues(ir: ReadonlyIr): boolean {
  return NARROW_STORAGE.some((capability) => ir.features.has(capability));
}

const NARROW_STORAGE = [
  Capability.StorageBuffer16BitAccess,
  Capability.StoragePushConstant16,
  Capability.StorageInputOutput16,
  Capability.WorkgroupMemoryExplicitLayout16BitAccessKHR,
  Capability.StorageBuffer8BitAccess,
  Capability.StoragePushConstant8,
  Capability.WorkgroupMemoryExplicitLayout8BitAccessKHR,
];

const WITHIN_FUNCTION = Passage.Phi | Passage.Undef | Passage.Variable;

function passagesOfPart(ir: ReadonlyIr, type: Inst): Passage {
  switch (ir.op(type)) {
    case Op.TypeBool:
    case Op.TypeVector:
    case Op.TypeMatrix:
    case Op.TypeArray:
      return Passage.Any;
    case Op.TypeInt:
      return isStorageOnly(ir, type) ? Passage.None : Passage.Any;
    case Op.TypeFloat:
      if (ir.operandCount(type) > OpTypeFloat.FloatingPointEncoding) return WITHIN_FUNCTION;
      return isStorageOnly(ir, type) ? Passage.None : Passage.Any;
    case Op.TypeStruct:
      return isInterfaceBlock(ir, type) ? WITHIN_FUNCTION : Passage.Any;
    case Op.TypePointer:
      return isLogicalPointerType(ir, type) ? Passage.None : Passage.Any;
    case Op.TypeUntypedPointerKHR:
      return isLogicalPointerType(ir, type) ? Passage.None : WITHIN_FUNCTION;
    case Op.TypeVoid:
    case Op.TypeRuntimeArray:
    case Op.TypeFunction:
    case Op.Nop:
      return Passage.None;
    default:
      // §2.16.1: nothing may choose among images or samplers.
      return ir.types.isHandle(type) ? Passage.None : WITHIN_FUNCTION;
  }
}

function isInterfaceBlock(ir: ReadonlyIr, struct: Inst): boolean {
  const { decorations } = ir;
  return (
    isBlockType(ir, struct) ||
    decorations.ofMembers(struct).some((entry) => decorations.kindOf(entry.decoration) === Decoration.BuiltIn)
  );
}
