import { type Cfg, cfgOf } from "../../analysis/cfg.js";
import { type DominatorTree, dominatorsOf } from "../../analysis/dominators.js";
import { laneOf } from "../../eval/value.js";
import { type Fn, type Inst, NONE, PseudoOp } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { convertsParameter } from "../../legality/forms.js";
import { isStorageOnly } from "../../legality/placement.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpCopyLogical, OpCopyObject, OpSelect } from "../../spirv/operand-names.js";
import type { PassOptions } from "../pass.js";
import { simplifyConstruct, simplifyDynamicAccess, simplifyExtract, simplifyInsert } from "./aggregates.js";
import { foldIntoChoice } from "./choices.js";
import { takeColumn } from "./columns.js";
import { type EditListener, Editor, type Outcome } from "./editor.js";
import { Folder, isLiteralConstant } from "./folder.js";
import { makeOffsetConstant, takesImageOperands } from "./image-offsets.js";
import { RuleEngine } from "./rules/engine.js";
import { dropSignCasts, spellOutSignCast } from "./signedness.js";
import { dotWithAxis, multiplyByScalar, selectByScalar } from "./splats.js";
import { VectorRebuilder } from "./vectors.js";

/** One instruction is rewritten at most this often in a row. */
const MAX_REWRITES = 8;
/** Joining ever longer access chains would be quadratic. */
const MAX_JOINED_OPERANDS = 16;

/** Simplifies the instructions of one function, whose edges must stay as they are meanwhile. */
export function createSimplifier(ir: Ir, fn: Fn, options: PassOptions, listener?: EditListener): Simplifier {
  return new Simplifier(ir, fn, options, listener);
}

export class Simplifier {
  private readonly editor: Editor;
  private readonly folder: Folder;
  private readonly rules: RuleEngine;
  private readonly vectors: VectorRebuilder;
  private cfg: Cfg | undefined = undefined;
  private dominators: DominatorTree | undefined = undefined;

  constructor(
    private readonly ir: Ir,
    private readonly fn: Fn,
    options: PassOptions,
    listener?: EditListener,
  ) {
    this.editor = new Editor(ir, listener);
    this.folder = new Folder(ir, options);
    this.rules = new RuleEngine(ir, this.folder.liberties, this.editor);
    this.vectors = new VectorRebuilder(ir, this.editor);
  }

  /**
   * The value that can replace an instruction of a reachable block, or NONE. Either way the instruction may have been
   * rewritten in place, with new ones before it. Nothing is erased: that is for the caller.
   */
  simplify(inst: Inst): Inst {
    const { ir } = this;
    if (ir.hasUnknownWords && ir.uses.users(inst).some((user) => ir.op(user) === PseudoOp.Pin)) return NONE;
    for (let rewrites = 0; rewrites < MAX_REWRITES; rewrites++) {
      const outcome = this.step(inst);
      if (outcome !== inst) return outcome && this.canStandFor(outcome, inst) ? outcome : NONE;
    }
    return NONE;
  }

  private step(inst: Inst): Outcome {
    const { ir, editor } = this;
    const op = ir.op(inst);
    switch (op) {
      case Op.Phi:
        return this.simplifyPhi(inst);
      case Op.Undef:
        return ir.types.isScalar(ir.types.scalarOf(ir.typeOf(inst))) ? ir.constants.undef(ir.typeOf(inst)) : NONE;
      case Op.CopyObject:
        return ir.operand(inst, OpCopyObject.Operand);
      case Op.CopyLogical:
        return this.simplifyLogicalCopy(inst);
      case Op.CompositeExtract:
        return simplifyExtract(ir, editor, inst);
      case Op.CompositeInsert:
        return simplifyInsert(ir, editor, inst) || this.vectors.simplify(inst) || this.fold(inst);
      case Op.CompositeConstruct:
        if (!ir.types.isVector(ir.typeOf(inst))) return simplifyConstruct(ir, editor, inst);
        return this.vectors.simplify(inst) || takeColumn(ir, editor, inst);
      case Op.VectorShuffle:
        return this.vectors.simplify(inst) || this.fold(inst);
      case Op.VectorExtractDynamic:
      case Op.VectorInsertDynamic:
        return simplifyDynamicAccess(ir, editor, inst);
      case Op.Select:
        return this.rules.simplify(inst) || this.fold(inst) || this.simplifySelect(inst);
      case Op.AccessChain:
      case Op.InBoundsAccessChain:
        return this.simplifyChain(inst);
      case Op.FMul:
        return this.fold(inst) || this.rules.simplify(inst) || multiplyByScalar(ir, editor, inst);
      case Op.Dot:
        return this.fold(inst) || this.rules.simplify(inst) || dotWithAxis(ir, editor, this.folder, inst);
      default:
        if (takesImageOperands(op)) return makeOffsetConstant(ir, editor, inst);
        if (!computes(op)) return NONE;
        return (
          this.fold(inst) ||
          this.rules.simplify(inst) ||
          spellOutSignCast(ir, editor, inst) ||
          dropSignCasts(ir, editor, inst)
        );
    }
  }

