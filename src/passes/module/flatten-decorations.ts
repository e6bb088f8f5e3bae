import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { OpDecorate } from "../../spirv/operand-names.js";
import { wholeModulePass } from "../rewrite/whole-module.js";

export const flattenDecorations = wholeModulePass(
  {
    name: "flatten-decorations",
    summary: "Replaces decoration groups with a decoration on each of their targets.",
    guarantees: true,
  },
  flattenDecorationGroups,
);

/** Afterwards each decoration has one target, so a pass can edit it without touching another's. */
export function flattenDecorationGroups(ir: Ir): void {
  const annotations = ir.children(Section.Annotations);
  if (!annotations.some((inst) => ir.op(inst) === Op.DecorationGroup)) return;
  // Groups may repeat a decoration, but few kinds may be given twice directly.
  const present = new Set(annotations.map((inst) => keyOf(ir.op(inst), ir.operands(inst))));
  for (const inst of annotations) {
    if (ir.op(inst) === Op.GroupDecorate || ir.op(inst) === Op.GroupMemberDecorate) expand(ir, inst, present);
  }
  for (const inst of annotations) if (ir.op(inst) === Op.DecorationGroup) ir.erase(inst);
}

function keyOf(op: Op, operands: readonly number[]): string {
  return `${op} ${operands}`;
}

function expand(ir: Ir, application: Inst, present: Set<string>): void {
  const isForMembers = ir.op(application) === Op.GroupMemberDecorate;
  const [group, ...targets] = ir.operands(application);
  const decorations = ir.decorations.all(group);
  for (let i = 0; i < targets.length; i += isForMembers ? 2 : 1) {
    const target = targets.slice(i, i + (isForMembers ? 2 : 1));
    for (const decoration of decorations) {
      const op = isForMembers ? memberForm(ir.op(decoration)) : ir.op(decoration);
      const operands = [...target, ...ir.operands(decoration, OpDecorate.Decoration)];
      if (!present.has(keyOf(op, operands))) ir.insertBefore(application, ir.create(op, NONE, operands));
      present.add(keyOf(op, operands));
    }
  }
  ir.erase(application);
}

function memberForm(op: Op): Op {
  if (op === Op.DecorateId) return Op.MemberDecorateIdEXT;
  return op === Op.DecorateString ? Op.MemberDecorateString : Op.MemberDecorate;
}
