import { type Inst, NONE, Section } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { forEachInModule } from "../../ir/traversal.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { isMemberDecoration } from "../../spirv/opcodes.js";
import { OpDecorate, OpExtInst, OpGroupDecorate, OpMemberDecorate } from "../../spirv/operand-names.js";
import type { RuleFamily, Validation } from "../context.js";
import { perRun } from "../environment/run.js";
import { membersOf } from "../types/type-facts.js";
import { decorationName } from "./names.js";
import { checkDecorationUse, checkMemberTarget, fitsTarget, hasAdvisedTarget } from "./targets.js";

/** Decorations that describe how a struct member is stored, and so suit nothing else. */
const ONLY_ON_MEMBERS: ReadonlySet<Decoration> = new Set([
  Decoration.RowMajor,
  Decoration.ColMajor,
  Decoration.MatrixStride,
  Decoration.OffsetIdEXT,
  Decoration.PayloadDispatchIndirectAMDX,
]);

const NEVER_ON_MEMBERS: ReadonlySet<Decoration> = new Set([
  Decoration.SpecId,
  Decoration.Block,
  Decoration.BufferBlock,
  Decoration.ArrayStride,
  Decoration.ArrayStrideIdEXT,
  Decoration.GLSLShared,
  Decoration.GLSLPacked,
  Decoration.CPacked,
  Decoration.Aliased,
  Decoration.Constant,
  Decoration.Uniform,
  Decoration.UniformId,
  Decoration.SaturatedConversion,
  Decoration.Index,
  Decoration.Binding,
  Decoration.DescriptorSet,
  Decoration.FuncParamAttr,
  Decoration.FPRoundingMode,
  Decoration.FPFastMathMode,
  Decoration.LinkageAttributes,
  Decoration.NoContraction,
  Decoration.InputAttachmentIndex,
  Decoration.Alignment,
  Decoration.MaxByteOffset,
  Decoration.AlignmentId,
  Decoration.MaxByteOffsetId,
  Decoration.NoSignedWrap,
  Decoration.NoUnsignedWrap,
  Decoration.NonUniform,
  Decoration.RestrictPointer,
  Decoration.AliasedPointer,
  Decoration.CounterBuffer,
]);

/** Decorations that one target can have several times. */
const REPEATABLE: ReadonlySet<Decoration> = new Set([Decoration.FuncParamAttr, Decoration.UserSemantic]);

/** A group can give any other decoration to anything, as spirv-val allows. */
const CHECKED_THROUGH_GROUPS: ReadonlySet<Decoration> = new Set([
  Decoration.Block,
  Decoration.BufferBlock,
  Decoration.Location,
  Decoration.Component,
  Decoration.RelaxedPrecision,
  Decoration.NoSignedWrap,
  Decoration.NoUnsignedWrap,
]);

const EXCLUDES: ReadonlyMap<Decoration, Decoration> = new Map([
  [Decoration.RowMajor, Decoration.ColMajor],
  [Decoration.BufferBlock, Decoration.Block],
  [Decoration.OffsetIdEXT, Decoration.Offset],
  [Decoration.Restrict, Decoration.Aliased],
  [Decoration.RestrictPointer, Decoration.AliasedPointer],
]);

/** The form of decoration instructions and groups. Each decoration is then checked against what it decorates. */
export const annotationRules: RuleFamily = {
  module(v) {
    const { ir } = v;
    for (let inst = ir.first(Section.Annotations); inst; inst = ir.next(inst)) {
      const op = ir.op(inst);
      if (op === Op.DecorationGroup) checkGroupUses(v, inst);
      else if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) checkGroupApplication(v, inst);
      else if (op !== Op.DecorateString && !isPlainlyRight(ir, inst, op)) {
        const target = ir.operand(inst, OpDecorate.Target);
        checkForm(v, inst);
        if (!isMemberDecoration(op)) {
          if (ir.op(target) !== Op.DecorationGroup && fitsTarget(v, inst, target)) checkDecorationUse(v, inst, target);
          checkCompany(v, inst, target);
        } else if (
          checkMemberExists(v, inst, target, ir.literal(inst, OpMemberDecorate.Member)) &&
          op !== Op.MemberDecorateString
        ) {
          checkMemberTarget(v, inst, target, ir.literal(inst, OpMemberDecorate.Member));
          checkMemberCompany(v, inst, target, ir.literal(inst, OpMemberDecorate.Member));
        }
      }
    }
  },
};

