import { Op } from "../spirv/enums.js";

/** The older subgroup opcodes, which have no scope operand. */
export const OLDER_FORMS: Partial<Record<Op, Op>> = {
  [Op.SubgroupBallotKHR]: Op.GroupNonUniformBallot,
  [Op.SubgroupFirstInvocationKHR]: Op.GroupNonUniformBroadcastFirst,
  [Op.SubgroupAllKHR]: Op.GroupNonUniformAll,
  [Op.SubgroupAnyKHR]: Op.GroupNonUniformAny,
  [Op.SubgroupAllEqualKHR]: Op.GroupNonUniformAllEqual,
  [Op.SubgroupReadInvocationKHR]: Op.GroupNonUniformBroadcast,
};

export function isSubgroupOperation(op: Op): boolean {
  if (op < Op.GroupNonUniformElect) return false;
  return op <= Op.GroupNonUniformQuadSwap || op === Op.GroupNonUniformRotateKHR || isQuadVote(op) || op in OLDER_FORMS;
}

export function isQuadVote(op: Op): boolean {
  return op === Op.GroupNonUniformQuadAllKHR || op === Op.GroupNonUniformQuadAnyKHR;
}

export function isDerivative(op: Op): boolean {
  return op >= Op.DPdx && op <= Op.FwidthCoarse;
}

/** Whether invocations must meet to execute an opcode. */
export function isGathering(op: Op): boolean {
  return op === Op.ControlBarrier || isDerivative(op) || isSubgroupOperation(op);
}
