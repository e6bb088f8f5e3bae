import { type Inst, NONE } from "../../ir/handles.js";
import {
  Capability,
  CooperativeMatrixLayout,
  CooperativeMatrixReduce,
  ExecutionMode,
  Op,
  Scope,
  StorageClass,
  TensorAddressingOperands,
  CooperativeMatrixUse as Use,
} from "../../spirv/enums.js";
import {
  MemoryOp,
  OpCapability,
  OpCooperativeMatrixLengthKHR,
  OpCooperativeMatrixLoadTensorNV,
  OpCooperativeMatrixPerElementOpEXT,
  OpCooperativeMatrixReduceEXT,
  OpTypeArray,
  OpTypeTensorLayoutNV,
  Unary,
} from "../../spirv/operand-names.js";
import type { RegisterRule, RuleFamily, Validation } from "../context.js";
import { operandType, optionalId, standalone } from "../environment/run.js";
import { requireCapability } from "../features/availability.js";
import { accessedPointer } from "../memory/accesses.js";
import { afterMemoryOperands, checkMemoryOperands, Direction } from "../memory/memory-operands.js";
import { expectOperand, expectResult, fits, signature } from "../operations/expect.js";
import type { Signature } from "../operations/signatures.js";
import * as is from "../operations/type-rules.js";
import { entriesOf, entryName, findMode } from "../stages/stages.js";
import { componentOf, laneCount, mayEqual, Shape, shapeOf } from "../types/shapes.js";
import { functionTypeOf } from "../types/type-facts.js";
import { Field, field, isAllowedChangeOfUse, isTransposing, keepsSize } from "./matrix-uses.js";

const MATRIX = is.ofType(Op.TypeCooperativeMatrixKHR);
const MATRIX_NV = is.ofType(Op.TypeCooperativeMatrixNV);
const ELEMENT_POINTER = is.pointerTo(is.NUMBERS);
export const SHARED_POINTER = is.pointerInto(
  StorageClass.Workgroup,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
);

/** SPV_KHR_cooperative_matrix, SPV_NV_cooperative_matrix, and the extensions that build on them. */
export const cooperativeMatrixRules: RuleFamily = {
  instructions(on) {
    on(Op.Capability, (v, inst) => {
      if (
        v.ir.literal(inst, OpCapability.Capability) !== Capability.CooperativeMatrixKHR ||
        !v.ir.features.isStructured
      )
        return;
      requireCapability(v, inst, "a shader with CooperativeMatrixKHR", Capability.VulkanMemoryModel);
    });
  },
  rareInstructions(on) {
    const size = is.constant(is.INT);
    on(
      [Op.TypeCooperativeMatrixKHR, Op.TypeCooperativeMatrixNV],
      signature(undefined, undefined, size, size, size, size),
    );
    on([Op.TypeCooperativeMatrixKHR, Op.TypeCooperativeMatrixNV], checkType);
    on(Op.CooperativeMatrixLengthKHR, (v, inst) => checkLength(v, inst, MATRIX));
    on(Op.CooperativeMatrixLengthNV, (v, inst) => checkLength(v, inst, MATRIX_NV));
    on(Op.CooperativeMatrixMulAddKHR, (v, inst) => checkMultiplyAdd(v, inst, MATRIX));
    on(Op.CooperativeMatrixMulAddNV, (v, inst) => checkMultiplyAdd(v, inst, MATRIX_NV));
    on([Op.CooperativeMatrixConvertUseEXT, Op.CooperativeMatrixTransposeNV], checkConversion);
    on(Op.CooperativeMatrixReduceEXT, checkReduction);
    on(Op.CooperativeMatrixPerElementOpEXT, checkPerElement);
    on(Op.CooperativeMatrixGetCoordinateEXT, signature(is.vector(Shape.Int, 2, 32), MATRIX, is.INT32));
    memoryRules(on);
  },
};

