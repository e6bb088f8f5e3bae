import type { Inst } from "../../ir/handles.js";
import { AddressingModel, GroupOperation, Op, StorageClass } from "../../spirv/enums.js";
import { Version } from "../../spirv/version.js";
import type { InstructionRule, RegisterRule, RuleFamily, Validation } from "../context.js";
import {
  ANY,
  BOOL,
  constant,
  type Expectation,
  either,
  expectOperand,
  expectOperandType,
  expectResult,
  FLOAT,
  INT,
  INT32,
  NUMBER,
  ofType,
  pointerInto,
  pointerTo,
  scalarOrVector,
  signature,
  sized,
  UINT,
  vectorOf,
} from "../environment/expectations.js";
import { hasSeveralBits, operandType, optionalId, standalone } from "../environment/run.js";
import { checkExecutionScope } from "./scopes.js";

const BALLOT = vectorOf(UINT, 4);
const DATA = scalarOrVector(either(NUMBER, BOOL));
const INTS = scalarOrVector(INT);
const FLOATS = scalarOrVector(FLOAT);
const BOOLS = scalarOrVector(BOOL);

/** Group (§3.3.21) and non-uniform (§3.3.24) instructions. */
export const groupRules: RuleFamily = {
  instructions(on) {
    nonUniformRules(on);
    uniformRules(on);
  },
};

/** A rule for an instruction whose operand `index` has the result type. */
function passesValue(result: Expectation, index: number): InstructionRule {
  return (v, inst) => {
    if (expectResult(v, inst, result)) expectOperandType(v, inst, index, v.ir.typeOf(inst), "the result type");
  };
}

function nonUniformRules(on: RegisterRule): void {
  const scoped = (ops: readonly Op[], ...rules: InstructionRule[]): void => {
    on(ops, (v, inst) => checkExecutionScope(v, inst, 0));
    for (const rule of rules) on(ops, rule);
  };
  const reduction = (result: Expectation, ...ops: Op[]): void => scoped(ops, passesValue(result, 2), checkClusters);
  const movesByIndex = [passesValue(DATA, 1), signature(ANY, ANY, ANY, UINT)];
  scoped([Op.GroupNonUniformElect], signature(BOOL));
  scoped([Op.GroupNonUniformAll, Op.GroupNonUniformAny], signature(BOOL, ANY, BOOL));
  scoped([Op.GroupNonUniformAllEqual], signature(BOOL, ANY, DATA));
  scoped([Op.GroupNonUniformBroadcastFirst], passesValue(DATA, 1));
  scoped(
    [Op.GroupNonUniformBroadcast, Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap],
    ...movesByIndex,
    checkIndexIsConstant,
  );
  scoped(
    [
      Op.GroupNonUniformShuffle,
      Op.GroupNonUniformShuffleXor,
      Op.GroupNonUniformShuffleUp,
      Op.GroupNonUniformShuffleDown,
    ],
    ...movesByIndex,
  );
  scoped([Op.GroupNonUniformRotateKHR], ...movesByIndex, checkRotationCluster);
  scoped([Op.GroupNonUniformBallot], signature(BALLOT, ANY, BOOL));
  scoped([Op.GroupNonUniformInverseBallot], signature(BOOL, ANY, BALLOT));
  scoped([Op.GroupNonUniformBallotBitExtract], signature(BOOL, ANY, BALLOT, UINT));
  scoped([Op.GroupNonUniformBallotBitCount], signature(UINT, ANY, ANY, BALLOT), checkBitCountOperation);
  scoped([Op.GroupNonUniformBallotFindLSB, Op.GroupNonUniformBallotFindMSB], signature(UINT, ANY, BALLOT));
  reduction(INTS, Op.GroupNonUniformIAdd, Op.GroupNonUniformIMul, Op.GroupNonUniformSMin, Op.GroupNonUniformSMax);
  reduction(INTS, Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseXor);
  reduction(scalarOrVector(UINT), Op.GroupNonUniformUMin, Op.GroupNonUniformUMax);
  reduction(FLOATS, Op.GroupNonUniformFAdd, Op.GroupNonUniformFMul, Op.GroupNonUniformFMin, Op.GroupNonUniformFMax);
  reduction(BOOLS, Op.GroupNonUniformLogicalAnd, Op.GroupNonUniformLogicalOr, Op.GroupNonUniformLogicalXor);
}

