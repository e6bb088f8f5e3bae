import { BuiltIn, Decoration, ExecutionModel, Glsl, MemoryAccess, Op, StorageClass } from "../spirv/enums.js";
import { ExtSet, instructions } from "../spirv/grammar.js";
import { isTerminator } from "../spirv/opcodes.js";
import { Binary, MemoryOp, OpEntryPoint, OpExtInst, OpImageRead, OpLoad } from "../spirv/operand-names.js";
import { type Inst, Section } from "./handles.js";
import type { ReadonlyIr } from "./ir.js";
import { mayPointToDecorated, memoryAccessOf, pointsToReadOnly, rootPointer, storageOf } from "./pointers.js";

/** What an instruction does besides computing its result from its operands: the one authority for all passes. */
export enum Effect {
  None = 0,
  /** Its result depends on memory that can change. */
  Reads = 1,
  Writes = 2,
  /** It must happen exactly as often, and in the same order, as written. */
  Observable = 4,
  /** It depends on which invocations execute it together, so it must not move to other control flow. */
  Convergent = 8,
  /** It is part of the function's shape: a phi, a variable, a merge instruction or a terminator. */
  Structural = 16,
  /** Its behaviour is undefined for some operands, so it must not run where it did not. */
  MayTrap = 32,
  /** It belongs in the block of its users (§2.16.1). */
  BlockLocal = 64,
  Unknown = Reads | Writes | Observable | Convergent | MayTrap,
}

const TABLED = 128;
const byOpcode = new Uint8Array(1 << 16);

export function effectsOf(ir: ReadonlyIr, inst: Inst): Effect {
  const op = ir.op(inst);
  switch (op) {
    case Op.Load:
      return loadEffects(ir, inst);
    case Op.Store:
      return Effect.Writes | Effect.MayTrap | (isOrderedAccess(ir, inst) ? Effect.Observable : 0);
    case Op.ExtInst:
      return extendedEffects(ir, inst);
    case Op.ImageRead:
    case Op.ImageSparseRead:
      return mayReadVolatileImage(ir, inst) ? Effect.Unknown : Effect.Reads | Effect.MayTrap;
    case Op.UDiv:
    case Op.SDiv:
    case Op.UMod:
    case Op.SRem:
    case Op.SMod: {
      const divisor = ir.constants.index(ir.operand(inst, Binary.Right)) ?? 0;
      return divisor > 0 && divisor < 0x7fffffff ? Effect.None : Effect.MayTrap;
    }
    default:
      byOpcode[op] ||= TABLED | effectsOfOpcode(op);
      return byOpcode[op] & ~TABLED;
  }
}

/** Whether an instruction can go when its result is unused. */
export function isRemovable(ir: ReadonlyIr, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op === Op.Phi || op === Op.Variable || op === Op.UntypedVariableKHR) return true;
  return (effectsOf(ir, inst) & (Effect.Writes | Effect.Observable | Effect.Structural)) === 0;
}

/** Whether an instruction can run anywhere that its operands are available, even where it did not before. */
export function isSpeculatable(ir: ReadonlyIr, inst: Inst): boolean {
  return effectsOf(ir, inst) === Effect.None;
}

/** Whether values of a type are images, samplers or other handles that must be made where they are used. */
export function isHandleType(ir: ReadonlyIr, type: Inst): boolean {
  const op = ir.op(type);
  return (op >= Op.TypeImage && op <= Op.TypeSampledImage) || op === Op.TypeAccelerationStructureKHR;
}

function loadEffects(ir: ReadonlyIr, load: Inst): Effect {
  const pointer = ir.operand(load, OpLoad.Pointer);
  if (isOrderedAccess(ir, load) || mayBeVolatileBuiltIn(ir, pointer)) return Effect.Unknown;
  return (
    (pointsToReadOnly(ir, pointer) ? Effect.None : Effect.Reads) |
    (ir.op(pointer) === Op.Variable ? Effect.None : Effect.MayTrap) |
    (isHandleType(ir, ir.typeOf(load)) ? Effect.BlockLocal : Effect.None)
  );
}

/** Whether a load or store is volatile or coherent, takes part in the memory model, or touches unfamiliar storage. */
function isOrderedAccess(ir: ReadonlyIr, access: Inst): boolean {
  if (memoryAccessOf(ir, access) & ~(MemoryAccess.Aligned | MemoryAccess.Nontemporal)) return true;
  const pointer = ir.operand(access, MemoryOp.Pointer);
  if (mayPointToDecorated(ir, pointer, Decoration.Volatile)) return true;
  const storage = storageOf(ir, pointer) ?? StorageClass.Generic;
  if (storage === StorageClass.Function || storage === StorageClass.Private) return false;
  const isFamiliar = storage <= StorageClass.StorageBuffer || storage === StorageClass.PhysicalStorageBuffer;
  return (!isFamiliar && !isStagePayload(storage)) || mayPointToDecorated(ir, pointer, Decoration.Coherent);
}

function isStagePayload(storage: StorageClass): boolean {
  const isRayData = storage >= StorageClass.CallableDataKHR && storage <= StorageClass.ShaderRecordBufferKHR;
  return isRayData || storage === StorageClass.TaskPayloadWorkgroupEXT;
}

