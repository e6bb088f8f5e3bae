import type { Fn, Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, isLogicalPointerType, storageOf } from "../ir/pointers.js";
import { Effect, effectsOf } from "../legality/effects.js";
import { Capability, Decoration, Op, StorageClass } from "../spirv/enums.js";
import { instructions } from "../spirv/grammar.js";
import { isAccessChain, isVariable } from "../spirv/opcodes.js";
import { OpAccessChain, OpTypeImage } from "../spirv/operand-names.js";
import { feedsUniformIndex } from "./descriptors.js";
import { mayRecompute } from "./motion.js";
import { mayPass, Passage, valueMayPass } from "./placement.js";

/** Whether an instruction does the same in a callee. */
export function mayOutline(ir: ReadonlyIr, inst: Inst): boolean {
  return !isVariable(ir.op(inst)) && !(effectsOf(ir, inst) & Effect.Opaque);
}

const HARMLESS_ON_FUNCTIONS = [
  Decoration.RelaxedPrecision,
  Decoration.LinkageAttributes,
  Decoration.FuncParamAttr,
  Decoration.UserSemantic,
];

/** Whether a decoration of a function, such as its own rounding mode, may govern how its code runs. */
export function governsItsCode(ir: ReadonlyIr, fn: Fn): boolean {
  const { decorations } = ir;
  return decorations.all(fn).some((decoration) => !HARMLESS_ON_FUNCTIONS.includes(decorations.kindOf(decoration)));
}

/** Whether a value can be an argument (§2.16.1). */
export function isPassable(ir: ReadonlyIr, value: Inst): boolean {
  const type = ir.typeOf(value);
  const op = ir.op(value);
  if (!type || op === Op.Function) return false;
  if (!isLogicalPointerType(ir, type)) return op === Op.FunctionParameter || valueMayPass(ir, value, Passage.Call);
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
function isSamplingResource(ir: ReadonlyIr, variable: Inst): boolean {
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

/** Whether a value that cannot cross a call can be computed again on the other side. */
export function isRebuildable(ir: ReadonlyIr, value: Inst): boolean {
  const op = ir.op(value);
  if (op === Op.Undef) return true;
  return (
    mayRecompute(ir, value) &&
    (op === Op.PtrAccessChain || !mayPass(ir, ir.typeOf(value), Passage.Call) || isAccessChain(op))
  );
}

/** Whether an operand that is now a constant or a global variable may be a parameter instead. */
export function mayVary(ir: ReadonlyIr, inst: Inst, index: number): boolean {
  if (feedsUniformIndex(ir, inst)) return false;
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
      return entry !== undefined && COMPUTING_CLASSES.includes(entry.group) && !(effectsOf(ir, inst) & Effect.Opaque);
    }
  }
}

const COMPUTING_CLASSES = ["Arithmetic", "Bit", "Relational_and_Logical", "Conversion", "Composite", "Derivative"];

/** Struct indices are constants, and indexing resources or stage interfaces with a variable needs device features. */
function isFreeIndex(ir: ReadonlyIr, chain: Inst, index: number): boolean {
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
