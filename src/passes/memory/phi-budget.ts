// Full SSA form can be quadratic: with N variables and a switch of N cases in a loop, each variable gets a phi of N
// entries. Such variables stay in memory.
import type { Cfg } from "../../analysis/cfg.js";
import type { Block } from "../../ir/handles.js";
import { MAX_PHI_ENTRIES } from "../../spirv/limits.js";

/** A variable is costly if its phis would have more entries than this for each load or store that goes. */
const ENTRIES_PER_ACCESS = 16;
/** The costly variables of a function are still promoted if their phis have no more entries than this in all. */
const FREE_ENTRIES = 16384;

export interface PhiPlan {
  /** The blocks that read the variable before they write it, and those that write it. */
  readonly readers: readonly Block[];
  readonly writers: readonly Block[];
  /** How many loads and stores it has; infinite if it must be promoted. */
  readonly accesses: number;
  /** The blocks that may need a phi; undefined if the variable is to stay. */
  joins: readonly Block[] | undefined;
}

/** Takes the joins from the plans whose phis would be too many or too long. */
export function limitPhis(cfg: Cfg, plans: readonly PhiPlan[]): void {
  const entriesAt = (block: Block): number => {
    const entries = cfg.predecessorCount(block);
    return entries > MAX_PHI_ENTRIES ? Number.POSITIVE_INFINITY : entries;
  };
  const costly: PhiPlan[] = [];
  let total = 0;
  for (const plan of plans) {
    let entries = 0;
    for (const block of plan.joins ?? []) entries += entriesAt(block);
    if (entries <= ENTRIES_PER_ACCESS * plan.accesses) continue;
    costly.push(plan);
    total += entries;
  }
  if (total > FREE_ENTRIES) for (const plan of costly) plan.joins = liveJoins(cfg, plan, entriesAt);
}

/** The joins at which the variable is live, since only they get phis; undefined as soon as those prove costly. */
function liveJoins(cfg: Cfg, plan: PhiPlan, entriesAt: (block: Block) => number): Block[] | undefined {
  const [candidates, writers, live] = [new Set(plan.joins), new Set(plan.writers), new Set(plan.readers)];
  const joins: Block[] = [];
  let room = ENTRIES_PER_ACCESS * plan.accesses;
  for (const block of live) {
    if (candidates.has(block)) {
      joins.push(block);
      room -= entriesAt(block);
      if (room < 0) return undefined;
    }
    for (const from of cfg.predecessors(block)) if (!writers.has(from)) live.add(from);
  }
  return joins;
}