/** A few built-in inputs change while an invocation runs, whether or not the module says Volatile. */
function mayBeVolatileBuiltIn(ir: ReadonlyIr, pointer: Inst): boolean {
  if (storageOf(ir, pointer) !== StorageClass.Input) return false;
  const builtIn = ir.decorations.value(rootPointer(ir, pointer), Decoration.BuiltIn);
  if (builtIn === undefined) return false;
  if (builtIn === BuiltIn.HelperInvocation || builtIn === BuiltIn.RayTmaxKHR) return true;
  const isOfSubgroup =
    (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask) ||
    (builtIn >= BuiltIn.SubgroupSize && builtIn <= BuiltIn.SubgroupLocalInvocationId) ||
    (builtIn >= BuiltIn.WarpsPerSMNV && builtIn <= BuiltIn.SMIDNV);
  const tracesRays = (entry: Inst): boolean =>
    ir.literal(entry, OpEntryPoint.ExecutionModel) >= ExecutionModel.RayGenerationKHR &&
    ir.literal(entry, OpEntryPoint.ExecutionModel) <= ExecutionModel.CallableKHR;
  return isOfSubgroup && ir.children(Section.EntryPoints).some(tracesRays);
}

/** MakeTexelVisible, NonPrivateTexel and VolatileTexel. */
const ORDERED_TEXEL_OPERANDS = 0x200 | 0x400 | 0x800;

function mayReadVolatileImage(ir: ReadonlyIr, read: Inst): boolean {
  if (ir.operandCount(read) > 2 && ir.literal(read, OpImageRead.ImageOperands) & ORDERED_TEXEL_OPERANDS) return true;
  const image = ir.operand(read, OpImageRead.Image);
  return [Decoration.Volatile, Decoration.Coherent].some((kind) =>
    ir.op(image) === Op.Load
      ? mayPointToDecorated(ir, ir.operand(image, OpLoad.Pointer), kind)
      : ir.decorations.mayExist(kind),
  );
}

function extendedEffects(ir: ReadonlyIr, inst: Inst): Effect {
  const imported = ir.syntax.importOf(ir.operand(inst, OpExtInst.Set));
  const instruction = ir.literal(inst, OpExtInst.Instruction);
  switch (imported?.set) {
    case ExtSet.Glsl:
      if (instruction === Glsl.Modf || instruction === Glsl.Frexp) return Effect.Writes | Effect.MayTrap;
      if (instruction < Glsl.InterpolateAtCentroid || instruction > Glsl.InterpolateAtOffset) return Effect.None;
      return Effect.Convergent | Effect.MayTrap;
    case ExtSet.OpenCl:
      return ir
        .operands(inst, OpExtInst.Operand1)
        .some((def, i) => ir.isIdOperand(inst, i + 2) && ir.types.isPointer(ir.typeOf(def)))
        ? Effect.Unknown
        : Effect.None;
    default:
      return imported?.name === "SPV_AMD_shader_trinary_minmax" ? Effect.None : Effect.Unknown;
  }
}

const PURE_CLASSES = ["Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite"];

function effectsOfOpcode(op: Op): Effect {
  if (isTerminator(op)) return Effect.Structural;
  switch (op) {
    case Op.Phi:
    case Op.Variable:
    case Op.UntypedVariableKHR:
    case Op.FunctionParameter:
    case Op.Label:
    case Op.LoopMerge:
    case Op.SelectionMerge:
      return Effect.Structural;
    case Op.Nop:
    case Op.Undef:
    case Op.SizeOf:
    case Op.ArrayLength:
    case Op.UntypedArrayLengthKHR:
    case Op.PtrEqual:
    case Op.PtrNotEqual:
    case Op.CooperativeMatrixLengthKHR:
    case Op.ImageSparseTexelsResident:
    case Op.ConvertUToAccelerationStructureKHR:
      return Effect.None;
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
    case Op.UntypedAccessChainKHR:
    case Op.UntypedInBoundsAccessChainKHR:
    case Op.UntypedPtrAccessChainKHR:
    case Op.UntypedInBoundsPtrAccessChainKHR:
    case Op.ImageTexelPointer:
    case Op.PtrDiff:
    case Op.VectorExtractDynamic:
    case Op.VectorInsertDynamic:
      return Effect.MayTrap;
    case Op.SampledImage:
    case Op.Image:
      return Effect.BlockLocal | Effect.MayTrap;
    case Op.CopyMemory:
    case Op.CopyMemorySized:
      return Effect.Reads | Effect.Writes | Effect.Observable | Effect.MayTrap;
    case Op.IsHelperInvocationEXT:
      return Effect.Reads | Effect.Convergent;
  }
  const entry = instructions.get(op);
  if (!entry?.hasResult || /Coop|QCOM|INTEL|NV$/.test(entry.name)) return Effect.Unknown;
  if (PURE_CLASSES.includes(entry.group)) return Effect.None;
  if (entry.group === "Derivative") return Effect.Convergent;
  // Reads: what these see changes when an invocation is demoted, so no two are interchangeable.
  if (entry.group === "Non-Uniform" || /^OpSubgroup.*KHR$/.test(entry.name)) return Effect.Convergent | Effect.Reads;
  if (entry.name.startsWith("OpRayQueryGet")) return Effect.Reads | Effect.MayTrap;
  if (!entry.name.startsWith("OpImage")) return Effect.Unknown;
  return Effect.MayTrap | (/ImplicitLod|QueryLod|Gather/.test(entry.name) ? Effect.Convergent : Effect.None);
}
