import { callGraphOf } from "../../analysis/call-graph.js";
import { Builder } from "../../ir/builder.js";
import { entryPoints } from "../../ir/entry-points.js";
import { type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { storageOf } from "../../ir/pointers.js";
import { mayPointToDecorated } from "../../legality/memory.js";
import {
  Capability,
  Decoration,
  ExecutionModel,
  Glsl,
  ImageOperands,
  MemoryAccess,
  MemoryModel,
  Op,
  OperandKind,
  Scope,
  StorageClass,
} from "../../spirv/enums.js";
import { ExtSet, instructions } from "../../spirv/grammar.js";
import { Trait, traitsOf } from "../../spirv/opcodes.js";
import { MemoryOp, OpCopyMemory, OpExtInst, OpImageWrite, OpLoad, OpMemoryModel } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import { refuse } from "../refusal.js";
import { splitCopyMemory } from "../rewrite/split-copy.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { synchronizeOutputs, upgradeSynchronization } from "./upgrade-synchronization.js";

export const upgradeMemoryModel = wholeModulePass(
  {
    name: "upgrade-memory-model",
    summary:
      "Moves a GLSL450 or Simple module to the Vulkan memory model: Coherent and Volatile decorations become operands of " +
      "each access, and Device scope becomes QueueFamily.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    const model = ir.features.memoryModel;
    if (model === MemoryModel.Vulkan) return;
    if (model !== MemoryModel.GLSL450 && model !== MemoryModel.Simple)
      refuse(ir, "only a shader's memory model can be upgraded", ir.first(Section.MemoryModel));
    const patchEntries = entryPoints(ir).filter((entry) => entry.model === ExecutionModel.TessellationControl);
    const sharesOutputs = callGraphOf(ir).reachableFrom(patchEntries.map((entry) => entry.fn));
    for (const fn of ir.bodies()) {
      ir.forEachInst(fn, (inst) => {
        if (ir.op(inst) === Op.ControlBarrier && sharesOutputs.has(fn)) synchronizeOutputs(ir, inst);
        upgradeAccess(ir, inst);
        upgradeSynchronization(ir, inst);
      });
    }
    for (const inst of ir.children(Section.Annotations)) {
      const kind = traitsOf(ir.op(inst)) & Trait.Annotation ? ir.decorations.kindOf(inst) : undefined;
      if (kind === Decoration.Coherent || kind === Decoration.Volatile) ir.erase(inst);
    }
    ir.features.require(Capability.VulkanMemoryModel);
    if (ir.header.version < Version.V1_5) ir.features.requireExtension("SPV_KHR_vulkan_memory_model");
    // The extension needs SPIR-V 1.3.
    ir.header.version = Math.max(ir.header.version, Version.V1_3);
    ir.setLiteral(ir.first(Section.MemoryModel), OpMemoryModel.MemoryModel, MemoryModel.Vulkan);
  },
);

function upgradeAccess(ir: Ir, inst: Inst): void {
  const [READ, WRITE] = [MemoryAccess.MakePointerVisible, MemoryAccess.MakePointerAvailable];
  switch (ir.op(inst)) {
    case Op.Load:
      markPointer(ir, inst, 1, READ);
      break;
    case Op.Store:
      markPointer(ir, inst, 2, WRITE);
      break;
    case Op.CooperativeMatrixLoadKHR:
    case Op.CooperativeMatrixLoadNV:
      markPointer(ir, inst, 3, READ);
      break;
    case Op.CooperativeMatrixStoreKHR:
    case Op.CooperativeMatrixStoreNV:
      markPointer(ir, inst, 4, WRITE);
      break;
    case Op.CopyMemory:
      splitCopy(ir, inst);
      break;
    case Op.ImageRead:
    case Op.ImageSparseRead:
      markTexel(ir, inst, 2, ImageOperands.MakeTexelVisible);
      break;
    case Op.ImageWrite:
      markTexel(ir, inst, 3, ImageOperands.MakeTexelAvailable);
      break;
    case Op.ExtInst:
      if (ir.syntax.extSetOf(inst) === ExtSet.Glsl) exposeStore(ir, inst);
      break;
    default:
      if (wouldLoseDecoration(ir, inst)) refuse(ir, "Coherent or Volatile cannot be moved to this access", inst);
  }
}

function wouldLoseDecoration(ir: Ir, inst: Inst): boolean {
  if (!instructions.get(ir.op(inst))?.operands.some(({ kind }) => kind === OperandKind.MemoryAccess)) return false;
  return ir
    .operands(inst)
    .some((def, index) => ir.isIdOperand(inst, index) && ir.types.isPointer(ir.typeOf(def)) && !isPlain(ir, def));
}

const SHARED_STORAGE = [StorageClass.Uniform, StorageClass.StorageBuffer, StorageClass.PhysicalStorageBuffer];

/** The scope at which memory is coherent, if it is. Workgroup memory is so without saying. */
function coherenceOf(ir: Ir, pointer: Inst): Scope | undefined {
  const storage = storageOf(ir, pointer) ?? StorageClass.Function;
  if (storage === StorageClass.Workgroup) return Scope.Workgroup;
  const isCoherent = SHARED_STORAGE.includes(storage) && mayPointToDecorated(ir, pointer, Decoration.Coherent);
  return isCoherent ? Scope.QueueFamily : undefined;
}

function isPlain(ir: Ir, pointer: Inst): boolean {
  return coherenceOf(ir, pointer) === undefined && !mayPointToDecorated(ir, pointer, Decoration.Volatile);
}

function markPointer(ir: Ir, inst: Inst, maskAt: number, direction: MemoryAccess): void {
  const pointer = ir.operand(inst, MemoryOp.Pointer);
  if (storageOf(ir, pointer) === StorageClass.UniformConstant || isPlain(ir, pointer)) return;
  const operands: number[] = ir.operands(inst);
  // A cooperative matrix access may leave out its stride.
  if (operands.length < maskAt) operands.push(ir.constants.uint(0));
  operands[maskAt] ??= MemoryAccess.None;
  if (mayPointToDecorated(ir, pointer, Decoration.Volatile)) operands[maskAt] |= MemoryAccess.Volatile;
  const scope = coherenceOf(ir, pointer);
  if (scope !== undefined) {
    operands[maskAt] |= direction | MemoryAccess.NonPrivatePointer;
    operands.splice(maskAt + (operands[maskAt] & MemoryAccess.Aligned ? 2 : 1), 0, ir.constants.uint(scope));
  }
  ir.setOperands(inst, operands);
}

/** As a load and a store, each side can have operands of its own in any version. */
function splitCopy(ir: Ir, copy: Inst): void {
  if (isPlain(ir, ir.operand(copy, OpCopyMemory.Target)) && isPlain(ir, ir.operand(copy, OpCopyMemory.Source))) return;
  upgradeAccess(ir, splitCopyMemory(ir, copy));
  upgradeAccess(ir, copy);
}

/** Modf and Frexp store through a pointer, but have no memory operands. */
function exposeStore(ir: Ir, inst: Inst): void {
  const instruction = ir.literal(inst, OpExtInst.Instruction);
  if (
    (instruction !== Glsl.Modf && instruction !== Glsl.Frexp) ||
    isPlain(ir, ir.operand(inst, OpExtInst.Operand1 + 1))
  )
    return;
  const [value, pointer] = ir.operands(inst, OpExtInst.Operand1);
  const build = Builder.before(ir, inst);
  const type = ir.types.struct([ir.typeOf(inst), ir.types.pointee(ir.typeOf(pointer))]);
  const pair = build.glsl(instruction === Glsl.Modf ? Glsl.ModfStruct : Glsl.FrexpStruct, type, [value]);
  upgradeAccess(ir, build.store(pointer, build.extract(pair, [1])));
  ir.rewrite(inst, Op.CompositeExtract, [pair, 0]);
}

function markTexel(ir: Ir, inst: Inst, maskAt: number, direction: ImageOperands): void {
  const image = ir.operand(inst, OpImageWrite.Image);
  const has = (kind: Decoration): boolean =>
    ir.op(image) === Op.Load
      ? mayPointToDecorated(ir, ir.operand(image, OpLoad.Pointer), kind)
      : ir.decorations.mayExist(kind);
  if (!has(Decoration.Coherent) && !has(Decoration.Volatile)) return;
  const operands: number[] = ir.operands(inst);
  operands[maskAt] ??= ImageOperands.None;
  if (has(Decoration.Volatile)) operands[maskAt] |= ImageOperands.VolatileTexel;
  if (has(Decoration.Coherent)) {
    operands[maskAt] |= direction | ImageOperands.NonPrivateTexel;
    // Operands follow the order of their bits, and only Offsets has a later one.
    const at = operands.length - (operands[maskAt] & ImageOperands.Offsets ? 1 : 0);
    operands.splice(at, 0, ir.constants.uint(Scope.QueueFamily));
  }
  ir.setOperands(inst, operands);
}
