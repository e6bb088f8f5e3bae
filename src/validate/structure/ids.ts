import { type Block, type Fn, type Inst, NONE, PseudoOp, Role, Section } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { DebugOp, Op } from "../../spirv/enums.js";
import { ExtSet, opName } from "../../spirv/grammar.js";
import { isTypeOp, plainIdCount, Trait } from "../../spirv/opcodes.js";
import { OpExtInst, OpTypeForwardPointer } from "../../spirv/operand-names.js";
import type { Validation } from "../context.js";
import { Flow } from "../flow.js";
import type { OpcodeRules } from "../rule-table.js";
import { invokeIndex, irregularReferent, isNonSemantic, isUntypedOperand, Referent } from "./operand-roles.js";
import { reportBypass } from "./paths.js";

/** In place of an operand's index. */
const RESULT_TYPE = -1;
const FIRST_FORWARD_DEBUG_OPERAND = 11;
const REFERENT_NAMES = ["a value", "a type", "a label", "a function", "an OpString", "a decoration group"];

/** What the walk knows about an instruction. A sound local value has the block or function in which it may be used. */
enum Known {
  Nothing = 0,
  Passed = -1,
  SoundType = -2,
  SoundGlobalValue = -3,
}

/**
 * Checks what instructions refer to, as a walk meets them in layout order (§2.4, §2.16.1). An instruction that fails,
 * or that uses one that did, is unsound, and no other rule looks at it.
 */
export class IdChecker {
  private readonly ir: ReadonlyIr;
  private readonly known: Int32Array;
  private readonly forwardPointers = new Set<Inst>();
  private readonly unsound = new Set<Inst>();
  private fn: Fn = NONE;
  private block: Block = NONE;
  /** Where a value that is defined now can be used without a look at the dominators. */
  private scope: number = Known.SoundGlobalValue;

  /** With `looksPastUnknowns`, to use what is unsound or outside the grammar excuses an instruction from no check. */
  constructor(
    private readonly v: Validation,
    private readonly looksPastUnknowns = false,
  ) {
    this.ir = v.ir;
    this.known = new Int32Array(v.ir.handleBound);
  }

  get unsoundCount(): number {
    return this.unsound.size;
  }

  isSound(inst: Inst): boolean {
    return this.unsound.size === 0 || !this.unsound.has(inst);
  }

  /** Notes that the walk has passed an instruction. */
  define(inst: Inst): void {
    if (this.known[inst] === Known.Nothing) this.known[inst] = Known.Passed;
  }

  /** The same for a type, constant or global variable. */
  defineGlobal(inst: Inst): void {
    this.define(inst);
    if (this.ir.op(inst) === Op.TypeForwardPointer)
      this.forwardPointers.add(this.ir.operand(inst, OpTypeForwardPointer.PointerType));
  }

  enterFunction(fn: Fn): void {
    this.fn = this.scope = fn;
    this.v.flow = new Flow(this.ir, fn);
  }

  enterBlock(block: Block): void {
    this.scope = block === this.ir.entryBlock(this.fn) ? this.fn : block;
    this.block = block;
  }

  leaveFunction(): void {
    this.fn = this.block = NONE;
    this.scope = Known.SoundGlobalValue;
  }

  /** Returns whether the instruction is sound. */
  check(inst: Inst, opcode: OpcodeRules): boolean {
    const { ir, known, scope, fn } = this;
    const { referents, traits } = opcode;
    const count = ir.operandCount(inst);
    const type = ir.typeOf(inst);
    let isSound =
      (ir.history.stamp(inst) <= ir.history.decodedAt && !ir.hasUnknownWords) || this.fitsGrammar(inst, traits);
    if (isSound && (traits & Trait.HasType ? known[type] !== Known.SoundType : type !== NONE)) {
      isSound = this.checkResultType(inst, traits);
    }
    const end = Math.min(count, opcode.idBound);
    for (let i = 0; i < end && isSound; i++) {
      const role = ir.operandRole(inst, i);
      if (role === Role.Literal || role === Role.DebugUse) continue;
      const def = ir.operand(inst, i);
      const state = known[def];
      const referent = referents ? referents[Math.min(i, referents.length - 1)] : irregularReferent(ir, inst, i);
      if (referent === Referent.Value) {
        if (state === scope || state === Known.SoundGlobalValue || (state === fn && fn !== NONE)) continue;
      } else if (referent === Referent.Type && state === Known.SoundType) continue;
      else if (role === Role.Target && referent === Referent.Anything && this.isPlainTarget(def)) continue;
      isSound = this.isPlainlyRight(def, referent) || this.checkOperand(inst, i, referent);
    }
    if (!isSound) this.unsound.add(inst);
    else if (traits & Trait.Type) known[inst] = fn ? Known.Passed : Known.SoundType;
    else if (type && (opcode.isAlwaysValue || this.isA(inst, Referent.Value))) known[inst] = scope;
    return isSound;
  }

  /** A name or decoration may come before what it refers to. */
  private isPlainTarget(def: Inst): boolean {
    const home = this.ir.parent(def);
    return this.unsound.size === 0 && home !== NONE && home !== Section.Hidden && !this.fn;
  }

