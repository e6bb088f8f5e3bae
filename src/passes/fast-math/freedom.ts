import { type Loops, loopsOf } from "../../analysis/loops.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, type InstSet } from "../../ir/tables.js";
import { isUniform } from "../../legality/branches.js";
import { type Motion, motionOf } from "../../legality/motion.js";
import { Decoration } from "../../spirv/enums.js";
import type { PassOptions } from "../pass.js";
import { grants, Liberties, type Liberty } from "../values/liberties.js";
import { brittleValuesOf } from "./value-facts.js";

/** What a fast-math pass may do to the instructions of one function, and what it knows of them. */
export class Freedom {
  readonly motion: Motion;
  private readonly liberties: Liberties;
  private readonly uniformity = borrowMap<number>();
  private brittle: InstSet | undefined = undefined;
  private brittleForCoverage: InstSet | undefined = undefined;
  private loops: Loops | undefined = undefined;

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    options: PassOptions,
    private readonly needs: Liberty,
  ) {
    this.motion = motionOf(ir, fn);
    this.liberties = new Liberties(ir, options);
  }

  /** Whether an instruction's result may be computed in another way. */
  mayRewrite(inst: Inst): boolean {
    return !this.ir.hasUnknownWords && this.liberties.allows(inst, this.needs);
  }

  /** Likewise for scalar arithmetic, whose gains are too small to risk a step or the range of a half float. */
  mayRegroup(inst: Inst): boolean {
    return this.hasFullPrecision(inst) && this.mayRewrite(inst) && !this.isBrittle(inst, inst);
  }

  /** Whether a value goes into a step that the rewrite of `root` has to mind. */
  isBrittle(inst: Inst, root: Inst): boolean {
    const { ir, fn } = this;
    if (!this.decidesCoverage(root)) {
      this.brittle ??= brittleValuesOf(ir, fn, () => true);
      return this.brittle.has(inst);
    }
    this.brittleForCoverage ??= brittleValuesOf(ir, fn, (step) => this.decidesCoverage(step));
    return this.brittleForCoverage.has(inst);
  }

  /** Whether `user` may take over the work of `inner`. No work goes into a loop, or to another precision. */
  mayAbsorb(user: Inst, inner: Inst): boolean {
    const { ir } = this;
    const [home, block] = [ir.blockOf(inner), ir.blockOf(user)];
    if (!home || !grants(this.liberties.of(inner), this.needs) || this.isRelaxed(inner) !== this.isRelaxed(user))
      return false;
    if (home === block) return true;
    this.loops ??= loopsOf(ir, this.fn);
    return this.loops.of(home) === this.loops.of(block) && this.motion.maySink(inner, block);
  }

  decidesCoverage(inst: Inst): boolean {
    return this.liberties.decidesCoverage(inst);
  }

  isUniform(value: Inst): boolean {
    if (!this.uniformity.has(value)) this.uniformity.set(value, Number(isUniform(this.ir, value)));
    return this.uniformity.get(value) === 1;
  }

  hasFullPrecision(inst: Inst): boolean {
    return this.ir.types.width(this.ir.typeOf(inst)) >= 32 && !this.isRelaxed(inst);
  }

  isRelaxed(inst: Inst): boolean {
    return this.ir.decorations.has(inst, Decoration.RelaxedPrecision);
  }
}
