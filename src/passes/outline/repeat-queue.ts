import type { Repeat } from "./find-repeats.js";

/** A binary heap that yields the repeat with the largest saving first. */
export class RepeatQueue {
  private readonly heap: Repeat[];

  constructor(repeats: Repeat[]) {
    this.heap = repeats.sort((a, b) => b.saving - a.saving);
  }

  /** The largest saving on offer, or 0. */
  get bestSaving(): number {
    return this.heap[0]?.saving ?? 0;
  }

  push(repeat: Repeat): void {
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && heap[(at - 1) >> 1].saving < repeat.saving; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = repeat;
  }

  pop(): Repeat | undefined {
    const { heap } = this;
    const [best, last] = [heap[0], heap.pop()];
    if (!last || heap.length === 0) return last;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1].saving > heap[child].saving) child++;
      if (heap[child].saving <= last.saving) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = last;
    return best;
  }
}
