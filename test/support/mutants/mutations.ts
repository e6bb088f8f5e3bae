import { Op, OperandKind } from "../../../src/spirv/enums.js";
import { Category, categoryOf, extendedSet, type GrammarEntry, instructions } from "../../../src/spirv/grammar.js";
import { isBranch, isConstantOp, isMerge, isTerminator, isTypeOp, isVariable } from "../../../src/spirv/opcodes.js";
import type { Random } from "../../../src/spirv/random.js";
import { encodeString } from "../../../src/spirv/strings.js";
import { Version } from "../../../src/spirv/version.js";
import { addDeclaration, addInstruction, addVariable } from "./additions.js";
import { Draft, entriesOf } from "./draft.js";
import { bytesOf, type Line, type Listing, plainLine } from "./listing.js";

export interface Mutant {
  readonly bytes: Uint8Array;
  readonly mutation: string;
  /** The opcode of the instruction that was changed. */
  readonly subject: Op;
}

/** Returns false if the module offers nothing to change. */
type Mutation = (draft: Draft) => boolean;

const isIdKind = (kind: OperandKind): boolean => categoryOf(kind) === Category.Id;
const isEnumKind = (kind: OperandKind): boolean => [Category.ValueEnum, Category.BitEnum].includes(categoryOf(kind));
const isNumberKind = (kind: OperandKind): boolean =>
  kind === OperandKind.LiteralInteger || kind === OperandKind.LiteralContextDependentNumber;
const isEdge = ({ op }: Line): boolean => isBranch(op) || isMerge(op);

/** Replaces the operands from a chosen one on, with what `change` makes of them. */
function editOperand(
  draft: Draft,
  isLine: (line: Line) => boolean,
  isKind: (kind: OperandKind) => boolean,
  change: (tail: readonly number[], kind: OperandKind, at: number) => readonly number[] | undefined,
): boolean {
  return draft.edit(
    (line) => isLine(line) && line.kinds.some(isKind),
    ({ operands, kinds }, at) => {
      const index = draft.random.pick([...kinds.keys()].filter((each) => isKind(kinds[each])));
      const tail = change(operands.slice(index), kinds[index], at);
      return tail && { operands: [...operands.slice(0, index), ...tail] };
    },
  );
}

function changeId(isLine: (line: Line) => boolean): Mutation {
  return (draft) =>
    editOperand(draft, isLine, isIdKind, ([id, ...rest], _, at) => {
      const other = draft.substitute(id, at);
      return other ? [other, ...rest] : undefined;
    });
}

const changeResultType: Mutation = (draft) =>
  draft.edit(
    (line) => line.type !== 0,
    (line, at) => ({ type: draft.substitute(line.type, at) || line.id }),
  );

const changeNumber: Mutation = (draft) =>
  editOperand(
    draft,
    () => true,
    isNumberKind,
    ([number, ...rest]) => [
      draft.random.chance(0.3) ? number + draft.random.pick([-4, -1, 1, 4]) : draft.smallNumber(),
      ...rest,
    ],
  );

const changeEnumerant: Mutation = (draft) =>
  editOperand(
    draft,
    () => true,
    isEnumKind,
    ([old, ...rest], kind, at) => {
      const [value, ...parameters] = draft.withParameters(draft.enumerant(kind));
      if (categoryOf(kind) === Category.BitEnum) return [old ^ value, ...rest, ...parameters];
      const ownsRest = kind === OperandKind.Decoration || kind === OperandKind.ExecutionMode;
      const keepsRest = !ownsRest || (parameters.length === rest.length && draft.lines[at].op !== Op.DecorateId);
      return [value, ...(keepsRest && draft.random.chance(ownsRest ? 0.3 : 1) ? rest : parameters)];
    },
  );

/** Changes the storage class of a variable, and of every pointer type that shares it. */
const changeStorageClass: Mutation = (draft) => {
  const old = draft.lines[draft.choose(({ op }) => isVariable(op))]?.operands[0];
  const { value } = draft.enumerant(OperandKind.StorageClass);
  draft.lines.forEach((line, index) => {
    if (line.kinds[0] !== OperandKind.StorageClass || line.operands[0] !== old) return;
    draft.lines[index] = { ...line, operands: [value, ...line.operands.slice(1)] };
  });
  draft.subject = Op.Variable;
  return old !== undefined && old !== value;
};

