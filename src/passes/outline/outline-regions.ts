import { isExternallyVisible } from "../../analysis/call-graph.js";
import { structuralCfgOf } from "../../analysis/cfg.js";
import { structuralDominatorsOf, structuralPostDominatorsOf } from "../../analysis/dominators.js";
import type { Block, Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { Random } from "../../spirv/random.js";
import { countArgument, modulePass } from "../pass.js";
import { outlineAlone } from "./outline-region.js";
import { contentsOf, type Region, regionOfBlocks } from "./region.js";
import { checkShape, isReentered } from "./shape.js";

const CHANCE_OF_ENTRY = 0.5;
/** How many post-dominators of its entry a region may reach. */
const LONGEST_REACH = 4;
/** The work that a region must take along and leave behind. Otherwise each run would double the functions. */
const LEAST_WORK = 4;
const PLUMBING = [
  Op.Label,
  Op.Branch,
  Op.Phi,
  Op.FunctionCall,
  Op.CompositeExtract,
  Op.CompositeConstruct,
  Op.AccessChain,
];

export const outlineRegions = modulePass<number>(
  {
    name: "outline-regions",
    summary: "Move a seeded choice of legal regions of every function into new functions, for experiments.",
    argument: countArgument("SEED", 7, 1),
  },
  (ir, { argument }) => {
    const random = new Random(argument);
    for (const fn of ir.bodies()) for (const region of chooseRegions(ir, fn, random)) outlineAlone(ir, region);
  },
);

/** Regions of legal shape that share no block. If none is picked in an entry point, the first legal one serves. */
function chooseRegions(ir: Ir, fn: Fn, random: Random): Region[] {
  const chosen: Region[] = [];
  const taken = new Set<Block>();
  let fallback: Region | undefined;
  let workLeft = workIn(
    ir,
    ir.blocks(fn).flatMap((block) => ir.children(block)),
  );
  for (const entry of structuralCfgOf(ir, fn).order) {
    const isPicked = random.chance(CHANCE_OF_ENTRY);
    if (taken.has(entry) || (!isPicked && fallback)) continue;
    const region = legalRegionFrom(ir, entry, random.shuffled(possibleExits(ir, fn, entry, taken)));
    fallback ??= region;
    if (!region || !isPicked) continue;
    const work = workIn(ir, contentsOf(ir, region));
    if (work < LEAST_WORK || workLeft - work < LEAST_WORK) continue;
    workLeft -= work;
    chosen.push(region);
    for (const block of region.blocks) taken.add(block);
  }
  return chosen.length === 0 && fallback && isExternallyVisible(ir, fn) ? [fallback] : chosen;
}

/** Counts the instructions of kinds that outlining does not add itself. */
function workIn(ir: Ir, insts: readonly Inst[]): number {
  return insts.filter((inst) => !PLUMBING.includes(ir.op(inst))).length;
}

function possibleExits(ir: Ir, fn: Fn, entry: Block, taken: ReadonlySet<Block>): Block[] {
  const exits: Block[] = [];
  for (
    let exit = entry;
    exit && exits.length <= LONGEST_REACH;
    exit = structuralPostDominatorsOf(ir, fn).parent(exit)
  ) {
    if (taken.has(exit) || !structuralDominatorsOf(ir, fn).dominates(entry, exit)) break;
    exits.push(exit);
  }
  return exits;
}

function legalRegionFrom(ir: Ir, entry: Block, exits: readonly Block[]): Region | undefined {
  for (const exit of exits) {
    const region = regionOfBlocks(ir, entry, exit);
    if (region.first !== region.end && !isReentered(ir, region) && !checkShape(ir, region)) return region;
  }
  return undefined;
}