  /** Settles the commonest operands that are not values at hand. False only means that it takes a closer look. */
  private isPlainlyRight(def: Inst, referent: Referent): boolean {
    const { ir, fn } = this;
    const home = ir.parent(def);
    if (this.unsound.size > 0 || home === NONE) return false;
    switch (referent) {
      case Referent.Value:
        return (
          this.known[def] === home &&
          ir.parent(home as Block) === fn &&
          this.v.flow.dominators.dominates(home as Block, this.block)
        );
      case Referent.Label:
        return home === fn && ir.op(def) === Op.Label;
      case Referent.Function:
        return fn !== NONE && ir.op(def) === Op.Function && home === Section.Functions;
      case Referent.String:
        return fn !== NONE && ir.op(def) === Op.String && home === Section.Sources;
      case Referent.Anything:
        return fn !== NONE && home < Section.Hidden;
      default:
        return false;
    }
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

  private fitsGrammar(inst: Inst, traits: number): boolean {
    if (traits & Trait.Known && plainIdCount(traits, this.ir.operandCount(inst)) >= 0) return true;
    const fault = this.ir.syntax.checkOperands(inst);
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
    if (this.isTakenOnTrust(type)) return true;
    if (!this.isPresent(inst, type)) return false;
    if (!isTypeOp(ir.op(type))) {
      return this.reject(inst, "id/result-type", `the result type ${v.name(type)} is ${this.nature(type)}, not a type`);
    }
    if (!this.fn) return this.checkGlobalOrder(inst, type, RESULT_TYPE);
    this.known[type] = Known.SoundType;
    return true;
  }

  private checkOperand(inst: Inst, index: number, referent: Referent): boolean {
    const { v, ir } = this;
    const def = ir.operand(inst, index);
    if (referent !== Referent.Label && this.isTakenOnTrust(def)) return true;
    if (!this.isPresent(inst, def)) return false;
    if (!this.isA(def, referent)) {
      const message = `${opName(ir.op(inst))} needs ${REFERENT_NAMES[referent]} where it has ${v.name(def)}`;
      const isWarning = this.isHarmless(inst, def, referent);
      v.fault(inst, "id/operand-kind", `${message}, which is ${this.nature(def)}`, { isWarning });
      if (!isWarning) return false;
    }
    if (!this.fn) return this.checkGlobalOrder(inst, def, index);
    if (!ir.isGlobal(def)) return this.checkLocal(inst, def);
    if (referent === Referent.Value) this.known[def] = Known.SoundGlobalValue;
    return true;
  }

  /** Wrong kinds of id that spirv-val accepts, and that passes only carry along. */
  private isHarmless(inst: Inst, def: Inst, referent: Referent): boolean {
    const op = this.ir.op(inst);
    if (op === Op.Source) return true;
    if (!this.isA(def, Referent.Value)) return false;
    if (referent === Referent.Function) return invokeIndex(op) >= 0;
    return op === Op.IsNodePayloadValidAMDX || op === Op.UntypedVariableLengthArrayINTEL;
  }

  private isTakenOnTrust(def: Inst): boolean {
    return this.looksPastUnknowns && this.ir.op(def) === PseudoOp.Placeholder;
  }

  private isPresent(inst: Inst, def: Inst): boolean {
    const { ir } = this;
    if (!ir.parent(def)) {
      const what = def ? `a result of ${opName(ir.op(def))} that is no longer in the module` : "nothing";
      return this.reject(inst, "id/undefined", `${opName(ir.op(inst))} refers to ${what}`);
    }
    if (this.looksPastUnknowns) return true;
    if (ir.op(def) !== PseudoOp.Placeholder) return this.isSound(def);
    // An instruction outside the grammar may define it.
    if (ir.hasUnknownWords || !this.v.isFirst(`undefined ${def}`)) return false;
    const message = `${opName(ir.op(inst))} refers to ${this.v.name(def)}, which is never defined`;
    return this.reject(inst, "id/undefined", message);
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
    // Labels are visible everywhere, and the operands of a phi have a rule of their own.
    const op = ir.op(inst);
    if (ir.op(def) === Op.Label || op === Op.Phi || op === Op.ExtInstWithForwardRefsKHR) return true;
    if (this.known[home === block || home === this.fn ? def : home] === Known.Nothing)
      return this.rejectForward(inst, def);
    // Dominance has no say about parameters, nor about the debug instructions that stand between blocks.
    if (home === this.fn || ir.parent(inst) === this.fn) return true;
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
    const isEarlier = home === section ? this.known[def] !== Known.Nothing : home < section;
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
        return ir.syntax.extSetOf(inst) === ExtSet.OpenClDebugInfo && isForwardDebugOperand(ir, inst, index);
      case Op.TypeForwardPointer:
      case Op.ExtInstWithForwardRefsKHR:
      case Op.ConstantFunctionPointerINTEL:
      case Op.GraphEntryPointARM:
        return true;
      case Op.Source:
      case Op.AliasDomainDeclINTEL:
      case Op.AliasScopeDeclINTEL:
      case Op.AliasScopeListDeclINTEL:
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
function isForwardDebugOperand(ir: ReadonlyIr, inst: Inst, index: number): boolean {
  const op: DebugOp = ir.literal(inst, OpExtInst.Instruction);
  const isLate = op === DebugOp.DebugFunction || op === DebugOp.DebugTypeComposite;
  return isLate && index >= FIRST_FORWARD_DEBUG_OPERAND;
}
