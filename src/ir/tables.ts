import type { Inst } from "./handles.js";

/**
 * A side table from handles to 32-bit integers or handles, with constant-time `clear`. Absent keys read as 0, which is
 * NONE. It is as large as the module, so take one with `borrowMap`: the cost is then paid once, not per function.
 */
export class InstMap<Value extends number = Inst> {
  /** Pairs of epoch and value. */
  private cells = new Int32Array(2048);
  private epoch = 1;

  has(key: Inst): boolean {
    const { cells } = this;
    return key << 1 < cells.length && cells[key << 1] === this.epoch;
  }

  get(key: Inst): Value {
    const { cells } = this;
    const at = key << 1;
    return (at < cells.length && cells[at] === this.epoch ? cells[at + 1] : 0) as Value;
  }

  set(key: Inst, value: Value): void {
    const at = key << 1;
    const cells = at < this.cells.length ? this.cells : this.grow(key);
    cells[at] = this.epoch;
    cells[at + 1] = value;
  }

  /** For use as a set: adds a key, and tells whether it is new. */
  add(key: Inst): boolean {
    const at = key << 1;
    const cells = at < this.cells.length ? this.cells : this.grow(key);
    if (cells[at] === this.epoch) return false;
    cells[at] = this.epoch;
    cells[at + 1] = 0;
    return true;
  }

  delete(key: Inst): void {
    if (this.has(key)) this.cells[2 * key] = 0;
  }

  clear(): void {
    if (++this.epoch < 0x3fffffff) return;
    this.cells.fill(0);
    this.epoch = 1;
  }

  private grow(key: Inst): Int32Array {
    const cells = new Int32Array(2 * (key + (key >> 1) + 1));
    cells.set(this.cells);
    this.cells = cells;
    return cells;
  }
}

export type InstSet = Pick<InstMap, "has" | "add" | "delete" | "clear">;

const tables: InstMap<number>[] = [];
let borrowed = 0;
let scopeDepth = 0;

/** An empty map, valid until the enclosing `withTables` ends. Each run of a pass on a function is such a scope. */
export function borrowMap<Value extends number = Inst>(): InstMap<Value> {
  if (scopeDepth === 0) return new InstMap();
  if (borrowed === tables.length) tables.push(new InstMap());
  const table = tables[borrowed++];
  table.clear();
  return table as InstMap<Value>;
}

export function borrowSet(): InstSet {
  return borrowMap();
}

/** Runs `work`, then takes back the tables that it borrowed. Wrap any borrowing that happens in a loop. */
export function withTables<Result>(work: () => Result): Result {
  const mark = borrowed;
  scopeDepth++;
  try {
    return work();
  } finally {
    scopeDepth--;
    borrowed = mark;
  }
}
