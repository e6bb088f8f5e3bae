import { Section } from "./handles.js";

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
  "extras",
] as const;
const SLOT_COLUMNS = ["words", "roles", "owners", "usePrevs", "useNexts"] as const;

const FIRST_INST = Section.Hidden + 1;
const EMPTY: Int32Array = new Int32Array(0);
const POOL_LIMIT = 8;
const POOLED_INSTS_LIMIT = 1 << 20;

/** The arrays of disposed modules, waiting for the next ones. */
const pool: Int32Array[][] = [];

/** The storage of a module: one entry per instruction in some arrays, and one per operand word in the others. */
export class Columns {
  protected ops = EMPTY;
  protected resultTypes = EMPTY;
  protected ids = EMPTY;
  protected starts = EMPTY;
  protected counts = EMPTY;
  protected parents = EMPTY;
  protected prevs = EMPTY;
  protected nexts = EMPTY;
  protected firsts = EMPTY;
  protected lasts = EMPTY;
  protected useHeads = EMPTY;
  protected weakHeads = EMPTY;
  protected stamps = EMPTY;
  protected locations = EMPTY;
  /** For a type, how many results have it. For a block, its number. For a function, the index of its state. */
  protected extras = EMPTY;

  protected words = EMPTY;
  protected roles = EMPTY;
  protected owners = EMPTY;
  protected usePrevs = EMPTY;
  protected useNexts = EMPTY;

  protected instCount: number = FIRST_INST;
  protected slotCount = 1;

  constructor(expectedWords: number) {
    const arrays = pool.pop();
    if (arrays) {
      let next = 0;
      for (const name of INST_COLUMNS) this[name] = arrays[next++].fill(0, 0, FIRST_INST);
      for (const name of SLOT_COLUMNS) this[name] = arrays[next++];
    }
    this.reserve(expectedWords >> 1, expectedWords);
  }

  /** Every handle is below this number. */
  get handleBound(): number {
    return this.instCount;
  }

  /** The memory that the arrays take, in bytes. */
  get storageBytes(): number {
    return 4 * (INST_COLUMNS.length * this.ops.length + SLOT_COLUMNS.length * this.words.length);
  }

  /** Hands the storage on to later modules. Optional, and this module must not be used again. */
  dispose(): void {
    const names = [...INST_COLUMNS, ...SLOT_COLUMNS];
    if (this.ops !== EMPTY && pool.length < POOL_LIMIT && this.ops.length <= POOLED_INSTS_LIMIT) {
      pool.push(names.map((name) => this[name]));
    }
    for (const name of names) this[name] = EMPTY;
  }

  protected reserve(insts: number, slots: number): void {
    if (this.instCount + insts > this.ops.length) this.grow(INST_COLUMNS, this.instCount, insts);
    if (this.slotCount + slots > this.words.length) this.grow(SLOT_COLUMNS, this.slotCount, slots);
  }

  protected clearInsts(from: number, to: number): void {
    for (const name of INST_COLUMNS) this[name].fill(0, from, to);
  }

  protected copyColumns(source: Columns): void {
    this.reserve(source.instCount - this.instCount, source.slotCount - this.slotCount);
    this.instCount = source.instCount;
    this.slotCount = source.slotCount;
    for (const name of INST_COLUMNS) this[name].set(source[name].subarray(0, source.instCount));
    for (const name of SLOT_COLUMNS) this[name].set(source[name].subarray(0, source.slotCount));
  }

  private grow(names: typeof INST_COLUMNS | typeof SLOT_COLUMNS, used: number, extra: number): void {
    const capacity = used + Math.max(extra, used) + 64;
    const buffer = new Int32Array(capacity * names.length);
    names.forEach((name, index) => {
      const column = buffer.subarray(index * capacity, (index + 1) * capacity);
      column.set(this[name].subarray(0, used));
      this[name] = column;
    });
  }
}
