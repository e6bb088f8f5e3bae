import { Decoration, type ExecutionMode, type ExecutionModel, Op, StorageClass } from "../spirv/enums.js";
import { Version } from "../spirv/version.js";
import { type Fn, type Inst, NONE, Section } from "./handles.js";
import type { Ir } from "./ir.js";

/** An OpEntryPoint, read out. */
export interface EntryPoint {
  readonly inst: Inst;
  readonly model: ExecutionModel;
  readonly fn: Fn;
  readonly name: string;
  readonly interface: readonly Inst[];
}

export function entryPoints(ir: Ir): EntryPoint[] {
  return ir
    .children(Section.EntryPoints)
    .filter((inst) => ir.op(inst) === Op.EntryPoint)
    .map((inst) => ({
      inst,
      model: ir.literal(inst, 0),
      fn: ir.operand(inst, 1) as Fn,
      name: ir.string(inst, 2),
      interface: ir.operands(inst, ir.afterString(inst, 2)),
    }));
}

export function setInterface(ir: Ir, entryPoint: Inst, variables: readonly Inst[]): void {
  const before = ir.operands(entryPoint);
  const after = before.slice(0, ir.afterString(entryPoint, 2)).concat(variables);
  if (after.length !== before.length || after.some((word, index) => word !== before[index])) {
    ir.setOperands(entryPoint, after);
  }
}

/** Whether an entry point that uses this global variable must list it: before 1.4, only inputs and outputs. */
export function belongsInInterface(ir: Ir, variable: Inst): boolean {
  const storage: StorageClass = ir.literal(variable, 0);
  return ir.header.version >= Version.V1_4 || storage === StorageClass.Input || storage === StorageClass.Output;
}

/** Whether a variable's initializer shows though nothing names it: in an output, or through a block that aliases it. */
export function hasVisibleInitializer(ir: Ir, variable: Inst): boolean {
  if (ir.operandCount(variable) <= (ir.op(variable) === Op.UntypedVariableKHR ? 2 : 1)) return false;
  const storage: StorageClass = ir.literal(variable, 0);
  if (storage === StorageClass.Workgroup) return ir.decorations.has(variable, Decoration.Aliased);
  return storage === StorageClass.Output;
}

/** Takes variables off every interface, and erases them. */
export function eraseGlobalVariables(ir: Ir, variables: readonly Inst[]): void {
  if (variables.length === 0) return;
  for (const variable of variables) ir.erase(variable);
  for (const entry of entryPoints(ir)) {
    setInterface(
      ir,
      entry.inst,
      entry.interface.filter((variable) => !ir.isErased(variable)),
    );
  }
}

/** The OpExecutionMode and OpExecutionModeId instructions of an entry point's function. */
export function executionModes(ir: Ir, fn: Fn): Inst[] {
  return ir
    .users(fn)
    .filter((user) => ir.parent(user) === Section.ExecutionModes && ir.operand(user, 0) === fn)
    .reverse();
}

export function findExecutionMode(ir: Ir, fn: Fn, mode: ExecutionMode): Inst {
  return executionModes(ir, fn).find((inst) => ir.literal(inst, 1) === mode) ?? NONE;
}

/** Whether any entry point declares an execution mode. */
export function hasExecutionMode(ir: Ir, mode: ExecutionMode): boolean {
  return ir.children(Section.ExecutionModes).some((inst) => ir.literal(inst, 1) === mode);
}
