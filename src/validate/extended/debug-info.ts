import { isLocalDebugOp } from "../../format/placement.js";
import { type Inst, Role, Section } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { type ExtImport, type GrammarEntry, opName } from "../../spirv/grammar.js";
import { OpExtInst, OpString } from "../../spirv/operand-names.js";
import { perRun } from "../environment/run.js";
import type { Operation } from "../operations/signatures.js";
import { RESULT } from "../operations/type-rules.js";
import { debugOpOf, wantedAt } from "./debug-operands.js";

const CODE = "debug/operand";

/** NonSemantic.Shader.DebugInfo.100 and OpenCL.DebugInfo.100, which differ mainly in which operands are literals. */
export function checkDebugInfo(operation: Operation, imported: ExtImport): void {
  const { ir, inst, entry } = operation;
  const isLocal = isLocalDebugOp(ir.literal(inst, OpExtInst.Instruction));
  if (isLocal ? ir.isGlobal(inst) : ir.parent(inst) !== Section.Globals) {
    operation.fault("debug/position", `it must be ${isLocal ? "inside a function" : "among the global declarations"}`);
  }
  // The forerunner of both sets has no rules that tools agree on.
  if (imported.name === "DebugInfo") return;
  if (!ir.types.isVoid(operation.result)) operation.reject("debug/type", RESULT, "void");
  if (!entry) return;
  if (entry.value >= DebugOp.DebugTypeVectorIdEXT && imported.name.endsWith(".100")) {
    operation.fault("debug/version", "it needs version 101 or later of its instruction set");
  }
  if (entry.value === DebugOp.DebugFunctionDefinition && ir.op(operation.operand(1)) === Op.Function) {
    if (operation.operand(1) !== ir.functionOf(inst))
      operation.fault(CODE, "Definition must be the function that holds it");
  }
  if (hasRequiredOperands(operation, CODE) && checkOperands(operation, entry)) checkNumbers(operation, entry);
}

/** The decoder takes any number of ids for a non-semantic instruction. */
export function hasRequiredOperands(operation: Operation, code: string): boolean {
  const next = operation.entry?.operands[operation.operandCount];
  return next?.quantifier !== "" || operation.fault(code, `its operand ${next.name} is missing`);
}

function checkOperands(operation: Operation, entry: GrammarEntry): boolean {
  const { ir, inst } = operation;
  // A value without a name at the end of an enumeration's list is ignored.
  const unpaired = entry.value === DebugOp.DebugTypeEnum ? operation.operandCount % 2 : 0;
  for (let i = 0; i < operation.operandCount - unpaired; i++) {
    const wanted = wantedAt(entry, i);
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

function checkNumbers(operation: Operation, entry: GrammarEntry): void {
  const { ir, inst } = operation;
  const numberAt = (index: number): number =>
    ir.isIdOperand(inst, 2 + index) ? (ir.constants.index(operation.operand(index)) ?? 0) : operation.literal(index);
  if (entry.value === DebugOp.DebugTypeVector || entry.value === DebugOp.DebugTypeMatrix) {
    const count = numberAt(1);
    if (count < 1 || count > 4) operation.fault("debug/count", `the count must be 1 to 4, not ${count}`);
  } else if (entry.value === DebugOp.DebugLine) {
    const [firstLine, lastLine, firstColumn, lastColumn] = [1, 2, 3, 4].map(numberAt);
    if (firstLine === 0) operation.fault("debug/range", "lines are counted from 1");
    else if (lastLine < firstLine || (lastLine === firstLine && lastColumn < firstColumn)) {
      operation.fault(
        "debug/range",
        `the range ${firstLine}:${firstColumn} to ${lastLine}:${lastColumn} ends before it starts`,
      );
    } else if (isInSource(operation, 0, lastLine, lastColumn)) isInSource(operation, 0, firstLine, firstColumn);
  } else {
    const at = entry.operands.findIndex(({ name }) => name === "Source");
    if (at >= 0 && entry.operands[at + 2]?.name === "Column")
      isInSource(operation, at, numberAt(at + 1), numberAt(at + 2));
  }
}

const lineLengths = perRun(() => new Map<Inst, readonly number[]>());

/** A position must lie in the text of its DebugSource, if that has any. Line 0 stands for no position. */
function isInSource(operation: Operation, sourceIndex: number, line: number, column: number): boolean {
  const source = operation.operand(sourceIndex);
  const known = lineLengths(operation.v);
  const lengths = known.get(source) ?? measureLines(operation.ir, source);
  known.set(source, lengths);
  if (line === 0 || lengths.length === 0 || column <= lengths[line - 1] + 1) return true;
  const extent =
    line > lengths.length ? `the text has ${lengths.length} lines` : `that line has ${lengths[line - 1]} bytes`;
  return operation.fault("debug/range", `position ${line}:${column} is outside its DebugSource: ${extent}`);
}

function measureLines(ir: ReadonlyIr, source: Inst): number[] {
  const textAt = (inst: Inst, index: number): string =>
    index < ir.operandCount(inst) && ir.op(ir.operand(inst, index)) === Op.String
      ? ir.string(ir.operand(inst, index), OpString.String)
      : "";
  let text = debugOpOf(ir, source) === DebugOp.DebugSource ? textAt(source, 3) : "";
  for (let more = ir.next(source); debugOpOf(ir, more) === DebugOp.DebugSourceContinued; more = ir.next(more)) {
    text += textAt(more, 2);
  }
  const encoder = new TextEncoder();
  return text === ""
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => encoder.encode(line).length);
}
