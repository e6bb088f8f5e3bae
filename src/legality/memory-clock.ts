import { type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { borrowMap } from "../ir/tables.js";
import { Op } from "../spirv/enums.js";
import { MemoryOp } from "../spirv/operand-names.js";
import { Effect } from "./effects.js";
import { ANYWHERE, BUFFERS, type Memory, memoryOf, Overlap } from "./memory.js";

/** How many accesses back their paths are compared, which keeps the cost of a question constant. */
const MAX_COMPARED = 8;

/** Tells whether memory may have been written, or read, since some earlier step of a walk over a function. */
export class MemoryClock {
  now = 1;
  private readonly writes: AccessLog;
  private readonly reads: AccessLog;

  constructor(private readonly ir: ReadonlyIr) {
    const memory = memoryOf(ir);
    this.writes = new AccessLog(memory);
    this.reads = new AccessLog(memory);
  }

  /** Advances the clock past an instruction that has the given effects. */
  note(inst: Inst, effects: Effect): void {
    const op = this.ir.op(inst);
    const isPlain = (op === Op.Load || op === Op.Store) && !(effects & Effect.Observable);
    const pointer = isPlain ? this.ir.operand(inst, MemoryOp.Pointer) : NONE;
    const now = ++this.now;
    if (effects & (Effect.Writes | Effect.Observable)) this.writes.add(pointer, now);
    if (effects & (Effect.Reads | Effect.Observable)) this.reads.add(pointer, now);
  }

  noteUnknownWrite(): void {
    this.writes.add(NONE, ++this.now);
  }

  isWrittenSince(pointer: Inst, time: number): boolean {
    return this.writes.touchesSince(pointer, time);
  }

  isReadSince(pointer: Inst, time: number): boolean {
    return this.reads.touchesSince(pointer, time);
  }
}

class AccessLog {
  private readonly pointers: Inst[] = [];
  private readonly times: number[] = [];
  /** The time of the last access to each variable, to the buffers, and to what could be anywhere. */
  private readonly lastInVariable = borrowMap<number>();
  private lastInBuffers = 0;
  private lastAnywhere = 0;

  constructor(private readonly memory: Memory) {}

  /** NONE stands for an access that could be to anywhere. */
  add(pointer: Inst, time: number): void {
    this.pointers.push(pointer);
    this.times.push(time);
    const region = pointer ? this.memory.regionOf(pointer) : ANYWHERE;
    if (region === ANYWHERE) this.lastAnywhere = time;
    else if (region === BUFFERS) this.lastInBuffers = time;
    else this.lastInVariable.set(region, time);
  }

  touchesSince(pointer: Inst, time: number): boolean {
    const { memory, pointers, times } = this;
    const count = times.length;
    if (count === 0 || times[count - 1] <= time) return false;
    const region = memory.regionOf(pointer);
    if (region === ANYWHERE || this.lastAnywhere > time) return true;
    if ((region === BUFFERS ? this.lastInBuffers : this.lastInVariable.get(region)) <= time) return false;
    if (count > MAX_COMPARED && times[count - MAX_COMPARED - 1] > time) return true;
    for (let i = count - 1; i >= 0 && times[i] > time; i--) {
      if (memory.compare(pointer, pointers[i]) !== Overlap.Disjoint) return true;
    }
    return false;
  }
}
