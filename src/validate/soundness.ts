import { type Fn, type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { withTables } from "../ir/tables.js";
import type { Diagnostic } from "../spirv/diagnostic.js";
import { Op } from "../spirv/enums.js";
import { OpExtInst } from "../spirv/operand-names.js";
import { Validation } from "./context.js";
import { diagnosticsOf } from "./diagnostics.js";
import { rulesFor } from "./rule-table.js";
import { checkBlockLayout } from "./structure/block-layout.js";
import { checkControlFlow } from "./structure/control-flow.js";
import { IdChecker } from "./structure/ids.js";

/** With these faults a value, type or construct can contain itself, or be billions wide, so a pass might never end. */
const UNSOUND: ReadonlySet<string> = new Set([
  "id/forward-reference",
  "id/dominance",
  "id/other-function",
  "id/operand-kind",
  "id/result-type",
  "phi/dominance",
  "phi/parents",
  "phi/position",
  "cfg/merge-position",
  "cfg/entry-targeted",
  "cfg/block-order",
  "cfg/back-edge-target",
  "cfg/own-merge",
  "cfg/shared-merge",
  "cfg/merge-is-continue",
  "cfg/merge-dominance",
  "type/component",
  "type/component-count",
  "type/width",
]);

/** The few faults that passes cannot work around, and that `--skip-validation` therefore still refuses. */
export function soundnessFaults(ir: ReadonlyIr): Diagnostic[] {
  const v = new SoundnessValidation(ir, {});
  withTables(() => {
    const ids = new IdChecker(v, true);
    for (let section = Section.Capabilities; section < Section.Graphs; section++) {
      for (let inst = ir.first(section); inst; inst = ir.next(inst)) {
        check(v, ids, inst);
        if (ir.op(inst) === Op.Function && ir.isEditable(inst as Fn)) withTables(() => checkBody(v, ids, inst as Fn));
      }
    }
  });
  return diagnosticsOf(v);
}

class SoundnessValidation extends Validation {
  override fault(...fault: Parameters<Validation["fault"]>): void {
    const [inst, code] = fault;
    // No pass follows the operands of these, and --fix-opextinst-opcodes exists to repair them.
    const isRepairable = code === "id/forward-reference" && isNonSemanticGlobal(this.ir, inst);
    if (UNSOUND.has(code) && !isRepairable) super.fault(...fault);
  }
}

function isNonSemanticGlobal(ir: ReadonlyIr, inst: Inst): boolean {
  return (
    ir.op(inst) === Op.ExtInst &&
    ir.isGlobal(inst) &&
    ir.syntax.importOf(ir.operand(inst, OpExtInst.Set))?.isNonSemantic === true
  );
}

function checkBody(v: Validation, ids: IdChecker, fn: Fn): void {
  const { ir } = v;
  ids.enterFunction(fn);
  for (const parameter of ir.parameters(fn)) check(v, ids, parameter);
  let hasSoundEdges = true;
  for (const block of ir.blocks(fn)) {
    ids.define(block);
    ids.enterBlock(block);
    for (let inst = ir.first(block); inst; inst = ir.next(inst)) check(v, ids, inst);
    hasSoundEdges &&=
      checkBlockLayout(v, block) && ids.isSound(ir.terminator(block)) && ids.isSound(ir.mergeInst(block));
  }
  ids.leaveFunction();
  if (hasSoundEdges) checkControlFlow(v, fn);
}

function check(v: Validation, ids: IdChecker, inst: Inst): void {
  const op = v.ir.op(inst);
  const opcode = rulesFor(op);
  const hasSoundnessRules = op === Op.Phi || (op >= Op.TypeInt && op <= Op.TypeMatrix);
  if (ids.check(inst, opcode) && hasSoundnessRules) for (const rule of opcode.rules) rule(v, inst);
  if (v.ir.isGlobal(inst)) ids.defineGlobal(inst);
  else ids.define(inst);
}
