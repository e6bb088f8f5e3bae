import { type Block, type Fn, type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { withTables } from "../ir/tables.js";
import { Op } from "../spirv/enums.js";
import type { GrammarEntry } from "../spirv/grammar.js";
import type { Changes } from "./changes.js";
import type { Validation } from "./context.js";
import { FAMILIES } from "./families.js";
import { checkEnumerants, checkOpcode } from "./features/availability.js";
import { checkModuleHeader } from "./features/module-header.js";
import { Form, PlainForms } from "./plain-forms.js";
import { type OpcodeRules, rulesFor } from "./rule-table.js";
import { checkBlockLayout } from "./structure/block-layout.js";
import { checkControlFlow } from "./structure/control-flow.js";
import { IdChecker } from "./structure/ids.js";

/** Runs every rule on the part of a module that `changes` includes. */
export function walkModule(v: Validation, changes: Changes): void {
  new Walk(v, changes).run();
}

class Walk {
  private readonly ir: ReadonlyIr;
  private readonly ids: IdChecker;
  private readonly forms: PlainForms;
  /** Types may be cyclic or not types at all, so only ids and control flow can be checked. */
  private hasUnsoundGlobals = false;

  constructor(
    private readonly v: Validation,
    private readonly changes: Changes,
  ) {
    this.ir = v.ir;
    this.ids = new IdChecker(v);
    this.forms = new PlainForms(v);
  }

  run(): void {
    const { v, ir, ids, changes } = this;
    checkModuleHeader(v);
    // The rules of every other section look at the globals, so their ids go first.
    if (changes.includes(Section.Globals) || changes.includes(Section.Graphs)) this.checkGlobalIds();
    for (let section = Section.Capabilities; section < Section.Hidden; section++) {
      if (section === Section.Functions) this.visitFunctions();
      else if (changes.includes(section)) this.visitSection(section);
    }
    if (ids.unsoundCount > 0 || v.isFull || ir.hasUnknownWords) return;
    for (const family of FAMILIES) family.module?.(v);
  }

  private checkGlobalIds(): void {
    const { ir, ids, changes } = this;
    for (let inst = ir.first(Section.Globals); inst; inst = ir.next(inst)) {
      if (changes.includes(inst) || changes.hasTouchedType) ids.check(inst, rulesFor(ir.op(inst)));
      ids.defineGlobal(inst);
    }
    this.hasUnsoundGlobals = ids.unsoundCount > 0;
  }

  private visitSection(section: Section): void {
    const { ir, ids, changes } = this;
    for (let inst = ir.first(section); inst; inst = ir.next(inst)) {
      if (changes.includes(inst)) this.visit(inst, section === Section.Globals);
      ids.define(inst);
    }
  }

  private visitFunctions(): void {
    const { ir, changes } = this;
    for (let inst = ir.first(Section.Functions); inst && !this.v.isFull; inst = ir.next(inst)) {
      if (changes.includes(inst)) {
        if (ir.op(inst) === Op.Function) withTables(() => this.visitFunction(inst as Fn));
        else this.visit(inst, false);
      }
      this.ids.define(inst);
    }
  }

  private visitFunction(fn: Fn): void {
    const { v, ir, ids, changes } = this;
    const unsoundBefore = ids.unsoundCount;
    const hasBody = ir.entryBlock(fn) !== 0;
    const hasNewEdges = hasBody && changes.includesEdgesOf(fn);
    this.visit(fn, false);
    ids.enterFunction(fn);
    let hasSoundEdges = true;
    for (let child = ir.first(fn); child; child = ir.next(child)) {
      ids.define(child);
      if (ir.op(child) !== Op.Label) this.visit(child, false);
      else if (hasNewEdges || changes.includes(child)) {
        hasSoundEdges = this.visitBlock(child as Block, hasNewEdges) && hasSoundEdges;
      }
    }
    ids.leaveFunction();
    if (hasNewEdges && hasSoundEdges) checkControlFlow(v, fn);
    if (!hasBody || !hasSoundEdges || this.hasUnsoundGlobals || ids.unsoundCount > unsoundBefore) return;
    for (const family of FAMILIES) family.function?.(v, fn);
  }

  /** Returns whether the block's edges can be trusted. */
  private visitBlock(block: Block, hasNewEdges: boolean): boolean {
    const { ir, ids, changes } = this;
    const isEdited = changes.includes(block);
    ids.enterBlock(block);
    for (let inst = ir.first(block); inst; inst = ir.next(inst)) {
      if (changes.includes(inst) || (hasNewEdges && ir.op(inst) === Op.Phi)) this.visit(inst, false);
      else if (hasNewEdges) ids.checkDominance(inst);
      ids.define(inst);
    }
    if (isEdited && !checkBlockLayout(this.v, block)) return false;
    return ids.isSound(ir.terminator(block)) && ids.isSound(ir.mergeInst(block));
  }

  private visit(inst: Inst, areIdsChecked: boolean): void {
    const { ids } = this;
    const opcode = rulesFor(this.ir.op(inst));
    const isSound = areIdsChecked ? ids.isSound(inst) : ids.check(inst, opcode);
    if (!isSound || opcode.hasNoRules || !opcode.entry) return;
    if (opcode.form !== Form.None && !this.hasUnsoundGlobals && this.forms.accepts(inst, opcode.form)) return;
    this.runRules(inst, opcode, opcode.entry);
  }

  private runRules(inst: Inst, opcode: OpcodeRules, entry: GrammarEntry): void {
    const { v } = this;
    if (!opcode.isAlwaysAvailable) checkOpcode(v, inst, entry);
    if (this.ir.operandCount(inst) > opcode.firstEnumerant) checkEnumerants(v, inst, entry, opcode.firstEnumerant);
    if (this.hasUnsoundGlobals) return;
    const { rules } = opcode;
    for (let i = 0; i < rules.length; i++) rules[i](v, inst);
  }
}
