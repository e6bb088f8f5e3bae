import { definedLanes } from "../../eval/kernel.js";
import { type Lane, laneOf, type Value, wrap } from "../../eval/value.js";
import type { Inst } from "../../ir/handles.js";
import { Glsl, GroupOperation, Op } from "../../spirv/enums.js";
import { opName } from "../../spirv/grammar.js";
import { OpGroupNonUniformBallotBitCount, OpGroupNonUniformIAdd } from "../../spirv/operand-names.js";
import { isQuadVote, OLDER_FORMS } from "../gathering-ops.js";
import { unsupported } from "../halt.js";
import type { Scalar } from "../layout.js";
import { laneFromNumber, numberOf, scalarOfType } from "../numbers.js";
import type { Program } from "../program.js";
import { SUBGROUP_SIZE, type Thread } from "../thread.js";
import { type Combiner, combine } from "./combiners.js";

/** One thread's result, given all the threads that are with it, in order of lane. */
export type Collective = (thread: Thread, threads: readonly Thread[]) => Value;

type Identity = number | "all-ones" | "most-signed" | "least-signed";

const REDUCTIONS: Partial<Record<Op, readonly [Combiner, Identity]>> = {
  [Op.GroupNonUniformIAdd]: [{ core: Op.IAdd }, 0],
  [Op.GroupNonUniformFAdd]: [{ core: Op.FAdd }, 0],
  [Op.GroupNonUniformIMul]: [{ core: Op.IMul }, 1],
  [Op.GroupNonUniformFMul]: [{ core: Op.FMul }, 1],
  [Op.GroupNonUniformSMin]: [{ glsl: Glsl.SMin }, "most-signed"],
  [Op.GroupNonUniformUMin]: [{ glsl: Glsl.UMin }, "all-ones"],
  [Op.GroupNonUniformFMin]: [{ glsl: Glsl.NMin }, Infinity],
  [Op.GroupNonUniformSMax]: [{ glsl: Glsl.SMax }, "least-signed"],
  [Op.GroupNonUniformUMax]: [{ glsl: Glsl.UMax }, 0],
  [Op.GroupNonUniformFMax]: [{ glsl: Glsl.NMax }, -Infinity],
  [Op.GroupNonUniformBitwiseAnd]: [{ core: Op.BitwiseAnd }, "all-ones"],
  [Op.GroupNonUniformBitwiseOr]: [{ core: Op.BitwiseOr }, 0],
  [Op.GroupNonUniformBitwiseXor]: [{ core: Op.BitwiseXor }, 0],
  [Op.GroupNonUniformLogicalAnd]: [{ core: Op.LogicalAnd }, 1],
  [Op.GroupNonUniformLogicalOr]: [{ core: Op.LogicalOr }, 0],
  [Op.GroupNonUniformLogicalXor]: [{ core: Op.LogicalNotEqual }, 0],
};

/** The lane that a thread reads from, given its own and the instruction's operands. */
const SOURCE_LANES: Partial<Record<Op, (lane: number, operand: number, cluster: number) => number>> = {
  [Op.GroupNonUniformBroadcast]: (_, id) => id,
  [Op.GroupNonUniformShuffle]: (_, id) => id,
  [Op.GroupNonUniformShuffleXor]: (lane, mask) => lane ^ mask,
  [Op.GroupNonUniformShuffleUp]: (lane, delta) => lane - delta,
  [Op.GroupNonUniformShuffleDown]: (lane, delta) => lane + delta,
  [Op.GroupNonUniformQuadBroadcast]: (lane, index) => (index < 4 ? (lane & ~3) + index : -1),
  [Op.GroupNonUniformQuadSwap]: (lane, direction) => lane ^ (direction + 1),
  [Op.GroupNonUniformRotateKHR]: (lane, delta, cluster) => lane - (lane % cluster) + ((lane + delta) % cluster),
};

export function subgroupOperation(program: Program, inst: Inst): Collective {
  const { ir } = program;
  const older = OLDER_FORMS[ir.op(inst)];
  const op = older ?? ir.op(inst);
  if (op === Op.GroupNonUniformElect) return (thread, threads) => Number(thread === threads[0]);
  if (op in REDUCTIONS) return reduction(program, inst);
  if (op >= Op.GroupNonUniformInverseBallot && op <= Op.GroupNonUniformBallotFindMSB) return ballotQuery(program, inst);
  const first = older || isQuadVote(op) ? 0 : 1;
  const [value, operand, cluster] = ir.operands(inst, first).map((each) => program.register(each));
  const sourceLane = SOURCE_LANES[op];
  if (sourceLane) {
    return ({ lane, registers }, threads) => {
      const wanted = sourceLane(lane, Number(registers[operand]), cluster ? Number(registers[cluster]) : SUBGROUP_SIZE);
      const source = registers[operand] === undefined ? undefined : threads.find((each) => each.lane === wanted);
      return source?.registers[value];
    };
  }
  if (op === Op.GroupNonUniformBroadcastFirst) return (_, threads) => threads[0].registers[value];
  const type = scalarOfType(ir, ir.typeOf(ir.operand(inst, first)));
  return (thread, threads) => {
    const voters = isQuadVote(op) ? threads.filter(({ lane }) => lane >> 2 === thread.lane >> 2) : threads;
    const votes = voters.map(({ registers }) => definedLanes(registers[value]));
    return votes.includes(undefined) ? undefined : tally(op, voters, votes as Lane[][], type);
  };
}

