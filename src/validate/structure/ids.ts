import { type Block, type Fn, type Inst, NONE, PseudoOp, Role, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowMap, borrowSet, type InstSet } from "../../ir/tables.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { ExtSet, opName } from "../../spirv/grammar.js";
import { isTypeOp, plainIdCount, Trait } from "../../spirv/opcodes.js";
import type { Validation } from "../context.js";
import { Flow } from "../flow.js";
import type { OpcodeRules } from "../rule-table.js";
import { irregularReferent, isNonSemantic, isUntypedOperand, Referent } from "./operand-roles.js";
import { reportBypass } from "./paths.js";

/** In place of an operand's index. */
const RESULT_TYPE = -1;
const FIRST_FORWARD_DEBUG_OPERAND = 11;
const ANYWHERE = -1;
const REFERENT_NAMES = ["a value", "a type", "a label", "a function", "an OpString", "a decoration group"];

/**
 * Checks what instructions refer to, as a walk meets them in layout order (§2.4, §2.16.1). An instruction that fails,
 * or that uses one that did, is unsound, and no other rule looks at it.
 */
export class IdChecker {
  private readonly ir: Ir;
  private readonly defined: InstSet = borrowSet();
  /** Result types that have passed once, and need no second look in a block. */
  private readonly soundTypes: InstSet = borrowSet();
  /** The same for values, with where that holds: in their own block, or ANYWHERE for a global. */
  private readonly soundValues = borrowMap<number>();
  private readonly forwardPointers = new Set<Inst>();
  private readonly unsound = new Set<Inst>();
  private fn: Fn = NONE;
  private block: Block = NONE;

  constructor(private readonly v: Validation) {
    this.ir = v.ir;
  }

  get unsoundCount(): number {
    return this.unsound.size;
  }

  isSound(inst: Inst): boolean {
    return this.unsound.size === 0 || !this.unsound.has(inst);
  }

  /** Notes that the walk has passed an instruction. */
  define(inst: Inst): void {
    this.defined.add(inst);
    if (this.ir.op(inst) === Op.TypeForwardPointer) this.forwardPointers.add(this.ir.operand(inst, 0));
  }

  enterFunction(fn: Fn): void {
    this.fn = fn;
    this.v.flow = new Flow(this.ir, fn);
  }

  enterBlock(block: Block): void {
    this.block = block;
  }

  leaveFunction(): void {
    this.fn = this.block = NONE;
  }

  /** Returns whether the instruction is sound. */
  check(inst: Inst, opcode: OpcodeRules): boolean {
    const { ir } = this;
    const { referents } = opcode;
    const count = ir.operandCount(inst);
    let isSound = plainIdCount(opcode.traits, count) >= 0 && opcode.entry !== undefined;
    isSound ||= this.fitsGrammar(inst);
    const type = ir.typeOf(inst);
    const isTypeSettled = this.block !== NONE && (opcode.traits & Trait.HasType ? this.soundTypes.has(type) : !type);
    if (isSound && !isTypeSettled) {
      isSound = this.checkResultType(inst, opcode.traits);
      if (isSound && type) this.soundTypes.add(type);
    }
    for (let i = 0; i < count && isSound; i++) {
      const role = ir.operandRole(inst, i);
      if (role === Role.Literal || role === Role.DebugUse) continue;
      const referent = referents ? referents[Math.min(i, referents.length - 1)] : irregularReferent(ir, inst, i);
      const def = ir.operand(inst, i);
      const scope = referent === Referent.Value && this.block ? this.soundValues.get(def) : 0;
      if (scope === ANYWHERE || (scope !== 0 && scope === this.block)) continue;
      isSound = this.checkOperand(inst, i, referent);
      if (isSound && referent === Referent.Value && ir.parent(def) === Section.Globals)
        this.soundValues.set(def, ANYWHERE);
    }
    if (!isSound) this.unsound.add(inst);
    else if (this.block && type && this.isA(inst, Referent.Value)) this.soundValues.set(inst, this.block);
    return isSound;
  }

  /** The part of `check` that depends on the edges of the function. */
  checkDominance(inst: Inst): void {
    const { ir } = this;
    for (let i = ir.operandCount(inst) - 1; i >= 0; i--) {
      if (ir.operandRole(inst, i) !== Role.Use) continue;
      const def = ir.operand(inst, i);
      const home = ir.parent(def);
      if (home > Section.Hidden && home !== this.block) this.checkLocal(inst, def);
    }
  }

  private fitsGrammar(inst: Inst): boolean {
    if (this.ir.stamp(inst) <= this.ir.decodedAt && !this.ir.hasUnknownWords) return true;
    const fault = this.ir.checkOperands(inst);
    if (!fault) return true;
    // The decoder has reported the words that it did not know.
    if (fault.kind === "unknown" && this.ir.hasUnknownWords) return false;
    return this.reject(inst, `operand/${fault.kind}`, fault.message);
  }

  private checkResultType(inst: Inst, traits: number): boolean {
    const { v, ir } = this;
    const type = ir.typeOf(inst);
    if (!(traits & Trait.HasType)) {
      return !type || this.reject(inst, "id/result-type", `${opName(ir.op(inst))} cannot have a result type`);
    }
    if (!this.isPresent(inst, type)) return false;
    if (!isTypeOp(ir.op(type))) {
      return this.reject(inst, "id/result-type", `the result type ${v.name(type)} is ${this.nature(type)}, not a type`);
    }
    return this.fn !== NONE || this.checkGlobalOrder(inst, type, RESULT_TYPE);
  }

