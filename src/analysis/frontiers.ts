import type { Block } from "../ir/handles.js";
import { functionAnalysis } from "./cache.js";
import { cfgOf } from "./cfg.js";
import { dominatorsOf } from "./dominators.js";

/** The dominance frontier of each reachable block, indexed by block number: where its dominance ends. */
export const frontiersOf = functionAnalysis("frontiers", "edges", (ir, fn): readonly (readonly Block[])[] => {
  const cfg = cfgOf(ir, fn);
  const dominators = dominatorsOf(ir, fn);
  const empty: Block[] = [];
  const frontiers = new Array<typeof empty>(cfg.bound).fill(empty);
  for (const join of cfg.order) {
    if (cfg.predecessorCount(join) < 2) continue;
    const stop = dominators.parent(join);
    for (const predecessor of cfg.predecessors(join)) {
      if (!cfg.isReachable(predecessor)) continue;
      for (let block = predecessor; block && block !== stop; block = dominators.parent(block)) {
        const frontier = frontiers[ir.flow.blockNumber(block)];
        if (frontier === empty) frontiers[ir.flow.blockNumber(block)] = [join];
        else if (frontier[frontier.length - 1] === join) break;
        else frontier.push(join);
      }
    }
  }
  return frontiers;
});
