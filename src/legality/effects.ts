import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Glsl, Op } from "../spirv/enums.js";
import { ExtSet } from "../spirv/grammar.js";
import { Effect, effectsOfOpcode } from "../spirv/opcode-effects.js";
import {
  Binary,
  Derived,
  OpExtInst,
  OpImageRead,
  OpLoad,
  OpStore,
  OpUntypedArrayLengthKHR,
  OpVariable,
} from "../spirv/operand-names.js";
import { isDescriptorStorage, needsUniformIndex } from "./descriptors.js";
import { canChange, isOrderedAccess, isOrderedImageRead } from "./memory.js";

export { Effect };

/** What an instruction does besides computing its result: its opcode's effects, as its operands refine them. */
export function effectsOf(ir: ReadonlyIr, inst: Inst): Effect {
  const op = ir.op(inst);
  const effects = effectsOfOpcode(op);
  if (!(effects & Effect.MayTrap)) return effects;
  switch (op) {
    case Op.Load:
      return loadEffects(ir, inst);
    case Op.Store:
      return (
        effects |
        (isOrderedAccess(ir, inst) ? Effect.Observable : 0) |
        indexEffect(ir, ir.operand(inst, OpStore.Pointer))
      );
    case Op.ExtInst:
      return extendedEffects(ir, inst);
    case Op.ImageRead:
    case Op.ImageSparseRead:
      return isOrderedImageRead(ir, inst)
        ? Effect.Ordered
        : effects | indexEffect(ir, ir.operand(inst, OpImageRead.Image));
    case Op.UDiv:
    case Op.SDiv:
    case Op.UMod:
    case Op.SRem:
    case Op.SMod: {
      const divisor = ir.constants.index(ir.operand(inst, Binary.Right)) ?? 0;
      return divisor > 0 && divisor < 0x7fffffff ? Effect.None : effects;
    }
    case Op.VectorExtractDynamic:
    case Op.VectorInsertDynamic:
      return effects;
    case Op.UntypedArrayLengthKHR:
      return effects | indexEffect(ir, ir.operand(inst, OpUntypedArrayLengthKHR.Pointer));
    default: {
      // What is left makes a pointer or a handle, or takes one as its first operand.
      if (effects & Effect.Observable) return effects;
      const isStep = effects & Effect.BlockLocal || ir.types.isPointer(ir.typeOf(inst));
      return effects | indexEffect(ir, isStep ? inst : ir.operand(inst, Derived.Source));
    }
  }
}

/** Whether an instruction can go when its result is unused. */
export function isRemovable(ir: ReadonlyIr, inst: Inst): boolean {
  const op = ir.op(inst);
  if (op === Op.Phi || op === Op.Variable || op === Op.UntypedVariableKHR) return true;
  return (effectsOf(ir, inst) & (Effect.Writes | Effect.Observable | Effect.Structural)) === 0;
}

function indexEffect(ir: ReadonlyIr, resource: Inst): Effect {
  return needsUniformIndex(ir, resource) ? Effect.UniformIndex : Effect.None;
}

function loadEffects(ir: ReadonlyIr, load: Inst): Effect {
  if (isOrderedAccess(ir, load)) return Effect.Ordered;
  const pointer = ir.operand(load, OpLoad.Pointer);
  const isAlwaysThere =
    ir.op(pointer) === Op.Variable && !isDescriptorStorage(ir.literal(pointer, OpVariable.StorageClass));
  return (
    (canChange(ir, pointer) ? Effect.Reads : Effect.None) |
    (isAlwaysThere ? Effect.None : Effect.MayTrap | indexEffect(ir, pointer)) |
    (ir.types.isHandle(ir.typeOf(load)) ? Effect.BlockLocal : Effect.None)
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
    case ExtSet.OpenCl: {
      const isPointer = (def: Inst, index: number): boolean =>
        ir.isIdOperand(inst, index) && ir.types.isPointer(ir.typeOf(def));
      return ir.operands(inst).some(isPointer) ? Effect.Ordered : Effect.None;
    }
    default:
      return imported?.name === "SPV_AMD_shader_trinary_minmax" ? Effect.None : Effect.Unknown;
  }
}
