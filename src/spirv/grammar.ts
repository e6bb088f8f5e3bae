import { type Capability, type Op, OperandKind } from "./enums.js";
import { EXTENDED_SETS, INSTRUCTION_ROWS, OPERAND_KINDS } from "./generated/tables.js";
import { parseVersion, Version } from "./version.js";

export interface OperandSpec {
  readonly kind: OperandKind;
  readonly quantifier: "" | "?" | "*";
  readonly name: string;
}

/** What the grammar says about an instruction, an extended instruction or an enumerant. */
export interface GrammarEntry {
  readonly value: number;
  readonly name: string;
  readonly aliases: readonly string[];
  readonly hasType: boolean;
  readonly hasResult: boolean;
  /** The operands after the result type and id; for an enumerant, its parameters. */
  readonly operands: readonly OperandSpec[];
  /** Any one of these enables the entry. */
  readonly capabilities: readonly Capability[];
  readonly extensions: readonly string[];
  readonly firstVersion: Version;
  readonly lastVersion: Version;
  /** The grammar's instruction class, such as "Arithmetic". */
  readonly group: string;
}

/** The fields of a row, in order. */
enum Field {
  Value,
  Names,
  Operands,
  Capabilities,
  Extensions,
  FirstVersion,
  LastVersion,
  Group,
}

function parseRow(row: string): GrammarEntry {
  const fields = row.split("|");
  const names = listIn(fields[Field.Names]);
  const specs = listIn(fields[Field.Operands]).map(parseOperand);
  const hasType = specs[0]?.kind === OperandKind.IdResultType;
  const hasResult = specs[hasType ? 1 : 0]?.kind === OperandKind.IdResult;
  const first = fields[Field.FirstVersion];
  const last = fields[Field.LastVersion];
  return {
    value: Number(fields[Field.Value]),
    name: names[0],
    aliases: names.slice(1),
    hasType,
    hasResult,
    operands: specs.slice(Number(hasType) + Number(hasResult)),
    capabilities: listIn(fields[Field.Capabilities]).map(Number),
    extensions: listIn(fields[Field.Extensions]),
    firstVersion: first === "None" ? Version.Never : !first || first === "1.0" ? Version.V1_0 : parseVersion(first),
    lastVersion: last ? parseVersion(last) : Version.Never,
    group: fields[Field.Group] ?? "",
  };
}

function listIn(field: string | undefined): string[] {
  return field ? field.split(";") : [];
}

function parseOperand(text: string): OperandSpec {
  const parts = text.split(":");
  return { kind: Number(parts[0]), quantifier: parts[1] as OperandSpec["quantifier"], name: parts[2] };
}

const COMMON_VALUES = 512;

/** Grammar entries by number or name. Rows are parsed on first use, which keeps start-up short. */
export class GrammarTable {
  private readonly parsed = new Map<number, GrammarEntry>();
  /** The entries with small numbers, which are nearly all that are asked for, again. */
  private readonly common: (GrammarEntry | undefined)[] = [];
  private named: Map<string, GrammarEntry> | undefined = undefined;

  constructor(
    readonly name: string,
    private readonly rows: string,
  ) {}

  get(value: number): GrammarEntry | undefined {
    const common = value >= 0 && value < this.common.length ? this.common[value] : undefined;
    return common ?? this.parsed.get(value) ?? this.parse(value);
  }

  /** Finds an entry by its name or an alias. */
  byName(name: string): GrammarEntry | undefined {
    this.named ??= new Map(this.all().flatMap((entry) => [entry.name, ...entry.aliases].map((key) => [key, entry])));
    return this.named.get(name);
  }

  all(): GrammarEntry[] {
    return this.rows.split("\n").slice(1).map(parseRow);
  }

  private parse(value: number): GrammarEntry | undefined {
    const start = this.rows.indexOf(`\n${value}|`) + 1;
    if (start === 0) return undefined;
    const end = this.rows.indexOf("\n", start);
    const entry = parseRow(this.rows.slice(start, end < 0 ? undefined : end));
    this.parsed.set(value, entry);
    if (value >= COMMON_VALUES) return entry;
    while (this.common.length <= value) this.common.push(undefined);
    this.common[value] = entry;
    return entry;
  }
}

/** The core instructions. Their names begin with "Op". */
export const instructions = new GrammarTable("SPIR-V", INSTRUCTION_ROWS);

export function opName(op: Op): string {
  return instructions.get(op)?.name ?? `OpUnknown(${op})`;
}

export enum Category {
  Id,
  Literal,
  ValueEnum,
  BitEnum,
  Composite,
}

const CATEGORIES = ["Id", "Literal", "ValueEnum", "BitEnum", "Composite"];
const categories: Category[] = OPERAND_KINDS.map((kind) => CATEGORIES.indexOf(kind[1]));
const enumerantTables = new Array<GrammarTable | undefined>(OPERAND_KINDS.length).fill(undefined);

export function categoryOf(kind: OperandKind): Category {
  return categories[kind];
}

export function isEnumerant(kind: OperandKind): boolean {
  return categories[kind] === Category.ValueEnum || categories[kind] === Category.BitEnum;
}

/** The enumerants of an operand kind; the table's name is the kind's. */
export function enumerants(kind: OperandKind): GrammarTable {
  enumerantTables[kind] ??= new GrammarTable(OPERAND_KINDS[kind][0], OPERAND_KINDS[kind][2]);
  return enumerantTables[kind];
}

export function enumerantName(kind: OperandKind, value: number): string {
  return enumerants(kind).get(value)?.name ?? String(value);
}

const extendedTables = EXTENDED_SETS.map(([name, rows]) => new GrammarTable(name, rows));

/** The instructions of the extended set imported under `name`, if the grammar has it. */
export function extendedSet(name: string): GrammarTable | undefined {
  const isVersioned = (table: GrammarTable): boolean => /\.$|Vksp/.test(table.name);
  return extendedTables.find((table) => table.name === name || (name.startsWith(table.name) && isVersioned(table)));
}

/** The extended sets that passes and rules tell apart. */
export enum ExtSet {
  Unknown,
  Glsl,
  OpenCl,
  /** NonSemantic.Shader.DebugInfo.100 and later. */
  ShaderDebugInfo,
  /** OpenCL.DebugInfo.100, or its forerunner DebugInfo. */
  OpenClDebugInfo,
  OtherNonSemantic,
  OtherKnown,
}

/** An imported instruction set. */
export interface ExtImport {
  readonly name: string;
  readonly set: ExtSet;
  readonly table: GrammarTable | undefined;
  readonly isNonSemantic: boolean;
}

export function describeImport(name: string): ExtImport {
  const table = extendedSet(name);
  const isNonSemantic = name.startsWith("NonSemantic.");
  let set = isNonSemantic ? ExtSet.OtherNonSemantic : table ? ExtSet.OtherKnown : ExtSet.Unknown;
  if (name === "GLSL.std.450") set = ExtSet.Glsl;
  else if (name === "OpenCL.std") set = ExtSet.OpenCl;
  else if (name.startsWith("NonSemantic.Shader.DebugInfo.")) set = ExtSet.ShaderDebugInfo;
  else if (name === "OpenCL.DebugInfo.100" || name === "DebugInfo") set = ExtSet.OpenClDebugInfo;
  return { name, set, table, isNonSemantic };
}
