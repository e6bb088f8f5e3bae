import type { Inst } from "../../ir/handles.js";
import { AddressingModel, GroupOperation, Op, StorageClass } from "../../spirv/enums.js";
import {
  OpGroupAsyncCopy,
  OpGroupNonUniformBallotBitCount,
  OpGroupNonUniformBroadcast,
  OpGroupNonUniformElect,
  OpGroupNonUniformIAdd,
  OpGroupNonUniformRotateKHR,
} from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { InstructionRule, RegisterRule, RuleFamily, Validation } from "../context.js";
import { hasSeveralBits, operandType, optionalId, standalone } from "../environment/run.js";
import { expectOperand, signature } from "../operations/expect.js";
import * as is from "../operations/type-rules.js";
import { Shape } from "../types/shapes.js";
import { checkExecutionScope } from "./scopes.js";

const BALLOT = is.vector(Shape.Unsigned, 4);
const ANY_FLOATS = is.shaped(Shape.AnyFloat | Shape.ScalarOrVector);

/** Group (§3.3.21) and non-uniform (§3.3.24) instructions. */
export const groupRules: RuleFamily = {
  rareInstructions(on) {
    nonUniformRules(on);
    uniformRules(on);
  },
};

function nonUniformRules(on: RegisterRule): void {
  const scoped = (ops: readonly Op[], ...rules: InstructionRule[]): void => {
    on(ops, (v, inst) => checkExecutionScope(v, inst, OpGroupNonUniformElect.Execution));
    for (const rule of rules) on(ops, rule);
  };
  const reduction = (result: is.TypeRule, ...ops: Op[]): void =>
    scoped(ops, signature(result, undefined, undefined, is.SAME), checkClusters);
  const movesByIndex = signature(is.DATA, undefined, is.SAME, is.UINT);
  scoped([Op.GroupNonUniformElect], signature(is.BOOL));
  scoped([Op.GroupNonUniformAll, Op.GroupNonUniformAny], signature(is.BOOL, undefined, is.BOOL));
  scoped([Op.GroupNonUniformAllEqual], signature(is.BOOL, undefined, is.DATA));
  scoped([Op.GroupNonUniformBroadcastFirst], signature(is.DATA, undefined, is.SAME));
  scoped(
    [Op.GroupNonUniformBroadcast, Op.GroupNonUniformQuadBroadcast, Op.GroupNonUniformQuadSwap],
    movesByIndex,
    checkIndexIsConstant,
  );
  scoped(
    [
      Op.GroupNonUniformShuffle,
      Op.GroupNonUniformShuffleXor,
      Op.GroupNonUniformShuffleUp,
      Op.GroupNonUniformShuffleDown,
    ],
    movesByIndex,
  );
  scoped([Op.GroupNonUniformRotateKHR], movesByIndex, checkRotationCluster);
  scoped([Op.GroupNonUniformBallot], signature(BALLOT, undefined, is.BOOL));
  scoped([Op.GroupNonUniformInverseBallot], signature(is.BOOL, undefined, BALLOT));
  scoped([Op.GroupNonUniformBallotBitExtract], signature(is.BOOL, undefined, BALLOT, is.UINT));
  scoped([Op.GroupNonUniformBallotBitCount], signature(is.UINT, undefined, undefined, BALLOT), checkBitCountOperation);
  scoped([Op.GroupNonUniformBallotFindLSB, Op.GroupNonUniformBallotFindMSB], signature(is.UINT, undefined, BALLOT));
  reduction(is.INTS, Op.GroupNonUniformIAdd, Op.GroupNonUniformIMul, Op.GroupNonUniformSMin, Op.GroupNonUniformSMax);
  reduction(is.INTS, Op.GroupNonUniformBitwiseAnd, Op.GroupNonUniformBitwiseOr, Op.GroupNonUniformBitwiseXor);
  reduction(is.UINTS, Op.GroupNonUniformUMin, Op.GroupNonUniformUMax);
  reduction(ANY_FLOATS, Op.GroupNonUniformFAdd, Op.GroupNonUniformFMul, Op.GroupNonUniformFMin, Op.GroupNonUniformFMax);
  reduction(is.BOOLS, Op.GroupNonUniformLogicalAnd, Op.GroupNonUniformLogicalOr, Op.GroupNonUniformLogicalXor);
}