function formOf({ hasType, hasResult, operands }: GrammarEntry): string {
  return `${hasType} ${hasResult} ${operands.map(({ kind, quantifier }) => kind + quantifier)}`;
}

/** Another entry whose operands are read the same way, mostly from the same class. */
function sibling(draft: Draft, entries: readonly GrammarEntry[], value: number): number | undefined {
  const old = entries.find((entry) => entry.value === value);
  const staysInGroup = draft.random.chance(0.7);
  const others = entries.filter(
    (entry) =>
      entry !== old &&
      entry.operands.length === old?.operands.length &&
      (!staysInGroup || entry.group === old.group) &&
      formOf(entry) === formOf(old),
  );
  return others.length > 0 ? draft.likelyEnabled(others).value : undefined;
}

const changeOpcode: Mutation = (draft) =>
  draft.edit(
    () => true,
    ({ op, operands, set }) => {
      const table = set === undefined ? undefined : extendedSet(set);
      const at = table ? 1 : op === Op.SpecConstantOp ? 0 : -1;
      const other = sibling(draft, entriesOf(table ?? instructions), operands[at] ?? op);
      if (other === undefined) return undefined;
      return at < 0 ? { op: other } : { operands: operands.with(at, other) };
    },
  );

const changeOperandCount: Mutation = (draft) =>
  draft.edit(
    ({ op, kinds }) => kinds.length > 0 && instructions.get(op)?.operands.at(-1)?.quantifier !== "",
    ({ op, operands }) => {
      const last = instructions.get(op)?.operands.at(-1)?.kind ?? OperandKind.IdRef;
      const step = categoryOf(last) === Category.Composite ? 2 : 1;
      if (draft.random.chance(0.4)) return { operands: operands.slice(0, -step) };
      const added = isEnumKind(last) ? draft.withParameters(draft.enumerant(last)) : operands.slice(-step);
      return { operands: [...operands, ...added] };
    },
  );

function remove(isLine: (line: Line) => boolean): Mutation {
  return (draft) => {
    const index = draft.choose(isLine);
    if (index >= 0) draft.subject = draft.lines.splice(index, 1)[0].op;
    return index >= 0;
  };
}

const duplicate: Mutation = (draft) => {
  const index = draft.choose(() => true);
  const line = draft.lines[index];
  return draft.insert(index + 1, { ...line, id: line.id && draft.bound++ });
};

const move: Mutation = (draft) => {
  const { lines, random } = draft;
  const index = draft.choose(() => true);
  const [line] = lines.splice(index, 1);
  const target = random.chance(0.8) ? index + random.below(13) - 6 : random.below(lines.length);
  return draft.insert(Math.max(target, 0), line);
};

const moveBlock: Mutation = (draft) => {
  const { lines } = draft;
  const start = draft.choose(({ op }) => op === Op.Label);
  if (start < 0) return false;
  const block = lines.splice(start, lines.findIndex(({ op }, index) => index > start && isTerminator(op)) + 1 - start);
  const before = draft.choose(({ op, fn }) => op === Op.Label && fn === block[0]?.fn);
  lines.splice(before, 0, ...block);
  draft.subject = Op.Label;
  return before >= 0;
};

const changeTerminator: Mutation = (draft) =>
  draft.edit(
    ({ op }) => isTerminator(op),
    ({ fn }) => {
      const label = (): number => draft.idOf((line) => line.op === Op.Label && line.fn === fn);
      const bool = draft.idOf(({ op }) => op === Op.TypeBool);
      const condition = draft.idOf((line) => line.type === bool && line.fn === 0);
      const op = draft.random.pick([Op.Return, Op.Unreachable, Op.Kill, Op.Branch, Op.Branch, Op.BranchConditional]);
      if (op === Op.BranchConditional) return condition ? { op, operands: [condition, label(), label()] } : undefined;
      return { op, operands: op === Op.Branch ? [label()] : [] };
    },
  );