/** The commonest decorations, where no rule below could object: only a repeat takes a closer look. */
function isPlainlyRight(ir: ReadonlyIr, inst: Inst, op: Op): boolean {
  if (op !== Op.Decorate) return false;
  const target = ir.operand(inst, OpDecorate.Target);
  const kind: Decoration = ir.literal(inst, OpDecorate.Decoration);
  const isForValues = kind === Decoration.RelaxedPrecision || kind === Decoration.NoContraction;
  return isForValues && ir.typeOf(target) !== NONE && ir.decorations.find(target, kind) === inst;
}

function checkForm(v: Validation, inst: Inst): void {
  const { ir } = v;
  const op = ir.op(inst);
  const kind = ir.decorations.kindOf(inst);
  const first = ir.decorations.parameterIndex(inst);
  const takesIds = first < ir.operandCount(inst) && ir.isIdOperand(inst, first);
  // spirv-val takes ConditionalINTEL only in an OpDecorate, although its parameter is an id.
  if (takesIds ? op === Op.Decorate && kind !== Decoration.ConditionalINTEL : op === Op.DecorateId) {
    v.fault(inst, "decoration/form", `${decorationName(kind)} must be applied with OpDecorate${takesIds ? "Id" : ""}`);
  } else if (op === Op.DecorateId && ir.op(ir.operand(inst, OpDecorate.Target)) === Op.DecorationGroup) {
    v.fault(inst, "decoration/group", "OpDecorateId cannot decorate a decoration group");
  } else if (op === Op.MemberDecorateIdEXT && kind !== Decoration.OffsetIdEXT) {
    v.fault(inst, "decoration/form", `OpMemberDecorateIdEXT is only for OffsetIdEXT, not ${decorationName(kind)}`);
  } else if (op === Op.MemberDecorate && NEVER_ON_MEMBERS.has(kind)) {
    v.fault(inst, "decoration/target", `${decorationName(kind)} cannot decorate a struct member`);
  } else if (
    !isMemberDecoration(op) &&
    ONLY_ON_MEMBERS.has(kind) &&
    ir.op(ir.operand(inst, OpDecorate.Target)) !== Op.DecorationGroup
  ) {
    v.fault(inst, "decoration/target", `${decorationName(kind)} can only decorate a struct member`, {
      isWarning: hasAdvisedTarget(kind),
    });
  } else if (op === Op.DecorateId || op === Op.MemberDecorateIdEXT) checkParameterOrder(v, inst);
}

function checkMemberExists(v: Validation, inst: Inst, struct: Inst, member: number): boolean {
  const { ir } = v;
  const details = { isWarning: ir.op(inst) === Op.MemberDecorateString };
  if (ir.op(struct) !== Op.TypeStruct) {
    v.fault(
      inst,
      "decoration/member",
      `only a struct type has members to decorate; ${v.name(struct)} is not one`,
      details,
    );
  } else if (member >= ir.operandCount(struct)) {
    v.fault(
      inst,
      "decoration/member",
      `${v.name(struct)} has ${ir.operandCount(struct)} members, so no member ${member}`,
      details,
    );
  } else return true;
  return false;
}

function checkCompany(v: Validation, inst: Inst, target: Inst): void {
  const { ir } = v;
  const kind: Decoration = ir.literal(inst, OpDecorate.Decoration);
  const other = ir.decorations.find(target, kind);
  const excluded = EXCLUDES.get(kind);
  if (
    other !== inst &&
    ir.op(inst) === Op.Decorate &&
    ir.operand(other, OpDecorate.Target) === target &&
    !REPEATABLE.has(kind)
  ) {
    v.fault(inst, "decoration/repeated", `${v.name(target)} is decorated ${decorationName(kind)} more than once`);
  } else if (excluded !== undefined && ir.decorations.has(target, excluded)) {
    v.fault(
      inst,
      "decoration/conflict",
      `${v.name(target)} cannot be both ${decorationName(kind)} and ${decorationName(excluded)}`,
    );
  }
}

