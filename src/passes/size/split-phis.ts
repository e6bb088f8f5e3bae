import { addPhi, Builder } from "../../ir/builder.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { borrowSet } from "../../ir/tables.js";
import { wordCount } from "../../ir/traversal.js";
import { carryPrecision } from "../../legality/forms.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import { OpCompositeExtract } from "../../spirv/operand-names.js";
import { Words } from "../outline/price.js";
import { functionPass } from "../pass.js";
import { replaceValue } from "../rewrite/values.js";

export const splitPhis = functionPass(
  {
    name: "split-phis",
    summary:
      "Replace phis of structs that are only put together before and taken apart after by phis of their members, " +
      "where that saves words.",
  },
  (ir, fn) => {
    const seen = borrowSet();
    const pending = ir.blocks(fn).flatMap((block) => ir.flow.phis(block));
    for (const phi of pending) {
      if (ir.op(ir.typeOf(phi)) !== Op.TypeStruct || seen.has(phi)) continue;
      const web = webOf(ir, phi);
      for (const each of web.phis) seen.add(each);
      if (isSplittable(ir, web) && pays(ir, web)) for (const part of split(ir, web)) pending.push(part);
    }
  },
);

/** Phis that feed one another, with the other values that they take and the other instructions that use them. */
interface Web {
  readonly type: Inst;
  readonly phis: ReadonlySet<Inst>;
  /** One entry for each edge. */
  readonly sources: readonly Inst[];
  readonly users: readonly Inst[];
}

function webOf(ir: Ir, start: Inst): Web {
  const phis = new Set([start]);
  const [sources, users]: Inst[][] = [[], []];
  const note = (inst: Inst, others: Inst[]): unknown => (ir.op(inst) === Op.Phi ? phis.add(inst) : others.push(inst));
  for (const phi of phis) {
    for (let i = 0; i < ir.operandCount(phi); i += 2) note(ir.operand(phi, i), sources);
    for (const user of ir.uses.users(phi)) note(user, users);
  }
  return { type: ir.typeOf(start), phis, sources, users };
}

function isSplittable(ir: Ir, { type, phis, users }: Web): boolean {
  if (!mayPass(ir, type, Passage.Phi) || [...phis].some((phi) => ir.decorations.any(phi))) return false;
  return users.every((user) => ir.op(user) === Op.CompositeExtract);
}

function usedMembers(ir: Ir, { users }: Web): number[] {
  return [...new Set(users.map((user) => ir.literal(user, OpCompositeExtract.Indexes)))];
}

function listsItsMembers(ir: Ir, value: Inst): boolean {
  return ir.op(value) === Op.CompositeConstruct || ir.op(value) === Op.ConstantComposite;
}

/** The phis at which different values of a member meet. The simplifier removes its new phis elsewhere. */
function joinsOf(ir: Ir, { phis }: Web, member: number): Inst[] {
  // What each phi is known to yield: one value, or the phi itself once two have reached it.
  const yields = new Map<Inst, Inst>();
  const pending: [phi: Inst, value: Inst][] = [];
  for (const phi of phis) {
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      const source = ir.operand(phi, i);
      if (phis.has(source) || ir.op(source) === Op.Undef) continue;
      pending.push([phi, listsItsMembers(ir, source) ? ir.operand(source, member) : source]);
    }
  }
  for (const [phi, value] of pending) {
    const known = yields.get(phi);
    if (known === value || known === phi) continue;
    yields.set(phi, known ? phi : value);
    for (const user of ir.uses.users(phi)) if (phis.has(user)) pending.push([user, known ? phi : value]);
  }
  return [...phis].filter((phi) => yields.get(phi) === phi);
}

function pays(ir: Ir, web: Web): boolean {
  const { phis, users } = web;
  const sources = web.sources.filter((source) => ir.op(source) !== Op.Undef);
  const members = usedMembers(ir, web);
  let saving = 0;
  for (const phi of phis) saving += wordCount(ir, phi);
  for (const member of members) for (const phi of joinsOf(ir, web, member)) saving -= wordCount(ir, phi);
  for (const user of users) saving += ir.operandCount(user) > 2 ? 1 : Words.Extract;
  for (const source of sources) {
    if (!listsItsMembers(ir, source)) saving -= ir.op(source) === Op.ConstantNull ? 0 : members.length * Words.Extract;
    else if (ir.uses.soleUser(source)) saving += wordCount(ir, source);
  }
  return saving >= 0;
}

/** Returns the new phis. */
function split(ir: Ir, web: Web): Inst[] {
  const byMember = new Map(usedMembers(ir, web).map((member) => [member, splitOff(ir, web, member)]));
  for (const user of web.users) {
    const [phi, member, ...path] = ir.operands(user);
    const part = byMember.get(member)?.get(phi) ?? NONE;
    if (path.length > 0) ir.setOperands(user, [part, ...path]);
    else replaceValue(ir, user, part);
  }
  for (const phi of web.phis) ir.erase(phi);
  return [...byMember.values()].flatMap((parts) => [...parts.values()]);
}

/** For each phi of the web, a new one for one member. */
function splitOff(ir: Ir, { type, phis }: Web, member: number): Map<Inst, Inst> {
  const parts = new Map([...phis].map((phi) => [phi, addPhi(ir, ir.blockOf(phi), ir.operand(type, member), [])]));
  const memberOf = (value: Inst, from: Block): Inst => {
    if (listsItsMembers(ir, value)) return ir.operand(value, member);
    return ir.constants.part(value, member) || Builder.before(ir, ir.flow.blockEnd(from)).extract(value, [member]);
  };
  for (const [phi, part] of parts) {
    for (let i = 0; i < ir.operandCount(phi); i += 2) {
      const [value, from] = [ir.operand(phi, i), ir.blockOperand(phi, i + 1)];
      ir.addIncoming(part, parts.get(value) ?? memberOf(value, from), from);
    }
    carryPrecision(
      ir,
      part,
      ir.operands(part).filter((_, index) => index % 2 === 0),
    );
  }
  return parts;
}
