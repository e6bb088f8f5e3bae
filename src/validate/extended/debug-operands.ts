import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { ExtSet, type GrammarEntry, opName } from "../../spirv/grammar.js";
import { isConstantOp } from "../../spirv/opcodes.js";
import { OpExtInst } from "../../spirv/operand-names.js";
import { type DefinitionRule, definedBy, VARIABLE } from "../operations/definition-rules.js";
import { span } from "../operations/signatures.js";

/** By the grammar's name for an operand, or by `Instruction.Operand` where instructions differ. */
type WantedByName = Readonly<Record<string, DefinitionRule | undefined>>;

/** Producers differ on the operands of these, and spirv-val takes anything. */
const UNCHECKED = [
  ...[DebugOp.DebugTypePtrToMember, DebugOp.DebugTypeTemplateTemplateParameter, DebugOp.DebugTypeTemplateParameterPack],
  ...[DebugOp.DebugLexicalBlockDiscriminator, DebugOp.DebugInlinedVariable, DebugOp.DebugMacroDef],
  ...[DebugOp.DebugMacroUndef, DebugOp.DebugImportedEntity],
];

let byName: WantedByName | undefined;
const byEntry = new Map<GrammarEntry, readonly (DefinitionRule | undefined)[]>();

/** Undefined if anything will do. */
export function wantedAt(entry: GrammarEntry, index: number): DefinitionRule | undefined {
  const list = byEntry.get(entry) ?? listFor(entry);
  const last = list.length - 1;
  if (index < last || entry.operands[last]?.quantifier !== "*") return list[index];
  // The enumerators are pairs of a value and a name.
  return entry.value === DebugOp.DebugTypeEnum && (index - last) % 2 === 1 ? byName?.Name : list[last];
}

function listFor(entry: GrammarEntry): readonly (DefinitionRule | undefined)[] {
  byName ??= describeOperands();
  const names = byName;
  const list = entry.operands.map(({ name }) => {
    const qualified = `${entry.name.slice("Debug".length)}.${name}`;
    return UNCHECKED.includes(entry.value) ? undefined : names[qualified in names ? qualified : name];
  });
  byEntry.set(entry, list);
  return list;
}

export function debugOpOf(ir: ReadonlyIr, inst: Inst): DebugOp | undefined {
  const set = ir.syntax.extSetOf(inst);
  return set === ExtSet.ShaderDebugInfo || set === ExtSet.OpenClDebugInfo
    ? ir.literal(inst, OpExtInst.Instruction)
    : undefined;
}

function debug(...kinds: DebugOp[]): DefinitionRule {
  return {
    text: kinds.map((kind) => DebugOp[kind]).join(" or "),
    accepts: (ir, def) => kinds.includes(debugOpOf(ir, def) as DebugOp),
  };
}

function core(...ops: Op[]): DefinitionRule {
  return definedBy(ops.map(opName).join(" or "), ...ops);
}

function anyOf(...choices: DefinitionRule[]): DefinitionRule {
  return {
    text: choices.map(({ text }) => text).join(" or "),
    accepts: (ir, def) => choices.some(({ accepts }) => accepts(ir, def)),
  };
}

const NUMBER_OPERANDS = [
  ...["Version", "DWARF Version", "Language", "Encoding", "Flags", "Storage Class", "Type Qualifier", "OpCode"],
  ...["Line", "Column", "Scope Line", "Line Start", "Line End", "Column Start", "Column End"],
  ...["Arg Number", "FPEncoding", "Component Count", "Vector Count", "Operation.Operands ..."],
];
const STRING_OPERANDS = [
  ...["Name", "Linkage Name", "File", "Text", "Identifier", "Path", "Compiler Signature", "Command-line Arguments"],
];

