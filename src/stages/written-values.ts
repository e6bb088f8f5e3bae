import { postDominatorsOf } from "../analysis/dominators.js";
import { entryPoints } from "../ir/entry-points.js";
import { type Inst, NONE } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { ExecutionModel, Op } from "../spirv/enums.js";
import {
  OpCompositeExtract,
  OpCompositeInsert,
  OpCopyObject,
  OpStore,
  OpVariable,
  OpVectorShuffle,
} from "../spirv/operand-names.js";
import type { Access, Side } from "./side.js";
import { allLanes, lanesIn, type Part } from "./varyings.js";

/** What is known about one component of an output. */
export interface Written {
  /** Its bits, if it is always the same constant. */
  readonly bits: bigint | undefined;
  /** Equal for components that always leave the stage with the same value. */
  readonly history: string;
}

/** A scalar, by the constant's bits or by the value and the indices that hold it. Undefined for an undefined one. */
type Origin = bigint | string | undefined;

interface Write {
  readonly origin: Origin;
  /** Equal for stores to one vertex between which no output can be seen. */
  readonly moment: string;
  readonly isCertain: boolean;
}

/** Outputs can be seen at these, by the next stage or by other invocations. */
const MOMENT_ENDS = new Set([Op.EmitVertex, Op.EmitStreamVertex, Op.ControlBarrier, Op.FunctionCall]);

/** For each leaf of the outputs, what each component is given. Nothing is known of one that is missing. */
export function writtenValues(producer: Side): Map<Part, (Written | undefined)[]> {
  const writes = writesOf(producer);
  const { model } = producer.stage;
  // Elsewhere a store per vertex is in a loop, or in one of many invocations.
  const writesOnce = model === ExecutionModel.Vertex || model === ExecutionModel.TessellationEvaluation;
  const summarize = (all: readonly Write[]): Written | undefined => {
    if (all.length === 0 || all.some(({ origin }) => origin === undefined)) return undefined;
    const [{ origin }] = all;
    const isConstant = typeof origin === "bigint" && all.every((each) => each.origin === origin);
    // Where no store runs the value is undefined, but shipped shaders count on the zero that drivers give.
    const isAlways = !writesOnce || origin === 0n || all.some(({ isCertain }) => isCertain);
    const history = all.map((each) => `${each.moment}=${each.origin}`).join(" ");
    return { bits: isConstant && isAlways ? origin : undefined, history };
  };
  return new Map([...writes].map(([leaf, lanes]) => [leaf, lanes.map(summarize)]));
}

/** In the order of the code. */
function writesOf(producer: Side): Map<Part, Write[][]> {
  const { ir, ports, stage } = producer;
  const writes = new Map(producer.leaves.map((leaf) => [leaf, lanesIn(allLanes(ir, leaf)).map((): Write[] => [])]));
  const note = (part: Part, value: Inst, only: number | undefined, when: Omit<Write, "origin">): void => {
    for (const leaf of part.leaves) {
      const path = leaf.path.slice(part.path.length);
      for (const [lane, all] of writes.get(leaf)?.entries() ?? []) {
        if (only !== undefined && lane !== only) continue;
        const isScalar = only !== undefined || !ir.types.isVector(leaf.type);
        all.push({ ...when, origin: value ? originOf(ir, value, isScalar ? path : [...path, lane]) : undefined });
      }
    }
  };
  const stores = new Map<Inst, Access & { isKnown: boolean }>();
  for (const { variable, root, vertices, accesses, isOpaque } of ports) {
    if (!isOpaque && ir.operandCount(variable) > OpVariable.Initializer) {
      note(root, ir.operand(variable, OpVariable.Initializer), undefined, { moment: "start", isCertain: true });
    }
    for (const access of accesses.filter(({ inst }) => ir.op(inst) === Op.Store)) {
      stores.set(access.inst, { ...access, isKnown: !access.isPinned && (!vertices || access.vertex !== NONE) });
    }
  }
  const main = entryPoints(ir).find(({ model }) => model === stage.model)?.fn;
  for (const block of ir.bodies().flatMap((fn) => ir.blocks(fn))) {
    const fn = ir.functionOf(block);
    let start: Inst = block;
    for (const inst of ir.children(block)) {
      if (MOMENT_ENDS.has(ir.op(inst))) start = inst;
      const store = stores.get(inst);
      if (!store) continue;
      const isCertain = fn === main && postDominatorsOf(ir, fn).dominates(block, ir.entryBlock(fn));
      const value = store.isKnown ? ir.operand(inst, OpStore.Object) : NONE;
      note(store.part, value, store.lane, { moment: `${start}/${store.vertex}`, isCertain });
    }
  }
  return writes;
}

/** Follows the scalar at some indices of a value back through the instructions that only move it. */
function originOf(ir: ReadonlyIr, whole: Inst, indices: readonly number[]): Origin {
  let [value, path] = [whole, indices];
  for (let step = stepBack(ir, value, path); step; step = stepBack(ir, value, path)) [value, path] = step;
  if (!value || ir.op(value) === Op.Undef) return undefined;
  if (ir.op(value) === Op.ConstantNull) return 0n;
  return ir.constants.bits(value) ?? `%${[value, ...path].join(".")}`;
}

function stepBack(ir: ReadonlyIr, value: Inst, path: readonly number[]): [Inst, readonly number[]] | undefined {
  switch (ir.op(value)) {
    case Op.CopyObject:
      return [ir.operand(value, OpCopyObject.Operand), path];
    case Op.CompositeExtract:
      return [
        ir.operand(value, OpCompositeExtract.Composite),
        [...ir.operands(value, OpCompositeExtract.Indexes), ...path],
      ];
    case Op.CompositeInsert: {
      const place = ir.operands(value, OpCompositeInsert.Indexes);
      return place.every((index, depth) => index === path[depth])
        ? [ir.operand(value, OpCompositeInsert.Object), path.slice(place.length)]
        : [ir.operand(value, OpCompositeInsert.Composite), path];
    }
    case Op.VectorShuffle:
      return laneAmong(
        ir,
        ir.operands(value).slice(0, OpVectorShuffle.Components),
        ir.literal(value, OpVectorShuffle.Components + path[0]),
      );
    case Op.CompositeConstruct:
    case Op.ConstantComposite: {
      const type = ir.typeOf(value);
      if (ir.types.isVector(type)) return laneAmong(ir, ir.operands(value), path[0]);
      return ir.types.partCount(type) === ir.operandCount(value)
        ? [ir.operand(value, path[0]), path.slice(1)]
        : undefined;
    }
    default:
      return undefined;
  }
}

/** One component of some scalars and vectors laid end to end; NONE beyond their end. */
function laneAmong(ir: ReadonlyIr, values: readonly Inst[], wanted: number): [Inst, number[]] {
  let lane = wanted;
  for (const value of values) {
    const type = ir.typeOf(value);
    if (lane < ir.types.lanes(type)) return [value, ir.types.isVector(type) ? [lane] : []];
    lane -= ir.types.lanes(type);
  }
  return [NONE, []];
}
