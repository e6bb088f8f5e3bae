import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { wholeModulePass } from "../rewrite/whole-module.js";

export const flattenDecorations = wholeModulePass(
  { name: "flatten-decorations", summary: "Replaces decoration groups with a decoration on each of their targets." },
  flattenDecorationGroups,
);

/** Afterwards each decoration has one target, so a pass can edit it without touching another's. */
export function flattenDecorationGroups(ir: Ir): void {
  const annotations = ir.children(Section.Annotations);
  for (const inst of annotations) {
    if (ir.op(inst) === Op.GroupDecorate || ir.op(inst) === Op.GroupMemberDecorate) expand(ir, inst);
  }
  for (const inst of annotations) if (ir.op(inst) === Op.DecorationGroup) ir.erase(inst);
}

function expand(ir: Ir, application: Inst): void {
  const isForMembers = ir.op(application) === Op.GroupMemberDecorate;
  const [group, ...targets] = ir.operands(application);
  const decorations = ir.decorations.all(group);
  for (let i = 0; i < targets.length; i += isForMembers ? 2 : 1) {
    const target = targets.slice(i, i + (isForMembers ? 2 : 1));
    for (const decoration of decorations) {
      const op = isForMembers ? memberForm(ir.op(decoration)) : ir.op(decoration);
      ir.insertBefore(application, ir.create(op, NONE, [...target, ...ir.operands(decoration, 1)]));
    }
  }
  ir.erase(application);
}

function memberForm(op: Op): Op {
  if (op === Op.DecorateId) return Op.MemberDecorateIdEXT;
  return op === Op.DecorateString ? Op.MemberDecorateString : Op.MemberDecorate;
}
