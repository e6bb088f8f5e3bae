import type { Inst } from "../../ir/handles.js";
import { storageOf } from "../../ir/pointers.js";
import { ClspvReflection, Op, StorageClass } from "../../spirv/enums.js";
import { OpExtInst, OpString } from "../../spirv/operand-names.js";
import type { Operation } from "../operations/signatures.js";
import { entriesOf, Stage } from "../stages/stages.js";
import { isUint32Constant } from "./debug-operands.js";

const STRING_OPERANDS = ["Name", "Attributes", "Type Name", "Data", "FormatString"];

const CODE = "extended/operand";

/** The first instruction of each version of the set, from version 2 on. */
const VERSION_STARTS = [
  ClspvReflection.SpecConstantSubgroupMaxSize,
  ClspvReflection.ArgumentPointerPushConstant,
  ClspvReflection.ArgumentStorageTexelBuffer,
  ClspvReflection.ConstantDataPointerPushConstant,
  ClspvReflection.NormalizedSamplerMaskPushConstant,
  ClspvReflection.WorkgroupVariableSize,
];
/** The version that gave Kernel its optional operands. */
const KERNEL_PROPERTIES_VERSION = 5;

/** Returns whether the import's version is known, and has the instruction. */
export function checkReflectionVersion(operation: Operation, version: number): boolean {
  const kind: ClspvReflection | undefined = operation.entry?.value;
  const hasProperties = kind === ClspvReflection.Kernel && operation.operandCount > 2;
  const introduced = 1 + VERSION_STARTS.filter((start) => start <= (kind ?? 0)).length;
  const needed = hasProperties ? KERNEL_PROPERTIES_VERSION : introduced;
  const newest = VERSION_STARTS.length + 1;
  if (version >= needed && version <= newest) return true;
  return operation.fault("extended/version", `the name of its set must end in a version from ${needed} to ${newest}`);
}

/** NonSemantic.ClspvReflection. Whatever is not a string, a function or another of its instructions is a number. */
export function checkReflection(operation: Operation): void {
  if (checkOperands(operation) && operation.entry?.value === ClspvReflection.Kernel) checkKernel(operation);
}

function checkKernel(operation: Operation): void {
  const { v, ir } = operation;
  const entries = entriesOf(v).filter(({ fn }) => fn === operation.operand(0));
  const name = ir.string(operation.operand(1), OpString.String);
  if (entries.length === 0 || entries.some(({ stage }) => stage !== Stage.Compute)) {
    operation.fault(CODE, `${operation.operandText(0)} must be a GLCompute entry point`);
  } else if (!entries.some((entry) => entry.name === name)) {
    operation.fault(CODE, `${operation.operandText(1)} must be a name of that entry point`);
  }
}

function checkOperands(operation: Operation): boolean {
  const operands = operation.entry?.operands ?? [];
  for (let i = 0; i < operation.operandCount && operands.length > 0; i++) {
    const expected = unmetExpectation(operation, operands[Math.min(i, operands.length - 1)].name, operation.operand(i));
    // spirv-val looks at an ArgInfo only where it is the last operand.
    const isWarning = operands[i]?.name === "ArgInfo" && operation.operandCount > operands.length;
    if (expected) return operation.fault(CODE, `${operation.operandText(i)} must be ${expected}`, { isWarning });
  }
  return true;
}

function unmetExpectation({ ir, inst }: Operation, role: string, def: Inst): string | undefined {
  const unless = (isMet: boolean, text: string): string | undefined => (isMet ? undefined : text);
  const sibling = (kind: ClspvReflection): string | undefined =>
    unless(
      ir.op(def) === Op.ExtInst &&
        ir.operand(def, OpExtInst.Set) === ir.operand(inst, OpExtInst.Set) &&
        ir.literal(def, OpExtInst.Instruction) === kind,
      `a ${ClspvReflection[kind]} instruction of the same import`,
    );
  if (role === "Kernel" && ir.literal(inst, OpExtInst.Instruction) === ClspvReflection.Kernel)
    return unless(ir.op(def) === Op.Function, "a function");
  if (role === "Kernel" || role === "Decl") return sibling(ClspvReflection.Kernel);
  if (role === "ArgInfo") return sibling(ClspvReflection.ArgumentInfo);
  if (role === "Variable") return unless(storageOf(ir, def) === StorageClass.Workgroup, "a Workgroup variable");
  if (STRING_OPERANDS.includes(role)) return unless(ir.op(def) === Op.String, "an OpString");
  return unless(isUint32Constant(ir, def), "a 32-bit unsigned OpConstant");
}
