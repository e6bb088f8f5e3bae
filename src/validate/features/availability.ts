import type { Inst } from "../../ir/handles.js";
import { BuiltIn, type Capability, GroupOperation, Op, OperandKind } from "../../spirv/enums.js";
import {
  Category,
  categoryOf,
  enumerantName,
  enumerants,
  type GrammarEntry,
  isEnumerant,
  type OperandSpec,
} from "../../spirv/grammar.js";
import { Version, versionText } from "../../spirv/version.js";
import type { Validation } from "../context.js";

/** An opcode and a word below this pack into a small integer. */
const KEY_FIELD = 1 << 15;
const AMD_BALLOT = "SPV_AMD_shader_ballot";

export function isAlwaysAvailable({ capabilities, firstVersion, lastVersion }: GrammarEntry): boolean {
  return capabilities.length === 0 && firstVersion === Version.V1_0 && lastVersion === Version.Never;
}

/** Checks that the module's capabilities, extensions and version allow an opcode (§2.1). */
export function checkOpcode(v: Validation, inst: Inst, entry: GrammarEntry): void {
  const op: Op = entry.value;
  const isAmdGroupOp = op >= Op.GroupIAddNonUniformAMD && op <= Op.GroupSMaxNonUniformAMD;
  if (isAmdGroupOp && v.ir.features.hasExtension(AMD_BALLOT)) return;
  if (!checkCapabilities(v, inst, entry, "")) return;
  // A capability has a version and extensions of its own, which are checked where it is declared.
  const isCovered = entry.capabilities.length > 0 && op !== Op.TerminateInvocation;
  if (!isCovered || v.ir.header.version > entry.lastVersion) checkVersion(v, inst, entry, "");
}

/** The same for each enumerant among the operands, the first of which is the grammar's operand number `first`. */
export function checkEnumerants(v: Validation, inst: Inst, entry: GrammarEntry, first: number): void {
  const { ir } = v;
  const { operands } = entry;
  // The same word of the same opcode gets the same verdict, and a fault is reported only at the first.
  const word = ir.literal(inst, first);
  const key = word < KEY_FIELD && entry.value < KEY_FIELD ? entry.value * KEY_FIELD + word : -1;
  if (v.settledEnumerants.has(key)) return;
  // A walk through the grammar is needed only where another enumerant may follow.
  const hasMore =
    checkWord(v, inst, operands[first].kind, first) ||
    hasEnumerantFrom(operands, operands[first].quantifier === "*" ? first : first + 1);
  if (!hasMore && key >= 0) v.settledEnumerants.add(key);
  if (!hasMore) return;
  const kinds = ir.syntax.operandKinds(inst);
  for (let i = first + 1; i < ir.operandCount(inst); i++) if (isEnumerant(kinds[i])) checkWord(v, inst, kinds[i], i);
}

function hasEnumerantFrom(operands: readonly OperandSpec[], from: number): boolean {
  for (let i = from; i < operands.length; i++) if (isEnumerant(operands[i].kind)) return true;
  return false;
}

/** Returns whether the word has parameters that are enumerants too. */
function checkWord(v: Validation, inst: Inst, kind: OperandKind, index: number): boolean {
  if (categoryOf(kind) === Category.ValueEnum) return checkEnumerant(v, inst, kind, v.ir.literal(inst, index));
  let hasMore = false;
  for (let bits = v.ir.operand(inst, index) | 0; bits !== 0; bits &= bits - 1) {
    hasMore = checkEnumerant(v, inst, kind, (bits & -bits) >>> 0) || hasMore;
  }
  return hasMore;
}

function checkEnumerant(v: Validation, inst: Inst, kind: OperandKind, value: number): boolean {
  const table = enumerants(kind);
  const entry = table.get(value);
  if (!entry) return false;
  if (!isAlwaysAvailable(entry) && !isExempt(v, kind, value)) {
    // The capabilities of a capability are those that it implies.
    const isEnabled = kind === OperandKind.Capability || checkCapabilities(v, inst, entry, table.name);
    if (isEnabled) checkVersion(v, inst, entry, table.name);
  }
  return hasEnumerantFrom(entry.operands, 0);
}

function isExempt(v: Validation, kind: OperandKind, value: number): boolean {
  if (kind === OperandKind.GroupOperation) {
    return value <= GroupOperation.ExclusiveScan && v.ir.features.hasExtension(AMD_BALLOT);
  }
  // Compilers declare all of gl_PerVertex, whichever members they use.
  return kind === OperandKind.BuiltIn && value >= BuiltIn.PointSize && value <= BuiltIn.CullDistance;
}

/** Returns whether one of the capabilities that enable a grammar entry is declared. */
export function checkCapabilities(v: Validation, inst: Inst, entry: GrammarEntry, kindName: string): boolean {
  const { capabilities } = entry;
  if (capabilities.length === 0 || hasAnyCapability(v, capabilities)) return true;
  if (v.isFirst(entry)) reportMissingCapability(v, inst, subject(entry, kindName), capabilities);
  return false;
}

export function hasAnyCapability(v: Validation, capabilities: readonly Capability[]): boolean {
  for (let i = 0; i < capabilities.length; i++) if (v.ir.features.has(capabilities[i])) return true;
  return false;
}

/** Asks for one of some capabilities, on behalf of something that the grammar does not cover. */
export function requireCapability(v: Validation, inst: Inst, what: string, ...capabilities: Capability[]): void {
  if (!hasAnyCapability(v, capabilities)) reportMissingCapability(v, inst, what, capabilities);
}

function reportMissingCapability(v: Validation, inst: Inst, what: string, capabilities: readonly Capability[]): void {
  const names = capabilities.map((capability) => enumerantName(OperandKind.Capability, capability));
  v.fault(inst, "feature/capability", `${what} needs the capability ${names.join(" or ")}, which is not declared`);
}

function checkVersion(v: Validation, inst: Inst, entry: GrammarEntry, kindName: string): void {
  const { version } = v.ir.header;
  const { firstVersion, lastVersion, extensions } = entry;
  if (version >= firstVersion && version <= lastVersion) return;
  if (version <= lastVersion && extensions.some((name) => v.ir.features.hasExtension(name))) return;
  const ways = firstVersion === Version.Never ? [] : [`SPIR-V ${versionText(firstVersion)}`];
  ways.push(...extensions.map((name) => `the extension ${name}`));
  if (ways.length === 0 || !v.isFirst(entry)) return;
  const what = subject(entry, kindName);
  const actual = `this module is SPIR-V ${versionText(version)}`;
  if (version > lastVersion) {
    v.fault(inst, "feature/removed", `${what} was removed after SPIR-V ${versionText(lastVersion)}, and ${actual}`);
  } else if (extensions.length === 0) v.fault(inst, "feature/version", `${what} needs ${ways[0]}, but ${actual}`);
  else v.fault(inst, "feature/extension", `${what} needs ${ways.join(" or ")}, which the module does not declare`);
}

function subject(entry: GrammarEntry, kindName: string): string {
  return kindName ? `${kindName} ${entry.name}` : entry.name;
}
