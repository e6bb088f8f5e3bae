// The pipeline around a shader, in the form that vkcost.c reads.
import { entryPoints } from "../../src/ir/entry-points.js";
import { type Inst, Section } from "../../src/ir/handles.js";
import type { Ir } from "../../src/ir/ir.js";
import { blockTypeOf, storageOf } from "../../src/ir/pointers.js";
import { Decoration, Dim, ExecutionModel, Op, StorageClass } from "../../src/spirv/enums.js";
import { OpTypeImage, OpTypeSampledImage } from "../../src/spirv/operand-names.js";

/** VkDescriptorType. */
enum Descriptor {
  Sampler = 0,
  CombinedImageSampler = 1,
  SampledImage = 2,
  StorageImage = 3,
  UniformTexelBuffer = 4,
  StorageTexelBuffer = 5,
  UniformBuffer = 6,
  StorageBuffer = 7,
  InputAttachment = 10,
  AccelerationStructure = 1000150000,
}

const STAGES: Partial<Record<ExecutionModel, string>> = {
  [ExecutionModel.Vertex]: "vert",
  [ExecutionModel.Fragment]: "frag",
  [ExecutionModel.GLCompute]: "comp",
};
/** The elements given to an array whose length the module leaves open. */
const OPEN_ARRAY = 16;

/** Floats, signed or unsigned integers, by location. */
type Locations = Map<number, string>;

/**
 * The plan for a module's first entry point, or undefined for a stage that is not measured. It gives every resource a
 * binding of its own in set 0, since shaders written for OpenGL share them. `compile` makes a file of some GLSL.
 */
export function planPipeline(ir: Ir, compile: (stage: string, source: string) => string): string | undefined {
  const [entry] = entryPoints(ir);
  const stage = entry && STAGES[entry.model];
  if (!stage) return undefined;
  const lines = [`stage ${stage} ${entry.name}`];
  const resources = ir.children(Section.Globals).filter((inst) => ir.decorations.has(inst, Decoration.Binding));
  for (const [binding, variable] of resources.entries()) {
    for (const [kind, value] of [
      [Decoration.Binding, binding],
      [Decoration.DescriptorSet, 0],
    ]) {
      ir.decorations.remove(variable, kind);
      ir.decorations.add(variable, kind, value);
    }
    lines.push(`binding ${binding} ${descriptorOf(ir, variable)} ${elementsOf(ir, variable)}`);
  }
  const [inputs, outputs] = [StorageClass.Input, StorageClass.Output].map((storage) =>
    locationsOf(
      ir,
      entry.interface.filter((variable) => storageOf(ir, variable) === storage),
    ),
  );
  const listed = (item: string, locations: Locations): string[] =>
    [...locations].map(([at, kind]) => `${item} ${at} ${kind}`);
  if (stage === "vert")
    lines.push(`partner ${compile("frag", consumerOf(outputs))}`, ...listed("attribute", inputs), "target 0 f");
  if (stage === "frag") lines.push(`partner ${compile("vert", producerOf(inputs))}`, ...listed("target", outputs));
  return `${lines.join("\n")}\n`;
}

function descriptorOf(ir: Ir, variable: Inst): Descriptor {
  const type = blockTypeOf(ir, variable);
  const op = ir.op(type);
  if (op === Op.TypeStruct) {
    const isStorage =
      storageOf(ir, variable) === StorageClass.StorageBuffer || ir.decorations.has(type, Decoration.BufferBlock);
    return isStorage ? Descriptor.StorageBuffer : Descriptor.UniformBuffer;
  }
  if (op === Op.TypeSampler) return Descriptor.Sampler;
  if (op !== Op.TypeImage && op !== Op.TypeSampledImage) return Descriptor.AccelerationStructure;
  const image = op === Op.TypeImage ? type : ir.operand(type, OpTypeSampledImage.ImageType);
  const [dim, isStorage] = [ir.literal(image, OpTypeImage.Dim), ir.literal(image, OpTypeImage.Sampled) === 2];
  if (dim === Dim.SubpassData) return Descriptor.InputAttachment;
  if (dim === Dim.Buffer) return isStorage ? Descriptor.StorageTexelBuffer : Descriptor.UniformTexelBuffer;
  return image !== type
    ? Descriptor.CombinedImageSampler
    : isStorage
      ? Descriptor.StorageImage
      : Descriptor.SampledImage;
}

function elementsOf(ir: Ir, variable: Inst): number {
  let count = 1;
  for (
    let type = ir.types.pointee(ir.typeOf(variable));
    type !== blockTypeOf(ir, variable);
    type = ir.types.partType(type, 0)
  ) {
    count *= ir.types.partCount(type) || OPEN_ARRAY;
  }
  return count;
}

function locationsOf(ir: Ir, variables: readonly Inst[]): Locations {
  const { decorations, types } = ir;
  const locations: Locations = new Map();
  /** Gives the next free location. A built-in has none. */
  const place = (type: Inst, first: number | undefined): number | undefined => {
    const scalar = types.scalarOf(type);
    if (types.isScalar(scalar) && first !== undefined) {
      locations.set(first, types.isFloat(scalar) ? "f" : types.isSigned(scalar) ? "i" : "u");
      return first + 1;
    }
    let next = first;
    for (let part = 0; part < types.partCount(type); part++) {
      next = place(
        types.partType(type, part),
        decorations.valueOf(decorations.findOnMember(type, part, Decoration.Location)) ?? next,
      );
    }
    return next;
  };
  for (const variable of variables)
    place(types.pointee(ir.typeOf(variable)), decorations.value(variable, Decoration.Location));
  return locations;
}

const vectorOf = (kind: string): string => (kind === "f" ? "vec4" : `${kind}vec4`);

function declarations(locations: Locations, direction: string): string {
  const declare = ([at, kind]: [number, string]): string =>
    `layout(location = ${at}) ${kind === "f" ? "" : "flat "}${direction} ${vectorOf(kind)} v${at};`;
  return `#version 450\n${[...locations].map(declare).join("\n")}`;
}

/** Every component differs, so that the driver can neither merge nor fold any when it links the stages. */
function producerOf(inputs: Locations): string {
  const stores = [...inputs].map(
    ([at, kind]) => `v${at} = ${vectorOf(kind)}((uvec4(1, 2, 3, 4) + ${4 * at}) * gl_VertexIndex);`,
  );
  return `${declarations(inputs, "out")}\nvoid main() { gl_Position = vec4(gl_VertexIndex); ${stores.join(" ")} }`;
}

function consumerOf(outputs: Locations): string {
  const terms = [...outputs.keys()].map((at) => ` + vec4(v${at})`);
  return `${declarations(outputs, "in")}\nlayout(location = 0) out vec4 sum;\nvoid main() { sum = vec4(0)${terms.join("")}; }`;
}
