import { type Inst, Section } from "../../ir/handles.js";
import { isMemberDecoration } from "../../ir/list-editor.js";
import { Decoration, Op } from "../../spirv/enums.js";
import type { RuleFamily, Validation } from "../context.js";
import { decorationName } from "./names.js";
import { checkDecorationTarget, checkMemberTarget } from "./targets.js";

/** Decorations that describe how a struct member is stored, and so suit nothing else. */
const ONLY_ON_MEMBERS: ReadonlySet<Decoration> = new Set([
  Decoration.RowMajor,
  Decoration.ColMajor,
  Decoration.MatrixStride,
]);

const NEVER_ON_MEMBERS: ReadonlySet<Decoration> = new Set([
  Decoration.SpecId,
  Decoration.Block,
  Decoration.BufferBlock,
  Decoration.ArrayStride,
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

/** Decorations that one target or member can have only once, each with the decoration that it excludes. */
const EXCLUSIONS: ReadonlyMap<Decoration, Decoration | undefined> = new Map([
  [Decoration.ArrayStride, undefined],
  [Decoration.Offset, undefined],
  [Decoration.MatrixStride, undefined],
  [Decoration.RowMajor, Decoration.ColMajor],
  [Decoration.ColMajor, Decoration.RowMajor],
  [Decoration.Block, Decoration.BufferBlock],
  [Decoration.BufferBlock, Decoration.Block],
  [Decoration.Restrict, Decoration.Aliased],
  [Decoration.Aliased, Decoration.Restrict],
  [Decoration.RestrictPointer, Decoration.AliasedPointer],
  [Decoration.AliasedPointer, Decoration.RestrictPointer],
]);

const WHOLE = -1;

/** The form of decoration instructions and groups. Each decoration is then checked against what it decorates. */
export const annotationRules: RuleFamily = {
  module(v) {
    const { ir } = v;
    const applied: Applied = new Map();
    for (let inst = ir.first(Section.Annotations); inst; inst = ir.next(inst)) {
      const op = ir.op(inst);
      if (op === Op.DecorationGroup) checkGroupUses(v, inst);
      else if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) checkGroupApplication(v, inst);
      else {
        const target = ir.operand(inst, 0);
        checkForm(v, inst);
        if (!isMemberDecoration(op)) {
          if (ir.op(target) !== Op.DecorationGroup) checkDecorationTarget(v, inst, target);
          checkRepeat(v, applied, inst, WHOLE);
        } else if (checkMemberExists(v, inst, target, ir.literal(inst, 1))) {
          checkMemberTarget(v, inst, target, ir.literal(inst, 1));
          checkRepeat(v, applied, inst, ir.literal(inst, 1));
        }
      }
    }
  },
};

function checkForm(v: Validation, inst: Inst): void {
  const { ir } = v;
  const op = ir.op(inst);
  const kind = ir.decorations.kindOf(inst);
  const first = ir.decorations.parameterIndex(inst);
  const takesIds = first < ir.operandCount(inst) && ir.isIdOperand(inst, first);
  if (takesIds ? op === Op.Decorate : op === Op.DecorateId) {
    v.fault(inst, "decoration/form", `${decorationName(kind)} must be applied with OpDecorate${takesIds ? "Id" : ""}`);
  } else if (op === Op.DecorateId && ir.op(ir.operand(inst, 0)) === Op.DecorationGroup) {
    v.fault(inst, "decoration/group", "OpDecorateId cannot decorate a decoration group");
  } else if (op === Op.MemberDecorate && NEVER_ON_MEMBERS.has(kind)) {
    v.fault(inst, "decoration/target", `${decorationName(kind)} cannot decorate a struct member`);
  } else if (op === Op.Decorate && ONLY_ON_MEMBERS.has(kind) && ir.op(ir.operand(inst, 0)) !== Op.DecorationGroup) {
    v.fault(inst, "decoration/target", `${decorationName(kind)} can only decorate a struct member`);
  }
}

function checkMemberExists(v: Validation, inst: Inst, struct: Inst, member: number): boolean {
  const { ir } = v;
  if (ir.op(struct) !== Op.TypeStruct) {
    v.fault(inst, "decoration/member", `only a struct type has members to decorate; ${v.name(struct)} is not one`);
  } else if (member >= ir.operandCount(struct)) {
    v.fault(
      inst,
      "decoration/member",
      `${v.name(struct)} has ${ir.operandCount(struct)} members, so no member ${member}`,
    );
  } else return true;
  return false;
}

/** For each kind of decoration, the targets and members that have it. */
type Applied = Map<Decoration, Set<number>>;

function checkRepeat(v: Validation, applied: Applied, inst: Inst, member: number): void {
  const { ir } = v;
  const kind = ir.decorations.kindOf(inst);
  if (!EXCLUSIONS.has(kind)) return;
  const target = ir.operand(inst, 0);
  const place = target * 0x10000 + member + 1;
  const places = applied.get(kind) ?? new Set();
  const excluded = EXCLUSIONS.get(kind);
  const isRepeated = places.has(place);
  applied.set(kind, places.add(place));
  if (!isRepeated && (excluded === undefined || !applied.get(excluded)?.has(place))) return;
  const subject = member === WHOLE ? v.name(target) : `member ${member} of ${v.name(target)}`;
  if (isRepeated)
    v.fault(inst, "decoration/repeated", `${subject} is decorated ${decorationName(kind)} more than once`);
  else
    v.fault(
      inst,
      "decoration/conflict",
      `${subject} cannot be both ${decorationName(kind)} and ${decorationName(excluded ?? kind)}`,
    );
}

function checkGroupUses(v: Validation, group: Inst): void {
  const { ir } = v;
  for (const user of ir.users(group)) {
    if (ir.parent(user) === Section.Annotations || ir.importOf(ir.operand(user, 0))?.isNonSemantic) continue;
    v.fault(user, "decoration/group", `the decoration group ${v.name(group)} can only be named, decorated or applied`);
  }
}

function checkGroupApplication(v: Validation, inst: Inst): void {
  const { ir } = v;
  const group = ir.operand(inst, 0);
  if (ir.op(group) !== Op.DecorationGroup) {
    v.fault(inst, "decoration/group", `${v.name(group)} is not a decoration group`);
    return;
  }
  const decorations = ir.decorations.all(group);
  const toMembers = ir.op(inst) === Op.GroupMemberDecorate;
  for (let i = 1; i < ir.operandCount(inst); i += toMembers ? 2 : 1) {
    const target = ir.operand(inst, i);
    if (toMembers) {
      const member = ir.literal(inst, i + 1);
      if (!checkMemberExists(v, inst, target, member)) continue;
      for (const decoration of decorations) checkMemberTarget(v, decoration, target, member);
    } else if (ir.op(target) === Op.DecorationGroup) {
      v.fault(inst, "decoration/group", "a decoration group cannot be applied to a decoration group");
    } else for (const decoration of decorations) checkDecorationTarget(v, decoration, target);
  }
}
