import { type Inst, NONE } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Capability, Op } from "../../spirv/enums.js";
import { isConstantOp } from "../../spirv/opcodes.js";
import { OpTypeArray, OpTypeMatrix, Repeated } from "../../spirv/operand-names.js";
import { matchLogically } from "../types/logical-match.js";
import { componentOf, isCooperativeMatrix, laneCount, mayEqual } from "../types/shapes.js";
import { isShapedTensor } from "../types/tensor-constants.js";
import { typeText } from "../types/type-text.js";
import type { Operation, OperationTable } from "./signatures.js";
import * as is from "./type-rules.js";
import { RESULT } from "./type-rules.js";

const CODE = "composite/type";
const MAX_INDEXES = 255;
const UNDEFINED_COMPONENT = 0xffffffff;

/** §3.3.12. */
export function addComposites(table: OperationTable<Op>): void {
  const vector = is.declaredBy("a vector", Op.TypeVector, Op.TypeVectorIdEXT);
  const matrix = is.declaredBy("a matrix", Op.TypeMatrix);
  const source = is.all(vector, is.sameComponent(RESULT));
  const transposed = is.typeRule(
    "a matrix with the result's rows as columns, and its columns as rows",
    (type, { ir, result }) =>
      ir.literal(type, OpTypeMatrix.ColumnCount) === ir.types.lanes(ir.operand(result, OpTypeMatrix.ColumnType)) &&
      ir.literal(result, OpTypeMatrix.ColumnCount) === ir.types.lanes(ir.operand(type, OpTypeMatrix.ColumnType)),
  );
  const logicalMatch = is.typeRule(
    "of another type than the result, but one that matches it logically",
    (type, { ir, result }) => type !== result && matchLogically(ir, type, result),
  );
  table.signatures(CODE, [
    [[Op.VectorExtractDynamic], undefined, vector, is.INT],
    [[Op.VectorExtractDynamic], is.componentOfType(0)],
    [[Op.VectorInsertDynamic], vector, is.SAME, is.componentOfType(RESULT), is.INT],
    [[Op.VectorShuffle], vector, source, source],
    [[Op.CompositeInsert], undefined, undefined, is.SAME],
    [[Op.CopyObject], is.typeRule("a value", (type, { ir }) => !ir.types.isVoid(type)), is.SAME],
    [[Op.CopyLogical], undefined, logicalMatch],
    [[Op.Transpose], matrix, is.all(matrix, is.sameComponent(RESULT), transposed)],
  ]);
  table.add([Op.AbortKHR], (operation) => {
    const matches = matchLogically(operation.ir, operation.operand(0), operation.operandType(1));
    return matches || operation.reject(CODE, 1, "of a type that logically matches the message type");
  });
  table.add([Op.VectorShuffle], checkShuffle);
  table.add([Op.CompositeExtract], (operation) => checkIndexedPart(operation, 0, RESULT));
  table.add([Op.CompositeInsert], (operation) => checkIndexedPart(operation, 1, 0));
  table.add([Op.CompositeConstruct], (operation) =>
    vector.accepts(operation.result, operation, NONE)
      ? checkVectorParts(operation)
      : checkConstituents(operation, CODE),
  );
  table.add([Op.CompositeConstructReplicateEXT], (operation) => checkReplicated(operation, CODE));
}

/** How many parts a composite has; undefined if that is not known before specialization or execution. */
function knownPartCount(ir: ReadonlyIr, type: Inst): number | undefined {
  if (ir.op(type) === Op.TypeVectorIdEXT) return laneCount(ir, type);
  return ir.types.partCount(type) || (ir.op(type) === Op.TypeStruct ? 0 : undefined);
}

function isConstructible(ir: ReadonlyIr, type: Inst): boolean {
  return ir.op(type) === Op.TypeStruct || (ir.op(type) !== Op.TypeRuntimeArray && ir.types.partType(type, 0) !== NONE);
}

function hasUnusualLength(ir: ReadonlyIr, type: Inst): boolean {
  if (ir.op(type) !== Op.TypeArray) return ir.op(type) === Op.TypeRuntimeArray;
  return ir.types.width(ir.typeOf(ir.operand(type, OpTypeArray.Length))) !== 32;
}

