import { type Inst, NONE } from "../../ir/handles.js";
import { indicesFromRoot } from "../../ir/pointers.js";
import { Effect, effectsOf } from "../../legality/effects.js";
import { type Memory, Overlap } from "../../legality/memory.js";
import { Op } from "../../spirv/enums.js";
import { isBranch, isTerminator } from "../../spirv/opcodes.js";
import { Binary, MemoryOp, Unary } from "../../spirv/operand-names.js";
import type { LoopShape } from "./loop-shape.js";

/** In iteration `i`, the 32-bit integer `base + stride * i + offset`. The base is a loop-invariant value, or NONE. */
export interface Affine {
  readonly base: Inst;
  readonly stride: number;
  readonly offset: number;
}

const MAX_DEPTH = 8;
/** With strides and offsets this small, two indices that are in bounds cannot meet by wrapping around. */
const MAX_MAGNITUDE = 1 << 24;
/** Accesses are compared in pairs. */
const MAX_ACCESSES = 128;

export function affineOf(shape: LoopShape, value: Inst, depth = 0): Affine | undefined {
  const { ir } = shape;
  const type = ir.typeOf(value);
  if (!ir.types.isInt(type) || ir.types.width(type) !== 32 || depth > MAX_DEPTH) return undefined;
  const constant = ir.constants.index(value);
  if (constant !== undefined) return { base: NONE, stride: 0, offset: constant | 0 };
  if (!shape.holds(value)) return { base: value, stride: 0, offset: 0 };
  const op = ir.op(value);
  if (op === Op.Phi) return ir.blockOf(value) === shape.header ? inductionOf(shape, value) : undefined;
  if (op === Op.Bitcast || op === Op.CopyObject) return affineOf(shape, ir.operand(value, Unary.Operand), depth + 1);
  if (op !== Op.IAdd && op !== Op.ISub && op !== Op.IMul) return undefined;
  const [a, b] = ir.operands(value).map((operand) => affineOf(shape, operand, depth + 1));
  return a && b && combine(op, a, b);
}

function inductionOf(shape: LoopShape, phi: Inst): Affine | undefined {
  const { ir } = shape;
  const update = ir.flow.incoming(phi, shape.latch);
  const op = ir.op(update);
  if (op !== Op.IAdd && op !== Op.ISub) return undefined;
  const side = op === Op.IAdd && ir.operand(update, Binary.Right) === phi ? 1 : 0;
  const step = ir.operand(update, side) === phi ? ir.constants.index(ir.operand(update, 1 - side)) : undefined;
  const start = affineOf(shape, shape.initialValue(phi));
  return step === undefined || !start ? undefined : { ...start, stride: (op === Op.IAdd ? step : -step) | 0 };
}

function combine(op: Op, a: Affine, b: Affine): Affine | undefined {
  if (op === Op.IMul) {
    if (a.base || b.base || (a.stride && b.stride)) return undefined;
    const stride = Math.imul(a.stride, b.offset) + Math.imul(b.stride, a.offset);
    return { base: NONE, stride, offset: Math.imul(a.offset, b.offset) };
  }
  if (b.base && (a.base || op === Op.ISub)) return undefined;
  const sign = op === Op.IAdd ? 1 : -1;
  return { base: a.base || b.base, stride: (a.stride + sign * b.stride) | 0, offset: (a.offset + sign * b.offset) | 0 };
}

/** A load or store of memory that can change. */
export interface Access {
  readonly inst: Inst;
  readonly isWrite: boolean;
  readonly pointer: Inst;
  readonly indices: readonly (Affine | undefined)[];
}

/** A loop's accesses, in order; undefined if it does anything else whose order matters, or can end the function. */
export function accessesIn(shape: LoopShape): Access[] | undefined {
  const { ir } = shape;
  const accesses: Access[] = [];
  for (const inst of shape.instructions()) {
    const op = ir.op(inst);
    const effects = effectsOf(ir, inst);
    if (effects & (Effect.Observable | Effect.Convergent | Effect.UniformIndex)) return undefined;
    if (isTerminator(op) && !isBranch(op) && op !== Op.Unreachable) return undefined;
    if (!(effects & (Effect.Reads | Effect.Writes))) continue;
    if ((op !== Op.Load && op !== Op.Store) || accesses.length === MAX_ACCESSES) return undefined;
    const pointer = ir.operand(inst, MemoryOp.Pointer);
    const indices = indicesFromRoot(ir, pointer).map((index) => affineOf(shape, index));
    accesses.push({ inst, isWrite: op === Op.Store, pointer, indices });
  }
  return accesses;
}

/**
 * Whether `first`, in some iteration, can conflict with `second` in one that is at least `lag` iterations earlier.
 * If so, running every `first` before every `second` is not the same as running them in step.
 */
export function conflictsBackward(memory: Memory, first: Access, second: Access, lag: 0 | 1): boolean {
  if (!first.isWrite && !second.isWrite) return false;
  if (memory.compare(first.pointer, second.pointer) === Overlap.Disjoint) return false;
  if (!memory.commonPaths(first.pointer, second.pointer)) return true;
  return first.indices.every((a, level) => {
    const b = second.indices[level];
    if (!a || !b || a.base !== b.base || a.stride !== b.stride) return true;
    if (a.stride === 0) return a.offset === b.offset;
    if (Math.max(Math.abs(a.stride), Math.abs(b.offset - a.offset)) > MAX_MAGNITUDE) return true;
    const distance = (b.offset - a.offset) / a.stride;
    return Number.isInteger(distance) && distance >= lag;
  });
}
