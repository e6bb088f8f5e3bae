import { ALGEBRA } from "../../../eval/float-modes.js";
import { coreOperation, glslOperation, shapeOf } from "../../../eval/operation.js";
import { constantOf, constantValue, isDefined, isSameValue, type Value } from "../../../eval/value.js";
import { type Inst, NONE } from "../../../ir/handles.js";
import type { Ir } from "../../../ir/ir.js";
import { hasPlainSignedness } from "../../../legality/forms.js";
import { isStorageOnly } from "../../../legality/placement.js";
import { Decoration, Op } from "../../../spirv/enums.js";
import { ExtSet } from "../../../spirv/grammar.js";
import { OpExtInst } from "../../../spirv/operand-names.js";
import { type Editor, isOnlyUsedBy, type Outcome } from "../editor.js";
import { isDenormalAt, isLiteralConstant, permits, someFloat } from "../folder.js";
import { grants, type Liberties } from "../liberties.js";
import { numberOf, splat, splatLane } from "./numbers.js";
import { headOfNumber, type Variant, variantsFor } from "./table.js";
import {
  type Application,
  GLSL_HEAD,
  type Head,
  isApplication,
  isConstantTerm,
  type Match,
  type Rule,
  SLOT_COUNT,
  type Term,
  type Variable,
} from "./terms.js";

/** Matches instructions against the rules, and applies the first that fits. */
export class RuleEngine implements Match {
  private readonly bindings: Inst[] = new Array<Inst>(SLOT_COUNT).fill(NONE);
  /** The instructions that the present match has taken in, besides the root. */
  private readonly inner: Inst[] = [];
  private innerCount = 0;
  private root: Inst = NONE;

  constructor(
    private readonly ir: Ir,
    private readonly liberties: Liberties,
    private readonly editor: Editor,
  ) {}

  simplify(inst: Inst): Outcome {
    const { ir } = this;
    const head = this.headOf(inst);
    if (head === Op.Nop) return NONE;
    const start = head < GLSL_HEAD ? 0 : 2;
    const first = ir.operand(inst, start);
    const second = ir.operandCount(inst) > start + 1 ? ir.operand(inst, start + 1) : NONE;
    const variants = variantsFor(head, this.headOf(first), this.headOf(second), first === second);
    for (let i = 0; i < variants.length; i++) {
      const outcome = this.attempt(inst, variants[i]);
      if (outcome) return outcome;
    }
    return NONE;
  }

  /** Applies one variant, if it matches and is allowed. */
  attempt(inst: Inst, { rule, from, price }: Variant): Outcome {
    for (let slot = 0; slot < SLOT_COUNT; slot++) this.bindings[slot] = NONE;
    this.root = inst;
    this.innerCount = 0;
    if (!this.matchOperands(from, inst) || !this.pays(price, rule) || !this.isAllowed(rule)) return NONE;
    return this.build(rule.to);
  }

  get width(): number {
    return this.ir.types.width(this.ir.typeOf(this.root));
  }

  integer(constant: Variable): bigint | undefined {
    const lane = splatLane(this.ir, this.bindings[constant.slot]);
    return lane === undefined ? lane : BigInt(lane);
  }

  hasResultType(variable: Variable): boolean {
    return this.ir.typeOf(this.bindings[variable.slot]) === this.ir.typeOf(this.root);
  }

  haveSameType(a: Variable, b: Variable): boolean {
    return this.ir.typeOf(this.bindings[a.slot]) === this.ir.typeOf(this.bindings[b.slot]);
  }

  evaluatesTo(term: Application, constant: Variable): boolean {
    return isSameValue(this.evaluate(term), constantValue(this.ir, this.bindings[constant.slot]));
  }

  /** OpNop stands for whatever no rule can name. */
  private headOf(inst: Inst): Head {
    const { ir } = this;
    const op = ir.op(inst);
    if (op === Op.ExtInst)
      return ir.syntax.extSetOf(inst) === ExtSet.Glsl ? GLSL_HEAD + ir.literal(inst, OpExtInst.Instruction) : Op.Nop;
    if (isLiteralConstant(op)) return headOfNumber(numberOf(ir, inst));
    return op < GLSL_HEAD ? op : Op.Nop;
  }

  private matchOperands({ head, operands }: Application, inst: Inst): boolean {
    const start = head < GLSL_HEAD ? 0 : 2;
    for (let i = 0; i < operands.length; i++) {
      if (!this.match(operands[i], this.ir.operand(inst, start + i))) return false;
    }
    return true;
  }

  private match(term: Term, inst: Inst): boolean {
    const { ir } = this;
    if (typeof term === "number") return this.headOf(inst) === headOfNumber(term);
    if (isApplication(term)) {
      this.inner[this.innerCount++] = inst;
      return this.headOf(inst) === term.head && this.matchOperands(term, inst);
    }
    if (this.bindings[term.slot]) return this.bindings[term.slot] === inst;
    this.bindings[term.slot] = inst;
    return !term.isConstant || ir.constants.isKnown(inst);
  }

  private pays(price: number, { needs }: Rule): boolean {
    let dying = 0;
    for (let i = 0; i < this.innerCount; i++) if (isOnlyUsedBy(this.ir, this.inner[i], this.root)) dying++;
    return dying >= price || ((needs & ALGEBRA) !== 0 && this.liberties.decidesCoverage(this.root));
  }

