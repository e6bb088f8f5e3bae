// Steps that compute nothing: they tell `Conduct` what the instruction after them is about to do.
import { partOf } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { blockTypeOf, rootPointer, storageOf } from "../../ir/pointers.js";
import { isDescriptorStorage } from "../../legality/descriptors.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpImageTexelPointer, OpImageWrite, OpStore } from "../../spirv/operand-names.js";
import { type Descriptor, Marking, Use } from "../conduct.js";
import { ByteMemory, descriptorOf } from "../memory.js";
import type { Program } from "../program.js";
import type { Site, Step, Thread } from "../thread.js";
import { writtenTexel } from "./images.js";
import { pointerReader } from "./memory-access.js";

/** These hand a pointer or a handle on, and touch no resource. */
const PASSING_ON = new Set([
  Op.AccessChain,
  Op.InBoundsAccessChain,
  Op.PtrAccessChain,
  Op.InBoundsPtrAccessChain,
  Op.CopyObject,
  Op.Select,
  Op.PtrEqual,
  Op.PtrNotEqual,
  Op.PtrDiff,
  Op.Variable,
  Op.SampledImage,
  Op.Image,
  Op.CompositeConstruct,
  Op.CompositeInsert,
]);

/** `siteOf` gives the instruction's place, for those that need it. */
export function watchingSteps(program: Program, inst: Inst, siteOf: () => Site): Step[] {
  const { ir } = program;
  const op = ir.op(inst);
  const steps: Step[] = [];
  if (PASSING_ON.has(op)) return steps;
  ir.forEachOperand(inst, (operand, index) => {
    if ((op === Op.Store && index === OpStore.Object) || !namesDescriptor(ir, operand)) return;
    steps.push(descriptorStep(program, inst, operand, program.indexesDescriptors ? siteOf() : undefined));
  });
  const image = op === Op.ImageTexelPointer ? ir.operand(inst, OpImageTexelPointer.Image) : undefined;
  if (image && !namesDescriptor(ir, image)) steps.push(copiedImageStep(program, image));
  if (program.watchesStores && storesToSharedMemory(ir, inst)) steps.push(storeStep(program, inst, siteOf()));
  return steps;
}

function namesDescriptor(ir: ReadonlyIr, value: Inst): boolean {
  return ir.types.isHandle(ir.typeOf(value)) || isDescriptorStorage(storageOf(ir, value));
}

function descriptorStep(program: Program, inst: Inst, operand: Inst, site: Site | undefined): Step {
  const { ir } = program;
  const register = program.register(operand);
  const loadsHandle = storageOf(ir, operand) === StorageClass.UniformConstant && ir.op(inst) !== Op.ImageTexelPointer;
  const use = loadsHandle ? Use.Handle : Use.Contents;
  const marking = site && mayVary(ir, operand) ? markingOf(ir, inst, operand, use) : Marking.OnOperand;
  const note = (descriptor: Descriptor | undefined, thread: Thread, part: number): void => {
    if (!descriptor) return;
    const { conduct } = thread.machine;
    conduct.noteUse(descriptor, use);
    if (!site || marking === Marking.OnOperand) return;
    conduct.noteIndex(descriptor, use, marking, `${thread.instanceAt(site)} ${part} ${descriptor.binding}`);
  };
  if (ir.types.isHandle(ir.typeOf(operand))) {
    const parts = ir.op(ir.typeOf(operand)) === Op.TypeSampledImage ? 2 : 1;
    return (registers, thread) => {
      const { resources } = thread.machine;
      for (let i = 0; i < parts; i++) note(resources.descriptorOfHandle(partOf(registers[register], i)), thread, i);
    };
  }
  // A whole array of descriptors may be loaded at once, and any of its elements picked later.
  const root = rootPointer(ir, operand);
  const pointee = ir.types.pointee(ir.typeOf(operand));
  const isArray = ir.op(pointee) === Op.TypeArray && (loadsHandle || pointee === ir.types.pointee(ir.typeOf(root)));
  return (registers, thread) => {
    const descriptor = descriptorOf(registers[register]);
    if (isArray && descriptor) thread.machine.conduct.noteUse({ ...descriptor, element: Number.NaN }, use);
    else note(descriptor, thread, 0);
  };
}

/** Before legalization, an atomic may reach its image through a variable that holds a copy. */
function copiedImageStep(program: Program, pointer: Inst): Step {
  const variableOf = pointerReader(program, pointer);
  return (registers, thread) => {
    const descriptor = thread.machine.resources.descriptorOfHandle(variableOf(registers, thread)?.load());
    if (descriptor) thread.machine.conduct.noteUse(descriptor, Use.Contents);
  };
}

/** False where a pointer certainly leads into a binding of one descriptor. */
function mayVary(ir: ReadonlyIr, operand: Inst): boolean {
  const root = rootPointer(ir, operand);
  return ir.op(root) !== Op.Variable || blockTypeOf(ir, root) !== ir.types.pointee(ir.typeOf(root));
}

function markingOf(ir: ReadonlyIr, inst: Inst, operand: Inst, use: Use): Marking {
  const isMarked = (value: Inst): boolean => ir.decorations.has(value, Decoration.NonUniform);
  if (isMarked(operand)) return Marking.OnOperand;
  const sources = new Set([operand]);
  for (const source of sources) {
    const op = ir.op(source);
    if (!isAccessChain(op) && op !== Op.Load && op !== Op.CopyObject && op !== Op.SampledImage && op !== Op.Image)
      continue;
    if (ir.types.isInt(ir.typeOf(source))) continue;
    ir.forEachOperand(source, (each) => sources.add(each));
  }
  const isOnTheWay = [...sources].some(isMarked);
  // Vulkan asks nothing of the pointer that a handle is loaded through, if the handle itself is marked.
  const yieldsResource = use === Use.Handle || ir.op(inst) === Op.ImageTexelPointer;
  if (yieldsResource && (isOnTheWay || isMarked(inst))) return Marking.OnOperand;
  return isOnTheWay ? Marking.OnTheWay : Marking.None;
}

function storesToSharedMemory(ir: ReadonlyIr, inst: Inst): boolean {
  if (ir.op(inst) !== Op.Store) return ir.op(inst) === Op.ImageWrite;
  const storage = storageOf(ir, ir.operand(inst, OpStore.Pointer));
  return storage !== StorageClass.Function && storage !== StorageClass.Private && storage !== StorageClass.Output;
}

function storeStep(program: Program, inst: Inst, site: Site): Step {
  const isTexel = program.ir.op(inst) === Op.ImageWrite;
  const targetOf = isTexel
    ? writtenTexel(program, inst)
    : pointerReader(program, program.ir.operand(inst, OpStore.Pointer));
  const value = program.operand(inst, isTexel ? OpImageWrite.Texel : OpStore.Object);
  return (registers, thread) => {
    const target = targetOf(registers, thread);
    if (!target || thread.isDiscarded) return;
    const { memory, offset } = target;
    const { conduct, epoch } = thread.machine;
    // Workgroup variables have no name that lasts through passes.
    const place =
      memory instanceof ByteMemory && memory.name ? `${memory.name}, ${memory.describe(offset)}` : undefined;
    const store = { lane: thread.lane, instance: thread.instanceAt(site), epoch, value: registers[value] };
    conduct.noteStore(`${inst} ${thread.subgroup} ${offset}`, place ?? "workgroup memory", store);
  };
}
