import { Op } from "../spirv/enums.js";
import { type Block, type Container, type Fn, type Inst, Role, Section } from "./handles.js";
import type { Storage } from "./storage.js";

/** When things were last edited. Caches compare these times, so a pass declares nothing. */
export interface ReadonlyHistory {
  /** Counts edits. A pass changed the module exactly if this moved. */
  readonly clock: number;
  /** The time of the last in-place edit to a type, constant or global variable, or to the ids that decorate one. */
  readonly globalEditStamp: number;
  /** The time at which decoding ended. An instruction with no later stamp is as the decoder checked it. */
  readonly decodedAt: number;
  /** The time of the last edit to an instruction, or to a list and what it holds, two levels down. */
  stamp(item: Container): number;
  /** The time of the last edit to a function's blocks or the edges between them. */
  edgeStamp(fn: Fn): number;
  /** A function's cached analyses, by the slot of each. */
  cacheOf(fn: Fn): unknown[];
}

/** The editors' side of the history. */
export class History implements ReadonlyHistory {
  clock = 0;
  globalEditStamp = 0;
  decodedAt = 0;
  /** Globals that the interner has yet to see in their present form. */
  unhashedGlobals: Inst[] = [];

  constructor(private readonly store: Storage) {}

  stamp(item: Container): number {
    return this.store.stamps[item];
  }

  edgeStamp(fn: Fn): number {
    return this.store.stateOf(fn).edgeStamp;
  }

  cacheOf(fn: Fn): unknown[] {
    return this.store.stateOf(fn).cache;
  }

  touch(inst: Inst): void {
    const { stamps, parents } = this.store;
    const now = ++this.clock;
    stamps[inst] = now;
    const parent = parents[inst];
    if (parent <= 0) return;
    stamps[parent] = now;
    const grandparent = parents[parent];
    if (grandparent > 0) stamps[grandparent] = now;
  }

  touchEdges(block: Block): void {
    if (block <= 0) return;
    const { store } = this;
    const fn = store.parents[block] as Fn;
    if (fn > 0 && store.ops[fn] === Op.Function) store.stateOf(fn).edgeStamp = ++this.clock;
  }

  /** A change to a decoration is a change to what it decorates. */
  touchTarget(annotation: Inst): void {
    const { store } = this;
    const slot = store.starts[annotation];
    const target = store.words[slot] as Inst;
    if (store.roles[slot] !== Role.Target || store.parents[target] < 0) return;
    this.touch(target);
    if (store.parents[target] === Section.Globals) this.unhashedGlobals.push(target);
  }

  copyFrom(source: History): void {
    this.clock = source.clock;
    this.globalEditStamp = source.globalEditStamp;
    this.decodedAt = source.decodedAt;
    this.unhashedGlobals = [...source.unhashedGlobals];
  }
}
