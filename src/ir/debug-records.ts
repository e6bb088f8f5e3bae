import type { Inst } from "./handles.js";

interface Link {
  readonly record: Inst;
  next: Link | undefined;
}

interface Chain {
  readonly head: Link;
  tail: Link;
}

/**
 * Debug instructions that are out of the instruction lists while passes run, so that they cannot change the code.
 * Each follows an anchor: an instruction, or a label for the start of a block.
 */
export class DebugRecords {
  private readonly chains = new Map<Inst, Chain>();

  get isEmpty(): boolean {
    return this.chains.size === 0;
  }

  add(anchor: Inst, record: Inst): void {
    const link: Link = { record, next: undefined };
    this.join(anchor, { head: link, tail: link });
  }

  /** The records that follow an anchor, in order. Some may have been erased since. */
  after(anchor: Inst): Inst[] {
    const records: Inst[] = [];
    for (let link = this.chains.get(anchor)?.head; link; link = link.next) records.push(link.record);
    return records;
  }

  /** Hands the records of one anchor on to another, behind its own. */
  move(from: Inst, to: Inst): void {
    const chain = this.chains.get(from);
    if (!chain) return;
    this.chains.delete(from);
    this.join(to, chain);
  }

  /** Detaches and returns the records of an anchor. */
  take(anchor: Inst): Inst[] {
    const records = this.after(anchor);
    this.chains.delete(anchor);
    return records;
  }

  copyFrom(source: DebugRecords): void {
    this.chains.clear();
    for (const anchor of source.chains.keys()) for (const record of source.after(anchor)) this.add(anchor, record);
  }

  private join(anchor: Inst, chain: Chain): void {
    const own = this.chains.get(anchor);
    if (!own) {
      this.chains.set(anchor, chain);
      return;
    }
    own.tail.next = chain.head;
    own.tail = chain.tail;
  }
}
