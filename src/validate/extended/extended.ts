import { type Inst, Section } from "../../ir/handles.js";
import { Op } from "../../spirv/enums.js";
import { type ExtImport, ExtSet } from "../../spirv/grammar.js";
import { OpExtInst, OpMemberName } from "../../spirv/operand-names.js";
import { printable } from "../../spirv/strings.js";
import type { RuleFamily, Validation } from "../context.js";
import { checkCapabilities } from "../features/availability.js";
import { versionOfImport } from "../features/module-header.js";
import { Operation, type OperationTable } from "../operations/signatures.js";
import { RESULT } from "../operations/type-rules.js";
import { vendorSetTable } from "../operations/vendor-operations.js";
import { checkDebugInfo, hasRequiredOperands } from "./debug-info.js";
import { glslTable } from "./glsl.js";
import { checkGraphDebugInfo } from "./graph-debug-info.js";
import { openClTable } from "./opencl.js";
import { checkReflection, checkReflectionVersion } from "./reflection.js";

const tables = new Map<string, OperationTable<number>>();

/** Extended instructions (§2.10), and the core's own debug instructions. */
export const extendedRules: RuleFamily = {
  instructions(on) {
    on([Op.ExtInst, Op.ExtInstWithForwardRefsKHR], checkExtended);
    on(Op.SourceContinued, checkSourceContinued);
    on(Op.MemberName, checkMemberName);
  },
};

function checkExtended(v: Validation, inst: Inst): void {
  const { ir } = v;
  const imported = ir.syntax.importOf(ir.operand(inst, OpExtInst.Set));
  if (!imported) return;
  const operation = new Operation(v, inst);
  const number = ir.literal(inst, OpExtInst.Instruction);
  const entry = imported.table?.get(number);
  if (entry) checkCapabilities(v, inst, entry, "");
  if (ir.op(inst) === Op.ExtInstWithForwardRefsKHR && !imported.isNonSemantic) {
    v.fault(inst, "extended/forward", "OpExtInstWithForwardRefsKHR is only for non-semantic instruction sets");
  } else if (imported.set === ExtSet.ShaderDebugInfo || imported.set === ExtSet.OpenClDebugInfo) {
    checkDebugInfo(operation, imported);
  } else if (!imported.isNonSemantic && ir.isGlobal(inst) && ir.parent(inst) !== Section.Graphs) {
    v.fault(inst, "layout/outside-function", `an instruction of ${printable(imported.name)} must be inside a function`);
  } else if (entry && !imported.isNonSemantic) {
    tableOf(imported).rules.get(number)?.(operation);
  } else if (imported.table) checkNonSemantic(operation, imported, imported.table.name);
}

function checkNonSemantic(operation: Operation, imported: ExtImport, family: string): void {
  const { ir } = operation;
  if (family.includes("Clspv") && !checkReflectionVersion(operation, versionOfImport(imported))) return;
  if (!operation.entry || !hasRequiredOperands(operation, "extended/operand") || /Vksp|Break/.test(family)) return;
  if (!ir.types.isVoid(operation.result)) operation.reject("extended/type", RESULT, "void");
  if (family.includes("Clspv")) checkReflection(operation);
  else if (family.includes("Graph")) checkGraphDebugInfo(operation);
  else if (ir.op(operation.operand(0)) !== Op.String) {
    operation.fault("extended/operand", `${operation.operandText(0)} must be an OpString`);
  }
}

function tableOf({ name, set }: ExtImport): OperationTable<number> {
  let table = tables.get(name);
  if (!table) {
    table = set === ExtSet.Glsl ? glslTable() : set === ExtSet.OpenCl ? openClTable() : vendorSetTable(name);
    tables.set(name, table);
  }
  return table;
}

function checkSourceContinued(v: Validation, inst: Inst): void {
  const previous = v.ir.op(v.ir.prev(inst));
  if (previous === Op.Source || previous === Op.SourceContinued) return;
  v.fault(inst, "debug/position", "OpSourceContinued must follow OpSource or another OpSourceContinued");
}

function checkMemberName(v: Validation, inst: Inst): void {
  const { ir } = v;
  const [type, member] = [ir.operand(inst, OpMemberName.Type), ir.literal(inst, OpMemberName.Member)];
  if (ir.op(type) !== Op.TypeStruct) v.fault(inst, "debug/member-name", `${v.name(type)} is not a struct`);
  else if (member >= ir.operandCount(type)) {
    v.fault(
      inst,
      "debug/member-name",
      `${v.name(type)} has ${ir.operandCount(type)} members, so none is number ${member}`,
    );
  }
}
