import { type Cfg, cfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, dominatorsOf } from "../../analysis/dominators.js";
import { addPhi } from "../../ir/builder.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { carryPrecision } from "../../legality/forms.js";
import { mayRecompute } from "../../legality/motion.js";
import { isStorageOnly, mayHaveStorageOnlyValues, mayPass, Passage } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import { inheritNonUniform, recomputeBefore } from "./values.js";

/**
 * Makes definitions dominate their uses again after new edges have opened paths around them. No execution may take
 * such a path and then need the value: along it the value is undefined. Pointers and handles, which a phi may not
 * carry, are recomputed where they are used.
 */
export function repairSsa(ir: Ir, fn: Fn): void {
  new SsaRepair(ir, cfgOf(ir, fn), dominatorsOf(ir, fn)).run();
}

class SsaRepair {
  /** For each definition, its phi in each join block. */
  private readonly phis = new Map<Inst, Map<Block, Inst>>();
  private readonly lastJoin = new Map<Inst, Block>();
  private readonly unfilled: [phi: Inst, def: Inst][] = [];

  constructor(
    private readonly ir: Ir,
    private readonly cfg: Cfg,
    private readonly dominators: DominatorTree,
  ) {}

  run(): void {
    const { ir, cfg } = this;
    for (const block of cfg.order) {
      for (let inst = ir.first(block); inst; inst = ir.next(inst)) this.repairOperands(inst, block);
    }
    for (const [phi, def] of this.unfilled) {
      for (const from of cfg.predecessors(ir.blockOf(phi))) ir.addIncoming(phi, this.valueIn(def, from), from);
    }
  }

  private repairOperands(first: Inst, block: Block): void {
    const { ir } = this;
    let recomputed: Inst[] | undefined;
    for (let user: Inst | undefined = first; user; user = recomputed?.pop()) {
      const isPhi = ir.op(user) === Op.Phi;
      for (let i = 0; i < ir.operandCount(user); i++) {
        const def = ir.isIdOperand(user, i) ? ir.operand(user, i) : NONE;
        if (!ir.blockOf(def)) continue;
        const place = isPhi ? ir.blockOperand(user, i + 1) : ir.blockOf(user) || block;
        if (this.dominators.isAvailableIn(def, place) || !this.cfg.isReachable(place)) continue;
        if (mayPass(ir, ir.typeOf(def), Passage.Phi) || !mayRecompute(ir, def)) {
          ir.setOperand(user, i, this.valueIn(def, place));
          continue;
        }
        const copy = recomputeBefore(ir, def, isPhi || user === ir.terminator(place) ? ir.flow.blockEnd(place) : user);
        ir.setOperand(user, i, copy);
        recomputed = [...(recomputed ?? []), copy];
      }
    }
  }

  /** Every path from the definition to `block` passes the highest dominator of `block` that the definition lacks. */
  private valueIn(def: Inst, block: Block): Inst {
    const { ir, cfg, dominators } = this;
    const home = ir.blockOf(def);
    if (dominators.dominates(home, block)) return def;
    if (!cfg.isReachable(block) || !cfg.isReachable(home) || dominators.dominates(block, home)) return this.undef(def);
    let join = this.lastJoin.get(def) ?? NONE;
    if (!join || !dominators.dominates(join, block)) {
      join = block;
      while (!dominators.dominates(dominators.parent(join), home)) join = dominators.parent(join);
      this.lastJoin.set(def, join);
    }
    if (cfg.position(join) < cfg.position(home)) return this.undef(def);
    const phis = this.phis.get(def) ?? new Map<Block, Inst>();
    this.phis.set(def, phis);
    let phi = phis.get(join);
    if (!phi) {
      phi = addPhi(ir, join, ir.typeOf(def), []);
      inheritNonUniform(ir, def, phi);
      carryPrecision(ir, phi, [def]);
      phis.set(join, phi);
      this.unfilled.push([phi, def]);
    }
    return phi;
  }

  private undef(def: Inst): Inst {
    return this.ir.constants.undef(this.ir.typeOf(def));
  }
}

/** False if some value that crosses blocks can neither pass through a phi nor be made again. */
export function canRepairSsa(ir: Ir, fn: Fn): boolean {
  if (!mayHaveStorageOnlyValues(ir)) return true;
  const isStuck = (inst: Inst): boolean =>
    ir.types.contains(ir.typeOf(inst), (part) => isStorageOnly(ir, part)) &&
    ir.uses.users(inst).some((user) => ir.blockOf(user) !== ir.blockOf(inst));
  return !ir.blocks(fn).some((block) => ir.children(block).some(isStuck));
}
