import { callSitesOf } from "../../analysis/call-graph.js";
import type { Fn } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Op } from "../../spirv/enums.js";
import { OpCompositeExtract, OpReturnValue } from "../../spirv/operand-names.js";
import { packedType } from "../outline/parameters.js";
import { modulePass } from "../pass.js";
import { eraseUnused, replaceValue } from "../rewrite/values.js";
import { internalFunctions, returnsOf, returnValues, retype } from "./signature.js";

export const trimSignatures = modulePass(
  {
    name: "trim-signatures",
    summary: "Remove unused parameters, unused results, and the members of a returned struct that no caller reads.",
  },
  (ir) => {
    // A result dies from the callers down, and a parameter from the callees up.
    const functions = internalFunctions(ir);
    for (const fn of [...functions].reverse()) trimResult(ir, fn);
    for (const fn of functions) trimParameters(ir, fn);
  },
);

function trimParameters(ir: Ir, fn: Fn): void {
  const parameters = ir.parameters(fn);
  const isKept = parameters.map((parameter) => ir.hasUses(parameter));
  if (!isKept.includes(false)) return;
  for (const call of callSitesOf(ir, fn)) {
    const operands = ir.operands(call);
    ir.setOperands(
      call,
      operands.filter((_, index) => index === 0 || isKept[index - 1]),
    );
    eraseUnused(ir, operands.slice(1));
  }
  for (const parameter of parameters) if (!ir.hasUses(parameter)) ir.erase(parameter);
  retype(ir, fn);
}

function trimResult(ir: Ir, fn: Fn): void {
  const type = ir.typeOf(fn);
  if (ir.types.isVoid(type)) return;
  const users = callSitesOf(ir, fn).flatMap((call) => ir.uses.users(call));
  const returns = returnsOf(ir, fn);
  const returned = returns.map((inst) => ir.operand(inst, OpReturnValue.Value));
  const isPacked =
    ir.op(type) === Op.TypeStruct &&
    mayPass(ir, type, Passage.Call) &&
    users.every((user) => ir.op(user) === Op.CompositeExtract) &&
    returned.every((value) => ir.op(value) === Op.CompositeConstruct || ir.op(value) === Op.ConstantComposite);
  if (users.length > 0 && !isPacked) return;
  const members = [...new Set(users.map((user) => ir.literal(user, OpCompositeExtract.Indexes)))].sort((a, b) => a - b);
  if (members.length > 1 && members.length === ir.types.partCount(type)) return;

  const result = packedType(
    ir,
    members.map((member) => ir.operand(type, member)),
  );
  returns.forEach((inst, index) => {
    returnValues(
      ir,
      inst,
      result,
      members.map((member) => ir.operand(returned[index], member)),
    );
  });
  retype(ir, fn, result);
  const renumbered = new Map(members.map((member, index) => [member, index]));
  for (const user of users) {
    const [call, member, ...path] = ir.operands(user);
    if (members.length > 1) ir.setLiteral(user, OpCompositeExtract.Indexes, renumbered.get(member) ?? 0);
    else if (path.length > 0) ir.setOperands(user, [call, ...path]);
    else replaceValue(ir, user, call);
  }
  eraseUnused(ir, returned);
}
