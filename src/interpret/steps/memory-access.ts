import { definedLanes } from "../../eval/kernel.js";
import { glslOperation } from "../../eval/operation.js";
import { integerOf, type Lane, partOf, type Value, wrap } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Decoration, Glsl, Op, StorageClass } from "../../spirv/enums.js";
import { ExtSet } from "../../spirv/grammar.js";
import {
  Binary,
  OpAccessChain,
  OpArrayLength,
  OpBitcast,
  OpConvertUToPtr,
  OpExtInst,
  OpPtrAccessChain,
} from "../../spirv/operand-names.js";
import { undefinedBehaviour, unsupported } from "../halt.js";
import { DESCRIPTOR_STRIDE, type Layout } from "../layout.js";
import { addressOf, ByteMemory, CellMemory, Pointer, StrayPointer } from "../memory.js";
import type { Program, Registers } from "../program.js";
import type { Step, Thread } from "../thread.js";

/** Gives a pointer operand; undefined if it is undefined or out of bounds. */
export type PointerReader = (registers: Registers, thread: Thread) => Pointer | undefined;

export function pointerReader(program: Program, pointer: Inst): PointerReader {
  const { types } = program.ir;
  const register = program.register(pointer);
  const type = program.ir.typeOf(pointer);
  if (!isPhysical(program.ir, type)) {
    return (registers) => {
      const value = registers[register];
      return value instanceof Pointer ? value : undefined;
    };
  }
  const pointee = types.pointee(type) || unsupported("untyped pointers");
  return (registers, { machine }) => {
    const value = registers[register];
    if (typeof value !== "bigint") return value as Pointer | undefined;
    return machine.resources.atAddress(value, machine.layouts.explicit(pointee));
  };
}

/** A helper invocation's stores reach no buffer or image. */
export function storeThrough(pointer: Pointer | undefined, value: Value, thread: Thread): void {
  if (!pointer) undefinedBehaviour("a store is out of bounds, or its pointer is undefined");
  if (!(thread.isDiscarded && pointer.memory instanceof ByteMemory)) pointer.store(value);
}

function isPhysical(ir: ReadonlyIr, type: Inst): boolean {
  return ir.types.storageClass(type) === StorageClass.PhysicalStorageBuffer;
}

/** An instruction that makes, follows, compares or converts a pointer. */
export function memoryStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const pointerAt = (index: number): PointerReader => pointerReader(program, ir.operand(inst, index));
  const result = ir.typeOf(inst) ? program.register(inst) : 0;
  switch (ir.op(inst)) {
    case Op.Variable:
      return variableStep(program, inst);
    case Op.Undef:
      return () => {};
    case Op.Load: {
      const source = pointerAt(0);
      return (registers, thread) => {
        registers[result] = source(registers, thread)?.load();
      };
    }
    case Op.Store: {
      const [target, value] = [pointerAt(0), program.operand(inst, 1)];
      return (registers, thread) => storeThrough(target(registers, thread), registers[value], thread);
    }
    case Op.CopyMemory: {
      const [target, source] = [pointerAt(0), pointerAt(1)];
      return (registers, thread) => storeThrough(target(registers, thread), source(registers, thread)?.load(), thread);
    }
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
      return chainStep(program, inst, pointerAt(0), 1);
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
      return chainStep(program, inst, elementReader(program, inst), 2);
    case Op.ArrayLength:
      return arrayLengthStep(pointerAt(0), ir.literal(inst, OpArrayLength.ArrayMember), result);
    case Op.PtrEqual:
    case Op.PtrNotEqual:
    case Op.PtrDiff:
      return comparisonStep(program, inst);
    case Op.ConvertPtrToU:
    case Op.ConvertUToPtr:
      return addressCastStep(program, inst);
    case Op.Bitcast:
      return [inst, ir.operand(inst, OpBitcast.Operand)].some((each) => isPhysical(ir, ir.typeOf(each)))
        ? addressCastStep(program, inst)
        : undefined;
    case Op.ExtInst:
      return ir.syntax.extSetOf(inst) === ExtSet.Glsl ? splittingStep(program, inst) : undefined;
    default:
      return undefined;
  }
}

function variableStep(program: Program, inst: Inst): Step {
  const { ir } = program;
  const [result, type] = [program.register(inst), ir.types.pointee(ir.typeOf(inst))];
  const initializer = ir.operandCount(inst) > 1 ? program.operand(inst, 1) : 0;
  const fixed = program.fixedLayouts?.logical(type);
  return (registers, thread) => {
    const layout = fixed ?? thread.machine.layouts.logical(type);
    const pointer = new Pointer(new CellMemory(layout.size), 0, layout);
    if (initializer) pointer.store(registers[initializer]);
    registers[result] = pointer.asValue;
  };
}

function chainStep(program: Program, inst: Inst, baseOf: PointerReader, firstIndex: number): Step {
  const result = program.register(inst);
  const { ir } = program;
  const source = program.operand(inst, OpAccessChain.Base);
  const indices = ir.operands(inst, firstIndex).map((index) => program.register(index));
  const ends = ir.operands(inst, firstIndex).map((index) => endOfRange(ir, ir.typeOf(index)));
  return (registers, thread) => {
    const base = baseOf(registers, thread);
    if (!base) {
      registers[result] = registers[source] instanceof StrayPointer ? registers[source] : undefined;
      return;
    }
    let { offset, layout } = base;
    for (let i = 0; i < indices.length; i++) {
      const index = Number(registers[indices[i]]);
      if (layout.kind === "structure") {
        offset += layout.offsets[index];
        layout = layout.members[index];
      } else if (layout.kind === "sequence" && index < layout.count && index < ends[i]) {
        offset += index * layout.stride;
        layout = layout.element;
      } else {
        registers[result] = strayFrom(base, offset, layout)?.asValue;
        return;
      }
    }
    registers[result] = new Pointer(base.memory, offset, layout).asValue;
  };
}

