import { type Inst, NONE, type Role, type Use } from "./handles.js";
import type { Storage } from "./storage.js";

/** Who uses a definition. Names, decorations, debug information and result types are not uses. */
export class Uses {
  constructor(private readonly store: Storage) {}

  first(def: Inst): Use {
    return this.store.useHeads[def] as Use;
  }

  /** The first mention by a name, a decoration or debug information. */
  firstWeak(def: Inst): Use {
    return this.store.weakHeads[def] as Use;
  }

  next(use: Use): Use {
    return this.store.useNexts[use] as Use;
  }

  user(use: Use): Inst {
    return this.store.owners[use] as Inst;
  }

  /** Which operand of its user a use is. */
  index(use: Use): number {
    return use - this.store.starts[this.store.owners[use]];
  }

  role(use: Use): Role {
    return this.store.roles[use];
  }

  /** The user of a value that has exactly one use, or NONE. */
  soleUser(def: Inst): Inst {
    const use = this.store.useHeads[def];
    return use !== 0 && this.store.useNexts[use] === 0 ? (this.store.owners[use] as Inst) : NONE;
  }

  /** A snapshot of the users, one entry per use, in no particular order. */
  users(def: Inst): Inst[] {
    const result: Inst[] = [];
    for (let use = this.store.useHeads[def]; use; use = this.store.useNexts[use])
      result.push(this.store.owners[use] as Inst);
    return result;
  }

  /** Whether some instruction has this type as its result type. */
  isResultType(type: Inst): boolean {
    return this.store.resultCounts[type] > 0;
  }
}