function checkIndexIsConstant(v: Validation, inst: Inst): void {
  const { ir } = v;
  const isSwap = ir.op(inst) === Op.GroupNonUniformQuadSwap;
  if (
    ir.constants.isAny(ir.operand(inst, OpGroupNonUniformBroadcast.InvocationId)) ||
    (!isSwap && ir.header.version >= Version.V1_5)
  )
    return;
  const subject = isSwap ? "the direction of a quad swap" : "before SPIR-V 1.5, the index of a broadcast";
  v.fault(inst, "group/not-constant", `${subject} must be a constant`);
}

function checkRotationCluster(v: Validation, inst: Inst): void {
  const size = expectOperand(v, inst, OpGroupNonUniformRotateKHR.ClusterSize, is.constant(is.UINT))
    ? v.ir.constants.index(optionalId(v.ir, inst, OpGroupNonUniformRotateKHR.ClusterSize))
    : undefined;
  if (size === 0 || hasSeveralBits(size ?? 0))
    v.fault(inst, "group/cluster", `the cluster size ${size} is not a power of two`);
}

function checkBitCountOperation(v: Validation, inst: Inst): void {
  if (!v.isVulkan || v.ir.literal(inst, OpGroupNonUniformBallotBitCount.Operation) <= GroupOperation.ExclusiveScan)
    return;
  const message = "in Vulkan, a ballot is counted with Reduce, InclusiveScan or ExclusiveScan";
  v.fault(inst, "group/operation", message, standalone(v, "OpGroupNonUniformBallotBitCount-04685"));
}

function checkClusters(v: Validation, inst: Inst): void {
  const operation: GroupOperation = v.ir.literal(inst, OpGroupNonUniformIAdd.Operation);
  const isPartitioned = operation >= GroupOperation.PartitionedReduceEXT;
  if (optionalId(v.ir, inst, OpGroupNonUniformIAdd.ClusterSize))
    expectOperand(
      v,
      inst,
      OpGroupNonUniformIAdd.ClusterSize,
      isPartitioned ? is.vector(Shape.Int, 4) : is.constant(is.UINT),
    );
  else if (isPartitioned) v.fault(inst, "group/operation", "a partitioned operation needs a ballot");
  else if (operation === GroupOperation.ClusteredReduce)
    v.fault(inst, "group/operation", "ClusteredReduce needs a cluster size");
}

function uniformRules(on: RegisterRule): void {
  on([Op.GroupAll, Op.GroupAny], signature(is.BOOL, undefined, is.BOOL));
  on(Op.GroupBroadcast, signature(is.DATA, undefined, is.SAME));
  on(
    [Op.GroupIAdd, Op.GroupUMin, Op.GroupSMin, Op.GroupUMax, Op.GroupSMax],
    signature(is.INTS, undefined, undefined, is.SAME),
  );
  on([Op.GroupFAdd, Op.GroupFMin, Op.GroupFMax], signature(ANY_FLOATS, undefined, undefined, is.SAME));
  const event = is.ofType(Op.TypeEvent);
  const shared = is.pointerInto(StorageClass.Workgroup, StorageClass.CrossWorkgroup);
  on(Op.GroupAsyncCopy, signature(event, undefined, shared, shared, undefined, undefined, event));
  on(Op.GroupAsyncCopy, checkAsyncCopy);
  on(Op.GroupWaitEvents, signature(undefined, undefined, is.INT32, is.typedPointerTo(event)));
}

function checkAsyncCopy(v: Validation, inst: Inst): void {
  const { types } = v.ir;
  const size = is.scalar(Shape.Int, v.ir.features.addressingModel === AddressingModel.Physical64 ? 64 : 32);
  for (const index of [3, 4]) expectOperand(v, inst, index, size);
  const [destination, source] = [
    operandType(v.ir, inst, OpGroupAsyncCopy.Destination),
    operandType(v.ir, inst, OpGroupAsyncCopy.Source),
  ];
  if (types.storageClass(destination) === types.storageClass(source)) {
    v.fault(inst, "group/copy", "an asynchronous copy goes between Workgroup and CrossWorkgroup memory");
  } else if (types.pointee(destination) !== types.pointee(source)) {
    v.fault(inst, "group/copy", "the source and destination of an asynchronous copy must point to the same type");
  }
}