function checkMemberCompany(v: Validation, inst: Inst, struct: Inst, member: number): void {
  const { ir } = v;
  const kind: Decoration = ir.literal(inst, OpMemberDecorate.Decoration);
  const members = membersOf(v, struct);
  const other = members.find(member, kind);
  const excluded = EXCLUDES.get(kind);
  if (other !== inst && isMemberDecoration(ir.op(other)) && !REPEATABLE.has(kind)) {
    v.fault(
      inst,
      "decoration/repeated",
      `member ${member} of ${v.name(struct)} is decorated ${decorationName(kind)} more than once`,
    );
  } else if (excluded !== undefined && members.has(member, excluded)) {
    const both = `${decorationName(kind)} and ${decorationName(excluded)}`;
    v.fault(inst, "decoration/conflict", `member ${member} of ${v.name(struct)} cannot be both ${both}`);
  }
}

const layoutPositions = perRun(({ ir }) => {
  const positions = new Map<Inst, number>();
  forEachInModule(ir, (inst) => positions.set(inst, positions.size));
  return positions;
});

/** The ids in OpDecorateId must be defined before its target. */
function checkParameterOrder(v: Validation, inst: Inst): void {
  const { ir } = v;
  const target = ir.operand(inst, OpDecorate.Target);
  if (!ir.isGlobal(target)) return;
  const positions = layoutPositions(v);
  const late = ir
    .operands(inst, ir.decorations.parameterIndex(inst))
    .find((id) => (positions.get(id) ?? -1) >= (positions.get(target) ?? Infinity));
  if (late) v.fault(inst, "decoration/order", `the parameter ${v.name(late)} must be defined before ${v.name(target)}`);
}

function checkGroupUses(v: Validation, group: Inst): void {
  const { ir } = v;
  for (const user of ir.uses.users(group)) {
    if (ir.parent(user) === Section.Annotations || ir.syntax.importOf(ir.operand(user, OpExtInst.Set))?.isNonSemantic)
      continue;
    v.fault(user, "decoration/group", `the decoration group ${v.name(group)} can only be named, decorated or applied`);
  }
}

function checkGroupApplication(v: Validation, inst: Inst): void {
  const { ir } = v;
  const group = ir.operand(inst, OpGroupDecorate.DecorationGroup);
  if (ir.op(group) !== Op.DecorationGroup) {
    v.fault(inst, "decoration/group", `${v.name(group)} is not a decoration group`);
    return;
  }
  // Like spirv-val, this applies only what the group has collected so far. Handles follow the order of the input.
  const decorations = ir.decorations.all(group).filter((decoration) => decoration < inst);
  const toMembers = ir.op(inst) === Op.GroupMemberDecorate;
  if (!toMembers && new Set(ir.operands(inst, OpGroupDecorate.Targets)).size < ir.operandCount(inst) - 1) {
    v.fault(inst, "decoration/group", "OpGroupDecorate lists a target twice");
  }
  for (let i = 1; i < ir.operandCount(inst); i += toMembers ? 2 : 1) {
    const target = ir.operand(inst, i);
    if (toMembers) {
      const member = ir.literal(inst, i + 1);
      if (!checkMemberExists(v, inst, target, member)) continue;
      for (const decoration of decorations) checkMemberTarget(v, decoration, target, member);
    } else if (ir.op(target) === Op.DecorationGroup) {
      v.fault(inst, "decoration/group", "a decoration group cannot be applied to a decoration group");
    } else {
      for (const decoration of decorations) {
        const isTargetChecked = CHECKED_THROUGH_GROUPS.has(ir.decorations.kindOf(decoration));
        if (!isTargetChecked || fitsTarget(v, decoration, target)) checkDecorationUse(v, decoration, target);
      }
    }
  }
}
