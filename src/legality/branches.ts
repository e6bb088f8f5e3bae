import { isOverridable } from "../analysis/call-graph.js";
import { type Fn, type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { storageOf } from "../ir/pointers.js";
import { Op, StorageClass } from "../spirv/enums.js";
import { OpFunctionCall, OpLoad } from "../spirv/operand-names.js";
import { Effect, effectsOf } from "./effects.js";
import { canChange } from "./memory.js";

const MAX_DEFINED_STEPS = 256;

/** To branch on an undefined value is undefined behaviour, so such a branch must not run where it did not. */
export function mayBeUndefined(ir: ReadonlyIr, value: Inst): boolean {
  const sources = new Set([value]);
  for (const inst of sources) {
    const op = ir.op(inst);
    if (op === Op.Undef || op === Op.PoisonKHR || sources.size > MAX_DEFINED_STEPS) return true;
    if (ir.blockOf(inst) || ir.constants.isAny(inst)) ir.forEachOperand(inst, (operand) => sources.add(operand));
  }
  return false;
}

/** Callees with more code than this in all are not searched. */
const MAX_CALLED_INSTS = 4096;

/** Whether some code, or a function that it calls, may do something across invocations. */
export function mayBeConvergent(ir: ReadonlyIr, insts: readonly Inst[]): boolean {
  const code = [...insts];
  const limit = code.length + MAX_CALLED_INSTS;
  const callees = new Set<Fn>();
  for (const inst of code) {
    const callee = ir.op(inst) === Op.FunctionCall ? (ir.operand(inst, OpFunctionCall.Function) as Fn) : NONE;
    if (callee ? !ir.isEditable(callee) || code.length > limit : effectsOf(ir, inst) & Effect.Convergent) return true;
    if (!callee || callees.has(callee)) continue;
    if (isOverridable(ir, callee)) return true;
    callees.add(callee);
    ir.forEachInst(callee, (each) => code.push(each));
  }
  return false;
}

const MAX_UNIFORM_STEPS = 64;

/** Whether a value is computed from constants and uniform memory alone. */
export function isUniform(ir: ReadonlyIr, value: Inst): boolean {
  const sources = new Set([value]);
  for (const inst of sources) {
    if (ir.isGlobal(inst) && ir.op(inst) !== Op.Undef) continue;
    const isShared = ir.op(inst) !== Op.Load || isUniformMemory(ir, ir.operand(inst, OpLoad.Pointer));
    if (
      !isShared ||
      !ir.blockOf(inst) ||
      effectsOf(ir, inst) & ~(Effect.MayTrap | Effect.UniformIndex) ||
      ir.op(inst) === Op.Undef
    )
      return false;
    ir.forEachOperand(inst, (operand) => sources.add(operand));
    if (sources.size > MAX_UNIFORM_STEPS) return false;
  }
  return true;
}

function isUniformMemory(ir: ReadonlyIr, pointer: Inst): boolean {
  const storage = storageOf(ir, pointer);
  return !canChange(ir, pointer) && storage !== StorageClass.Input && storage !== StorageClass.ShaderRecordBufferKHR;
}
