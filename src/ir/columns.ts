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

const COLUMNS = [...INST_COLUMNS, ...SLOT_COLUMNS];

const FIRST_INST = Section.Hidden + 1;
const EMPTY: Int32Array = new Int32Array(0);
const POOL_LIMIT = 8;
const POOLED_INSTS_LIMIT = 1 << 20;

/** The arrays of disposed modules, waiting for the next ones. */
const pool: Int32Array[][] = [];

/** Address space only: a page takes memory once it is written. Not a power of two, lest the columns share cache sets. */
const RESIDENT_INSTS = (1 << 20) + 80;
const RESIDENT_SLOTS = 3 * RESIDENT_INSTS;
let residence: "none" | "vacant" | "taken" = "none";

/** The storage of a module: one entry per instruction in some arrays, and one per operand word in the others. */
export class Columns {
  declare protected ops: Int32Array;
  declare protected resultTypes: Int32Array;
  declare protected ids: Int32Array;
  declare protected starts: Int32Array;
  declare protected counts: Int32Array;
  declare protected parents: Int32Array;
  declare protected prevs: Int32Array;
  declare protected nexts: Int32Array;
  declare protected firsts: Int32Array;
  declare protected lasts: Int32Array;
  declare protected useHeads: Int32Array;
  declare protected weakHeads: Int32Array;
  declare protected stamps: Int32Array;
  declare protected locations: Int32Array;
  /** For a type, how many results have it. For a block, its number. For a function, the index of its state. */
  declare protected extras: Int32Array;

  declare protected words: Int32Array;
  declare protected roles: Int32Array;
  declare protected owners: Int32Array;
  declare protected usePrevs: Int32Array;
  declare protected useNexts: Int32Array;

  protected instCount: number = FIRST_INST;
  protected slotCount = 1;

  /** Whether its arrays are those of the prototype. */
  private isResident = false;

  constructor(expectedWords: number) {
    if (residence === "vacant" && expectedWords > 0 && expectedWords < RESIDENT_INSTS) {
      residence = "taken";
      this.isResident = true;
    } else {
      const arrays = pool.pop();
      for (let i = 0; i < COLUMNS.length; i++) this[COLUMNS[i]] = arrays ? arrays[i] : EMPTY;
    }
    this.clearInsts(0, FIRST_INST);
    this.reserve(expectedWords >> 1, expectedWords);
  }

  /**
   * Sets aside one set of arrays for modules to take in turn. They live on the prototype, where V8 compiles their
   * addresses and lengths into the code. That pays in a process that works on one module at a time, and disposes of each.
   */
  static reserveResidence(): void {
    if (residence !== "none") return;
    const { prototype } = Columns;
    for (const [name, column] of carve(INST_COLUMNS, RESIDENT_INSTS)) prototype[name] = column;
    for (const [name, column] of carve(SLOT_COLUMNS, RESIDENT_SLOTS)) prototype[name] = column;
    residence = "vacant";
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
    if (this.isResident) {
      this.leaveResidence();
      return;
    }
    // On a second call, a module has no arrays, or still sees the resident ones, which are not its to give.
    const ownsArrays = Object.hasOwn(this, "ops") && this.ops !== EMPTY;
    if (ownsArrays && pool.length < POOL_LIMIT && this.ops.length <= POOLED_INSTS_LIMIT) {
      pool.push(COLUMNS.map((name) => this[name]));
    }
    for (const name of COLUMNS) this[name] = EMPTY;
  }

  protected reserve(insts: number, slots: number): void {
    const lacksInsts = this.instCount + insts > this.ops.length;
    const lacksSlots = this.slotCount + slots > this.words.length;
    if (!lacksInsts && !lacksSlots) return;
    if (lacksInsts || this.isResident) this.grow(INST_COLUMNS, this.instCount, insts);
    if (lacksSlots || this.isResident) this.grow(SLOT_COLUMNS, this.slotCount, slots);
    if (this.isResident) this.leaveResidence();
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

  private grow(names: readonly (typeof COLUMNS)[number][], used: number, extra: number): void {
    for (const [name, column] of carve(names, used + Math.max(extra, used) + 64)) {
      column.set(this[name].subarray(0, used));
      this[name] = column;
    }
  }

  private leaveResidence(): void {
    this.isResident = false;
    residence = "vacant";
  }
}

/** One array for each name, all in one buffer. */
function carve<Name>(names: readonly Name[], capacity: number): [Name, Int32Array][] {
  const buffer = new Int32Array(capacity * names.length);
  return names.map((name, index) => [name, buffer.subarray(index * capacity, (index + 1) * capacity)]);
}