function memoryRules(on: RegisterRule): void {
  const layout = is.ofType(Op.TypeTensorLayoutNV);
  const access = (op: Op, maskIndex: number, ...rules: Signature): void => {
    on(op, signature(...rules));
    on(op, (v, inst) => checkAccess(v, inst, maskIndex));
  };
  access(Op.CooperativeMatrixLoadKHR, 3, MATRIX, ELEMENT_POINTER, is.constant(is.INT), is.INT);
  access(Op.CooperativeMatrixStoreKHR, 4, undefined, ELEMENT_POINTER, MATRIX, is.constant(is.INT), is.INT);
  access(Op.CooperativeMatrixLoadNV, 3, MATRIX_NV, ELEMENT_POINTER, is.INT, is.constant(is.BOOL));
  access(Op.CooperativeMatrixStoreNV, 4, undefined, ELEMENT_POINTER, MATRIX_NV, is.INT, is.constant(is.BOOL));
  access(Op.CooperativeMatrixLoadTensorNV, 3, MATRIX, undefined, undefined, layout);
  access(Op.CooperativeMatrixStoreTensorNV, 3, undefined, undefined, MATRIX, layout);
  on(Op.CooperativeMatrixLoadKHR, (v, inst) => checkStrideIsGiven(v, inst, 1));
  on(Op.CooperativeMatrixStoreKHR, (v, inst) => checkStrideIsGiven(v, inst, 2));
  on([Op.CooperativeMatrixLoadTensorNV, Op.CooperativeMatrixStoreTensorNV], checkTensorAddressing);
}

function checkType(v: Validation, type: Inst): void {
  const { ir } = v;
  const component = ir.operand(type, Field.Component);
  if (!fits(v, component, is.NUMBER)) {
    v.fault(type, "cooperative/type", `a cooperative matrix holds integers or floats, not ${v.name(component)}`);
  }
  const shape = shapeOf(ir, component);
  if (shape & (Shape.BFloat16 | Shape.Float8)) {
    const needed =
      shape & Shape.Float8 ? Capability.Float8CooperativeMatrixEXT : Capability.BFloat16CooperativeMatrixKHR;
    requireCapability(v, type, `a cooperative matrix of ${v.name(component)}`, needed);
  }
  const scope = field(v, type, Field.Scope);
  if (scope !== undefined && scope !== Scope.Subgroup && scope !== Scope.Workgroup) {
    v.fault(
      type,
      "cooperative/type",
      "the scope of a cooperative matrix is Subgroup or Workgroup",
      standalone(v, "Scope-12243"),
    );
  }
  if (scope !== Scope.Workgroup || ir.op(type) !== Op.TypeCooperativeMatrixKHR) return;
  const unsized = entriesOf(v).find(
    (entry) => !findMode(v, entry, ExecutionMode.LocalSize) && !findMode(v, entry, ExecutionMode.LocalSizeId),
  );
  if (unsized) {
    v.fault(
      type,
      "cooperative/type",
      `a Workgroup matrix needs ${entryName(v, unsized)} to declare LocalSize or LocalSizeId`,
    );
  }
}

function checkLength(v: Validation, inst: Inst, matrix: is.TypeRule): void {
  const type = v.ir.operand(inst, OpCooperativeMatrixLengthKHR.Type);
  expectResult(v, inst, is.UINT32);
  if (!fits(v, type, matrix)) v.fault(inst, "operand/type", `the type ${v.name(type)} must be ${matrix.text}`);
}

function checkAccess(v: Validation, inst: Inst, maskIndex: number): void {
  const { ir } = v;
  const isLimited =
    v.isVulkan || (ir.op(inst) !== Op.CooperativeMatrixLoadKHR && ir.op(inst) !== Op.CooperativeMatrixStoreKHR);
  if (isLimited) expectOperand(v, inst, MemoryOp.Pointer, SHARED_POINTER, standalone(v, "Pointer-08973"));
  const pointer =
    ir.types.isPointer(operandType(ir, inst, MemoryOp.Pointer)) && accessedPointer(v, inst, MemoryOp.Pointer);
  if (!pointer || maskIndex >= ir.operandCount(inst)) return;
  checkMemoryOperands(v, inst, maskIndex, pointer, ir.typeOf(inst) ? Direction.Read : Direction.Write);
}

function checkStrideIsGiven(v: Validation, inst: Inst, layoutIndex: number): void {
  const layout = v.ir.constants.index(v.ir.operand(inst, layoutIndex));
  if (
    layout === undefined ||
    layout > CooperativeMatrixLayout.ColumnMajorKHR ||
    optionalId(v.ir, inst, layoutIndex + 1)
  )
    return;
  v.fault(inst, "cooperative/stride", "a row-major or column-major layout needs a stride");
}

