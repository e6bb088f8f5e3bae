import type { Value } from "../eval/value.js";
import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { storageOf } from "../ir/pointers.js";
import { Decoration, StorageClass } from "../spirv/enums.js";
import type { Descriptor } from "./conduct.js";
import { undefinedBehaviour, unsupported } from "./halt.js";
import type { Inputs, Source } from "./inputs.js";
import { DESCRIPTOR_STRIDE, type Layout } from "./layout.js";
import { ByteMemory, type Memory, Pointer, type Surface } from "./memory.js";

/** Addresses are split here, so that an offset stays an exact `number`. */
const OFFSET_BITS = 48n;
const SEEDED_BUFFER_BYTES = 1024;

/** A texel takes four components of eight bytes; coordinates wrap at these bounds. */
export const COMPONENT_BYTES = 8;
const TEXEL_BYTES = 4 * COMPONENT_BYTES;
const AXIS_BOUNDS = [2 ** 16, 2 ** 14, 2 ** 12, 2 ** 5];

export function texelOffset(coordinates: readonly number[]): number {
  let index = 0;
  for (let axis = AXIS_BOUNDS.length - 1; axis >= 0; axis--) {
    index = index * AXIS_BOUNDS[axis] + ((coordinates[axis] ?? 0) & (AXIS_BOUNDS[axis] - 1));
  }
  return index * TEXEL_BYTES;
}

function describeTexel(offset: number): string {
  let index = Math.floor(offset / TEXEL_BYTES);
  const [x, y, z, sample] = AXIS_BOUNDS.map((bound) => {
    const coordinate = index % bound;
    index = Math.floor(index / bound);
    return coordinate;
  });
  return `texel (${x}, ${y}, ${z})${sample ? ` sample ${sample}` : ""} component ${(offset % TEXEL_BYTES) / COMPONENT_BYTES}`;
}

function describeOffset(offset: number): string {
  const element = Math.floor(offset / DESCRIPTOR_STRIDE);
  return `${element ? `element ${element} ` : ""}offset ${offset % DESCRIPTOR_STRIDE}`;
}

/** What inputs and outputs call a resource variable. OpenGL's loose uniforms go by their location. */
export function bindingName(ir: ReadonlyIr, variable: Inst): string {
  const decorated = (kind: Decoration): number => ir.decorations.value(variable, kind) ?? 0;
  return storageOf(ir, variable) === StorageClass.UniformConstant && ir.decorations.has(variable, Decoration.Location)
    ? `uniform ${decorated(Decoration.Location)}`
    : `set ${decorated(Decoration.DescriptorSet)} binding ${decorated(Decoration.Binding)}`;
}

/** The buffers, images and samplers of one run, made as they are first touched. */
export class Resources {
  /** Everything writable, by a name that is the same in any version of the module. */
  readonly surfaces = new Map<string, Surface>();
  private readonly memories = new Map<string, ByteMemory>();
  private readonly sizes = new Map<Memory, number>();
  /** The value of an image or sampler is an index into this list. */
  private readonly handleSources: Source[] = [];
  private readonly handleDescriptors: Descriptor[] = [];
  private readonly regions = new Map<bigint, ByteMemory>();

  constructor(private readonly inputs: Inputs) {}

  buffer(name: string): ByteMemory {
    const buffer = this.memory(name, describeOffset);
    buffer.descriptorAt ??= (offset) => ({ binding: name, element: Math.floor(offset / DESCRIPTOR_STRIDE) });
    return buffer;
  }

  pushConstants(): ByteMemory {
    return this.memory("push constants", describeOffset);
  }

  /** A descriptor has one type, so a uniform block never sees writes to a storage buffer that claims its binding. */
  uniformBlock(name: string): ByteMemory {
    const buffer = this.buffer(name);
    const block = new ByteMemory(buffer.initial, buffer.describe);
    block.descriptorAt = buffer.descriptorAt;
    this.sizes.set(block, this.sizeOf(buffer));
    return block;
  }

  /** The size that OpArrayLength works from. A seeded buffer has no end, so accesses beyond it are fine. */
  sizeOf(buffer: Memory): number {
    return this.sizes.get(buffer) ?? SEEDED_BUFFER_BYTES;
  }

  /** The memory of a variable that holds images and samplers, or OpenGL's loose uniforms. */
  descriptors(name: string, holdsHandles: boolean): Memory {
    const handles = new Map<number, number>();
    return {
      descriptorAt: holdsHandles ? (element) => ({ binding: name, element }) : undefined,
      read: (element, type): Value => {
        if (type.form !== "opaque") return this.inputs.source(name).read(element, type);
        if (!handles.has(element)) {
          const full = `image ${name}${element ? ` element ${element}` : ""}`;
          handles.set(element, this.handleSources.push(this.inputs.source(full)) - 1);
          this.handleDescriptors.push({ binding: name, element });
        }
        return handles.get(element);
      },
      write: () => undefinedBehaviour("a store to a descriptor"),
    };
  }

  /** The seeded properties of an image or sampler. */
  sourceOf(handle: number): Source {
    return this.handleSources[handle] ?? unsupported("an image that no descriptor holds");
  }

  descriptorOfHandle(handle: Value): Descriptor | undefined {
    return typeof handle === "number" ? this.handleDescriptors[handle] : undefined;
  }

  texels(handle: number): ByteMemory {
    return this.memory(`texels of ${this.sourceOf(handle).name}`, describeTexel);
  }

  atAddress(address: bigint, layout: Layout): Pointer {
    const base = (address >> OFFSET_BITS) << OFFSET_BITS;
    let region = this.regions.get(base);
    if (!region) {
      region = this.memory(
        base ? `memory from ${base}` : "memory",
        (offset) => `address 0x${offset.toString(16)}`,
        base,
      );
      this.regions.set(base, region);
    }
    return new Pointer(region, Number(address - base), layout);
  }

  private memory(name: string, describe: (offset: number) => string, base = 0n): ByteMemory {
    const known = this.memories.get(name);
    if (known) return known;
    const source = this.inputs.source(name, 4);
    const memory = new ByteMemory((offset, type) => source.read(offset, type), describe, base);
    memory.name = name;
    this.memories.set(name, memory);
    this.surfaces.set(name, memory);
    if (source.givenSize !== undefined) this.sizes.set(memory, source.givenSize);
    return memory;
  }
}
