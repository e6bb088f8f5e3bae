import type { Inst } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { Op } from "../spirv/enums.js";
import type { Apply } from "./kernel.js";
import { isModestType, laneOf, partOf, type Value } from "./value.js";

/** The operations that only move parts about. They never look into a part, so they work on any type. */
export function compositeOperation(
  ir: ReadonlyIr,
  op: Op,
  type: Inst,
  operandTypes: readonly Inst[],
  literals: readonly number[],
): Apply | undefined {
  const { types } = ir;
  const count = types.partCount(type);
  switch (op) {
    case Op.CopyObject:
    case Op.CopyLogical:
    case Op.ExpectKHR:
      return (values) => values[0];
    case Op.Select:
      if (!types.isVector(operandTypes[0])) return ([condition, a, b]) => select(condition, a, b);
      return ([condition, a, b]) => build(count, (i) => select(partOf(condition, i), partOf(a, i), partOf(b, i)));
    case Op.CompositeConstruct:
      if (types.isVector(type)) return concatenation(operandTypes.map((each) => types.lanes(each)));
      return count === operandTypes.length ? (values) => values.slice(0, count) : undefined;
    case Op.CompositeConstructReplicateEXT:
      return count > 0 && isModestType(ir, type) ? ([part]) => build(count, () => part) : undefined;
    case Op.CompositeExtract:
      return literals.length === 1 ? (values) => partOf(values[0], literals[0]) : ([x]) => literals.reduce(partOf, x);
    case Op.CompositeInsert:
      return isModestType(ir, type) ? insertion(ir, type, literals) : undefined;
    case Op.VectorShuffle: {
      const split = types.lanes(operandTypes[0]);
      // The literal for "no source" lies beyond the second vector, where parts are undefined.
      return ([a, b]) => literals.map((from) => (from < split ? partOf(a, from) : partOf(b, from - split)));
    }
    case Op.VectorExtractDynamic:
      return ([vector, index]) => (index === undefined ? undefined : partOf(vector, Number(index)));
    case Op.VectorInsertDynamic:
      return ([vector, part, index]) =>
        Number(index) < count ? build(count, (i) => (i === Number(index) ? part : partOf(vector, i))) : undefined;
    case Op.Transpose: {
      const rows = types.partCount(operandTypes[0]);
      return ([matrix]) => build(count, (column) => build(rows, (row) => partOf(partOf(matrix, row), column)));
    }
    default:
      return undefined;
  }
}

/** Whether an opcode passes its operands' bits on as they are, so that no rounding or flushing applies to it. */
export function onlyMovesBits(op: Op): boolean {
  if (op >= Op.VectorExtractDynamic && op <= Op.Transpose) return true;
  return op === Op.Select || op === Op.Bitcast || op === Op.CopyLogical || op === Op.CompositeConstructReplicateEXT;
}

function select(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  if (condition === undefined) return whenTrue === whenFalse ? whenTrue : undefined;
  return condition ? whenTrue : whenFalse;
}

function build(count: number, partAt: (index: number) => Value): Value[] {
  const parts: Value[] = [];
  for (let i = 0; i < count; i++) parts.push(partAt(i));
  return parts;
}

function concatenation(laneCounts: readonly number[]): Apply {
  return (values) => {
    const lanes: Value[] = [];
    for (let i = 0; i < laneCounts.length; i++)
      for (let j = 0; j < laneCounts[i]; j++) lanes.push(laneOf(values[i], j));
    return lanes;
  };
}

function insertion(ir: ReadonlyIr, type: Inst, path: readonly number[]): Apply {
  const counts: number[] = [];
  let inner = type;
  for (const index of path) {
    counts.push(ir.types.partCount(inner));
    inner = ir.types.partType(inner, index);
  }
  const insertAt = (depth: number, whole: Value, part: Value): Value => {
    if (depth === path.length) return part;
    const parts = typeof whole === "object" ? whole.slice() : build(counts[depth], () => undefined);
    parts[path[depth]] = insertAt(depth + 1, parts[path[depth]], part);
    return parts;
  };
  return (values) => insertAt(0, values[1], values[0]);
}
