import { definedLanes, fromLanes } from "../../eval/kernel.js";
import { type Lane, laneOf, partOf, type Value } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Dim, Op } from "../../spirv/enums.js";
import { OpImageQuerySize, OpImageTexelPointer, OpImageWrite } from "../../spirv/operand-names.js";
import { undefinedBehaviour } from "../halt.js";
import { type Layout, type Scalar, UINT } from "../layout.js";
import { Pointer } from "../memory.js";
import { laneFromNumber, scalarOfType } from "../numbers.js";
import type { Program, Registers } from "../program.js";
import { COMPONENT_BYTES, texelOffset } from "../resources.js";
import type { Step, Thread } from "../thread.js";
import { type ImageShape, imageOperandsOf, imageShapeOf } from "./image-operands.js";
import { type PointerReader, pointerReader, storeThrough } from "./memory-access.js";
import { samplingStep } from "./sampling.js";

/** The seeded properties of an image, by their offsets in its source. The first three are its extents. */
enum Property {
  Layers = 3,
  Levels,
  Samples,
}

/**
 * An image or sampler is a handle from `Resources`. A sampled image is the pair of them, or a single handle that
 * stands for both.
 */
export function imageStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const op = ir.op(inst);
  const computing = (compute: (registers: Registers, thread: Thread) => Value): Step => {
    const result = program.register(inst);
    return (registers, thread) => {
      registers[result] = compute(registers, thread);
    };
  };
  switch (op) {
    case Op.SampledImage: {
      const [image, sampler] = [program.operand(inst, 0), program.operand(inst, 1)];
      return computing((registers) => [registers[image], registers[sampler]]);
    }
    case Op.Image: {
      const sampled = program.operand(inst, 0);
      return computing((registers) => partOf(registers[sampled], 0));
    }
    case Op.ImageSparseTexelsResident: {
      const code = program.operand(inst, 0);
      return computing((registers) => (registers[code] === undefined ? undefined : Number(registers[code] !== 0)));
    }
    case Op.ImageRead:
    case Op.ImageSparseRead: {
      const type = op === Op.ImageRead ? ir.typeOf(inst) : ir.types.partType(ir.typeOf(inst), 1);
      const texelOf = texelReader(program, inst, type, imageOperandsOf(ir, inst, 2).sample);
      if (op === Op.ImageRead) return computing((registers, thread) => texelOf(registers, thread)?.load());
      return computing((registers, thread) => [1, texelOf(registers, thread)?.load()]);
    }
    case Op.ImageWrite: {
      const [value, texelOf] = [program.operand(inst, OpImageWrite.Texel), writtenTexel(program, inst)];
      return (registers, thread) => {
        const texel = texelOf(registers, thread) ?? undefinedBehaviour("an image write has undefined coordinates");
        storeThrough(texel, registers[value], thread);
      };
    }
    case Op.ImageTexelPointer: {
      const texelOf = texelReader(
        program,
        inst,
        ir.types.pointee(ir.typeOf(inst)),
        ir.operand(inst, OpImageTexelPointer.Sample),
      );
      return computing((registers, thread) => texelOf(registers, thread)?.asValue);
    }
    case Op.ImageQuerySize:
    case Op.ImageQuerySizeLod:
    case Op.ImageQueryLevels:
    case Op.ImageQuerySamples:
      return computing(query(program, inst));
    default:
      return samplingStep(program, inst);
  }
}

/** The target of an OpImageWrite. */
export function writtenTexel(program: Program, inst: Inst): PointerReader {
  const { ir } = program;
  const type = ir.typeOf(ir.operand(inst, OpImageWrite.Texel));
  return texelReader(program, inst, type, imageOperandsOf(ir, inst, OpImageWrite.Texel + 1).sample);
}

/** Finds the texel of a storage image that operands 0 and 1 name. Texels hold their values unconverted. */
function texelReader(program: Program, inst: Inst, type: Inst, sample: Inst) {
  const { ir } = program;
  const image = ir.operand(inst, OpImageTexelPointer.Image);
  const pointee = ir.types.pointee(ir.typeOf(image));
  const shape = imageShapeOf(ir, pointee || ir.typeOf(image));
  const axes = shape.dim === Dim.Cube ? 3 : shape.axes + Number(shape.isArrayed);
  const [register, coordinates] = [program.register(image), program.operand(inst, 1)];
  const variableOf = pointee ? pointerReader(program, image) : undefined;
  const sampleRegister = sample ? program.register(sample) : 0;
  const layout = texelLayout(scalarOfType(ir, type), ir.types.lanes(type));
  return (registers: Registers, thread: Thread): Pointer | undefined => {
    const handle = variableOf ? variableOf(registers, thread)?.load() : registers[register];
    const place = [0, 1, 2].map((axis) => (axis < axes ? laneOf(registers[coordinates], axis) : 0));
    const lanes = definedLanes([...place, sampleRegister ? registers[sampleRegister] : 0]);
    if (typeof handle !== "number" || !lanes) return undefined;
    return new Pointer(thread.machine.resources.texels(handle), texelOffset(lanes.map(Number)), layout);
  };
}

function texelLayout(element: Scalar, count: number): Layout {
  return count > 1
    ? { kind: "sequence", size: count * COMPONENT_BYTES, count, stride: COMPONENT_BYTES, element }
    : element;
}

function query(program: Program, inst: Inst): (registers: Registers, thread: Thread) => Value {
  const { ir } = program;
  const [image, type] = [program.operand(inst, 0), scalarOfType(ir, ir.typeOf(inst))];
  const level = ir.op(inst) === Op.ImageQuerySizeLod ? program.operand(inst, 1) : 0;
  const shape = imageShapeOf(ir, ir.typeOf(ir.operand(inst, OpImageQuerySize.Image)));
  const properties = propertiesAsked(ir, inst, shape);
  return (registers, { machine }) => {
    const [handle, shift] = [registers[image], level ? registers[level] : 0];
    if (typeof handle !== "number" || shift === undefined) return undefined;
    const source = machine.resources.sourceOf(handle);
    const measure = (property: number): Lane => {
      const bits = source.hash(-1 - property);
      const isExtent = property < Property.Layers;
      const seeded = isExtent ? 16 + (bits % 49) : property === Property.Samples ? 1 << (bits % 3) : 1 + (bits % 5);
      const size = Number(source.read(property, UINT, seeded));
      return laneFromNumber(isExtent ? Math.max(size >>> Math.min(Number(shift), 31), 1) : size, type);
    };
    return fromLanes(properties.map(measure));
  };
}

function propertiesAsked(ir: ReadonlyIr, inst: Inst, { dim, axes, isArrayed }: ImageShape): number[] {
  if (ir.op(inst) === Op.ImageQueryLevels) return [Property.Levels];
  if (ir.op(inst) === Op.ImageQuerySamples) return [Property.Samples];
  const extents = dim === Dim.Cube ? [0, 0] : [0, 1, 2].slice(0, axes);
  return isArrayed ? [...extents, Property.Layers] : extents;
}
