import type { Ir } from "../../ir/ir.js";
import { withTables } from "../../ir/tables.js";
import { modulePass } from "../pass.js";
import { type Boundary, boundaryOf } from "./boundary.js";
import { CodeTable } from "./code-table.js";
import { Estimator } from "./estimate.js";
import { extract } from "./extract.js";
import { findRepeats, type Repeat } from "./find-repeats.js";
import { type Plan, planFor } from "./plan.js";
import { savingOf } from "./price.js";
import { Refusal } from "./region.js";
import { RepeatQueue } from "./repeat-queue.js";

/** The calls and functions that one round leaves can repeat in turn. */
const ROUNDS = 4;
/** A round that saves less than this share of the code is the last. */
const SHARE_WORTH_A_ROUND = 0.03;
/** How many times over the code may be checked in a round, which keeps a run of false leads linear. */
const CHECKS_PER_INSTRUCTION = 24;
/** How many different ranges of one repeat are tried as the model for the others. */
const MODELS = 4;

export const outlineRepeats = modulePass(
  {
    name: "outline-repeats",
    summary:
      "Turn repeated instruction sequences and regions into calls of one function, where that saves words. " +
      "Operands that differ become parameters.",
  },
  (ir) => {
    let round = 0;
    while (round < ROUNDS && withTables(() => outlineRound(ir))) round++;
  },
);

/** A repeat that has passed its checks. */
interface Offer extends Repeat {
  readonly plan: Plan;
}

/**
 * Takes repeats greedily. A saving only falls as other repeats are taken, so each is priced again when its turn comes.
 * Returns whether another round is worth its time.
 */
function outlineRound(ir: Ir): boolean {
  const table = new CodeTable(ir);
  const estimator = new Estimator(table);
  const queue = new RepeatQueue(findRepeats(table, estimator));
  const taken = new Uint8Array(table.insts.length);
  let saved = 0;
  let budget = CHECKS_PER_INSTRUCTION * table.insts.length;
  for (let repeat = queue.pop(); repeat && budget > 0; repeat = queue.pop()) {
    const { span } = repeat;
    const starts = repeat.starts.filter((start) => isFree(taken, start, start + span));
    if (starts.length < 2) continue;
    const saving = starts.length === repeat.starts.length ? repeat.saving : estimator.saving(starts, span);
    if (saving <= 0 || saving < queue.bestSaving) {
      if (saving > 0) queue.push({ starts, span, saving });
      continue;
    }
    budget -= starts.length * span;
    const offer = bestOffer(table, starts, span);
    if (!offer) continue;
    // An estimate leaves out the new types, so a small shortfall is no reason to wait.
    if (offer.saving < 0.75 * queue.bestSaving && offer.saving < saving) {
      queue.push({ starts: offer.starts, span, saving: offer.saving });
      continue;
    }
    extract(ir, offer.plan);
    saved += offer.saving;
    for (const start of offer.starts) taken.fill(1, start, start + span);
    if (offer.starts.length < starts.length) queue.push({ starts, span, saving });
  }
  return saved > SHARE_WORTH_A_ROUND * table.wordsBefore[table.insts.length];
}

function isFree(taken: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (taken[at]) return false;
  return true;
}

/** Checks the ranges of a repeat against the module as it now is, and prices the legal ones that match. */
function bestOffer(table: CodeTable, starts: readonly number[], span: number): Offer | undefined {
  const { ir } = table;
  const groups: { starts: number[]; sites: Boundary[] }[] = [];
  for (const start of starts) {
    const site = boundaryOf(ir, table.regionAt(start, start + span));
    if (site instanceof Refusal) continue;
    const group = groups.find(
      ({ sites: [model] }) => model.rebuiltInputs === site.rebuiltInputs && model.body.matches(site.body),
    );
    group?.starts.push(start);
    group?.sites.push(site);
    if (!group && groups.length < MODELS) groups.push({ starts: [start], sites: [site] });
  }
  let best: Offer | undefined;
  for (const group of groups.filter(({ sites }) => sites.length > 1)) {
    const plan = planFor(ir, group.sites);
    if (plan instanceof Refusal) continue;
    const saving = savingOf(ir, plan);
    if (saving > (best?.saving ?? 0)) best = { starts: group.starts, span, saving, plan };
  }
  return best;
}
