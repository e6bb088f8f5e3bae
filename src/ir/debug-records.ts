import type { Inst } from "./handles.js";

interface Link {
  readonly record: Inst;
  next: Link | undefined;
}

interface Chain {
  readonly head: Link;
  /** The last link, or one before it. */
  tail: Link;
}

/**
 * Debug instructions that are out of the instruction lists while passes run, so that they cannot change the code.
 * Each follows an anchor: an instruction, or a label for the start of a block.
 */
export class DebugRecords {
  private readonly chains = new Map<Inst, Chain>();
  private readonly links = new Map<Inst, Link>();

  get isEmpty(): boolean {
    return this.chains.size === 0;
  }

  add(anchor: Inst, record: Inst): void {
    const link = this.link(record, undefined);
    this.join(anchor, { head: link, tail: link });
  }

  /** Adds a record before those that the anchor has. */
  addFirst(anchor: Inst, record: Inst): void {
    const own = this.chains.get(anchor);
    const head = this.link(record, own?.head);
    this.chains.set(anchor, { head, tail: own?.tail ?? head });
  }

  /** Adds a record right behind another. */
  addBehind(sibling: Inst, record: Inst): void {
    const link = this.links.get(sibling);
    if (link) link.next = this.link(record, link.next);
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
    const records: Inst[] = [];
    this.takeInto(anchor, records);
    return records;
  }

  takeInto(anchor: Inst, records: Inst[]): void {
    const chain = this.chains.get(anchor);
    if (!chain) return;
    for (let link: Link | undefined = chain.head; link; link = link.next) records.push(link.record);
    this.chains.delete(anchor);
  }

  copyFrom(source: DebugRecords): void {
    this.chains.clear();
    this.links.clear();
    for (const anchor of source.chains.keys()) for (const record of source.after(anchor)) this.add(anchor, record);
  }

  private link(record: Inst, next: Link | undefined): Link {
    const link: Link = { record, next };
    this.links.set(record, link);
    return link;
  }

  private join(anchor: Inst, chain: Chain): void {
    const own = this.chains.get(anchor);
    if (!own) {
      this.chains.set(anchor, chain);
      return;
    }
    while (own.tail.next) own.tail = own.tail.next;
    own.tail.next = chain.head;
    own.tail = chain.tail;
  }
}
