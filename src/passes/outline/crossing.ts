import { Effect, effectsOf, isHandleType } from "../../ir/effects.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { blockTypeOf, isLogicalPointerType, storageOf } from "../../ir/pointers.js";
import { Capability, Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { ExtSet, instructions } from "../../spirv/grammar.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpTypeFloat, OpTypeImage, OpTypeInt, OpTypeVector } from "../../spirv/operand-names.js";

/** Whether an instruction does the same in a callee. One whose effects are unknown stays where it is. */
export function isMovable(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  switch (op) {
    case Op.Variable:
    case Op.UntypedVariableKHR:
      return false;
    case Op.Load:
    case Op.FunctionCall:
    case Op.ImageRead:
    case Op.ImageSparseRead:
    case Op.ImageWrite:
    case Op.ControlBarrier:
    case Op.MemoryBarrier:
    case Op.EmitVertex:
    case Op.EndPrimitive:
    case Op.EmitStreamVertex:
    case Op.EndStreamPrimitive:
    case Op.DemoteToHelperInvocation:
      return true;
    default:
      if (effectsOf(ir, inst) !== Effect.Unknown) return true;
      return ir.syntax.extSetOf(inst) === ExtSet.OpenCl || instructions.get(op)?.group === "Atomic";
  }
}

const HARMLESS_ON_FUNCTIONS = [
  Decoration.RelaxedPrecision,
  Decoration.LinkageAttributes,
  Decoration.FuncParamAttr,
  Decoration.UserSemantic,
];

/** Whether a decoration of a function, such as its own rounding mode, may govern how its code runs. */
export function governsItsCode(ir: Ir, fn: Fn): boolean {
  const { decorations } = ir;
  return decorations.all(fn).some((decoration) => !HARMLESS_ON_FUNCTIONS.includes(decorations.kindOf(decoration)));
}

/** Whether values of a type can be passed, returned and put in a struct. */
export function isPlainData(ir: Ir, type: Inst): boolean {
  if (ir.types.isVector(type)) return isPlainPart(ir, ir.operand(type, OpTypeVector.ComponentType));
  return !ir.types.contains(type, (part) => !isPlainPart(ir, part));
}

function isPlainPart(ir: Ir, type: Inst): boolean {
  const { features } = ir;
  switch (ir.op(type)) {
    case Op.TypeBool:
    case Op.TypeVector:
    case Op.TypeMatrix:
    case Op.TypeArray:
      return true;
    // Without these capabilities a narrow number can only be loaded, stored and converted.
    case Op.TypeInt:
      return (
        ir.literal(type, OpTypeInt.Width) > 16 ||
        features.has(ir.literal(type, OpTypeInt.Width) === 8 ? Capability.Int8 : Capability.Int16)
      );
    case Op.TypeFloat:
      return (
        ir.operandCount(type) === 1 && (ir.literal(type, OpTypeFloat.Width) > 16 || features.has(Capability.Float16))
      );
    case Op.TypeStruct:
      return (
        !ir.decorations.has(type, Decoration.Block) &&
        !ir.decorations.has(type, Decoration.BufferBlock) &&
        !hasBuiltIn(ir, type)
      );
    case Op.TypePointer:
      return !isLogicalPointerType(ir, type);
    default:
      return false;
  }
}

function hasBuiltIn(ir: Ir, struct: Inst): boolean {
  const { decorations } = ir;
  return decorations.ofMembers(struct).some((entry) => decorations.kindOf(entry.decoration) === Decoration.BuiltIn);
}

/** Whether a value can be a function's result. A shader's rounded conversion must feed its store directly (§2.16.2). */
export function isReturnable(ir: Ir, value: Inst): boolean {
  if (!isPlainData(ir, ir.typeOf(value))) return false;
  return !ir.features.isStructured || !ir.decorations.has(value, Decoration.FPRoundingMode);
}

/** Whether a value can be an argument (§2.16.1). */
export function isPassable(ir: Ir, value: Inst): boolean {
  const type = ir.typeOf(value);
  const op = ir.op(value);
  if (!type || op === Op.Function) return false;
  if (!isLogicalPointerType(ir, type)) return op === Op.FunctionParameter || isReturnable(ir, value);
  if (op !== Op.Variable && op !== Op.FunctionParameter) return false;
  // Any other global could be written under two names, its own and the parameter's (§2.18.2).
  if (ir.isGlobal(value)) return isSamplingResource(ir, value);
  const storage = storageOf(ir, value);
  if (storage === StorageClass.StorageBuffer) return ir.features.has(Capability.VariablePointersStorageBuffer);
  return storage !== undefined && PASSABLE_STORAGE.includes(storage);
}

const PASSABLE_STORAGE = [
  StorageClass.Function,
  StorageClass.Private,
  StorageClass.Workgroup,
  StorageClass.UniformConstant,
  StorageClass.AtomicCounter,
];

/** Whether a variable holds samplers or images that can only be sampled. */
function isSamplingResource(ir: Ir, variable: Inst): boolean {
  const type = blockTypeOf(ir, variable);
  if (storageOf(ir, variable) !== StorageClass.UniformConstant || type !== ir.types.pointee(ir.typeOf(variable))) {
    return false;
  }
  const isUsual = (decoration: Inst): boolean => USUAL_ON_RESOURCES.includes(ir.decorations.kindOf(decoration));
  if (!ir.decorations.all(variable).every(isUsual)) return false;
  const op = ir.op(type);
  return (
    op === Op.TypeSampler ||
    op === Op.TypeSampledImage ||
    (op === Op.TypeImage && ir.literal(type, OpTypeImage.Sampled) === 1)
  );
}

const USUAL_ON_RESOURCES = [Decoration.DescriptorSet, Decoration.Binding, Decoration.RelaxedPrecision];

/** Whether a pointer or handle that cannot cross a call can be computed again on the other side. */
export function isRebuildable(ir: Ir, value: Inst): boolean {
  const op = ir.op(value);
  if (op === Op.Load) return isHandleType(ir, ir.typeOf(value)) && !(effectsOf(ir, value) & Effect.Reads);
  if (op === Op.CopyObject) return !isPlainData(ir, ir.typeOf(value));
  return (
    isAccessChain(op) ||
    op === Op.PtrAccessChain ||
    op === Op.UntypedAccessChainKHR ||
    op === Op.UntypedInBoundsAccessChainKHR ||
    op === Op.ImageTexelPointer ||
    op === Op.SampledImage ||
    op === Op.Image ||
    op === Op.Undef
  );
}

/** Whether an operand that is now a constant or a global variable may be a parameter instead. */
export function mayVary(ir: Ir, inst: Inst, index: number): boolean {
  const op = ir.op(inst);
  switch (op) {
    case Op.Load:
    case Op.Phi:
    case Op.BranchConditional:
    case Op.Switch:
    case Op.ReturnValue:
      return index === 0 || op === Op.Phi;
    case Op.Store:
    case Op.VectorExtractDynamic:
    case Op.VectorInsertDynamic:
      return index <= 1;
    case Op.FunctionCall:
      return index > 0;
    // The coordinate of an input attachment must be a constant.
    case Op.ImageRead:
    case Op.SampledImage:
      return false;
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
      return index === 0 || isFreeIndex(ir, inst, index);
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
      return index <= 1 && !ir.features.isStructured;
    case Op.ExtInst:
      return index > 1 && effectsOf(ir, inst) === Effect.None;
    default: {
      const entry = instructions.get(op);
      // Of an image instruction only the coordinate: offsets and gather components must be constant.
      if (entry?.group === "Image") return index === 1;
      return entry !== undefined && COMPUTING_CLASSES.includes(entry.group) && effectsOf(ir, inst) !== Effect.Unknown;
    }
  }
}

const COMPUTING_CLASSES = ["Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite", "Derivative"];

/** Struct indices are constants, and indexing resources or stage interfaces with a variable needs device features. */
function isFreeIndex(ir: Ir, chain: Inst, index: number): boolean {
  let type = ir.types.pointee(ir.typeOf(ir.operand(chain, OpAccessChain.Base)));
  let isInsideStruct = false;
  for (let i = 1; i < index; i++) {
    isInsideStruct ||= ir.op(type) === Op.TypeStruct;
    type = ir.types.partType(type, ir.constants.index(ir.operand(chain, i)) ?? 0);
  }
  if (ir.op(type) === Op.TypeStruct) return false;
  switch (storageOf(ir, chain)) {
    case StorageClass.Function:
    case StorageClass.Private:
    case StorageClass.Workgroup:
    case StorageClass.CrossWorkgroup:
    case StorageClass.PhysicalStorageBuffer:
      return true;
    case StorageClass.Uniform:
    case StorageClass.StorageBuffer:
    case StorageClass.PushConstant:
      return isInsideStruct;
    default:
      return false;
  }
}
