import { entryPoints } from "../../ir/entry-points.js";
import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, ExecutionModel, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain, isMemberDecoration } from "../../spirv/opcodes.js";
import { OpAccessChain, OpDecorate, OpMemberDecorate, OpTypeArray, OpVariable } from "../../spirv/operand-names.js";
import { flattenDecorationGroups } from "../module/flatten-decorations.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { codeUsersOf, inherit, setPointee } from "./variables.js";

export const eliminateDeadInputComponents = wholeModulePass(
  {
    name: "eliminate-dead-input-components",
    summary:
      "Drops the trailing elements or members of a vertex shader's inputs that are never read. Other stages must " +
      "go on matching the stage before them, and are left alone.",
    changesMeaning: true,
  },
  (ir, { options }) => {
    if (options.preserveInterface) return;
    const entries = entryPoints(ir);
    const variables = new Set(entries.flatMap((entry) => entry.interface));
    for (const entry of entries) {
      if (entry.model !== ExecutionModel.Vertex) for (const variable of entry.interface) variables.delete(variable);
    }
    for (const variable of variables) {
      if (
        ir.literal(variable, OpVariable.StorageClass) === StorageClass.Input &&
        !ir.decorations.has(variable, Decoration.BuiltIn)
      ) {
        shorten(ir, variable);
      }
    }
  },
);

function shorten(ir: Ir, variable: Inst): void {
  const type = ir.types.pointee(ir.typeOf(variable));
  if (ir.op(type) !== Op.TypeArray && ir.op(type) !== Op.TypeStruct) return;
  const count = ir.types.partCount(type);
  let needed = 1;
  for (const access of codeUsersOf(ir, variable)) {
    const isIndexed = isAccessChain(ir.op(access)) && ir.operandCount(access) > 1;
    needed = Math.max(
      needed,
      1 + ((isIndexed ? ir.constants.index(ir.operand(access, OpAccessChain.Indexes)) : undefined) ?? count),
    );
  }
  if (needed >= count) return;
  const isArray = ir.op(type) === Op.TypeArray;
  setPointee(
    ir,
    variable,
    isArray ? ir.types.array(ir.operand(type, OpTypeArray.ElementType), needed) : leadingMembers(ir, type, needed),
  );
}

function leadingMembers(ir: Ir, struct: Inst, count: number): Inst {
  flattenDecorationGroups(ir);
  const shorter = ir.append(Section.Globals, ir.create(Op.TypeStruct, NONE, ir.operands(struct).slice(0, count)));
  const annotations: Inst[] = [];
  for (let use = ir.uses.firstWeak(struct); use; use = ir.uses.next(use)) annotations.unshift(ir.uses.user(use));
  for (const annotation of annotations) {
    const isOfMember = ir.op(annotation) === Op.MemberName || isMemberDecoration(ir.op(annotation));
    if (!isOfMember || ir.literal(annotation, OpMemberDecorate.Member) >= count) continue;
    const copy = ir.copy(annotation);
    ir.setOperand(copy, OpDecorate.Target, shorter);
    ir.append(ir.parent(annotation), copy);
  }
  return inherit(ir, struct, shorter, "");
}
