import type { Value } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import { Glsl, Op } from "../../spirv/enums.js";
import { MemoryOp } from "../../spirv/operand-names.js";
import type { Program, Registers } from "../program.js";
import type { Step } from "../thread.js";
import { type Combiner, combine } from "./combiners.js";
import { pointerReader, storeThrough } from "./memory-access.js";

const COMBINERS: Partial<Record<Op, Combiner>> = {
  [Op.AtomicIIncrement]: { core: Op.IAdd },
  [Op.AtomicIDecrement]: { core: Op.ISub },
  [Op.AtomicIAdd]: { core: Op.IAdd },
  [Op.AtomicISub]: { core: Op.ISub },
  [Op.AtomicSMin]: { glsl: Glsl.SMin },
  [Op.AtomicUMin]: { glsl: Glsl.UMin },
  [Op.AtomicSMax]: { glsl: Glsl.SMax },
  [Op.AtomicUMax]: { glsl: Glsl.UMax },
  [Op.AtomicAnd]: { core: Op.BitwiseAnd },
  [Op.AtomicOr]: { core: Op.BitwiseOr },
  [Op.AtomicXor]: { core: Op.BitwiseXor },
  [Op.AtomicFAddEXT]: { core: Op.FAdd },
  [Op.AtomicFMinEXT]: { glsl: Glsl.NMin },
  [Op.AtomicFMaxEXT]: { glsl: Glsl.NMax },
};

/** The new contents of memory, from the old. */
type Update = (old: Value, registers: Registers) => Value;

/** Threads take turns, so every access is atomic and memory barriers have nothing to order. */
export function atomicStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const op = ir.op(inst);
  if (op === Op.MemoryBarrier) return () => {};
  const update = updateOf(program, inst);
  if (!update && op !== Op.AtomicLoad) return undefined;
  const pointerOf = pointerReader(program, ir.operand(inst, MemoryOp.Pointer));
  const result = op === Op.AtomicStore ? 0 : program.register(inst);
  return (registers, thread) => {
    const pointer = pointerOf(registers, thread);
    const old = pointer?.load();
    if (update) storeThrough(pointer, update(old, registers), thread);
    if (result) registers[result] = thread.isDiscarded ? undefined : old;
  };
}

function updateOf(program: Program, inst: Inst): Update | undefined {
  const { ir } = program;
  const op = ir.op(inst);
  if (op === Op.AtomicStore || op === Op.AtomicExchange) {
    const value = program.operand(inst, 3);
    return (_, registers) => registers[value];
  }
  if (op === Op.AtomicCompareExchange || op === Op.AtomicCompareExchangeWeak) {
    const [value, expected] = [program.operand(inst, 4), program.operand(inst, 5)];
    return (old, registers) => {
      if (old === undefined || registers[expected] === undefined) return undefined;
      return old === registers[expected] ? registers[value] : old;
    };
  }
  const combiner = COMBINERS[op];
  if (!combiner) return undefined;
  const apply = combine(ir, combiner, ir.typeOf(inst));
  const value = ir.operandCount(inst) > 3 ? program.operand(inst, 3) : 0;
  const one = ir.types.width(ir.typeOf(inst)) > 32 ? 1n : 1;
  return (old, registers) => apply([old, value ? registers[value] : one]);
}
