import { type Lane, laneOf } from "../eval/value.js";
import { type EntryPoint, findExecutionMode } from "../ir/entry-points.js";
import { type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { sharesOutputs } from "../ir/stage-interface.js";
import { BuiltIn, Decoration, ExecutionMode, ExecutionModel, OperandKind, StorageClass } from "../spirv/enums.js";
import { enumerantName } from "../spirv/grammar.js";
import { OpExecutionMode, OpVariable } from "../spirv/operand-names.js";
import { type Group, inputLane, QUAD_SIZE } from "./built-ins.js";
import type { Code } from "./code.js";
import { undefinedBehaviour, unsupported } from "./halt.js";
import { type Slot, slotsOf } from "./interface.js";
import { type Scalar, scalar, UINT } from "./layout.js";
import type { Machine } from "./machine.js";
import { ByteMemory, CellMemory, Components, type Memory, Pointer } from "./memory.js";
import type { Registers } from "./program.js";
import { runThreads } from "./scheduler.js";
import { type FixedFunction, Thread } from "./thread.js";

const MAX_GROUP_SIZE = 4096;
const BOOL = scalar("bool", 0);

/** What the stage before gives one invocation for a user-defined input. */
export type Feed = (slot: Slot, invocation: number) => Lane | undefined;

/** The fixed function around an entry point: it starts the invocations, feeds their inputs and takes their outputs. */
export class Stage implements FixedFunction {
  private readonly ir: ReadonlyIr;
  /** The slots of the input and output variables, by register. */
  private readonly inputs = new Map<number, Slot[]>();
  private readonly outputs = new Map<number, Slot[]>();
  /** How many vertices each geometry invocation has emitted, and the streams on which it has a strip open. */
  private readonly emitted: number[] = [];
  private readonly openStrips: Set<number>[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly code: Code,
    private readonly entry: EntryPoint,
    private readonly feed?: Feed,
  ) {
    this.ir = machine.program.ir;
  }

  run(): void {
    const { ir, machine, entry } = this;
    if (findExecutionMode(ir, entry.fn, ExecutionMode.RoundingModeRTZ)) unsupported("rounding towards zero");
    const size = this.groupSize();
    const invocations = size[0] * size[1] * size[2];
    if (!(invocations >= 1 && invocations <= MAX_GROUP_SIZE)) undefinedBehaviour("the workgroup size is out of range");
    for (const variable of entry.interface) {
      const storage = ir.literal(variable, OpVariable.StorageClass);
      if (storage !== StorageClass.Input && storage !== StorageClass.Output) continue;
      const layout = machine.layouts.logical(ir.types.pointee(ir.typeOf(variable)));
      if (layout.size > MAX_GROUP_SIZE * 4) unsupported("an interface variable this large");
      const slots = slotsOf(ir, entry, variable, layout);
      (storage === StorageClass.Input ? this.inputs : this.outputs).set(machine.program.register(variable), slots);
    }
    const count = Math.min(invocations, machine.inputs.spec.invocations ?? invocations);
    for (const group of this.groups(size)) this.runGroup(group, count);
  }

  demote(thread: Thread): void {
    thread.isDiscarded = true;
    for (const [register, [slot]] of this.inputs) {
      if (slot?.builtIn === BuiltIn.HelperInvocation) pointerIn(thread.registers, register).store(1);
    }
  }

  emitVertex(thread: Thread, stream: number): void {
    const owner = ` of vertex ${this.emitted[thread.index]++}${this.ownerOf(thread)}`;
    const open = this.openStrips[thread.index];
    this.publish(`stream${owner}`, 0, UINT, stream);
    this.publish(`start of a primitive${owner}`, 0, BOOL, Number(!open.has(stream)));
    open.add(stream);
    this.publishOutputs(thread, owner);
    for (const register of this.outputs.keys()) pointerIn(thread.registers, register).store(undefined);
  }

  endPrimitive(thread: Thread, stream: number): void {
    this.openStrips[thread.index].delete(stream);
  }

  setMeshOutputs(vertices: Lane, primitives: Lane): void {
    this.publish("vertex count", 0, UINT, vertices);
    this.publish("primitive count", 0, UINT, primitives);
  }

  private groupSize(): number[] {
    const { ir, machine, entry } = this;
    const declared = (mode: ExecutionMode): number[] | undefined => {
      const inst = findExecutionMode(ir, entry.fn, mode);
      if (!inst) return undefined;
      return ir
        .operands(inst, OpExecutionMode.Mode + 1)
        .map((word) => (mode === ExecutionMode.LocalSizeId ? Number(machine.valueOf(word)) : word));
    };
    const { primitives = 1 } = machine.inputs.spec;
    switch (entry.model) {
      case ExecutionModel.GLCompute:
      case ExecutionModel.MeshEXT: {
        const constant = ir.children(Section.Globals).find((inst) => isWorkgroupSize(ir, inst));
        if (constant) return [0, 1, 2].map((axis) => Number(laneOf(machine.valueOf(constant), axis)));
        return declared(ExecutionMode.LocalSize) ?? declared(ExecutionMode.LocalSizeId) ?? [1, 1, 1];
      }
      case ExecutionModel.Fragment:
        return [QUAD_SIZE * primitives, 1, 1];
      case ExecutionModel.TessellationControl:
        return [declared(ExecutionMode.OutputVertices)?.[0] ?? 1, 1, 1];
      case ExecutionModel.Geometry:
        return [declared(ExecutionMode.Invocations)?.[0] ?? 1, 1, 1];
      case ExecutionModel.Vertex:
      case ExecutionModel.TessellationEvaluation:
        return [primitives, 1, 1];
      default:
        return unsupported(`the ${enumerantName(OperandKind.ExecutionModel, entry.model)} execution model`);
    }
  }

  private *groups(size: readonly number[]): Generator<Group> {
    const { inputs } = this.machine;
    const { model } = this.entry;
    const { workgroups } = inputs.spec;
    if (model !== ExecutionModel.GLCompute && model !== ExecutionModel.MeshEXT) {
      yield { size, id: [0, 0, 0], count: [1, 1, 1], model };
    } else if (workgroups) {
      const count = [0, 1, 2].map((axis) => workgroups[axis] ?? 1);
      for (let z = 0; z < count[2]; z++) {
        for (let y = 0; y < count[1]; y++) {
          for (let x = 0; x < count[0]; x++) yield { size, id: [x, y, z], count, model };
        }
      }
    } else {
      const source = inputs.source("WorkgroupId");
      const seeded = (axis: number): number => (inputs.isPlain ? 0 : Math.max((source.hash(axis) % 6) - 3, 0));
      const id = [0, 1, 2].map((axis) => Number(source.read(axis, UINT, seeded(axis))));
      const count = id.map((each, axis) => each + 1 + (inputs.isPlain ? 0 : source.hash(3 + axis) % 2));
      yield { size, id, count, model };
    }
  }

  private runGroup(group: Group, count: number): void {
    const { ir, machine, entry } = this;
    const isShared = sharesOutputs(entry.model);
    const shared = machine.globals.slice();
    this.allocate(shared, StorageClass.Workgroup);
    if (isShared) this.allocate(shared, StorageClass.Output);
    const threads = Array.from({ length: count }, (_, index) => {
      const registers = index === count - 1 ? shared : shared.slice();
      this.allocate(registers, StorageClass.Private);
      this.allocate(registers, StorageClass.Input);
      if (!isShared) this.allocate(registers, StorageClass.Output);
      for (const [register, slots] of this.inputs) {
        const { memory } = pointerIn(registers, register);
        for (const slot of slots) {
          const feed = slot.builtIn === undefined ? this.feed : undefined;
          memory.write(slot.cell, slot.type, feed ? feed(slot, index) : inputLane(machine.inputs, slot, group, index));
        }
      }
      [this.emitted[index], this.openStrips[index]] = [0, new Set()];
      const thread = new Thread(machine, this, registers, index);
      thread.segment = this.code.startOf(ir.entryBlock(entry.fn) || unsupported("an entry point without a body"));
      return thread;
    });
    runThreads(threads);
    machine.conduct.endGroup();
    for (const thread of isShared ? threads.slice(0, 1) : threads) this.finish(thread);
  }

  private finish(thread: Thread): void {
    const { model } = this.entry;
    const owner = this.ownerOf(thread);
    if (model === ExecutionModel.Fragment) this.publish(`discarded${owner}`, 0, BOOL, Number(thread.isDiscarded));
    if (model === ExecutionModel.Geometry) this.publish(`vertex count${owner}`, 0, UINT, this.emitted[thread.index]);
    else if (!thread.isDiscarded) this.publishOutputs(thread, owner);
  }

  private ownerOf({ index }: Thread): string {
    return index === 0
      ? ""
      : ` of ${this.entry.model === ExecutionModel.Fragment ? "fragment" : "invocation"} ${index}`;
  }

  /** Gives fresh storage to the variables of one storage class. */
  private allocate(registers: Registers, storage: StorageClass): void {
    const { ir } = this;
    const { program, layouts } = this.machine;
    // Workgroup blocks that are Aliased share their memory (SPV_KHR_workgroup_memory_explicit_layout).
    let blocks: Memory | undefined;
    for (const variable of program.variables) {
      if (ir.literal(variable, OpVariable.StorageClass) !== storage || !ir.hasUses(variable)) continue;
      const type = ir.types.pointee(ir.typeOf(variable));
      const isBlock = storage === StorageClass.Workgroup && ir.decorations.has(type, Decoration.Block);
      const isShared = isBlock && ir.decorations.has(variable, Decoration.Aliased);
      if (isShared) blocks ??= new ByteMemory(() => undefined, String);
      const layout = isShared ? layouts.explicit(type) : layouts.logical(type);
      const pointer = new Pointer(isShared && blocks ? blocks : new CellMemory(layout.size), 0, layout);
      if (ir.operandCount(variable) > 1) pointer.store(registers[program.operand(variable, 1)]);
      registers[program.register(variable)] = pointer.asValue;
    }
  }

  private publishOutputs(thread: Thread, owner: string): void {
    for (const [register, slots] of this.outputs) {
      const { memory } = pointerIn(thread.registers, register);
      for (const { cell, type, name, component, isCaptured } of slots) {
        const lane = memory.read(cell, type) as Lane | undefined;
        if (lane !== undefined) this.publish(`output ${name}${owner}`, component, type, lane).isCaptured ||= isCaptured;
      }
    }
  }

  private publish(name: string, component: number, type: Scalar, lane: Lane): Components {
    const { surfaces } = this.machine.resources;
    const known = surfaces.get(name);
    const surface = known instanceof Components ? known : new Components();
    surfaces.set(name, surface);
    surface.written.set(component, type);
    surface.lanes[component] = lane;
    return surface;
  }
}

function pointerIn(registers: Registers, register: number): Pointer {
  return registers[register] as unknown as Pointer;
}

function isWorkgroupSize(ir: ReadonlyIr, inst: Inst): boolean {
  return ir.constants.isAny(inst) && ir.decorations.value(inst, Decoration.BuiltIn) === BuiltIn.WorkgroupSize;
}