function checkTensorAddressing(v: Validation, inst: Inst): void {
  const { ir } = v;
  const isLoad = ir.op(inst) === Op.CooperativeMatrixLoadTensorNV;
  if (isLoad) expectOperand(v, inst, OpCooperativeMatrixLoadTensorNV.Object, is.SAME);
  const at = afterMemoryOperands(ir, inst, 3);
  const mask = ir.literal(inst, at);
  const hasView = (mask & TensorAddressingOperands.TensorView) !== 0;
  if (hasView) expectOperand(v, inst, at + 1, is.ofType(Op.TypeTensorViewNV));
  const element = optionalId(ir, ir.typeOf(inst), Field.Component);
  const decodesOne = (mask & TensorAddressingOperands.DecodeFunc) !== 0;
  const first = at + (hasView ? 2 : 1);
  const inputs = "from a physical pointer and two arrays with a coordinate for each dimension";
  if (decodesOne && !(isLoad && decodedType(v, inst, first) === element)) {
    v.fault(inst, "cooperative/function", `DecodeFunc is for loads: it makes one component ${inputs}`);
  }
  if (!(mask & TensorAddressingOperands.DecodeVectorFunc)) return;
  const vector = decodesOne ? decodedType(v, inst, first + 1) : NONE;
  if (vector && componentOf(ir, vector) === element && [2, 4, 8, undefined].includes(laneCount(ir, vector))) return;
  v.fault(inst, "cooperative/function", `DecodeVectorFunc needs DecodeFunc, and makes 2, 4 or 8 components ${inputs}`);
}

/** What the function at `index` returns; NONE if it does not have the parameters of a decoder. */
function decodedType(v: Validation, load: Inst, index: number): Inst {
  const { ir } = v;
  const [result, pointer, ...coordinates] = functionTypeOf(ir, ir.operand(load, index));
  const dimensions = ir.constants.index(
    optionalId(ir, operandType(ir, load, OpCooperativeMatrixLoadTensorNV.TensorLayout), OpTypeTensorLayoutNV.Dim),
  );
  const isCoordinate = (type: Inst): boolean =>
    ir.op(type) === Op.TypeArray && mayEqual(ir.constants.index(ir.operand(type, OpTypeArray.Length)), dimensions);
  if (coordinates.length < 2 || !coordinates.slice(0, 2).every(isCoordinate)) return NONE;
  return ir.types.storageClass(pointer) === StorageClass.PhysicalStorageBuffer ? result : NONE;
}

function checkMultiplyAdd(v: Validation, inst: Inst, matrix: is.TypeRule): void {
  const { ir } = v;
  if (!expectResult(v, inst, matrix) || ![0, 1, 2].every((index) => expectOperand(v, inst, index, matrix))) return;
  const [a, b, c] = [0, 1, 2].map((index) => operandType(ir, inst, index));
  const result = ir.typeOf(inst);
  const agree = (what: string, ...places: (readonly [Inst, Field])[]): void => {
    const values = new Set(places.flatMap(([type, index]) => field(v, type, index) ?? []));
    if (values.size > 1)
      v.fault(inst, "cooperative/size", `the matrices disagree on ${what}: ${[...values].join(" and ")}`);
  };
  agree("the scope", [a, Field.Scope], [b, Field.Scope], [c, Field.Scope], [result, Field.Scope]);
  agree("M", [a, Field.Rows], [c, Field.Rows], [result, Field.Rows]);
  agree("N", [b, Field.Columns], [c, Field.Columns], [result, Field.Columns]);
  agree("K", [a, Field.Columns], [b, Field.Rows]);
  const uses = [Use.MatrixAKHR, Use.MatrixBKHR, Use.MatrixAccumulatorKHR];
  if ([a, b, c].some((type, index) => !mayEqual(field(v, type, Field.Use), uses[index]))) {
    v.fault(inst, "cooperative/use", "the operands must have the uses A, B and Accumulator");
  }
}

