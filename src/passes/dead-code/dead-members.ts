import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { mayHaveGaps } from "../../legality/forms.js";
import { Capability, Op } from "../../spirv/enums.js";
import { isMemberDecoration } from "../../spirv/opcodes.js";
import { OpMemberName } from "../../spirv/operand-names.js";
import { forgetValuesOfTypes } from "../debug/lost-values.js";
import { modulePass } from "../pass.js";
import { indexAt, LiveMembers, listsMembers } from "./live-members.js";

const DEAD = -1;

/** For each struct that loses members, the new index of each old member, or DEAD. */
type Renumbering = ReadonlyMap<Inst, readonly number[]>;

export const eliminateDeadMembers = modulePass(
  {
    name: "eliminate-dead-members",
    summary:
      "Removes the struct members that nothing reads. The others keep their offsets; storage buffers, inputs and " +
      "outputs stay whole.",
  },
  (ir) => {
    const { features } = ir;
    const layoutIsImplicit = !features.has(Capability.Shader) || features.has(Capability.Addresses);
    if (ir.hasUnknownWords || layoutIsImplicit || features.has(Capability.Linkage)) return;
    const live = new LiveMembers(ir);
    const renumbering = new Map<Inst, number[]>();
    for (const [struct, flags] of live.structs) {
      // An empty struct is valid, but lavapipe cannot compile a variable of one.
      if (flags.length > 0 && !flags.includes(true)) flags[0] = true;
      if (!mayHaveGaps(ir, struct)) flags.fill(true, 0, flags.lastIndexOf(true));
      if (!flags.includes(false)) continue;
      let next = 0;
      renumbering.set(
        struct,
        flags.map((isLive) => (isLive ? next++ : DEAD)),
      );
    }
    if (renumbering.size === 0) return;
    forgetValuesOfTypes(ir, (type) => renumbering.has(type));
    for (const inst of live.dependents) {
      if (listsMembers(ir.op(inst))) dropDeadOperands(ir, inst, renumbering.get(ir.typeOf(inst)));
      else renumberPath(ir, inst, renumbering);
    }
    for (const [struct, indices] of renumbering) {
      renumberAnnotations(ir, struct, indices);
      dropDeadOperands(ir, struct, indices);
    }
  },
);

function dropDeadOperands(ir: Ir, inst: Inst, indices: readonly number[] | undefined): void {
  if (!indices) return;
  ir.setOperands(
    inst,
    ir.operands(inst).filter((_, member) => indices[member] !== DEAD),
  );
}

function renumberPath(ir: Ir, inst: Inst, renumbering: Renumbering): void {
  const base = ir.op(inst) === Op.CompositeInsert ? 1 : 0;
  let type = ir.typeOf(ir.operand(inst, base));
  type = ir.types.pointee(type) || type;
  for (let i = base + 1; i < ir.operandCount(inst); i++) {
    const index = indexAt(ir, inst, i);
    const renumbered = renumbering.get(type)?.[index] ?? index;
    type = ir.types.partType(type, index);
    if (renumbered === index) continue;
    if (renumbered === DEAD) {
      ir.replace(inst, ir.operand(inst, base));
      return;
    }
    if (ir.isIdOperand(inst, i)) ir.setOperand(inst, i, ir.constants.int(ir.typeOf(ir.operand(inst, i)), renumbered));
    else ir.setLiteral(inst, i, renumbered);
  }
}

function renumberAnnotations(ir: Ir, struct: Inst, indices: readonly number[]): void {
  for (let use = ir.uses.firstWeak(struct), next = use; use; use = next) {
    next = ir.uses.next(use);
    const annotation = ir.uses.user(use);
    if (ir.op(annotation) !== Op.MemberName && !isMemberDecoration(ir.op(annotation))) continue;
    const index = indices[ir.literal(annotation, OpMemberName.Member)];
    if (index === DEAD) ir.erase(annotation);
    else ir.setLiteral(annotation, OpMemberName.Member, index);
  }
}