  private fold(inst: Inst): Outcome {
    const { ir, folder } = this;
    let choice: Inst = NONE;
    for (let i = ir.op(inst) === Op.ExtInst ? 2 : 0; i < ir.operandCount(inst); i++) {
      const op = ir.isIdOperand(inst, i) ? ir.op(ir.operand(inst, i)) : Op.Constant;
      if (isLiteralConstant(op)) continue;
      if (choice || (op !== Op.Select && op !== Op.Phi)) return NONE;
      choice = ir.operand(inst, i);
    }
    return choice ? foldIntoChoice(ir, this.editor, folder, inst, choice) : folder.fold(inst);
  }

  /** The one value that a phi can take, leaving aside itself, undefined values and edges that are never taken. */
  private simplifyPhi(phi: Inst): Inst {
    const { ir } = this;
    let only: Inst = NONE;
    let undefinedValue: Inst = NONE;
    this.cfg ??= cfgOf(ir, this.fn);
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      const value = ir.operand(phi, i);
      if (value === phi || value === only || !this.cfg.isReachable(ir.blockOperand(phi, i + 1))) continue;
      if (ir.op(value) === Op.Undef && ir.isGlobal(value)) undefinedValue = value;
      else if (only) return NONE;
      else only = value;
    }
    if (!only || !undefinedValue || !ir.blockOf(only)) return only || undefinedValue;
    this.dominators ??= dominatorsOf(ir, this.fn);
    return this.dominators.strictlyDominates(ir.blockOf(only), ir.blockOf(phi)) ? only : NONE;
  }

  /** A selection with an undefined arm, or one whose constant condition differs from lane to lane. */
  private simplifySelect(select: Inst): Outcome {
    const { ir } = this;
    const [whenTrue, whenFalse] = [ir.operand(select, OpSelect.Object1), ir.operand(select, OpSelect.Object2)];
    if (ir.op(whenTrue) === Op.Undef) return whenFalse;
    if (ir.op(whenFalse) === Op.Undef) return whenTrue;
    const condition = this.folder.knownValue(ir.operand(select, OpSelect.Condition));
    if (typeof condition !== "object") return selectByScalar(ir, this.editor, select);
    const components = condition.map((_, lane) => (laneOf(condition, lane) ? lane : condition.length + lane));
    return this.editor.rewrite(select, Op.VectorShuffle, [whenTrue, whenFalse, ...components]);
  }

  /** A chain without indices, or one that goes on from another which nothing else uses. */
  private simplifyChain(chain: Inst): Outcome {
    const { ir } = this;
    const base = ir.operand(chain, OpAccessChain.Base);
    if (ir.operandCount(chain) === 1 && ir.typeOf(base) === ir.typeOf(chain)) return base;
    if (!isAccessChain(ir.op(base)) || ir.uses.soleUser(base) !== chain || ir.decorations.any(base)) return NONE;
    if (ir.operandCount(base) + ir.operandCount(chain) > MAX_JOINED_OPERANDS) return NONE;
    const op = ir.op(base) === ir.op(chain) ? ir.op(chain) : Op.AccessChain;
    return this.editor.rewrite(chain, op, [...ir.operands(base), ...ir.operands(chain, OpAccessChain.Indexes)]);
  }

  private simplifyLogicalCopy(copy: Inst): Outcome {
    const { ir } = this;
    if (ir.op(ir.operand(copy, OpCopyLogical.Operand)) !== Op.CopyLogical) return NONE;
    const original = ir.operand(ir.operand(copy, OpCopyLogical.Operand), OpCopyLogical.Operand);
    return ir.typeOf(original) === ir.typeOf(copy) ? original : this.editor.rewrite(copy, Op.CopyLogical, [original]);
  }

  private canStandFor(value: Inst, inst: Inst): boolean {
    const { ir } = this;
    if (ir.typeOf(value) !== ir.typeOf(inst)) return false;
    if (ir.op(inst) === Op.CopyObject && ir.uses.users(inst).some((user) => convertsParameter(ir, user, value)))
      return false;
    // §2.16.1: a sampled image is used only in the block that makes it.
    if (ir.op(value) === Op.SampledImage) return ir.uses.users(inst).every((user) => isPlainUserIn(ir, user, value));
    if (!ir.uses.firstWeak(inst) || ir.constants.isAny(value)) return true;
    if (isStorageOnly(ir, ir.typeOf(inst)) && ir.decorations.any(inst)) return false;
    return KEPT_DECORATIONS.every((kind) => !ir.decorations.has(inst, kind) || ir.decorations.has(value, kind));
  }
}

/** What these say about a value would be lost with it. */
const KEPT_DECORATIONS = [Decoration.NonUniform, Decoration.Volatile, Decoration.Coherent];

function isPlainUserIn(ir: Ir, user: Inst, sampledImage: Inst): boolean {
  const op = ir.op(user);
  const samples = op >= Op.ImageSampleImplicitLod && op <= Op.ImageQueryLod;
  return samples && ir.blockOf(user) === ir.blockOf(sampledImage) && !ir.decorations.mayExist(Decoration.NonUniform);
}

/** Whether the evaluator may know the opcode. */
function computes(op: Op): boolean {
  if (op >= Op.ConvertFToU && op <= Op.BitCount) return true;
  return op === Op.ExtInst || op === Op.Transpose || op === Op.FmaKHR || (op >= Op.SDot && op <= Op.SUDotAccSat);
}
