import { Decoration, Op, OperandKind, StorageClass } from "../../../src/spirv/enums.js";
import { Category, categoryOf, type GrammarEntry, instructions } from "../../../src/spirv/grammar.js";
import { isConstantOp, isMerge, isTerminator, isTypeOp } from "../../../src/spirv/opcodes.js";
import { Version } from "../../../src/spirv/version.js";
import { type Draft, entriesOf } from "./draft.js";
import { type Line, plainLine } from "./listing.js";

const NOT_IN_BLOCKS = /Debug|Annotation|Extension|Mode-Setting|Declaration|Creation|Function|Control-Flow|Graph/;
const LIKELY_STORAGE = [StorageClass.Input, StorageClass.Input, StorageClass.Output, StorageClass.Output];

const isDataType = ({ op }: Line): boolean => isTypeOp(op) && op !== Op.TypeFunction;

function newLine(draft: Draft, op: Op, type: number, ...operands: number[]): Line {
  return { ...plainLine(op, ...operands), type, id: instructions.get(op)?.hasResult ? draft.bound++ : 0 };
}

/** The place before the merge instruction or terminator of some block, or -1. */
function endOfBlock(draft: Draft): number {
  const end = draft.choose(({ op }) => isTerminator(op));
  return end > 0 && isMerge(draft.lines[end - 1].op) ? end - 1 : end;
}

function endOfGlobals({ lines }: Draft): number {
  const index = lines.findIndex(({ op }) => op === Op.Function);
  return index < 0 ? lines.length : index;
}

function operandsFor(draft: Draft, entry: GrammarEntry, pickId: (name: string) => number): number[] {
  const words: number[] = [];
  for (const { kind, quantifier, name } of entry.operands) {
    if (quantifier && draft.random.chance(0.6)) break;
    words.push(...(kind === OperandKind.IdRef ? [pickId(name) || 1] : draft.wordsFor(kind)));
  }
  return words;
}

/** Any instruction of the grammar, on values of its own block or globals, mostly of one type. */
export function addInstruction(draft: Draft): boolean {
  const { lines, random } = draft;
  const at = endOfBlock(draft);
  if (at < 0) return false;
  const start = lines.findLastIndex(({ op }, index) => index < at && op === Op.Label);
  const isValue = ({ type, fn, op }: Line, index: number): boolean =>
    type !== 0 && op !== Op.Function && index < at && (fn === 0 || index > start);
  const usual = draft.definition(draft.idOf(isValue))?.type ?? 0;
  const entry = draft.likelyEnabled(
    entriesOf(instructions).filter(
      ({ group, value, operands }) =>
        !NOT_IN_BLOCKS.test(group) &&
        !isTypeOp(value) &&
        operands.every(({ kind }) => categoryOf(kind) !== Category.Composite),
    ),
  );
  const operands = operandsFor(draft, entry, () =>
    draft.idOf(random.chance(0.5) ? isValue : (line, index) => line.type === usual && isValue(line, index)),
  );
  const type = random.chance(0.5) ? usual : draft.idOf(isDataType);
  return draft.insert(at, newLine(draft, entry.value, entry.hasType ? type : 0, ...operands));
}

/** Any type or constant of the grammar. */
export function addDeclaration(draft: Draft): boolean {
  const entry = draft.likelyEnabled(
    entriesOf(instructions).filter(
      ({ value }) => isTypeOp(value) || (isConstantOp(value) && value !== Op.SpecConstantOp),
    ),
  );
  const operands = operandsFor(draft, entry, (name) =>
    draft.idOf(/Type|type/.test(name) ? isDataType : ({ op }) => isConstantOp(op)),
  );
  const type = entry.hasType ? draft.idOf(isDataType) : 0;
  return draft.insert(endOfGlobals(draft), newLine(draft, entry.value, type, ...operands));
}

/** A global variable of one of the module's types, decorated, listed in the interface and loaded. */
export function addVariable(draft: Draft): boolean {
  const { lines, random } = draft;
  const type = draft.idOf((line) => isDataType(line) && line.op !== Op.TypeVoid);
  const storage = random.chance(0.6) ? random.pick(LIKELY_STORAGE) : draft.enumerant(OperandKind.StorageClass).value;
  if (!type) return false;
  const pointer = newLine(draft, Op.TypePointer, 0, storage, type);
  const variable = newLine(draft, Op.Variable, pointer.id, storage);
  const use = endOfBlock(draft);
  if (use >= 0 && random.chance(0.8)) draft.insert(use, newLine(draft, Op.Load, type, variable.id));
  lines.splice(endOfGlobals(draft), 0, pointer, variable);
  const isInterface = LIKELY_STORAGE.includes(storage);
  for (const words of decorationsFor(draft, isInterface)) {
    draft.insert(draft.firstDeclaration, plainLine(Op.Decorate, variable.id, ...words));
  }
  lines.forEach((line, index) => {
    if (line.op !== Op.EntryPoint || (!isInterface && draft.version < Version.V1_4)) return;
    lines[index] = { ...line, operands: [...line.operands, variable.id] };
  });
  draft.subject = Op.Variable;
  return true;
}

function decorationsFor(draft: Draft, isInterface: boolean): number[][] {
  const { random } = draft;
  if (isInterface && random.chance(0.6)) return [[Decoration.BuiltIn, draft.enumerant(OperandKind.BuiltIn).value]];
  if (isInterface) return [[Decoration.Location, random.below(6)]];
  return random.chance(0.5) ? [] : [Decoration.DescriptorSet, Decoration.Binding].map((kind) => [kind, 9]);
}