function checkIndexIsConstant(v: Validation, inst: Inst): void {
  const { ir } = v;
  const isSwap = ir.op(inst) === Op.GroupNonUniformQuadSwap;
  if (ir.constants.isAny(ir.operand(inst, 2)) || (!isSwap && ir.header.version >= Version.V1_5)) return;
  const subject = isSwap ? "the direction of a quad swap" : "before SPIR-V 1.5, the index of a broadcast";
  v.fault(inst, "group/not-constant", `${subject} must be a constant`);
}

function checkRotationCluster(v: Validation, inst: Inst): void {
  const size = expectOperand(v, inst, 3, constant(UINT)) ? v.ir.constants.index(optionalId(v.ir, inst, 3)) : undefined;
  if (size === 0 || hasSeveralBits(size ?? 0))
    v.fault(inst, "group/cluster", `the cluster size ${size} is not a power of two`);
}

function checkBitCountOperation(v: Validation, inst: Inst): void {
  if (!v.isVulkan || v.ir.literal(inst, 1) <= GroupOperation.ExclusiveScan) return;
  const message = "in Vulkan, a ballot is counted with Reduce, InclusiveScan or ExclusiveScan";
  v.fault(inst, "group/operation", message, standalone(v, "OpGroupNonUniformBallotBitCount-04685"));
}

function checkClusters(v: Validation, inst: Inst): void {
  const operation: GroupOperation = v.ir.literal(inst, 1);
  const isPartitioned = operation >= GroupOperation.PartitionedReduceEXT;
  if (optionalId(v.ir, inst, 3)) expectOperand(v, inst, 3, isPartitioned ? vectorOf(INT, 4) : constant(UINT));
  else if (isPartitioned) v.fault(inst, "group/operation", "a partitioned operation needs a ballot");
  else if (operation === GroupOperation.ClusteredReduce)
    v.fault(inst, "group/operation", "ClusteredReduce needs a cluster size");
}

function uniformRules(on: RegisterRule): void {
  on([Op.GroupAll, Op.GroupAny], signature(BOOL, ANY, BOOL));
  on(Op.GroupBroadcast, passesValue(DATA, 1));
  on([Op.GroupIAdd, Op.GroupUMin, Op.GroupSMin, Op.GroupUMax, Op.GroupSMax], passesValue(INTS, 2));
  on([Op.GroupFAdd, Op.GroupFMin, Op.GroupFMax], passesValue(FLOATS, 2));
  const event = ofType(Op.TypeEvent);
  const shared = pointerInto(StorageClass.Workgroup, StorageClass.CrossWorkgroup);
  on(Op.GroupAsyncCopy, signature(event, ANY, shared, shared, ANY, ANY, event));
  on(Op.GroupAsyncCopy, checkAsyncCopy);
  on(Op.GroupWaitEvents, signature(ANY, ANY, INT32, pointerTo(event)));
}

function checkAsyncCopy(v: Validation, inst: Inst): void {
  const { types } = v.ir;
  const size = sized(INT, v.ir.features.addressingModel === AddressingModel.Physical64 ? 64 : 32);
  for (const index of [3, 4]) expectOperand(v, inst, index, size);
  const [destination, source] = [operandType(v.ir, inst, 1), operandType(v.ir, inst, 2)];
  if (types.storageClass(destination) === types.storageClass(source)) {
    v.fault(inst, "group/copy", "an asynchronous copy goes between Workgroup and CrossWorkgroup memory");
  } else if (types.pointee(destination) !== types.pointee(source)) {
    v.fault(inst, "group/copy", "the source and destination of an asynchronous copy must point to the same type");
  }
}
