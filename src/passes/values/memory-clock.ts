import { Effect } from "../../ir/effects.js";
import { type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { rootPointer, storageOf } from "../../ir/pointers.js";
import { borrowMap } from "../../ir/tables.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { MemoryOp } from "../../spirv/operand-names.js";

/**
 * Tells whether memory may have been written, or read, since some earlier step of a walk over a function.
 * A variable of the invocation's or workgroup's own is a region by itself. All buffers and images are one region, as
 * two descriptors can name the same memory.
 */
export class MemoryClock {
  now = 1;
  private readonly variableWrites = borrowMap<number>();
  private readonly variableReads = borrowMap<number>();
  private bufferWrite = 0;
  private bufferRead = 0;
  /** The last access that could have been to anywhere. */
  private wildWrite = 0;
  private wildRead = 0;
  /** The last access to anywhere at all. */
  private anyWrite = 0;
  private anyRead = 0;

  constructor(private readonly ir: Ir) {}

  /** Advances the clock past an instruction that has the given effects. */
  note(inst: Inst, effects: Effect): void {
    const op = this.ir.op(inst);
    const isPlain = (op === Op.Load || op === Op.Store) && !(effects & Effect.Observable);
    const region = isPlain ? this.regionOf(this.ir.operand(inst, MemoryOp.Pointer)) : undefined;
    const now = ++this.now;
    if (effects & (Effect.Writes | Effect.Observable)) {
      this.anyWrite = now;
      if (region) this.variableWrites.set(region, now);
      else if (region === NONE) this.bufferWrite = now;
      else this.wildWrite = now;
    }
    if (effects & (Effect.Reads | Effect.Observable)) {
      this.anyRead = now;
      if (region) this.variableReads.set(region, now);
      else if (region === NONE) this.bufferRead = now;
      else this.wildRead = now;
    }
  }

  noteUnknownWrite(): void {
    this.anyWrite = this.wildWrite = ++this.now;
  }

  isWrittenSince(pointer: Inst, time: number): boolean {
    if (this.anyWrite <= time) return false;
    const region = this.regionOf(pointer);
    if (region === undefined || this.wildWrite > time) return true;
    return (region ? this.variableWrites.get(region) : this.bufferWrite) > time;
  }

  isReadSince(pointer: Inst, time: number): boolean {
    if (this.anyRead <= time) return false;
    const region = this.regionOf(pointer);
    if (region === undefined || this.wildRead > time) return true;
    return (region ? this.variableReads.get(region) : this.bufferRead) > time;
  }

  /** A variable; NONE for buffers; undefined for a pointer that could point anywhere. */
  private regionOf(pointer: Inst): Inst | undefined {
    const { ir } = this;
    switch (storageOf(ir, pointer)) {
      case StorageClass.Uniform:
      case StorageClass.StorageBuffer:
      case StorageClass.PhysicalStorageBuffer:
      case StorageClass.CrossWorkgroup:
        return NONE;
      case StorageClass.Function:
      case StorageClass.Private:
      case StorageClass.Output:
      case StorageClass.Workgroup: {
        const root = rootPointer(ir, pointer);
        return ir.op(root) === Op.Variable && !ir.decorations.has(root, Decoration.Aliased) ? root : undefined;
      }
      default:
        return undefined;
    }
  }
}
