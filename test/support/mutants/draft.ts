import { Op, OperandKind } from "../../../src/spirv/enums.js";
import { Category, categoryOf, enumerants, type GrammarEntry, type GrammarTable } from "../../../src/spirv/grammar.js";
import { isConstantOp, isTypeOp } from "../../../src/spirv/opcodes.js";
import type { Random } from "../../../src/spirv/random.js";
import { encodeString } from "../../../src/spirv/strings.js";
import { type Line, type Listing, plainLine } from "./listing.js";

const entryLists = new Map<GrammarTable, GrammarEntry[]>();

/** The entries of a table, without those of the FPGA and video extensions, which would crowd out the rest. */
export function entriesOf(table: GrammarTable): GrammarEntry[] {
  const entries = entryLists.get(table) ?? table.all().filter(({ name }) => !/ALTERA$|Avc|ArbitraryFloat/.test(name));
  entryLists.set(table, entries);
  return entries;
}

/** A module while it is being mutated, and the random choices that mutations share. */
export class Draft {
  readonly lines: Line[];
  version: number;
  bound: number;
  /** The opcode that the last edit was about. */
  subject = Op.Nop;
  /** The opcodes and enumerants that the edits brought in. */
  private readonly chosen: GrammarEntry[] = [];

  constructor(
    listing: Listing,
    readonly random: Random,
  ) {
    this.lines = [...listing.lines];
    this.version = listing.version;
    this.bound = listing.bound;
  }

  /** The index of a line that passes a test, or -1. Each opcode is equally likely, however rare it is. */
  choose(test: (line: Line, index: number) => boolean): number {
    const byOpcode = new Map<number, number[]>();
    this.lines.forEach((line, index) => {
      const key = line.op === Op.ExtInst ? -line.operands[1] : line.op;
      if (test(line, index) && !byOpcode.get(key)?.push(index)) byOpcode.set(key, [index]);
    });
    return byOpcode.size === 0 ? -1 : this.random.pick(this.random.pick([...byOpcode.values()]));
  }

  /** Changes a chosen line. Returns false if there is none, or if `change` declines. */
  edit(test: (line: Line) => boolean, change: (line: Line, index: number) => Partial<Line> | undefined): boolean {
    const index = this.choose(test);
    const changed = index >= 0 && change(this.lines[index], index);
    if (!changed) return false;
    this.lines[index] = { ...this.lines[index], ...changed };
    this.subject = this.lines[index].op;
    return true;
  }

  insert(index: number, line: Line): boolean {
    this.lines.splice(index, 0, line);
    this.subject = line.op;
    return true;
  }

  /** The id of a result that passes a test, or 0. */
  idOf(test: (line: Line, index: number) => boolean): number {
    return this.lines[this.choose((line, index) => line.id !== 0 && test(line, index))]?.id ?? 0;
  }

  definition(id: number): Line | undefined {
    return this.lines.find((line) => line.id === id);
  }

  /** Mostly an id that could stand where `id` does in the line at `at`, so that the deeper rules are reached. */
  substitute(id: number, at: number): number {
    const old = this.definition(id);
    const { fn } = this.lines[at];
    if (!old || this.random.chance(0.07)) return this.idOf(() => true);
    const isInScope = (line: Line, index: number): boolean =>
      (line.fn === 0 || line.fn === fn) && (index < at || this.lines.indexOf(old) > at);
    const keepsOpcode = this.random.chance(0.4);
    return this.idOf((line, index) => {
      if (line === old || !isInScope(line, index)) return false;
      if (keepsOpcode || old.op === Op.Label || old.op === Op.Function) return line.op === old.op;
      return isTypeOp(old.op) ? isTypeOp(line.op) : line.type !== 0 && line.op !== Op.Function;
    });
  }

  smallNumber(): number {
    return this.random.pick([0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 12, 16, 32, 64, 256, -1]);
  }

  /** An enumerant, mostly one that the module's capabilities allow. */
  enumerant(kind: OperandKind): GrammarEntry {
    return this.likelyEnabled(entriesOf(enumerants(kind)));
  }

  likelyEnabled(entries: readonly GrammarEntry[]): GrammarEntry {
    const declared = new Set(this.lines.filter(({ op }) => op === Op.Capability).map(({ operands }) => operands[0]));
    const enabled = entries.filter(({ capabilities, extensions }) =>
      capabilities.length > 0 ? capabilities.some((each) => declared.has(each)) : extensions.length === 0,
    );
    const entry = this.random.pick(enabled.length > 0 && this.random.chance(0.65) ? enabled : entries);
    this.chosen.push(entry);
    return entry;
  }

  /** Declares the capabilities and extensions that the edits call for, so that the rules behind those are reached. */
  enableChosen(): void {
    for (const entry of this.chosen) {
      const capability = entry.capabilities.length > 0 ? this.random.pick(entry.capabilities) : undefined;
      const gate = capability === undefined ? undefined : enumerants(OperandKind.Capability).get(capability);
      if (gate) this.lines.unshift(plainLine(Op.Capability, gate.value));
      const afterCapabilities = this.lines.findIndex(({ op }) => op !== Op.Capability);
      for (const name of new Set([entry, gate].flatMap((each) => each?.extensions.slice(0, 1) ?? []))) {
        this.lines.splice(afterCapabilities, 0, plainLine(Op.Extension, ...encodeString(name)));
      }
    }
  }

  /** Where annotations end and declarations begin. */
  get firstDeclaration(): number {
    return this.lines.findIndex(({ op }) => isTypeOp(op) || op === Op.TypeForwardPointer);
  }

  /** An enumerant's word, followed by plausible parameters. */
  withParameters({ value, operands }: GrammarEntry): number[] {
    return [value, ...operands.flatMap(({ kind }) => this.wordsFor(kind))];
  }

  wordsFor(kind: OperandKind): number[] {
    if (kind === OperandKind.LiteralString) return encodeString("text");
    if (categoryOf(kind) === Category.Id) return [this.idOf((line) => isConstantOp(line.op)) || 1];
    return categoryOf(kind) === Category.Literal ? [this.smallNumber()] : this.withParameters(this.enumerant(kind));
  }
}