function describeOperands(): WantedByName {
  const none = debug(DebugOp.DebugInfoNone);
  const constant = core(Op.Constant);
  const anyConstant: DefinitionRule = { text: "a constant", accepts: (ir, def) => isConstantOp(ir.op(def)) };
  const integer: DefinitionRule = { text: "an integer", accepts: (ir, def) => ir.types.isInt(ir.typeOf(def)) };
  const number: DefinitionRule = {
    text: "a 32-bit unsigned OpConstant",
    accepts: isUint32Constant,
  };
  const positive: DefinitionRule = {
    text: "a positive integer OpConstant",
    accepts: (ir, def) => ir.op(def) === Op.Constant && integer.accepts(ir, def) && ir.constants.index(def) !== 0,
  };
  const extent: DefinitionRule = {
    text: "an integer constant",
    accepts: (ir, def) => anyConstant.accepts(ir, def) && integer.accepts(ir, def),
  };
  const type: DefinitionRule = {
    ...debug(
      DebugOp.DebugInfoNone,
      ...span(DebugOp.DebugTypeBasic, DebugOp.DebugTypeTemplate),
      ...span(DebugOp.DebugTypeMatrix, DebugOp.DebugTypeCooperativeMatrixKHR),
    ),
    text: "a debug type",
  };
  const templateParameter = debug(DebugOp.DebugTypeTemplateParameter, DebugOp.DebugTypeTemplateTemplateParameter);
  const typeOrParameter: DefinitionRule = { ...anyOf(type, templateParameter), text: type.text };
  const scope: DefinitionRule = {
    ...debug(
      DebugOp.DebugCompilationUnit,
      DebugOp.DebugFunction,
      DebugOp.DebugLexicalBlock,
      DebugOp.DebugTypeComposite,
    ),
    text: "a lexical scope",
  };
  const composite = debug(DebugOp.DebugTypeComposite);
  const debugVariable = debug(DebugOp.DebugGlobalVariable, DebugOp.DebugLocalVariable);
  return {
    ...Object.fromEntries(NUMBER_OPERANDS.map((name) => [name, number])),
    ...Object.fromEntries(STRING_OPERANDS.map((name) => [name, core(Op.String)])),
    Source: debug(DebugOp.DebugSource),
    Parent: scope,
    Scope: scope,
    Size: constant,
    Offset: constant,
    Type: typeOrParameter,
    "Base Type": type,
    "Underlying Type": type,
    "Actual Type": type,
    "Return Type": anyOf(typeOrParameter, core(Op.TypeVoid)),
    "Parameter Types": typeOrParameter,
    "Vector Type": debug(DebugOp.DebugTypeVector),
    "Inlined At": debug(DebugOp.DebugInlinedAt),
    Inlined: debug(DebugOp.DebugInlinedAt),
    "Local Variable": debug(DebugOp.DebugLocalVariable),
    Expression: debug(DebugOp.DebugExpression),
    Declaration: debug(DebugOp.DebugFunctionDeclaration),
    Members: debug(DebugOp.DebugTypeMember, DebugOp.DebugFunction, DebugOp.DebugTypeInheritance),
    "Component Counts": anyOf(extent, debugVariable),
    "Static Member Declaration": debug(DebugOp.DebugTypeMember),
    "Compilation Unit": debug(DebugOp.DebugCompilationUnit),
    "Entry Point": debug(DebugOp.DebugFunction),
    "TypeVector.Base Type": debug(DebugOp.DebugTypeBasic),
    "Typedef.Base Type": debug(DebugOp.DebugTypeBasic),
    "TypeEnum.Size": positive,
    "TypeEnum.Value": constant,
    "TypeComposite.Size": anyOf(constant, none),
    "TypeMember.Parent": composite,
    "TypeMember.Value": constant,
    "TypeInheritance.Child": composite,
    "TypeInheritance.Parent": composite,
    "TypeTemplate.Target": debug(DebugOp.DebugTypeComposite, DebugOp.DebugFunction),
    "TypeTemplate.Parameters": templateParameter,
    "TypeTemplateParameter.Value": anyOf(constant, none),
    "TypeVectorIdEXT.Component Count": extent,
    "TypeCooperativeMatrixKHR.Scope": extent,
    "GlobalVariable.Type": type,
    "GlobalVariable.Variable": anyOf(VARIABLE, anyConstant, none, debug(DebugOp.DebugExpression)),
    "GlobalVariable.Flags": undefined,
    "Function.Type": debug(DebugOp.DebugTypeFunction),
    "FunctionDeclaration.Type": debug(DebugOp.DebugTypeFunction),
    "Function.Function": anyOf(core(Op.Function), none),
    "FunctionDefinition.Function": debug(DebugOp.DebugFunction),
    "FunctionDefinition.Definition": core(Op.Function),
    "Declare.Variable": anyOf(VARIABLE, core(Op.FunctionParameter)),
    "Declare.Indexes": integer,
    "Value.Indexes": anyOf(integer, debugVariable),
    "Expression.Operands ...": debug(DebugOp.DebugOperation),
  };
}

export function isUint32Constant(ir: ReadonlyIr, inst: Inst): boolean {
  const type = ir.typeOf(inst);
  return ir.op(inst) === Op.Constant && ir.types.isInt(type) && ir.types.width(type) === 32 && !ir.types.isSigned(type);
}
