import type { Lane } from "../eval/value.js";
import { BuiltIn, ExecutionModel } from "../spirv/enums.js";
import { fractionOf, type Inputs } from "./inputs.js";
import type { Slot } from "./interface.js";
import { laneFromNumber, numberOf } from "./numbers.js";
import { SUBGROUP_SIZE } from "./thread.js";

/** A group of invocations that run together: a workgroup, a quad, a patch or a primitive. */
export interface Group {
  readonly size: readonly number[];
  readonly id: readonly number[];
  /** The size of the dispatch. */
  readonly count: readonly number[];
  readonly model: ExecutionModel;
}

export const QUAD_SIZE = 4;
/** The built-ins that one draw gives to all its primitives. */
const PER_DRAW = new Set([
  BuiltIn.BaseVertex,
  BuiltIn.BaseInstance,
  BuiltIn.DrawIndex,
  BuiltIn.ViewIndex,
  BuiltIn.DeviceIndex,
]);
const PATCH_VERTICES = 3;
/** The most that an interpolated input changes from one fragment to the next. */
const MAX_GRADIENT = 1 / 64;

/** What one invocation reads from an input. */
export function inputLane(inputs: Inputs, slot: Slot, group: Group, index: number): Lane {
  const { builtIn, component, type } = slot;
  const fixed = builtIn === undefined ? undefined : fixedBuiltIn(builtIn, component, group, index);
  if (fixed !== undefined) return laneFromNumber(fixed, type);

  const isQuad = group.model === ExecutionModel.Fragment;
  const isVertex = group.model === ExecutionModel.Vertex || group.model === ExecutionModel.TessellationEvaluation;
  const primitive = isQuad ? Math.floor(index / QUAD_SIZE) : isVertex ? index : 0;
  const isShared = primitive === 0 || (builtIn !== undefined && PER_DRAW.has(builtIn));
  const source = inputs.source(isShared ? slot.name : `${slot.name} of primitive ${primitive}`);
  const isPixel = builtIn === BuiltIn.FragCoord && component < 2;
  const bits = source.gene(component);
  const usual = isPixel ? 2 * (bits % 2 ** (inputs.seed % 6)) + 0.5 : usualBuiltIn(builtIn, bits);
  const lane = source.read(component, type, usual === undefined ? undefined : laneFromNumber(usual, type));
  if (!isQuad || index % QUAD_SIZE === 0 || type.form !== "float" || slot.isFlat) return lane;
  const slope = (axis: number): number =>
    isPixel ? Number(axis === component) : fractionOf(source.hash(-1 - 2 * component - axis)) * MAX_GRADIENT;
  return laneFromNumber(numberOf(lane, type) + (index & 1) * slope(0) + ((index >> 1) & 1) * slope(1), type);
}

/** A seeded value, for the built-ins that have a narrow range. */
function usualBuiltIn(builtIn: BuiltIn | undefined, bits: number): number | undefined {
  switch (builtIn) {
    case BuiltIn.FragCoord:
    case BuiltIn.PointCoord:
    case BuiltIn.SamplePosition:
    case BuiltIn.TessCoord:
      return fractionOf(bits);
    case BuiltIn.PatchVertices:
      return PATCH_VERTICES;
    default:
      return undefined;
  }
}

/** The built-ins that follow from an invocation's place in its group. */
function fixedBuiltIn(builtIn: BuiltIn, axis: number, { size, id, count }: Group, index: number): number | undefined {
  const local = Math.floor(index / size.slice(0, axis).reduce((a, b) => a * b, 1)) % size[axis];
  const bit = 1 << (index % SUBGROUP_SIZE);
  const mask = (bits: number): number => (axis === 0 ? bits & ((1 << SUBGROUP_SIZE) - 1) : 0);
  switch (builtIn) {
    case BuiltIn.NumWorkgroups:
      return count[axis];
    case BuiltIn.WorkgroupSize:
      return size[axis];
    case BuiltIn.WorkgroupId:
      return id[axis];
    case BuiltIn.LocalInvocationId:
      return local;
    case BuiltIn.GlobalInvocationId:
      return id[axis] * size[axis] + local;
    case BuiltIn.LocalInvocationIndex:
    case BuiltIn.InvocationId:
      return index;
    case BuiltIn.HelperInvocation:
      return 0;
    case BuiltIn.SubgroupSize:
      return SUBGROUP_SIZE;
    case BuiltIn.NumSubgroups:
      return Math.ceil((size[0] * size[1] * size[2]) / SUBGROUP_SIZE);
    case BuiltIn.SubgroupId:
      return Math.floor(index / SUBGROUP_SIZE);
    case BuiltIn.SubgroupLocalInvocationId:
      return index % SUBGROUP_SIZE;
    case BuiltIn.SubgroupEqMask:
      return mask(bit);
    case BuiltIn.SubgroupGeMask:
      return mask(-bit);
    case BuiltIn.SubgroupGtMask:
      return mask(-2 * bit);
    case BuiltIn.SubgroupLeMask:
      return mask(2 * bit - 1);
    case BuiltIn.SubgroupLtMask:
      return mask(bit - 1);
    default:
      return undefined;
  }
}