function checkConversion(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (!expectResult(v, inst, MATRIX) || !expectOperand(v, inst, Unary.Operand, MATRIX)) return;
  const [to, from] = [ir.typeOf(inst), operandType(ir, inst, Unary.Operand)];
  const transposes = isTransposing(ir, inst);
  const isNvTranspose = ir.op(inst) === Op.CooperativeMatrixTransposeNV;
  if (!keepsSize(ir, inst, from)) {
    const size = transposes ? "swapped size" : "size";
    v.fault(inst, "cooperative/size", `the result must have the scope and the ${size} of the operand`);
  } else if (
    !isNvTranspose &&
    !differAtMostInSign(v, ir.operand(to, Field.Component), ir.operand(from, Field.Component))
  ) {
    v.fault(inst, "cooperative/type", "apart from signedness, the result must have the component type of the operand");
  }
  if (!isAllowedChangeOfUse(ir, inst, from) || (isNvTranspose && !mayEqual(field(v, to, Field.Use), Use.MatrixBKHR))) {
    const back = transposes ? "" : ", or back with CooperativeMatrixConversionsEXT";
    const message = `this turns an Accumulator matrix into ${isNvTranspose ? "a B" : "an A or B"} matrix${back}`;
    v.fault(inst, "cooperative/use", message);
  }
}

function differAtMostInSign({ ir: { types } }: Validation, a: Inst, b: Inst): boolean {
  return a === b || (types.isInt(a) && types.isInt(b) && types.width(a) === types.width(b));
}

function checkReduction(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (!expectResult(v, inst, MATRIX) || !expectOperand(v, inst, OpCooperativeMatrixReduceEXT.Matrix, MATRIX)) return;
  const [to, from] = [ir.typeOf(inst), operandType(ir, inst, OpCooperativeMatrixReduceEXT.Matrix)];
  const component = ir.operand(from, Field.Component);
  const mask = ir.literal(inst, OpCooperativeMatrixReduceEXT.Reduce);
  const isBlockwise = (mask & CooperativeMatrixReduce.CooperativeMatrixReduce2x2) !== 0;
  const keeps = (index: Field, divisor: number): boolean => {
    const before = field(v, from, index);
    return mayEqual(field(v, to, index), before === undefined ? undefined : Math.floor(before / divisor));
  };
  const isSized = isBlockwise
    ? mask === CooperativeMatrixReduce.CooperativeMatrixReduce2x2 && keeps(Field.Rows, 2) && keeps(Field.Columns, 2)
    : mask !== 0 &&
      (mask !== CooperativeMatrixReduce.Row || keeps(Field.Rows, 1)) &&
      (mask !== CooperativeMatrixReduce.Column || keeps(Field.Columns, 1));
  if (!isSized || !keeps(Field.Scope, 1) || ir.operand(to, Field.Component) !== component) {
    v.fault(
      inst,
      "cooperative/size",
      "the result does not have the component type, scope and size that the reduction gives",
    );
  }
  if ([to, from].some((type) => !mayEqual(field(v, type, Field.Use), Use.MatrixAccumulatorKHR))) {
    v.fault(inst, "cooperative/use", "only Accumulator matrices can be reduced");
  }
  const combine = functionTypeOf(ir, ir.operand(inst, OpCooperativeMatrixReduceEXT.CombineFunc));
  if (combine.length !== 3 || combine.some((type) => type !== component)) {
    v.fault(inst, "cooperative/function", "the combining function must take two components and return one");
  }
}

function checkPerElement(v: Validation, inst: Inst): void {
  const { ir } = v;
  if (!expectResult(v, inst, MATRIX) || !expectOperand(v, inst, OpCooperativeMatrixPerElementOpEXT.Matrix, is.SAME))
    return;
  const component = ir.operand(ir.typeOf(inst), Field.Component);
  const [result, row, column, ...parameters] = functionTypeOf(
    ir,
    ir.operand(inst, OpCooperativeMatrixPerElementOpEXT.Func),
  );
  // The function gets one element of each matrix, and any other operand as it is.
  const given = [
    ir.operand(inst, OpCooperativeMatrixPerElementOpEXT.Matrix),
    ...ir.operands(inst, OpCooperativeMatrixPerElementOpEXT.Operands),
  ].map((operand) => {
    const type = ir.typeOf(operand);
    return type === ir.typeOf(inst) ? component : type;
  });
  const takesGiven = parameters.length === given.length && parameters.every((type, index) => type === given[index]);
  if (result === component && fits(v, row, is.INT32) && fits(v, column, is.INT32) && takesGiven) return;
  const message =
    "the function must take a 32-bit row and column, a component and the other operands, and return a component";
  v.fault(inst, "cooperative/function", message);
}
