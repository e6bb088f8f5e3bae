import { DebugRecords } from "./debug-records.js";
import { type Inst, NONE, PseudoOp } from "./handles.js";
import type { Storage } from "./storage.js";

export type ReadonlyDebugInfo = Readonly<Pick<DebugInfo, "isLifted" | "none" | "mayHaveLines" | "locationOf">>;

/** Debug information while it is out of the instruction lists: see `liftDebugInfo`. */
export class DebugInfo {
  readonly records = new DebugRecords();
  /** What a debug mention refers to once its value is erased: a DebugInfoNone. */
  none: Inst = NONE;
  isLifted = false;

  constructor(private readonly store: Storage) {}

  /** Whether the module has ever had an OpLine or OpNoLine. */
  get mayHaveLines(): boolean {
    return this.store.mayHaveLines;
  }

  /** The source position of an instruction, or NONE. */
  locationOf(inst: Inst): Inst {
    return this.store.locations[inst] as Inst;
  }

  setLocation(inst: Inst, location: Inst): void {
    this.store.locations[inst] = location;
  }

  /** Adds a record, after those of `anchor`, which says that the code of a source position ran there. */
  addStatement(anchor: Inst, location: Inst): void {
    const statement = this.store.allocate(PseudoOp.Statement, 0, 0);
    this.setLocation(statement, location);
    this.records.add(anchor, statement);
  }

  copyFrom(source: DebugInfo): void {
    this.records.copyFrom(source.records);
    this.none = source.none;
    this.isLifted = source.isLifted;
  }
}
