import { type Inst, NONE } from "../../ir/handles.js";
import { Op, TensorClampMode, TensorOperands } from "../../spirv/enums.js";
import {
  Derived,
  OpTensorQuerySizeARM,
  OpTensorReadARM,
  OpTensorWriteARM,
  OpTypeArray,
  OpTypeTensorARM,
  OpTypeTensorLayoutNV,
  OpTypeTensorViewNV,
} from "../../spirv/operand-names.js";
import type { RegisterRule, RuleFamily, Validation } from "../context.js";
import { operandType, optionalId } from "../environment/run.js";
import { expectOperand, expectResult, signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";

const MAX_DIMENSIONS = 5;
const LAYOUT = is.ofType(Op.TypeTensorLayoutNV);
const VIEW = is.ofType(Op.TypeTensorViewNV);
const RANKED_TENSOR = is.typeRule(
  "a tensor with a rank",
  (type, { ir }) => ir.op(type) === Op.TypeTensorARM && ir.operandCount(type) > 1,
);

/** SPV_NV_tensor_addressing and SPV_ARM_tensors. */
export const tensorRules: RuleFamily = {
  rareInstructions(on) {
    addressingRules(on);
    on(Op.TypeTensorARM, checkTensorType);
    on(Op.TensorReadARM, (v, inst) => checkTensorAccess(v, inst, v.ir.typeOf(inst)));
    on(Op.TensorWriteARM, (v, inst) => checkTensorAccess(v, inst, operandType(v.ir, inst, OpTensorWriteARM.Object)));
    on(Op.TensorQuerySizeARM, signature(is.INT, RANKED_TENSOR, is.constant(is.INT)));
    on(Op.TensorQuerySizeARM, (v, inst) => {
      const [rank, dimension] = [
        valueAt(v, operandType(v.ir, inst, OpTensorQuerySizeARM.Tensor), OpTypeTensorARM.Rank),
        valueAt(v, inst, OpTensorQuerySizeARM.Dimension),
      ];
      if (rank === undefined || dimension === undefined || dimension < rank) return;
      v.fault(inst, "tensor/dimension", `a tensor of rank ${rank} has no dimension ${dimension}`);
    });
  },
};

function valueAt({ ir }: Validation, inst: Inst, index: number): number | undefined {
  return ir.constants.index(optionalId(ir, inst, index));
}

function addressingRules(on: RegisterRule): void {
  on(Op.TypeTensorLayoutNV, signature(undefined, is.INT32, is.INT32));
  on(Op.TypeTensorViewNV, signature(undefined, is.INT32, is.BOOL));
  on([Op.TypeTensorLayoutNV, Op.TypeTensorViewNV], checkAddressingType);
  on(Op.CreateTensorLayoutNV, signature(LAYOUT));
  on(Op.CreateTensorViewNV, signature(VIEW));
  /** `perDimension` is 0 where the grammar fixes the number of operands. */
  const update = (type: is.TypeRule, perDimension: number, ...ops: Op[]): void =>
    on(ops, (v, inst) => {
      const { ir } = v;
      if (!expectResult(v, inst, type)) return;
      expectOperand(v, inst, Derived.Source, is.SAME);
      for (let i = 1; i < ir.operandCount(inst); i++) expectOperand(v, inst, i, is.INT32);
      const needed = perDimension * (valueAt(v, ir.typeOf(inst), 0) ?? 0);
      if (needed === 0 || needed === ir.operandCount(inst) - 1) return;
      v.fault(inst, "tensor/dimension", `${needed} values are needed, but ${ir.operandCount(inst) - 1} are given`);
    });
  update(LAYOUT, 1, Op.TensorLayoutSetDimensionNV, Op.TensorLayoutSetStrideNV, Op.TensorLayoutSetBlockSizeNV);
  update(LAYOUT, 2, Op.TensorLayoutSliceNV);
  update(LAYOUT, 0, Op.TensorLayoutSetClampValueNV);
  update(VIEW, 1, Op.TensorViewSetDimensionNV, Op.TensorViewSetStrideNV);
  update(VIEW, 0, Op.TensorViewSetClipNV);
}

function checkAddressingType(v: Validation, type: Inst): void {
  const { ir } = v;
  const fault = (message: string): void => v.fault(type, "tensor/type", message);
  const dimensions = valueAt(v, type, OpTypeTensorLayoutNV.Dim);
  if (dimensions === 0 || (dimensions ?? 1) > MAX_DIMENSIONS)
    fault(`a tensor has 1 to ${MAX_DIMENSIONS} dimensions, not ${dimensions}`);
  if (ir.op(type) === Op.TypeTensorLayoutNV) {
    if ((valueAt(v, type, OpTypeTensorLayoutNV.ClampMode) ?? 0) > TensorClampMode.RepeatMirrored)
      fault(`${valueAt(v, type, OpTypeTensorLayoutNV.ClampMode)} is not a clamp mode`);
    return;
  }
  const order = ir
    .operands(type, OpTypeTensorViewNV.P)
    .map((_, index) => (expectOperand(v, type, index + 2, is.INT32) ? valueAt(v, type, index + 2) : undefined));
  const known = order.filter((each) => each !== undefined);
  if (
    (dimensions ?? order.length) !== order.length ||
    new Set(known).size < known.length ||
    known.some((each) => each >= order.length)
  ) {
    fault("a tensor view must list each of its dimensions once");
  }
}

function checkTensorType(v: Validation, type: Inst): void {
  const { ir } = v;
  const fault = (message: string): void => v.fault(type, "tensor/type", message);
  const rank = valueAt(v, type, OpTypeTensorARM.Rank);
  if (!ir.types.isScalar(ir.operand(type, OpTypeTensorARM.ElementType)))
    fault("the elements of a tensor must be scalars");
  if (expectOperand(v, type, OpTypeTensorARM.Rank, is.constant(is.INT)) && rank === 0)
    fault("the rank of a tensor must be at least 1");
  const extents = optionalId(ir, type, OpTypeTensorARM.Shape);
  if (
    !expectOperand(v, type, OpTypeTensorARM.Shape, is.constant(is.arrayOf(is.INT, rank))) ||
    ir.op(extents) !== Op.ConstantComposite
  )
    return;
  if (ir.operands(extents).some((extent) => ir.constants.index(extent) === 0))
    fault("no dimension of a tensor can be 0");
}

function checkTensorAccess(v: Validation, inst: Inst, data: Inst): void {
  const { ir } = v;
  if (!expectOperand(v, inst, OpTensorReadARM.Tensor, RANKED_TENSOR)) return;
  const tensor = operandType(ir, inst, OpTensorReadARM.Tensor);
  expectOperand(v, inst, OpTensorReadARM.Coordinates, is.arrayOf(is.INT, valueAt(v, tensor, OpTypeTensorARM.Rank)));
  const element = ir.operand(tensor, OpTypeTensorARM.ElementType);
  checkTensorOperands(v, inst, element);
  if (data === element || (ir.op(data) === Op.TypeArray ? ir.operand(data, OpTypeArray.ElementType) : NONE) === element)
    return;
  v.fault(inst, "tensor/element", `the data must be ${v.name(element)} or an array of it, not ${v.name(data)}`);
}

function checkTensorOperands(v: Validation, inst: Inst, element: Inst): void {
  const { ir } = v;
  const { OutOfBoundsValueARM, MakeElementAvailableARM, MakeElementVisibleARM, NonPrivateElementARM } = TensorOperands;
  const fault = (message: string): void => v.fault(inst, "tensor/operands", message);
  const isRead = ir.op(inst) === Op.TensorReadARM;
  const index = isRead ? 2 : 3;
  const mask = index < ir.operandCount(inst) ? ir.literal(inst, index) : 0;
  if (isRead && mask & MakeElementAvailableARM) fault("MakeElementAvailableARM is only for writes");
  else if (!isRead && mask & (OutOfBoundsValueARM | MakeElementVisibleARM)) {
    fault("OutOfBoundsValueARM and MakeElementVisibleARM are only for reads");
  } else if (mask & (MakeElementAvailableARM | MakeElementVisibleARM) && !(mask & NonPrivateElementARM)) {
    fault("MakeElementAvailableARM and MakeElementVisibleARM need NonPrivateElementARM");
  } else if (mask & OutOfBoundsValueARM && operandType(ir, inst, index + 1) !== element) {
    const message = `the out-of-bounds value must have the tensor's element type, ${v.name(element)}`;
    // spirv-val looks through vectors, arrays and the like.
    const type = operandType(ir, inst, index + 1);
    const isWarning =
      ir.op(type) === Op.TypeTensorARM || (ir.op(type) !== Op.TypeStruct && ir.types.partType(type, 0) !== NONE);
    v.fault(inst, "tensor/operands", message, { isWarning });
  }
}