  private checkOperand(inst: Inst, index: number, referent: Referent): boolean {
    const { v, ir } = this;
    const def = ir.operand(inst, index);
    if (!this.isPresent(inst, def)) return false;
    if (!this.isA(def, referent)) {
      const message = `${opName(ir.op(inst))} needs ${REFERENT_NAMES[referent]} where it has ${v.name(def)}`;
      return this.reject(inst, "id/operand-kind", `${message}, which is ${this.nature(def)}`);
    }
    if (!this.fn) return this.checkGlobalOrder(inst, def, index);
    return ir.isGlobal(def) || this.checkLocal(inst, def);
  }

  private isPresent(inst: Inst, def: Inst): boolean {
    const { ir } = this;
    if (ir.op(def) === PseudoOp.Placeholder) {
      // An instruction outside the grammar may define it.
      if (ir.hasUnknownWords || !this.v.isFirst(`undefined ${def}`)) return false;
      return this.reject(
        inst,
        "id/undefined",
        `${opName(ir.op(inst))} refers to ${this.v.name(def)}, which is never defined`,
      );
    }
    if (ir.parent(def)) return this.isSound(def);
    const what = def ? `a result of ${opName(ir.op(def))} that is no longer in the module` : "nothing";
    return this.reject(inst, "id/undefined", `${opName(ir.op(inst))} refers to ${what}`);
  }

  private isA(def: Inst, referent: Referent): boolean {
    const { ir } = this;
    const op = ir.op(def);
    switch (referent) {
      case Referent.Value:
        if (op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR) return !isNonSemantic(ir, def);
        return ir.typeOf(def) ? op !== Op.Function : isUntypedOperand(op);
      case Referent.Type:
        return isTypeOp(op);
      case Referent.Label:
        return op === Op.Label;
      case Referent.Function:
        return op === Op.Function;
      case Referent.String:
        return op === Op.String;
      case Referent.Group:
        return op === Op.DecorationGroup;
      default:
        return true;
    }
  }

  private nature(def: Inst): string {
    if (isNonSemantic(this.ir, def)) return "the result of a non-semantic instruction";
    return REFERENT_NAMES.find((_, referent) => this.isA(def, referent)) ?? `an ${opName(this.ir.op(def))}`;
  }

  private checkLocal(inst: Inst, def: Inst): boolean {
    const { v, ir, block } = this;
    const home = ir.parent(def);
    if (home !== block && ir.functionOf(def) !== this.fn) {
      return this.reject(inst, "id/other-function", `${v.name(def)} is used outside the function that defines it`);
    }
    // Labels and parameters are visible everywhere, and the operands of a phi have a rule of their own.
    const op = ir.op(inst);
    if (home === this.fn || op === Op.Phi || op === Op.ExtInstWithForwardRefsKHR) return true;
    if (!this.defined.has(home === block ? def : (home as Block))) return this.rejectForward(inst, def);
    if (home === block || v.flow.dominators.dominates(home as Block, block) || !v.flow.cfg.isReachable(block))
      return true;
    const rule = `the definition of ${v.name(def)} in block ${v.name(home as Block)} does not dominate its use in block`;
    reportBypass(v, inst, "id/dominance", `${rule} ${v.name(block)}`, v.flow.cfg, home as Block, block);
    return true;
  }

  private checkGlobalOrder(inst: Inst, def: Inst, index: number): boolean {
    const { ir } = this;
    const section = ir.parent(inst);
    const home = ir.parent(def);
    const isEarlier = home === section ? this.defined.has(def) : home < section;
    return (
      isEarlier || (index !== RESULT_TYPE && this.mayReferForward(inst, def, index)) || this.rejectForward(inst, def)
    );
  }

  private mayReferForward(inst: Inst, def: Inst, index: number): boolean {
    const { ir } = this;
    const op = ir.op(inst);
    switch (op) {
      case Op.GroupDecorate:
      case Op.GroupMemberDecorate:
        return ir.op(def) !== Op.DecorationGroup;
      case Op.ExtInst:
        return ir.extSetOf(inst) === ExtSet.OpenClDebugInfo && isForwardDebugOperand(ir, inst, index);
      case Op.TypeForwardPointer:
      case Op.ExtInstWithForwardRefsKHR:
      case Op.ConstantFunctionPointerINTEL:
      case Op.GraphEntryPointARM:
        return true;
      case Op.Source:
        return false;
      default:
        return ir.parent(inst) < Section.Globals || (isTypeOp(op) && this.isDeclaredForward(def));
    }
  }

  /** Rules follow a pointer to a pointer, so no cycle may be made of those. */
  private isDeclaredForward(type: Inst): boolean {
    const { types } = this.ir;
    return this.forwardPointers.has(type) && types.isPointer(type) && !types.isPointer(types.pointee(type));
  }

  private rejectForward(inst: Inst, def: Inst): false {
    return this.reject(inst, "id/forward-reference", `${this.v.name(def)} is used before its definition`);
  }

  private reject(inst: Inst, code: string, message: string): false {
    this.v.fault(inst, code, message);
    return false;
  }
}

/** OpenCL.DebugInfo.100 describes a function before its code, and a composite before its members. */
function isForwardDebugOperand(ir: Ir, inst: Inst, index: number): boolean {
  const op: DebugOp = ir.literal(inst, 1);
  const isLate = op === DebugOp.DebugFunction || op === DebugOp.DebugTypeComposite;
  return isLate && index >= FIRST_FORWARD_DEBUG_OPERAND;
}
