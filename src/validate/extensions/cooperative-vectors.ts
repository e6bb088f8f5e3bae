import type { Inst } from "../../ir/handles.js";
import { Capability, ComponentType, Op } from "../../spirv/enums.js";
import { MemoryOp, OpCooperativeVectorMatrixMulNV, OpTypeVectorIdEXT, Repeated } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { operandType } from "../environment/run.js";
import { checkMemoryOperands, Direction } from "../memory/memory-operands.js";
import { expectOperand, signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { componentOf, laneCount, mayEqual, Shape } from "../types/shapes.js";
import { isArrayType } from "../types/type-facts.js";
import { SHARED_POINTER } from "./cooperative-matrices.js";

const VECTOR = is.ofType(Op.TypeVectorIdEXT);
const OFFSET = is.scalar(Shape.Int, 32, 64);
const FIXED = is.constant(is.INT32);
const NUMBER_ARRAY = is.typeRule(
  "an array of numeric scalars or vectors",
  (type, site) =>
    isArrayType(site.ir, type) && !is.brokenRule(is.NUMBERS, site.ir.operand(type, Repeated.Element), site),
);
const ARRAY_POINTER = is.all(SHARED_POINTER, is.pointerTo(NUMBER_ARRAY));

/** SPV_NV_cooperative_vector. */
export const cooperativeVectorRules: RuleFamily = {
  rareInstructions(on) {
    const matrix = [ARRAY_POINTER, OFFSET, FIXED];
    const dimensions = [FIXED, FIXED, FIXED, is.constant(is.BOOL)];
    on(Op.TypeVectorIdEXT, checkType);
    on(Op.CooperativeVectorLoadNV, signature(VECTOR, ARRAY_POINTER, OFFSET));
    on(Op.CooperativeVectorStoreNV, signature(undefined, ARRAY_POINTER, OFFSET, VECTOR));
    on(Op.CooperativeVectorLoadNV, (v, inst) => checkOperands(v, inst, 2, Direction.Read));
    on(Op.CooperativeVectorStoreNV, (v, inst) => checkOperands(v, inst, 3, Direction.Write));
    on(Op.CooperativeVectorReduceSumAccumulateNV, signature(undefined, ARRAY_POINTER, OFFSET, VECTOR));
    on(
      Op.CooperativeVectorOuterProductAccumulateNV,
      signature(undefined, ARRAY_POINTER, OFFSET, VECTOR, VECTOR, is.INT32, is.INT32, is.INT32),
    );
    on(Op.CooperativeVectorOuterProductAccumulateNV, (v, inst) => {
      const [a, b] = [2, 3].map((index) => componentOf(v.ir, operandType(v.ir, inst, index)));
      if (a !== b) v.fault(inst, "cooperative/type", "the vectors of an outer product must have one component type");
    });
    on(Op.CooperativeVectorMatrixMulNV, signature(VECTOR, undefined, FIXED, ...matrix, ...dimensions));
    on(Op.CooperativeVectorMatrixMulAddNV, signature(VECTOR, undefined, FIXED, ...matrix, ...matrix, ...dimensions));
    on(Op.CooperativeVectorMatrixMulNV, (v, inst) => checkDimensions(v, inst, 5));
    on(Op.CooperativeVectorMatrixMulAddNV, (v, inst) => checkDimensions(v, inst, 8));
  },
};

function checkType(v: Validation, type: Inst): void {
  const { ir } = v;
  const component = ir.operand(type, OpTypeVectorIdEXT.ComponentType);
  if (!ir.types.isScalar(component) || (ir.types.isBool(component) && !ir.features.has(Capability.LongVectorEXT))) {
    v.fault(type, "type/component", `${v.name(component)} cannot be the component type of this vector`);
  }
  if (expectOperand(v, type, OpTypeVectorIdEXT.ComponentCount, FIXED) && laneCount(ir, type) === 0) {
    v.fault(type, "type/component-count", "a vector must have at least one component");
  }
}

function checkOperands(v: Validation, inst: Inst, maskIndex: number, direction: Direction): void {
  const pointer = operandType(v.ir, inst, MemoryOp.Pointer);
  if (maskIndex < v.ir.operandCount(inst) && v.ir.types.isPointer(pointer))
    checkMemoryOperands(v, inst, maskIndex, pointer, direction);
}

function checkDimensions(v: Validation, inst: Inst, mIndex: number): void {
  const { ir } = v;
  const [m, k, interpretation] = [mIndex, mIndex + 1, 1].map((index) => ir.constants.index(ir.operand(inst, index)));
  if (!mayEqual(laneCount(ir, ir.typeOf(inst)), m))
    v.fault(inst, "cooperative/size", `the result must have M = ${m} components`);
  const isPacked =
    interpretation === ComponentType.SignedInt8PackedNV || interpretation === ComponentType.UnsignedInt8PackedNV;
  const input = operandType(ir, inst, OpCooperativeVectorMatrixMulNV.Input);
  const isUnpacked = interpretation !== undefined && !isPacked;
  if (!isUnpacked || ir.op(input) !== Op.TypeVectorIdEXT || mayEqual(laneCount(ir, input), k)) return;
  v.fault(inst, "cooperative/size", `the input must have K = ${k} components`);
}