/** What an index out of bounds makes of a pointer to the sequence `layout` at `offset`. */
function strayFrom({ memory }: Pointer, offset: number, layout: Layout): StrayPointer | undefined {
  const descriptor = memory.descriptorAt?.(offset);
  const picksDescriptor =
    !(memory instanceof ByteMemory) || (layout.kind === "sequence" && layout.stride === DESCRIPTOR_STRIDE);
  return descriptor && new StrayPointer(picksDescriptor ? { ...descriptor, element: Number.NaN } : descriptor);
}

/** A negative index is out of bounds even in a runtime array. Only narrow unsigned ones are not taken as signed. */
function endOfRange(ir: ReadonlyIr, indexType: Inst): number {
  return 2 ** Math.min(ir.types.width(indexType) - Number(ir.types.isSigned(indexType)), 31);
}

function strideOf(ir: ReadonlyIr, pointer: Inst): number | undefined {
  return ir.decorations.value(ir.typeOf(pointer), Decoration.ArrayStride);
}

/** The base of an OpPtrAccessChain, moved by its Element operand. */
function elementReader(program: Program, inst: Inst): PointerReader {
  const { ir } = program;
  const [baseOf, element] = [pointerReader(program, ir.operand(inst, OpPtrAccessChain.Base)), program.operand(inst, 1)];
  const width = ir.types.width(ir.typeOf(ir.operand(inst, OpPtrAccessChain.Element)));
  const declared = strideOf(ir, ir.operand(inst, OpPtrAccessChain.Base));
  return (registers, thread) => {
    const [base, count] = [baseOf(registers, thread), registers[element] as Lane | undefined];
    if (!base || count === undefined) return undefined;
    const stride = (base.memory instanceof ByteMemory ? declared : undefined) ?? base.layout.size;
    const offset = base.offset + (count ? Number(integerOf(count, width, true)) * stride : 0);
    return offset >= 0 && Number.isSafeInteger(offset) ? new Pointer(base.memory, offset, base.layout) : undefined;
  };
}

function arrayLengthStep(blockOf: PointerReader, member: number, result: number): Step {
  return (registers, thread) => {
    const block = blockOf(registers, thread);
    registers[result] = undefined;
    if (block?.layout.kind !== "structure") return;
    const array = block.layout.members[member];
    const start = (block.offset % DESCRIPTOR_STRIDE) + block.layout.offsets[member];
    const room = Math.max(thread.machine.resources.sizeOf(block.memory) - start, 0);
    if (array.kind === "sequence") registers[result] = Math.floor(room / array.stride);
  };
}

function comparisonStep(program: Program, inst: Inst): Step {
  const { ir } = program;
  const [result, op, width] = [program.register(inst), ir.op(inst), ir.types.width(ir.typeOf(inst))];
  const [leftOf, rightOf] = ir.operands(inst).map((pointer) => pointerReader(program, pointer));
  const stride = strideOf(ir, ir.operand(inst, Binary.Left));
  const compare = (left: Pointer, right: Pointer): Value => {
    const distance = left.memory === right.memory ? left.offset - right.offset : undefined;
    if (op !== Op.PtrDiff) return Number((distance === 0) === (op === Op.PtrEqual));
    const unit = (left.memory instanceof ByteMemory ? stride : undefined) ?? left.layout.size;
    return distance === undefined ? undefined : wrap(BigInt(Math.trunc(distance / unit) || 0), width);
  };
  return (registers, thread) => {
    const [left, right] = [leftOf(registers, thread), rightOf(registers, thread)];
    registers[result] = left && right && compare(left, right);
  };
}

/** Between physical pointers, integers, and vectors of integers. */
function addressCastStep(program: Program, inst: Inst): Step {
  const { ir } = program;
  const [result, source, type] = [program.register(inst), program.operand(inst, 0), ir.typeOf(inst)];
  const fromWidth = BigInt(ir.types.width(ir.typeOf(ir.operand(inst, OpConvertUToPtr.IntegerValue))));
  const [width, lanes] = [ir.types.width(type) || 64, ir.types.lanes(type)];
  const join = (parts: readonly Lane[] | undefined): bigint | undefined =>
    parts?.reduceRight<bigint>((bits, part) => (bits << fromWidth) | BigInt(part), 0n);
  return (registers) => {
    const value = registers[source];
    const address = Array.isArray(value) ? join(definedLanes(value)) : addressOf(value);
    if (address === undefined || lanes === 1)
      registers[result] = address === undefined ? address : wrap(address, width);
    else registers[result] = Array.from({ length: lanes }, (_, i) => wrap(address >> BigInt(i * width), width));
  };
}

/** Modf and Frexp, which store one of their two results. */
function splittingStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const which = ir.literal(inst, OpExtInst.Instruction);
  if (which !== Glsl.Modf && which !== Glsl.Frexp) return undefined;
  const type = ir.typeOf(inst);
  const operation = glslOperation(ir, which === Glsl.Modf ? Glsl.ModfStruct : Glsl.FrexpStruct, type, [type]);
  if (!operation) return undefined;
  const [result, value] = [program.register(inst), program.operand(inst, 2)];
  const target = pointerReader(program, ir.operand(inst, OpExtInst.Operand1 + 1));
  return (registers, thread) => {
    const pair = operation.apply([registers[value]]);
    registers[result] = partOf(pair, 0);
    storeThrough(target(registers, thread), partOf(pair, 1), thread);
  };
}