function tally(op: Op, voters: readonly Thread[], votes: readonly Lane[][], type: Scalar): Value {
  switch (op) {
    case Op.GroupNonUniformAll:
    case Op.GroupNonUniformQuadAllKHR:
      return Number(votes.every(([vote]) => vote));
    case Op.GroupNonUniformAny:
    case Op.GroupNonUniformQuadAnyKHR:
      return Number(votes.some(([vote]) => vote));
    case Op.GroupNonUniformAllEqual: {
      const keyOf = (lane: Lane): Lane => (type.form === "float" ? numberOf(lane, type) : lane);
      return Number(votes.every((vote) => vote.every((lane, i) => keyOf(lane) === keyOf(votes[0][i]))));
    }
    default:
      return [voters.reduce((mask, { lane }, i) => mask | (Number(votes[i][0]) << lane), 0), 0, 0, 0];
  }
}

/** Whether the lane `other` counts towards the result of `lane`. */
function scanFilter(operation: GroupOperation): (lane: number, other: number, cluster: number) => boolean {
  switch (operation) {
    case GroupOperation.Reduce:
      return () => true;
    case GroupOperation.InclusiveScan:
      return (lane, other) => other <= lane;
    case GroupOperation.ExclusiveScan:
      return (lane, other) => other < lane;
    case GroupOperation.ClusteredReduce:
      return (lane, other, cluster) => Math.floor(lane / cluster) === Math.floor(other / cluster);
    default:
      return unsupported("partitioned subgroup operations");
  }
}

function reduction(program: Program, inst: Inst): Collective {
  const { ir } = program;
  const [combiner, identity] = REDUCTIONS[ir.op(inst)] ?? unsupported(opName(ir.op(inst)));
  const type = ir.typeOf(inst);
  const [apply, counts] = [combine(ir, combiner, type), scanFilter(ir.literal(inst, OpGroupNonUniformIAdd.Operation))];
  const [value, cluster] = ir.operands(inst, OpGroupNonUniformIAdd.Value).map((each) => program.register(each));
  const unit = identityLane(identity, scalarOfType(ir, type));
  const empty = ir.types.isVector(type) ? new Array<Lane>(ir.types.lanes(type)).fill(unit) : unit;
  return ({ lane, registers }, threads) => {
    const counted = threads.filter((other) => counts(lane, other.lane, Number(registers[cluster ?? 0])));
    const values = counted.map((other) => other.registers[value]);
    return values.length > 0 ? values.reduce((total, next) => apply([total, next])) : empty;
  };
}

function identityLane(identity: Identity, type: Scalar): Lane {
  if (typeof identity === "number") return laneFromNumber(identity, type);
  const sign = 1n << BigInt(type.width - 1);
  return wrap(identity === "all-ones" ? -1n : identity === "most-signed" ? sign - 1n : sign, type.width);
}

function ballotQuery(program: Program, inst: Inst): Collective {
  const { ir } = program;
  const op = ir.op(inst);
  const isCount = op === Op.GroupNonUniformBallotBitCount;
  const [ballot, index] = ir.operands(inst, isCount ? 2 : 1).map((each) => program.register(each));
  const counts = scanFilter(
    isCount ? ir.literal(inst, OpGroupNonUniformBallotBitCount.Operation) : GroupOperation.Reduce,
  );
  const type = scalarOfType(ir, ir.typeOf(inst));
  const answer = (lanes: readonly number[], lane: number, asked: number): number | undefined => {
    if (isCount) return lanes.filter((other) => counts(lane, other, SUBGROUP_SIZE)).length;
    if (op === Op.GroupNonUniformBallotFindLSB) return lanes.at(0);
    if (op === Op.GroupNonUniformBallotFindMSB) return lanes.at(-1);
    return asked < SUBGROUP_SIZE ? Number(lanes.includes(asked)) : undefined;
  };
  return ({ lane, registers }) => {
    const mask = laneOf(registers[ballot], 0);
    if (mask === undefined) return undefined;
    const lanes = Array.from({ length: SUBGROUP_SIZE }, (_, i) => i).filter((i) => (Number(mask) >>> i) & 1);
    const result = answer(lanes, lane, index ? Number(registers[index]) : lane);
    return result === undefined ? undefined : laneFromNumber(result, type);
  };
}
