import { Op } from "../spirv/enums.js";
import { type Fn, type Inst, Role, Section } from "./handles.js";

const INST_COLUMNS = [
  "ops",
  "resultTypes",
  "ids",
  "starts",
  "counts",
  "parents",
  "prevs",
  "nexts",
  "firsts",
  "lasts",
  "useHeads",
  "weakHeads",
  "stamps",
  "locations",
  "ordinals",
  "resultCounts",
] as const;
const SLOT_COLUMNS = ["words", "roles", "owners", "usePrevs", "useNexts"] as const;

const COLUMNS = [...INST_COLUMNS, ...SLOT_COLUMNS];

const FIRST_INST = Section.Hidden + 1;
const EMPTY: Int32Array = new Int32Array(0);
const POOL_LIMIT = 8;
const POOLED_INSTS_LIMIT = 1 << 20;

/** The parent of an erased instruction. */
export const ERASED = -1;

/** The arrays of disposed modules, waiting for the next ones. */
const pool: Int32Array[][] = [];

/** What the IR keeps per function. */
export interface FunctionState {
  /** The time of the last edit to its blocks or the edges between them. */
  edgeStamp: number;
  /** Every block's number is below this. */
  blockBound: number;
  /** It holds an instruction outside the grammar, so passes leave it alone. */
  frozen: boolean;
  /** Cached analyses, by the slot of each. */
  readonly cache: unknown[];
}

/** The arrays of a module: some have an entry per instruction, the others one per operand word. Only `src/ir` sees them. */
export class Storage {
  ops = EMPTY;
  resultTypes = EMPTY;
  ids = EMPTY;
  starts = EMPTY;
  counts = EMPTY;
  parents = EMPTY;
  prevs = EMPTY;
  nexts = EMPTY;
  firsts = EMPTY;
  lasts = EMPTY;
  useHeads = EMPTY;
  weakHeads = EMPTY;
  stamps = EMPTY;
  locations = EMPTY;
  /** The number of a block in its function, or of a function in the module. */
  ordinals = EMPTY;
  /** How many results have an instruction as their type. */
  resultCounts = EMPTY;

  words = EMPTY;
  roles = EMPTY;
  owners = EMPTY;
  usePrevs = EMPTY;
  useNexts = EMPTY;

  instCount: number = FIRST_INST;
  slotCount = 1;
  functionStates: FunctionState[] = [];
  /** Whether the module has ever had an OpLine or OpNoLine. */
  mayHaveLines = false;

  constructor(expectedWords: number) {
    const arrays = pool.pop();
    if (arrays) for (let i = 0; i < COLUMNS.length; i++) this[COLUMNS[i]] = arrays[i];
    this.clearInsts(0, FIRST_INST);
    this.reserve(expectedWords >> 1, expectedWords);
  }

  get bytes(): number {
    return 4 * (INST_COLUMNS.length * this.ops.length + SLOT_COLUMNS.length * this.words.length);
  }

  stateOf(fn: Fn): FunctionState {
    return this.functionStates[this.ordinals[fn]];
  }

  /** An instruction whose type and `count` operands must follow, by `initType` and `initOperand`. */
  allocate(op: Op, id: number, count: number): Inst {
    if (this.instCount >= this.ops.length || this.slotCount + count > this.words.length) this.reserve(1, count);
    const inst = this.instCount;
    this.resultTypes[inst] = this.locations[inst] = this.stamps[inst] = 0;
    this.parents[inst] = this.prevs[inst] = this.nexts[inst] = this.firsts[inst] = this.lasts[inst] = 0;
    this.useHeads[inst] = this.weakHeads[inst] = this.ordinals[inst] = this.resultCounts[inst] = 0;
    return this.declare(op, id, count);
  }

  /** `allocate`, where room has been made and cleared already. */
  declare(op: Op, id: number, count: number): Inst {
    const inst = this.instCount++;
    this.ops[inst] = op;
    this.ids[inst] = id;
    this.starts[inst] = this.slotCount;
    this.counts[inst] = count;
    this.slotCount += count;
    if (op === Op.Line || op === Op.NoLine) this.mayHaveLines = true;
    else if (op === Op.Function) {
      this.ordinals[inst] = this.functionStates.push({ edgeStamp: 0, blockBound: 0, frozen: false, cache: [] }) - 1;
    }
    return inst as Inst;
  }

  initType(inst: Inst, type: Inst): void {
    this.resultTypes[inst] = type;
    if (type) this.resultCounts[type]++;
  }

  initOperand(inst: Inst, index: number, word: number, role: Role): void {
    const slot = this.starts[inst] + index;
    this.words[slot] = word;
    this.roles[slot] = role;
    this.owners[slot] = inst;
    if (role !== Role.Literal) this.link(slot);
  }

  /** Puts an id operand on the use list of its definition. */
  link(slot: number): void {
    const def = this.words[slot];
    const heads = this.roles[slot] === Role.Use ? this.useHeads : this.weakHeads;
    const head = heads[def];
    this.usePrevs[slot] = 0;
    this.useNexts[slot] = head;
    if (head) this.usePrevs[head] = slot;
    heads[def] = slot;
  }

  unlink(slot: number): void {
    const prev = this.usePrevs[slot];
    const next = this.useNexts[slot];
    if (next) this.usePrevs[next] = prev;
    if (prev) this.useNexts[prev] = next;
    else if (this.roles[slot] === Role.Use) this.useHeads[this.words[slot]] = next;
    else this.weakHeads[this.words[slot]] = next;
  }

  unlinkOperands(inst: Inst): void {
    const start = this.starts[inst];
    for (let slot = start + this.counts[inst] - 1; slot >= start; slot--) {
      if (this.roles[slot] !== Role.Literal) this.unlink(slot);
    }
  }

  reserve(insts: number, slots: number): void {
    if (this.instCount + insts > this.ops.length) this.grow(INST_COLUMNS, this.instCount, insts);
    if (this.slotCount + slots > this.words.length) this.grow(SLOT_COLUMNS, this.slotCount, slots);
  }

  clearInsts(from: number, to: number): void {
    for (const name of INST_COLUMNS) this[name].fill(0, from, to);
  }

  copyFrom(source: Storage): void {
    this.reserve(source.instCount - this.instCount, source.slotCount - this.slotCount);
    this.instCount = source.instCount;
    this.slotCount = source.slotCount;
    for (const name of INST_COLUMNS) this[name].set(source[name].subarray(0, source.instCount));
    for (const name of SLOT_COLUMNS) this[name].set(source[name].subarray(0, source.slotCount));
    this.functionStates = source.functionStates.map((state) => ({ ...state, cache: [] }));
    this.mayHaveLines = source.mayHaveLines;
  }

  /** Hands the arrays on to later modules, and keeps none: a disposed module cannot see what they come to hold. */
  dispose(): void {
    if (this.ops !== EMPTY && pool.length < POOL_LIMIT && this.ops.length <= POOLED_INSTS_LIMIT) {
      pool.push(COLUMNS.map((name) => this[name]));
    }
    for (const name of COLUMNS) this[name] = EMPTY;
  }

  /** The new arrays share one buffer. */
  private grow(names: readonly (typeof COLUMNS)[number][], used: number, extra: number): void {
    const capacity = used + Math.max(extra, used) + 64;
    const buffer = new Int32Array(capacity * names.length);
    names.forEach((name, index) => {
      const column = buffer.subarray(index * capacity, (index + 1) * capacity);
      column.set(this[name].subarray(0, used));
      this[name] = column;
    });
  }
}