/** For an instruction or constant that lists each part of its result. */
export function checkConstituents(operation: Operation, code: string): boolean {
  const { v, ir, result, operandCount } = operation;
  // spirv-val takes a constant of an array whose length it cannot read as a 32-bit integer.
  const isWarning = isConstantOp(ir.op(operation.inst)) && hasUnusualLength(ir, result);
  if (!isConstructible(ir, result)) {
    operation.reject(code, RESULT, "a composite", { isWarning });
    if (!isWarning) return false;
  }
  const expected = isCooperativeMatrix(ir, result) ? 1 : knownPartCount(ir, result);
  if (!mayEqual(expected, operandCount)) {
    operation.fault(code, `${typeText(v, result)} takes ${expected} constituents, not ${operandCount}`, { isWarning });
    if (!isWarning) return false;
  }
  for (let i = 0; i < operandCount; i++) {
    const part = ir.types.partType(result, i);
    if (operation.operandType(i) !== part)
      return operation.reject(code, i, `of type ${typeText(v, part)}, as a part of ${typeText(v, result)}`);
  }
  return true;
}

/** SPV_EXT_replicated_composites. */
export function checkReplicated(operation: Operation, code: string): boolean {
  const { ir, result } = operation;
  if (!isConstructible(ir, result) && !isShapedTensor(ir, result)) return operation.reject(code, RESULT, "a composite");
  const parts = ir.op(result) === Op.TypeStruct ? ir.operands(result) : [ir.operand(result, Repeated.Element)];
  const type = operation.operandType(0);
  return parts.every((part) => part === type) || operation.reject(code, 0, "of the type of every part of the result");
}

function checkVectorParts(operation: Operation): boolean {
  const { v, ir, result, operandCount } = operation;
  const component = ir.operand(result, Repeated.Element);
  if (operandCount < 2 && !ir.features.has(Capability.LongVectorEXT) && ir.types.isVector(result))
    return operation.fault(CODE, "a vector needs at least two constituents");
  let total: number | undefined = 0;
  for (let i = 0; i < operandCount; i++) {
    const type = operation.operandType(i);
    const isVector = ir.op(type) === Op.TypeVector || ir.op(type) === ir.op(result);
    if ((isVector ? componentOf(ir, type) : type) !== component) {
      return operation.reject(CODE, i, `a scalar or vector of ${typeText(v, component)}`);
    }
    const lanes = laneCount(ir, type);
    total = total === undefined || lanes === undefined ? undefined : total + lanes;
  }
  if (mayEqual(total, laneCount(ir, result))) return true;
  return operation.fault(
    CODE,
    `the constituents have ${total} components in all, but the result is ${typeText(v, result)}`,
  );
}

/** spirv-val does not check indexes into such a vector, and passes take no part out of one. */
function isSizedById(ir: ReadonlyIr, type: Inst): boolean {
  return ir.op(type) === Op.TypeVectorIdEXT;
}

function checkShuffle(operation: Operation): void {
  const { v, ir, result } = operation;
  const count = operation.operandCount - 2;
  if (!mayEqual(count, laneCount(ir, result))) {
    operation.fault(CODE, `${count} components are selected, but the result is ${typeText(v, result)}`);
  }
  const unknown = Number.POSITIVE_INFINITY;
  const available =
    (laneCount(ir, operation.operandType(0)) ?? unknown) + (laneCount(ir, operation.operandType(1)) ?? unknown);
  const isWarning = isSizedById(ir, operation.operandType(0)) || isSizedById(ir, operation.operandType(1));
  for (let i = 0; i < count; i++) {
    const component = operation.literal(2 + i);
    if (component < available || component === UNDEFINED_COMPONENT) continue;
    operation.fault("composite/index", `component ${component} is out of bounds: the two vectors have ${available}`, {
      isWarning,
    });
  }
}

/** The indexes follow the composite, and lead to a part that has the type at `partPlace`. */
function checkIndexedPart(operation: Operation, compositePlace: number, partPlace: number): boolean {
  const { v, ir, operandCount } = operation;
  const indexes = operandCount - compositePlace - 1;
  if (indexes < 1 || indexes > MAX_INDEXES) {
    return operation.fault("composite/index", `there must be 1 to ${MAX_INDEXES} indexes, not ${indexes}`);
  }
  let type = operation.operandType(compositePlace);
  for (let i = compositePlace + 1; i < operandCount; i++) {
    const index = operation.literal(i);
    const part = ir.types.partType(type, index);
    if (!part || index >= (knownPartCount(ir, type) ?? Number.POSITIVE_INFINITY)) {
      const isWarning = isSizedById(ir, type);
      operation.fault("composite/index", `${typeText(v, type)} has no part with the index ${index}`, { isWarning });
      if (!isWarning) return false;
    }
    type = part;
  }
  const actual = partPlace === RESULT ? operation.result : operation.operandType(partPlace);
  return actual === type || operation.reject(CODE, partPlace, `of the indexed part's type, ${typeText(v, type)}`);
}
