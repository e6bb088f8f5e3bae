import { type Cfg, cfgOf } from "../analysis/cfg.js";
import { type DominatorTree, dominatorsOf } from "../analysis/dominators.js";
import type { Fn } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";

/** The ordinary graph and dominators of one function, fetched once and only if some rule needs them. */
export class Flow {
  private knownCfg: Cfg | undefined = undefined;
  private knownDominators: DominatorTree | undefined = undefined;

  constructor(
    private readonly ir: ReadonlyIr,
    readonly fn: Fn,
  ) {}

  get cfg(): Cfg {
    this.knownCfg ??= cfgOf(this.ir, this.fn);
    return this.knownCfg;
  }

  get dominators(): DominatorTree {
    this.knownDominators ??= dominatorsOf(this.ir, this.fn);
    return this.knownDominators;
  }
}
