import type { Ir } from "../../ir/ir.js";

export const DEFAULT_MEMORY_BYTES: number = 512 * 2 ** 20;

/** Roughly what one remembered state or transition takes on the heap. */
const RECORD_BYTES = 200;
/** The part of the cap that is for records; the rest is for snapshots. */
const RECORD_SHARE = 0.25;

/** What the state graphs of one thread may keep between them: snapshots, least recently used first out, and records. */
export class SharedMemory {
  /** Goes up when the records have outgrown their share. Each graph then starts afresh. */
  epoch = 0;
  snapshotBytes = 0;
  private records = 0;
  private readonly snapshots = new Map<object, Ir>();

  constructor(private readonly capBytes: number = DEFAULT_MEMORY_BYTES) {}

  snapshotOf(state: object): Ir | undefined {
    const snapshot = this.snapshots.get(state);
    if (snapshot && this.snapshots.delete(state)) this.snapshots.set(state, snapshot);
    return snapshot;
  }

  keepSnapshot(state: object, ir: Ir): void {
    const room = this.capBytes * (1 - RECORD_SHARE);
    if (ir.storageBytes > room || this.snapshots.has(state)) return;
    const snapshot = ir.clone();
    this.snapshots.set(state, snapshot);
    this.snapshotBytes += snapshot.storageBytes;
    this.evictDownTo(room);
  }

  countRecord(): void {
    if (++this.records * RECORD_BYTES > this.capBytes * RECORD_SHARE) this.release();
  }

  release(): void {
    this.records = 0;
    this.epoch++;
    this.evictDownTo(0);
  }

  private evictDownTo(bytes: number): void {
    for (const [state, snapshot] of this.snapshots) {
      if (this.snapshotBytes <= bytes) return;
      this.snapshotBytes -= snapshot.storageBytes;
      this.snapshots.delete(state);
      snapshot.dispose();
    }
  }
}
