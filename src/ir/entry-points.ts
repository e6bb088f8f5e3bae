import { Decoration, type ExecutionMode, type ExecutionModel, Op, StorageClass } from "../spirv/enums.js";
import { OpEntryPoint, OpExecutionMode, OpVariable } from "../spirv/operand-names.js";
import { Version } from "../spirv/version.js";
import { type Fn, type Inst, NONE, Section } from "./handles.js";
import type { Ir, ReadonlyIr } from "./ir.js";

/** An OpEntryPoint, read out. */
export interface EntryPoint {
  readonly inst: Inst;
  readonly model: ExecutionModel;
  readonly fn: Fn;
  readonly name: string;
  readonly interface: readonly Inst[];
}

export function entryPoints(ir: ReadonlyIr): EntryPoint[] {
  return ir
    .children(Section.EntryPoints)
    .filter((inst) => ir.op(inst) === Op.EntryPoint)
    .map((inst) => ({
      inst,
      model: ir.literal(inst, OpEntryPoint.ExecutionModel),
      fn: ir.operand(inst, OpEntryPoint.EntryPoint) as Fn,
      name: ir.string(inst, OpEntryPoint.Name),
      interface: ir.operands(inst, ir.afterString(inst, OpEntryPoint.Name)),
    }));
}

export function setInterface(ir: Ir, entryPoint: Inst, variables: readonly Inst[]): void {
  const before = ir.operands(entryPoint);
  const after = before.slice(0, ir.afterString(entryPoint, OpEntryPoint.Name)).concat(variables);
  if (after.length !== before.length || after.some((word, index) => word !== before[index])) {
    ir.setOperands(entryPoint, after);
  }
}

/** Whether an entry point that uses this global variable must list it: before 1.4, only inputs and outputs. */
export function belongsInInterface(ir: ReadonlyIr, variable: Inst): boolean {
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
  return ir.header.version >= Version.V1_4 || storage === StorageClass.Input || storage === StorageClass.Output;
}

/** Whether a variable's initializer shows though nothing names it: in an output, or through a block that aliases it. */
export function hasVisibleInitializer(ir: ReadonlyIr, variable: Inst): boolean {
  if (ir.operandCount(variable) <= (ir.op(variable) === Op.UntypedVariableKHR ? 2 : 1)) return false;
  const storage: StorageClass = ir.literal(variable, OpVariable.StorageClass);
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
export function executionModes(ir: ReadonlyIr, fn: Fn): Inst[] {
  return ir.uses
    .users(fn)
    .filter((user) => ir.parent(user) === Section.ExecutionModes && ir.operand(user, OpExecutionMode.EntryPoint) === fn)
    .reverse();
}

export function findExecutionMode(ir: ReadonlyIr, fn: Fn, mode: ExecutionMode): Inst {
  return executionModes(ir, fn).find((inst) => ir.literal(inst, OpExecutionMode.Mode) === mode) ?? NONE;
}

/** Whether any entry point declares an execution mode. */
export function hasExecutionMode(ir: ReadonlyIr, mode: ExecutionMode): boolean {
  return ir.children(Section.ExecutionModes).some((inst) => ir.literal(inst, OpExecutionMode.Mode) === mode);
}
