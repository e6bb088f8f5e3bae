import { fromLanes } from "../../eval/kernel.js";
import { type Lane, laneOf, partOf, type Value } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import { Dim, Op } from "../../spirv/enums.js";
import { OpImageSampleDrefImplicitLod, OpImageSampleImplicitLod, OpTypeArray } from "../../spirv/operand-names.js";
import { hashStep, scramble } from "../../spirv/random.js";
import { fractionOf } from "../inputs.js";
import type { Scalar } from "../layout.js";
import { laneFromNumber, numberOf, scalarOfType } from "../numbers.js";
import type { Program, Registers } from "../program.js";
import type { Step } from "../thread.js";
import { GRADIENT_ROLE, imageOperandsOf, imageShapeOf, LAST_OPERAND_ROLE } from "./image-operands.js";

/** One operand of a lookup: how many of its scalars count, and which weights they get. */
interface Term {
  readonly register: number;
  readonly type: Scalar;
  readonly role: number;
  readonly limit: number;
  /** Only its direction counts, as for the coordinate of a cube map without explicit gradients. */
  isDirection?: boolean;
}

const COORDINATE_ROLE = 0;
/** The depth reference, or the component to gather. */
const THIRD_OPERAND_ROLE = LAST_OPERAND_ROLE + 1;
const SPARSE_DISTANCE = Op.ImageSparseSampleImplicitLod - Op.ImageSampleImplicitLod;
const INTEGER_TEXEL_BOUND = 16;

const PROJECTIVE = new Set([
  Op.ImageSampleProjImplicitLod,
  Op.ImageSampleProjExplicitLod,
  Op.ImageSampleProjDrefImplicitLod,
  Op.ImageSampleProjDrefExplicitLod,
]);
const WITH_THIRD_OPERAND = new Set([
  Op.ImageSampleDrefImplicitLod,
  Op.ImageSampleDrefExplicitLod,
  Op.ImageSampleProjDrefImplicitLod,
  Op.ImageSampleProjDrefExplicitLod,
  Op.ImageGather,
  Op.ImageDrefGather,
]);

/**
 * A lookup in a sampled image: a sine of a weighted sum of every operand, with a phase from the image, the sampler
 * and the opcode. It is smooth, so a rounding in a coordinate stays small; and a zero offset is the same as none.
 */
export function samplingStep(program: Program, inst: Inst): Step | undefined {
  const { ir } = program;
  const isSparse = ir.op(inst) >= Op.ImageSparseSampleImplicitLod && ir.op(inst) <= Op.ImageSparseDrefGather;
  const op: Op = isSparse ? ir.op(inst) - SPARSE_DISTANCE : ir.op(inst);
  if ((op < Op.ImageSampleImplicitLod || op > Op.ImageDrefGather) && op !== Op.ImageQueryLod) return undefined;
  const texelType = isSparse ? ir.types.partType(ir.typeOf(inst), 1) : ir.typeOf(inst);
  const [type, lanes] = [scalarOfType(ir, texelType), ir.types.lanes(texelType)];
  const [result, image, terms] = [program.register(inst), program.operand(inst, 0), termsOf(program, inst, op)];
  return (registers, { machine: { resources } }) => {
    const [picture, sampler] = [partOf(registers[image], 0), partOf(registers[image], 1)];
    const position = weightedSum(terms, registers);
    registers[result] = undefined;
    if (typeof picture !== "number" || typeof sampler !== "number" || !Number.isFinite(position)) return;
    const key = hashStep(resources.sourceOf(picture).hash(op), resources.sourceOf(sampler).hash(0));
    const texel: Lane[] = [];
    for (let i = 0; i < lanes; i++) {
      const level = 0.5 + 0.5 * Math.sin(position * (1 + i / 8) + 2 * Math.PI * fractionOf(scramble(key + i)));
      texel.push(laneFromNumber(type.form === "float" ? level : level * INTEGER_TEXEL_BOUND, type));
    }
    registers[result] = isSparse ? [Number(key % 4 !== 0), fromLanes(texel)] : fromLanes(texel);
  };
}

function termsOf(program: Program, inst: Inst, op: Op): Term[] {
  const { ir } = program;
  const term = (value: Inst, role: number, limit = Infinity): Term => {
    const type = ir.typeOf(value);
    const numeric = ir.op(type) === Op.TypeArray ? ir.operand(type, OpTypeArray.ElementType) : type;
    return { register: program.register(value), type: scalarOfType(ir, numeric), role, limit };
  };
  const { dim, axes, isArrayed } = imageShapeOf(ir, ir.typeOf(ir.operand(inst, OpImageSampleImplicitLod.SampledImage)));
  // A coordinate vector may be longer than needed, and the rest of it is not read.
  const used = axes + Number((isArrayed && op !== Op.ImageQueryLod) || PROJECTIVE.has(op));
  const terms = [term(ir.operand(inst, OpImageSampleImplicitLod.Coordinate), COORDINATE_ROLE, used)];
  if (WITH_THIRD_OPERAND.has(op))
    terms.push(term(ir.operand(inst, OpImageSampleDrefImplicitLod.Dref), THIRD_OPERAND_ROLE));
  for (const { role, value } of imageOperandsOf(ir, inst, terms.length + 1).all) terms.push(term(value, role));
  terms[0].isDirection = dim === Dim.Cube && !isArrayed && !terms.some(({ role }) => role === GRADIENT_ROLE);
  return terms;
}

/** NaN if an operand is undefined. */
function weightedSum(terms: readonly Term[], registers: Registers): number {
  let sum = 0;
  for (const { register, type, role, limit, isDirection } of terms) {
    const value = registers[register];
    sum += weigh(value, type, scramble(role + 1), limit) / (isDirection ? lengthOf(value, type, limit) : 1);
  }
  return sum;
}

function lengthOf(vector: Value, type: Scalar, limit: number): number {
  const lanes = Array.from({ length: limit }, (_, index) => laneOf(vector, index));
  return Math.hypot(...lanes.map((lane) => (lane === undefined ? Number.NaN : numberOf(lane, type))));
}

function weigh(value: Value, type: Scalar, key: number, limit: number): number {
  if (value === undefined) return Number.NaN;
  if (typeof value !== "object") return (1 + 2 * fractionOf(key)) * numberOf(value, type);
  let sum = 0;
  for (let i = 0; i < value.length && i < limit; i++)
    sum += weigh(value[i], type, i ? scramble(key + i) : key, Infinity);
  return sum;
}
