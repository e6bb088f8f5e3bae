import { type Lane, MAX_VALUE_PARTS, type Value } from "../eval/value.js";
import type { Descriptor } from "./conduct.js";
import { undefinedBehaviour, unsupported } from "./halt.js";
import type { Layout, Scalar, Sequence, Structure } from "./layout.js";

export interface Memory {
  /** Only for memory that is reached through descriptors. */
  readonly descriptorAt?: ((offset: number) => Descriptor) | undefined;
  read(offset: number, type: Scalar): Value;
  write(offset: number, type: Scalar, value: Value): void;
}

export class Pointer {
  constructor(
    readonly memory: Memory,
    readonly offset: number,
    readonly layout: Layout,
  ) {}

  /** Pointers travel among values. Operations only move them about, and never look inside. */
  get asValue(): Value {
    return this as unknown as Value;
  }

  load(): Value {
    return load(this.memory, this.offset, this.layout);
  }

  store(value: Value): void {
    store(this.memory, this.offset, this.layout, value);
  }
}

/** A pointer out of bounds. It leads nowhere, but an access through it still uses a descriptor. */
export class StrayPointer {
  constructor(readonly descriptor: Descriptor) {}

  get asValue(): Value {
    return this as unknown as Value;
  }
}

export function descriptorOf(pointer: Value): Descriptor | undefined {
  if (pointer instanceof Pointer) return pointer.memory.descriptorAt?.(pointer.offset);
  return pointer instanceof StrayPointer ? pointer.descriptor : undefined;
}

function isHuge(layout: Sequence | Structure): boolean {
  return layout.size > 4 * MAX_VALUE_PARTS || (layout.kind === "sequence" && layout.count > MAX_VALUE_PARTS);
}

function load(memory: Memory, offset: number, layout: Layout): Value {
  if (layout.kind === "scalar") return memory.read(offset, layout);
  if (isHuge(layout)) unsupported("loading a value this large");
  if (layout.kind === "structure")
    return layout.members.map((each, i) => load(memory, offset + layout.offsets[i], each));
  const parts: Value[] = [];
  for (let i = 0; i < layout.count; i++) parts.push(load(memory, offset + i * layout.stride, layout.element));
  return parts;
}

/** A scalar stands for itself in every part, so storing `undefined` leaves all of them undefined. */
function store(memory: Memory, offset: number, layout: Layout, value: Value): void {
  if (layout.kind === "scalar") {
    memory.write(offset, layout, value);
    return;
  }
  const isSequence = layout.kind === "sequence";
  const count = isSequence ? layout.count : layout.members.length;
  if (isHuge(layout)) unsupported("storing a value this large");
  for (let i = 0; i < count; i++) {
    const part = typeof value === "object" ? value[i] : value;
    if (isSequence) store(memory, offset + i * layout.stride, layout.element, part);
    else store(memory, offset + layout.offsets[i], layout.members[i], part);
  }
}

/** The storage of one variable without an explicit layout. It starts out undefined. */
export class CellMemory implements Memory {
  readonly cells: Value[];

  constructor(size: number) {
    if (size > MAX_VALUE_PARTS) unsupported("a variable this large");
    this.cells = new Array<Value>(size);
  }

  read(offset: number): Value {
    return this.cells[offset];
  }

  write(offset: number, _type: Scalar, value: Value): void {
    if (offset < 0 || offset >= this.cells.length) undefinedBehaviour("a store is out of bounds");
    this.cells[offset] = value;
  }
}

/** Something that a run leaves behind for others to see: a buffer, an image, or the outputs of an invocation. */
export interface Surface {
  /** Each place that was written, with the type of the last write. */
  readonly written: ReadonlyMap<number, Scalar>;
  read(place: number, type: Scalar): Lane | undefined;
  /** What a place holds if nothing writes it. */
  initial(place: number, type: Scalar): Lane | undefined;
  describe(place: number): string;
}

/** The components of one output. */
export class Components implements Surface {
  readonly written = new Map<number, Scalar>();
  readonly lanes: (Lane | undefined)[] = [];
  /** Whether transform feedback records any of them. */
  isCaptured = false;

  read(place: number): Lane | undefined {
    return this.lanes[place];
  }

  initial(): undefined {
    return undefined;
  }

  describe(place: number): string {
    return `component ${place}`;
  }
}

const PAGE_BYTES = 256;
const MAX_PAGES = 1 << 16;
const UNWRITTEN = -1;
const UNDEFINED = -2;

/** Sparse memory with an explicit layout. Until it is written, it holds what `initial` says. */
export class ByteMemory implements Memory, Surface {
  readonly written = new Map<number, Scalar>();
  /** What it is called among the surfaces of a run, if it is one. */
  name: string | undefined = undefined;
  descriptorAt: Memory["descriptorAt"] = undefined;
  private readonly pages = new Map<number, Int16Array>();
  private lastPageNumber = Number.NaN;
  private lastPage: Int16Array | undefined = undefined;

  constructor(
    readonly initial: (offset: number, type: Scalar) => Lane | undefined,
    readonly describe: (offset: number) => string,
    /** The address of offset 0, for memory that is reached through addresses. */
    readonly base = 0n,
  ) {}

  read(offset: number, type: Scalar): Lane | undefined {
    if (this.written.size === 0) return this.initial(offset, type);
    let initial: Lane | undefined;
    let [low, high] = [0, 0];
    for (let i = 0; i < type.size; i++) {
      let byte = this.pageOf(offset + i)?.[(offset + i) % PAGE_BYTES] ?? UNWRITTEN;
      if (byte === UNWRITTEN) {
        initial ??= this.initial(offset, type);
        byte = byteOf(initial, i);
      }
      if (byte === UNDEFINED) return undefined;
      if (i < 4) low |= byte << (8 * i);
      else high |= byte << (8 * (i - 4));
    }
    return type.size > 4 ? (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0) : low >>> 0;
  }

  write(offset: number, type: Scalar, value: Value): void {
    const bits = type.form === "address" ? addressOf(value) : (value as Lane | undefined);
    this.written.set(offset, type);
    for (let i = 0; i < type.size; i++) {
      const page = this.pageOf(offset + i) ?? this.addPage();
      page[(offset + i) % PAGE_BYTES] = byteOf(bits, i);
    }
  }

  private pageOf(offset: number): Int16Array | undefined {
    const number = Math.floor(offset / PAGE_BYTES);
    if (number !== this.lastPageNumber) {
      this.lastPageNumber = number;
      this.lastPage = this.pages.get(number);
    }
    return this.lastPage;
  }

  private addPage(): Int16Array {
    if (this.pages.size >= MAX_PAGES) unsupported("writing this much memory");
    this.lastPage = new Int16Array(PAGE_BYTES).fill(UNWRITTEN);
    this.pages.set(this.lastPageNumber, this.lastPage);
    return this.lastPage;
  }
}

function byteOf(bits: Lane | undefined, index: number): number {
  if (bits === undefined) return UNDEFINED;
  return typeof bits === "number" ? (bits >>> (8 * index)) & 0xff : Number((bits >> BigInt(8 * index)) & 0xffn);
}

/** A physical pointer is a plain address until an access chain gives it a layout. This is its address either way. */
export function addressOf(pointer: Value): bigint | undefined {
  if (!(pointer instanceof Pointer)) return pointer === undefined ? undefined : BigInt(pointer as Lane);
  return pointer.memory instanceof ByteMemory ? pointer.memory.base + BigInt(pointer.offset) : undefined;
}