const decorate: Mutation = (draft) => {
  const { lines, random } = draft;
  const decoration = draft.enumerant(OperandKind.Decoration);
  const isLikely = ({ op }: Line): boolean => isVariable(op) || op === Op.TypeStruct;
  const target = lines[draft.choose(random.chance(0.6) ? isLikely : ({ id }) => id !== 0)];
  if (!target) return false;
  const words = draft.withParameters(decoration);
  const op = decoration.operands.some(({ kind }) => isIdKind(kind)) ? Op.DecorateId : Op.Decorate;
  const line =
    target.op === Op.TypeStruct && random.chance(0.6)
      ? plainLine(Op.MemberDecorate, target.id, random.below(target.operands.length), ...words)
      : plainLine(op, target.id, ...words);
  return draft.insert(draft.firstDeclaration, line);
};

const addCapability: Mutation = (draft) => {
  const { value, extensions } = draft.enumerant(OperandKind.Capability);
  if (extensions.length > 0 && draft.random.chance(0.7)) {
    const index = draft.lines.findIndex(({ op }) => op !== Op.Capability);
    draft.insert(index, plainLine(Op.Extension, ...encodeString(extensions[0])));
  }
  return draft.insert(0, plainLine(Op.Capability, value));
};

const addExecutionMode: Mutation = (draft) => {
  const last = draft.lines.findLastIndex(({ op }) => op === Op.EntryPoint);
  const mode = draft.enumerant(OperandKind.ExecutionMode);
  const op = mode.operands.some(({ kind }) => isIdKind(kind)) ? Op.ExecutionModeId : Op.ExecutionMode;
  return (
    last >= 0 && draft.insert(last + 1, plainLine(op, draft.lines[last].operands[1], ...draft.withParameters(mode)))
  );
};

const changeVersion: Mutation = (draft) => {
  draft.version = Version.V1_0 + 0x100 * draft.random.below(7);
  draft.subject = Op.MemoryModel;
  return true;
};

/** Name, weight and mutation. */
const MUTATIONS: readonly (readonly [string, number, Mutation])[] = [
  ["result type", 12, changeResultType],
  ["operand", 20, changeId((line) => !isEdge(line) && line.op !== Op.Name)],
  ["declaration", 5, changeId(({ op }) => isTypeOp(op) || isConstantOp(op))],
  ["number", 8, changeNumber],
  ["enumerant", 8, changeEnumerant],
  ["storage class", 3, changeStorageClass],
  ["opcode", 10, changeOpcode],
  ["operand count", 4, changeOperandCount],
  ["edge", 6, changeId(isEdge)],
  ["terminator", 3, changeTerminator],
  ["block order", 1, moveBlock],
  ["order", 3, move],
  ["removal", 4, remove(({ id }) => id === 0)],
  ["lost definition", 1, remove(({ id }) => id !== 0)],
  ["lost decoration", 2, remove(({ op }) => op === Op.Decorate || op === Op.MemberDecorate)],
  ["lost capability", 2, remove(({ op }) => op === Op.Capability || op === Op.Extension)],
  ["duplicate", 3, duplicate],
  ["decoration", 6, decorate],
  ["capability", 1, addCapability],
  ["execution mode", 2, addExecutionMode],
  ["new instruction", 8, addInstruction],
  ["new declaration", 3, addDeclaration],
  ["new variable", 6, addVariable],
  ["version", 2, changeVersion],
];
const WEIGHTED = MUTATIONS.flatMap((entry) => Array.from({ length: entry[1] }, () => entry));

/** The module with one random change at the level of instructions. `only` restricts the mutations by name. */
export function mutate(listing: Listing, random: Random, only = /./): Mutant {
  const choices = WEIGHTED.filter(([name]) => only.test(name));
  for (let attempt = 0; attempt < 20; attempt++) {
    const [name, , mutation] = random.pick(choices);
    const draft = new Draft(listing, random);
    if (!mutation(draft)) continue;
    if (random.chance(0.7)) draft.enableChosen();
    return { bytes: bytesOf(draft), mutation: name, subject: draft.subject };
  }
  return { bytes: bytesOf(listing), mutation: "none", subject: Op.Nop };
}
