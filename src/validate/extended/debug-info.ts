import { type Inst, Role } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { type ExtImport, ExtSet, opName } from "../../spirv/grammar.js";
import { isConstantOp, isVariable } from "../../spirv/opcodes.js";
import { type Operation, span } from "../operations/signatures.js";
import { RESULT } from "../operations/type-rules.js";

/** What an operand of a debug instruction may refer to. */
interface Wanted {
  readonly text: string;
  readonly accepts: (ir: Ir, def: Inst) => boolean;
}

/** By the grammar's name for an operand, or by `Instruction.Operand` where instructions differ. */
type WantedByName = Readonly<Record<string, Wanted | undefined>>;

const CODE = "debug/operand";
const LOCAL_INSTRUCTIONS = [
  ...[DebugOp.DebugScope, DebugOp.DebugNoScope, DebugOp.DebugDeclare, DebugOp.DebugValue],
  ...[DebugOp.DebugLine, DebugOp.DebugNoLine, DebugOp.DebugFunctionDefinition],
];

let wantedByName: WantedByName | undefined;
const wantedByEntry = new Map<object, readonly (Wanted | undefined)[]>();

/** NonSemantic.Shader.DebugInfo.100 and OpenCL.DebugInfo.100, which differ mainly in which operands are literals. */
export function checkDebugInfo(operation: Operation, imported: ExtImport): void {
  const { ir, inst, entry } = operation;
  if (!entry) return;
  const isLocal = LOCAL_INSTRUCTIONS.includes(entry.value);
  if (isLocal === ir.isGlobal(inst)) {
    operation.fault("debug/position", `it must be ${isLocal ? "inside a function" : "among the global declarations"}`);
  }
  // The forerunner of both sets has no rules that tools agree on.
  if (imported.name === "DebugInfo") return;
  if (!ir.types.isVoid(operation.result)) operation.reject("debug/type", RESULT, "void");
  const required = entry.operands.filter(({ quantifier }) => quantifier === "").length;
  if (operation.operandCount < required) {
    operation.fault(CODE, `it needs ${required} operands, but has ${operation.operandCount}`);
  } else if (checkOperands(operation)) checkValues(operation, entry.value, imported.set === ExtSet.ShaderDebugInfo);
}

function checkOperands(operation: Operation): boolean {
  const { ir, inst, entry } = operation;
  if (!entry) return true;
  wantedByName ??= describeOperands();
  const names = wantedByName;
  const list =
    wantedByEntry.get(entry) ??
    entry.operands.map(({ name }) => {
      const qualified = `${entry.name.slice("Debug".length)}.${name}`;
      return qualified in names ? names[qualified] : names[name];
    });
  wantedByEntry.set(entry, list);
  const repeated = entry.operands.at(-1)?.quantifier === "*" ? list.at(-1) : undefined;
  for (let i = 0; i < operation.operandCount; i++) {
    const wanted = i < list.length ? list[i] : repeated;
    // While passes run, a mention of erased code stands for DebugInfoNone.
    if (!wanted || ir.operandRole(inst, 2 + i) !== Role.Use) continue;
    const def = operation.operand(i);
    if (wanted.accepts(ir, def)) continue;
    const kind = debugOpOf(ir, def);
    const found = kind === undefined ? opName(ir.op(def)) : DebugOp[kind];
    return operation.fault(CODE, `${operation.operandText(i)} must be ${wanted.text}, not ${found}`);
  }
  return true;
}

function debugOpOf(ir: Ir, inst: Inst): DebugOp | undefined {
  const set = ir.extSetOf(inst);
  return set === ExtSet.ShaderDebugInfo || set === ExtSet.OpenClDebugInfo ? ir.literal(inst, 1) : undefined;
}

function debug(...kinds: DebugOp[]): Wanted {
  return {
    text: kinds.map((kind) => DebugOp[kind]).join(" or "),
    accepts: (ir, def) => kinds.includes(debugOpOf(ir, def) as DebugOp),
  };
}

function core(...ops: Op[]): Wanted {
  return { text: ops.map(opName).join(" or "), accepts: (ir, def) => ops.includes(ir.op(def)) };
}

function anyOf(...choices: Wanted[]): Wanted {
  return {
    text: choices.map(({ text }) => text).join(" or "),
    accepts: (ir, def) => choices.some(({ accepts }) => accepts(ir, def)),
  };
}

