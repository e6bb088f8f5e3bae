import { callSitesOf } from "../../analysis/call-graph.js";
import { Builder } from "../../ir/builder.js";
import type { Fn, Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { isLogicalPointerType, memoryAccessOf, rootPointer, storageOf } from "../../ir/pointers.js";
import { carryPrecision } from "../../legality/forms.js";
import { mayPass, Passage } from "../../legality/placement.js";
import { Decoration, MemoryAccess, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import { OpAccessChain, OpCompositeExtract, OpFunctionCall } from "../../spirv/operand-names.js";
import { holdsPhysicalPointers, packedType } from "../outline/parameters.js";
import { modulePass } from "../pass.js";
import { internalFunctions, returnsOf, returnValues, retype } from "./signature.js";

/** A written struct or array is rebuilt part by part at each return, which a larger one does not repay. */
const MOST_WRITTEN_PARTS = 4;

export const promoteParameters = modulePass(
  {
    name: "promote-parameters",
    summary:
      "Pass values in place of pointers to local variables, and return those that the callee writes, " +
      "so that the variables on both sides can become SSA values.",
  },
  (ir) => {
    const parametersMayAlias = passesSomeLocalTwice(ir);
    for (const fn of internalFunctions(ir)) {
      const promotions = findPromotions(ir, fn, parametersMayAlias);
      if (promotions.length > 0) promote(ir, fn, promotions);
    }
  },
);

interface Promotion {
  readonly parameter: Inst;
  readonly index: number;
  readonly isWritten: boolean;
}

/** §2.18.2 lets parameters be taken as distinct, but a module that plainly passes one variable twice is taken at its word. */
function passesSomeLocalTwice(ir: Ir): boolean {
  const repeatsLocal = (call: Inst): boolean => {
    const pointers = ir
      .operands(call, OpFunctionCall.Argument0)
      .filter((each) => storageOf(ir, each) === StorageClass.Function);
    return pointers.length > 1 && new Set(pointers.map((each) => rootPointer(ir, each))).size < pointers.length;
  };
  return ir.functions().some((fn) => callSitesOf(ir, fn).some(repeatsLocal));
}

function findPromotions(ir: Ir, fn: Fn, parametersMayAlias: boolean): Promotion[] {
  const calls = callSitesOf(ir, fn);
  const canReturnMore = ir.types.isVoid(ir.typeOf(fn)) || mayPass(ir, ir.typeOf(fn), Passage.Call);
  return ir.parameters(fn).flatMap((parameter, index) => {
    if (!isOrdinaryLocal(ir, parameter)) return [];
    const type = ir.types.pointee(ir.typeOf(parameter));
    const access = accessThrough(ir, parameter);
    if (
      access === "other" ||
      !mayPass(ir, type, Passage.Call) ||
      !calls.every((call) => isUnshared(ir, call, index + 1, parametersMayAlias))
    )
      return [];
    const isWritten = access === "write";
    return isWritten && (!canReturnMore || ir.types.partCount(type) > MOST_WRITTEN_PARTS)
      ? []
      : [{ parameter, index, isWritten }];
  });
}

const HARMLESS = [Decoration.RelaxedPrecision, Decoration.AliasedPointer, Decoration.RestrictPointer];

/** Whether it names a whole Function variable that nothing else can name (§2.18.2). */
function isOrdinaryLocal(ir: Ir, pointer: Inst): boolean {
  const op = ir.op(pointer);
  if ((op !== Op.Variable && op !== Op.FunctionParameter) || storageOf(ir, pointer) !== StorageClass.Function)
    return false;
  const { decorations } = ir;
  return (
    isLogicalPointerType(ir, ir.typeOf(pointer)) &&
    decorations.all(pointer).every((decoration) => HARMLESS.includes(decorations.kindOf(decoration)))
  );
}

function isUnshared(ir: Ir, call: Inst, index: number, parametersMayAlias: boolean): boolean {
  const argument = ir.operand(call, index);
  if (parametersMayAlias && ir.op(argument) === Op.FunctionParameter) return false;
  const isOther = (other: Inst, at: number): boolean => at !== index && rootPointer(ir, other) === argument;
  return isOrdinaryLocal(ir, argument) && !ir.operands(call).some(isOther);
}

/** "other" unless all that happens are plain loads and stores at constant indices, which SSA can replace. */
function accessThrough(ir: Ir, parameter: Inst): "read" | "write" | "other" {
  let isWritten = false;
  const pointers = [parameter];
  for (const pointer of pointers) {
    for (let use = ir.uses.first(pointer); use; use = ir.uses.next(use)) {
      const user = ir.uses.user(use);
      const op = ir.op(user);
      if (ir.uses.index(use) !== 0) return "other";
      if (isAccessChain(op) && hasFixedPath(ir, user)) pointers.push(user);
      else if ((op !== Op.Load && op !== Op.Store) || memoryAccessOf(ir, user) & ~MemoryAccess.Aligned) return "other";
      isWritten ||= op === Op.Store;
    }
  }
  return isWritten ? "write" : "read";
}

function hasFixedPath(ir: Ir, chain: Inst): boolean {
  return ir.operands(chain, OpAccessChain.Indexes).every((index) => ir.constants.index(index) !== undefined);
}

function promote(ir: Ir, fn: Fn, promotions: readonly Promotion[]): void {
  const written = promotions.filter((promotion) => promotion.isWritten);
  const ownResult = ir.types.isVoid(ir.typeOf(fn)) ? [] : [ir.typeOf(fn)];
  const types = [...ownResult, ...written.map(({ parameter }) => ir.types.pointee(ir.typeOf(parameter)))];
  const result = written.length > 0 ? packedType(ir, types) : ir.typeOf(fn);
  for (const { parameter } of promotions) turnIntoVariable(ir, fn, parameter);
  for (const inst of written.length > 0 ? returnsOf(ir, fn) : []) {
    const loads = written.map(({ parameter }) => Builder.before(ir, inst).load(parameter));
    returnValues(ir, inst, result, [...ir.operands(inst), ...loads]);
  }
  for (const call of callSitesOf(ir, fn)) rewriteCall(ir, call, promotions, types);
  retype(ir, fn, result);
}

/** The parameter keeps its uses, name and decorations as a variable, which a new parameter initializes. */
function turnIntoVariable(ir: Ir, fn: Fn, parameter: Inst): void {
  const type = ir.types.pointee(ir.typeOf(parameter));
  const value = ir.insertBefore(parameter, ir.create(Op.FunctionParameter, type, []));
  if (holdsPhysicalPointers(ir, type)) ir.decorations.add(value, Decoration.Aliased);
  carryPrecision(ir, value, [parameter]);
  ir.rewrite(parameter, Op.Variable, [StorageClass.Function]);
  ir.prepend(ir.entryBlock(fn), parameter);
  Builder.after(ir, parameter).store(parameter, value);
}

/** `types` are those of the results: the function's own, if any, then one for each written parameter. */
function rewriteCall(ir: Ir, call: Inst, promotions: readonly Promotion[], types: readonly Inst[]): void {
  const pointers = promotions.filter(({ isWritten }) => isWritten).map(({ index }) => ir.operand(call, index + 1));
  const [before, after] = [Builder.before(ir, call), Builder.after(ir, call)];
  for (const { index } of promotions) ir.setOperand(call, index + 1, before.load(ir.operand(call, index + 1)));
  const first = types.length - pointers.length;
  if (first > 0 && pointers.length > 0) {
    const own = after.emit(Op.CompositeExtract, types[0], [call, 0]);
    ir.replaceAllUses(call, own);
    ir.setOperand(own, OpCompositeExtract.Composite, call);
    ir.decorations.copy(call, own);
  }
  pointers.forEach((pointer, i) => {
    after.store(
      pointer,
      types.length > 1 ? after.emit(Op.CompositeExtract, types[first + i], [call, first + i]) : call,
    );
  });
}