  private isAllowed(rule: Rule): boolean {
    const { ir, liberties, root } = this;
    const op = ir.op(root);
    // Selections are the same for every type; the other rules are about numbers and Booleans.
    if (op !== Op.Select && !this.isAllComputable()) return false;
    if (!liberties.allows(root, rule.needs)) return false;
    for (let i = 0; i < this.innerCount; i++) {
      const inner = this.inner[i];
      // The root takes over the work of the inner instruction, and must not do it more freely.
      const needs = isApplication(rule.to) ? liberties.of(inner, root) : rule.needs;
      if (!grants(liberties.of(inner), needs)) return false;
      if (isApplication(rule.to) && isRelaxed(ir, root) && !isRelaxed(ir, inner)) return false;
    }
    return rule.when?.(this) ?? true;
  }

  private isAllComputable(): boolean {
    const { ir, bindings } = this;
    const type = ir.typeOf(this.root);
    for (let slot = 0; slot < SLOT_COUNT; slot++) {
      const other = ir.typeOf(bindings[slot]);
      if (bindings[slot] && other !== type && !isComputable(ir, other)) return false;
    }
    return isComputable(ir, type);
  }

  private build(to: Term): Outcome {
    const { ir, root } = this;
    const type = ir.typeOf(root);
    if (typeof to === "number") return constantOf(ir, type, splat(ir, type, to));
    if (!isApplication(to)) {
      const value = this.bindings[to.slot];
      // Integer instructions mix signed and unsigned operands freely.
      return ir.typeOf(value) === type ? value : this.editor.rewrite(root, Op.Bitcast, [value]);
    }
    const computesConstants = (term: Term): boolean =>
      !isApplication(term) ||
      (isConstantTerm(term) ? isDefined(this.evaluate(term)) : term.operands.every(computesConstants));
    if (!to.operands.every(computesConstants) || !this.hasPlainSigns(to, type)) return NONE;
    return this.editor.rewrite(root, opcodeOf(to), this.buildOperands(to));
  }

  private hasPlainSigns(term: Application, type: Inst): boolean {
    const operandType = this.typeOf(term.operands[0]) || this.typeOf(term);
    const isPlain = (operand: Term): boolean =>
      !isApplication(operand) || isConstantTerm(operand) || this.hasPlainSigns(operand, this.typeOf(operand));
    return hasPlainSignedness(this.ir, opcodeOf(term), type, operandType) && term.operands.every(isPlain);
  }

  private buildOperands(term: Application): number[] {
    const operands = term.operands.map((operand) => this.buildOperand(operand, term));
    return term.head < GLSL_HEAD
      ? operands
      : [this.ir.operand(this.root, OpExtInst.Set), term.head - GLSL_HEAD, ...operands];
  }

  private buildOperand(term: Term, parent: Application): Inst {
    if (typeof term !== "number" && !isApplication(term)) return this.bindings[term.slot];
    const type = this.typeOf(term) || this.typeOf(parent);
    if (typeof term === "number") return constantOf(this.ir, type, splat(this.ir, type, term));
    if (isConstantTerm(term)) return constantOf(this.ir, type, this.evaluate(term));
    return this.editor.emitFor(this.root, opcodeOf(term), type, this.buildOperands(term));
  }

  /** The type of a term's first variable, or NONE. */
  private typeOf(term: Term): Inst {
    if (typeof term === "number") return NONE;
    if (!isApplication(term)) return this.ir.typeOf(this.bindings[term.slot]);
    return term.operands.reduce<Inst>((type, operand) => type || this.typeOf(operand), NONE);
  }

  /** Undefined also where regrouped float constants leave the range in which the original may have stayed. */
  private evaluate(term: Application): Value {
    const { ir } = this;
    const type = this.typeOf(term);
    const types = term.operands.map((operand) => this.typeOf(operand) || type);
    const values = term.operands.map((operand): Value => {
      if (typeof operand === "number") return splat(ir, type, operand);
      return isApplication(operand) ? this.evaluate(operand) : constantValue(ir, this.bindings[operand.slot]);
    });
    const { head } = term;
    const operation =
      head < GLSL_HEAD ? coreOperation(ir, head, type, types) : glslOperation(ir, head - GLSL_HEAD, type, types);
    if (!operation || !permits(this.liberties.of(this.root), operation)) return undefined;
    const result = operation.apply(values);
    const scales = head === Op.FMul || head === Op.FDiv;
    const isOutOfRange = (x: number, width: number): boolean =>
      !Number.isFinite(x) || isDenormalAt(x, width) || (scales && x === 0);
    return someFloat(ir, type, result, isOutOfRange) ? undefined : result;
  }
}

function opcodeOf({ head }: Application): Op {
  return head < GLSL_HEAD ? head : Op.ExtInst;
}

function isRelaxed(ir: Ir, inst: Inst): boolean {
  return ir.decorations.has(inst, Decoration.RelaxedPrecision);
}

function isComputable(ir: Ir, type: Inst): boolean {
  return shapeOf(ir, type) !== undefined && !isStorageOnly(ir, type);
}