function describeOperands(): WantedByName {
  const string = core(Op.String);
  const none = debug(DebugOp.DebugInfoNone);
  const number: Wanted = {
    text: "a 32-bit unsigned OpConstant",
    accepts: (ir, def) => ir.op(def) === Op.Constant && isUint32(ir, ir.typeOf(def)),
  };
  const integer: Wanted = {
    text: "an integer constant",
    accepts: (ir, def) => isConstantOp(ir.op(def)) && ir.types.isInt(ir.typeOf(def)),
  };
  const typeKinds = [
    ...span(DebugOp.DebugTypeBasic, DebugOp.DebugTypeTemplate),
    ...span(DebugOp.DebugTypeMatrix, DebugOp.DebugTypeCooperativeMatrixKHR),
  ];
  const type: Wanted = { ...debug(...typeKinds), text: "a debug type" };
  const templateParameter = debug(DebugOp.DebugTypeTemplateParameter, DebugOp.DebugTypeTemplateTemplateParameter);
  const typeOrParameter: Wanted = { ...anyOf(type, templateParameter), text: type.text };
  const scope: Wanted = {
    ...debug(
      DebugOp.DebugCompilationUnit,
      DebugOp.DebugFunction,
      DebugOp.DebugLexicalBlock,
      DebugOp.DebugTypeComposite,
    ),
    text: "a lexical scope",
  };
  const composite = debug(DebugOp.DebugTypeComposite);
  const variable: Wanted = { text: "a variable", accepts: (ir, def) => isVariable(ir.op(def)) };
  const numbered =
    "Version,DWARF Version,Language,Encoding,Flags,Storage Class,Type Qualifier,Line,Column,Tag,Scope Line,Arg Number,Line Start,Line End,Column Start,Column End,Discriminator,OpCode,Component Count,Vector Count";
  const named = "Name,Linkage Name,File,Text,Identifier,Path,Compiler Signature,Command-line Arguments";
  return {
    ...Object.fromEntries(numbered.split(",").map((name) => [name, number])),
    ...Object.fromEntries(named.split(",").map((name) => [name, string])),
    Source: debug(DebugOp.DebugSource),
    Parent: scope,
    Scope: scope,
    Size: anyOf(core(Op.Constant), none),
    Offset: core(Op.Constant),
    Type: typeOrParameter,
    "Base Type": type,
    "Inlined At": debug(DebugOp.DebugInlinedAt),
    Inlined: debug(DebugOp.DebugInlinedAt),
    "Local Variable": debug(DebugOp.DebugLocalVariable),
    Expression: debug(DebugOp.DebugExpression),
    Declaration: debug(DebugOp.DebugFunctionDeclaration),
    Members: debug(DebugOp.DebugTypeMember, DebugOp.DebugFunction, DebugOp.DebugTypeInheritance),
    "Return Type": anyOf(typeOrParameter, core(Op.TypeVoid)),
    "Parameter Types": typeOrParameter,
    "Underlying Type": anyOf(type, none),
    "Actual Type": anyOf(type, none),
    "Component Counts": anyOf(integer, debug(DebugOp.DebugGlobalVariable, DebugOp.DebugLocalVariable)),
    "Vector Type": debug(DebugOp.DebugTypeVector),
    "Static Member Declaration": debug(DebugOp.DebugTypeMember),
    "Compilation Unit": debug(DebugOp.DebugCompilationUnit),
    "Entry Point": debug(DebugOp.DebugFunction),
    "TypeVector.Base Type": debug(DebugOp.DebugTypeBasic),
    "TypePointer.Base Type": anyOf(type, none),
    "TypeMember.Parent": composite,
    "TypeMember.Value": core(Op.Constant),
    "TypeInheritance.Child": composite,
    "TypeInheritance.Parent": composite,
    "TypeTemplate.Target": debug(DebugOp.DebugTypeComposite, DebugOp.DebugFunction),
    "TypeTemplate.Parameters": templateParameter,
    "TypeTemplateParameter.Value": anyOf(core(Op.Constant), none),
    "TypeVectorIdEXT.Component Count": integer,
    "TypeCooperativeMatrixKHR.Scope": integer,
    "GlobalVariable.Variable": anyOf(
      variable,
      { text: "a constant", accepts: (ir, def) => isConstantOp(ir.op(def)) },
      none,
      debug(DebugOp.DebugExpression),
    ),
    "Function.Type": type,
    "Function.Function": anyOf(core(Op.Function), none),
    "FunctionDefinition.Function": debug(DebugOp.DebugFunction),
    "FunctionDefinition.Definition": core(Op.Function),
    "Declare.Variable": anyOf(variable, core(Op.FunctionParameter)),
    "Expression.Operands ...": debug(DebugOp.DebugOperation),
    "Operation.Operands ...": number,
  };
}

function isUint32(ir: Ir, type: Inst): boolean {
  return ir.types.isInt(type) && ir.types.width(type) === 32 && !ir.types.isSigned(type);
}

function checkValues(operation: Operation, kind: DebugOp, areNumbersIds: boolean): void {
  const numberAt = (index: number): number =>
    areNumbersIds ? (operation.ir.constants.index(operation.operand(index)) ?? 0) : operation.literal(index);
  if (kind === DebugOp.DebugTypeVector || kind === DebugOp.DebugTypeMatrix) {
    const count = numberAt(1);
    if (count < 1 || count > 4) operation.fault("debug/count", `the count must be 1 to 4, not ${count}`);
  } else if (kind === DebugOp.DebugLine) {
    const [firstLine, lastLine, firstColumn, lastColumn] = [1, 2, 3, 4].map(numberAt);
    if (lastLine < firstLine || (lastLine === firstLine && lastColumn < firstColumn)) {
      operation.fault(
        "debug/range",
        `the range ${firstLine}:${firstColumn} to ${lastLine}:${lastColumn} ends before it starts`,
      );
    }
  }
}
