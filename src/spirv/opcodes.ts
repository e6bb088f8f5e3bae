import { Op, OperandKind } from "./enums.js";
import { Category, categoryOf, type GrammarEntry, instructions } from "./grammar.js";

/** Facts about an opcode, packed into one word for the hot paths. */
export enum Trait {
  Computed = 1,
  Known = 2,
  HasType = 4,
  HasResult = 8,
  Terminator = 16,
  Type = 32,
  Constant = 64,
  SpecConstant = 128,
  /** Names or decorates its first operand. */
  Annotation = 256,
}

/** Bit positions of three six-bit counts that describe the plain form of an instruction. */
enum Plain {
  MinShift = 12,
  MaxShift = 18,
  IdsShift = 24,
  Unlimited = 63,
}

const traits = new Int32Array(1 << 16);

export function traitsOf(op: Op): number {
  return traits[op] || computeTraits(op);
}

function computeTraits(op: Op): number {
  const entry = instructions.get(op);
  traits[op] = Trait.Computed | (entry ? Trait.Known | roleOf(op, entry) | plainForm(entry) : 0);
  return traits[op];
}

function roleOf(op: Op, entry: GrammarEntry): number {
  const shape = (entry.hasType ? Trait.HasType : 0) | (entry.hasResult ? Trait.HasResult : 0);
  switch (op) {
    case Op.Branch:
    case Op.BranchConditional:
    case Op.Switch:
    case Op.Return:
    case Op.ReturnValue:
    case Op.Kill:
    case Op.Unreachable:
    case Op.TerminateInvocation:
    case Op.IgnoreIntersectionKHR:
    case Op.TerminateRayKHR:
    case Op.EmitMeshTasksEXT:
    case Op.AbortKHR:
      return Trait.Terminator;
    case Op.Name:
    case Op.MemberName:
    case Op.Decorate:
    case Op.DecorateId:
    case Op.DecorateString:
    case Op.MemberDecorate:
    case Op.MemberDecorateString:
    case Op.MemberDecorateIdEXT:
      return Trait.Annotation;
    case Op.ConstantFunctionPointerINTEL:
      return shape | Trait.Constant;
  }
  if (!entry.hasResult) return shape;
  if (entry.name.startsWith("OpType")) return shape | Trait.Type;
  if (entry.name.startsWith("OpSpecConstant")) return shape | Trait.Constant | Trait.SpecConstant;
  return entry.name.startsWith("OpConstant") ? shape | Trait.Constant : shape;
}

/** The plain form is some ids, then some one-word integers: its operands need no walk through the grammar. */
function plainForm({ operands }: GrammarEntry): number {
  let max = 0;
  let ids = 0;
  for (const { kind, quantifier } of operands) {
    const isId = (categoryOf(kind) === Category.Id || kind === OperandKind.PairIdRefIdRef) && ids === max;
    if (!isId && kind !== OperandKind.LiteralInteger) break;
    max = quantifier === "*" ? Plain.Unlimited : max + 1;
    if (isId) ids = max;
  }
  const min = operands.filter((operand) => operand.quantifier === "").length;
  return (min << Plain.MinShift) | (max << Plain.MaxShift) | (ids << Plain.IdsShift);
}

/** How many leading operands are ids when an instruction of `count` operand words is in plain form, or else -1. */
export function plainIdCount(opTraits: number, count: number): number {
  const max = (opTraits >> Plain.MaxShift) & Plain.Unlimited;
  if (count < ((opTraits >> Plain.MinShift) & Plain.Unlimited) || (count > max && max !== Plain.Unlimited)) return -1;
  const ids = (opTraits >> Plain.IdsShift) & Plain.Unlimited;
  return ids === Plain.Unlimited || ids > count ? count : ids;
}

/** The index of the first operand that does not fit the plain form. */
export function firstIrregularOperand(opTraits: number): number {
  return (opTraits >> Plain.MaxShift) & Plain.Unlimited;
}

export function isKnownOp(op: Op): boolean {
  return (traitsOf(op) & Trait.Known) !== 0;
}

export function hasResult(op: Op): boolean {
  return (traitsOf(op) & Trait.HasResult) !== 0;
}

export function isTerminator(op: Op): boolean {
  return (traitsOf(op) & Trait.Terminator) !== 0;
}

export function isTypeOp(op: Op): boolean {
  return (traitsOf(op) & Trait.Type) !== 0;
}

/** True for specialization constants too. */
export function isConstantOp(op: Op): boolean {
  return (traitsOf(op) & Trait.Constant) !== 0;
}

export function isSpecConstantOp(op: Op): boolean {
  return (traitsOf(op) & Trait.SpecConstant) !== 0;
}

export function isBranch(op: Op): boolean {
  return op >= Op.Branch && op <= Op.Switch;
}

export function isReturn(op: Op): boolean {
  return op === Op.Return || op === Op.ReturnValue;
}

export function isMerge(op: Op): boolean {
  return op === Op.LoopMerge || op === Op.SelectionMerge;
}

export function isVariable(op: Op): boolean {
  return op === Op.Variable || op === Op.UntypedVariableKHR;
}

/** A typed access chain whose operands are a base and indices into it. */
export function isAccessChain(op: Op): boolean {
  return op === Op.AccessChain || op === Op.InBoundsAccessChain;
}

/** Whether the two operands can be swapped. */
export function commutes(op: Op): boolean {
  switch (op) {
    case Op.IAdd:
    case Op.FAdd:
    case Op.IMul:
    case Op.FMul:
    case Op.Dot:
    case Op.BitwiseAnd:
    case Op.BitwiseOr:
    case Op.BitwiseXor:
    case Op.LogicalAnd:
    case Op.LogicalOr:
    case Op.LogicalEqual:
    case Op.LogicalNotEqual:
    case Op.IEqual:
    case Op.INotEqual:
    case Op.FOrdEqual:
    case Op.FUnordEqual:
    case Op.FOrdNotEqual:
    case Op.FUnordNotEqual:
      return true;
    default:
      return false;
  }
}

/** The instructions after which an invocation may be in another subgroup (Vulkan, "Invocation Repack Instructions"). */
export const REPACKING: readonly Op[] = [
  ...[Op.TraceRayKHR, Op.TraceRayMotionNV, Op.ReportIntersectionKHR, Op.ExecuteCallableKHR],
  ...[Op.ReorderThreadWithHintNV, Op.ReorderThreadWithHitObjectNV],
  ...[Op.ReorderThreadWithHintEXT, Op.ReorderThreadWithHitObjectEXT, Op.HitObjectReorderExecuteShaderEXT],
  ...[Op.HitObjectTraceRayEXT, Op.HitObjectTraceRayMotionEXT],
  ...[Op.HitObjectTraceReorderExecuteEXT, Op.HitObjectTraceMotionReorderExecuteEXT],
];

export function isMemberDecoration(op: Op): boolean {
  return op === Op.MemberDecorate || op === Op.MemberDecorateString || op === Op.MemberDecorateIdEXT;
}
