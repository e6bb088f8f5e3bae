import type { Inst } from "../../ir/handles.js";
import type { ReadonlyIr } from "../../ir/ir.js";
import { Op } from "../../spirv/enums.js";
import { ExtSet, instructions } from "../../spirv/grammar.js";
import { Trait, traitsOf } from "../../spirv/opcodes.js";
import { OpSpecConstantOp } from "../../spirv/operand-names.js";

/** What an id operand must refer to. The grammar does not say; the text of each instruction does. */
export enum Referent {
  Value,
  Type,
  Label,
  Function,
  String,
  Group,
  Anything,
}

const { Value, Type, Label, String: Text, Group, Anything } = Referent;

/** The referent of each operand, by index. The last entry stands for all later operands. */
function listedReferents(op: Op): readonly Referent[] {
  switch (op) {
    case Op.Branch:
    case Op.SelectionMerge:
    case Op.LoopMerge:
      return [Label];
    case Op.BranchConditional:
    case Op.Switch:
      return [Value, Label];
    case Op.Source:
    case Op.Line:
      return [Text];
    case Op.GroupDecorate:
    case Op.GroupMemberDecorate:
      return [Group, Anything];
    case Op.MemberName:
    case Op.Function:
    case Op.TypeStruct:
    case Op.TypeStructContinuedINTEL:
    case Op.TypeFunction:
    case Op.TypePointer:
    case Op.TypeForwardPointer:
    case Op.TypeGraphARM:
    case Op.CooperativeMatrixLengthKHR:
    case Op.CooperativeMatrixLengthNV:
    case Op.ConstantSizeOfEXT:
      return [Type];
    case Op.TypeTensorLayoutNV:
    case Op.TypeTensorViewNV:
      return [Value];
    case Op.UntypedAccessChainKHR:
    case Op.UntypedInBoundsAccessChainKHR:
    case Op.UntypedPtrAccessChainKHR:
    case Op.UntypedInBoundsPtrAccessChainKHR:
    case Op.UntypedArrayLengthKHR:
    case Op.UntypedImageTexelPointerEXT:
    case Op.UntypedVariableLengthArrayINTEL:
    case Op.AbortKHR:
    case Op.IsNodePayloadValidAMDX:
      return [Type, Value];
    case Op.UntypedVariableKHR:
      return [Type, Type, Value];
    case Op.FunctionCall:
    case Op.ExecutionMode:
    case Op.ConstantFunctionPointerINTEL:
      return [Referent.Function, Value];
    case Op.ExecutionModeId:
      return [Referent.Function, Anything];
    case Op.EntryPoint:
      return [Referent.Function, Referent.Function, Value];
    case Op.CooperativeMatrixPerElementOpNV:
      return [Value, Referent.Function, Value];
    case Op.CooperativeMatrixReduceNV:
      return [Value, Referent.Function];
    case Op.SizeOf:
    case Op.CooperativeMatrixLoadTensorNV:
    case Op.ConditionalEntryPointINTEL:
    case Op.GraphEntryPointARM:
    case Op.AsmINTEL:
    case Op.AliasScopeDeclINTEL:
    case Op.AliasScopeListDeclINTEL:
    case Op.AliasDomainDeclINTEL:
    case Op.TaskSequenceCreateALTERA:
      return [Anything];
  }
  const traits = traitsOf(op);
  if (traits & Trait.Annotation) return [Anything];
  if (traits & Trait.Type) return [Type, Value];
  const invoke = invokeIndex(op);
  return invoke < 0 ? [Value] : [...new Array<Referent>(invoke).fill(Value), Referent.Function, Value];
}

/** Where an instruction of device-side enqueue names its function; -1 for any other. */
export function invokeIndex(op: Op): number {
  return instructions.get(op)?.operands.findIndex(({ name }) => name === "Invoke") ?? -1;
}

/** Undefined for the opcodes that need `irregularReferent`. */
export function referentsOf(op: Op): readonly Referent[] | undefined {
  return op === Op.Phi || op === Op.SpecConstantOp || isExtended(op) ? undefined : listedReferents(op);
}

export function irregularReferent(ir: ReadonlyIr, inst: Inst, index: number): Referent {
  const op = ir.op(inst);
  if (op === Op.Phi) return index % 2 === 0 ? Value : Label;
  if (isExtended(op)) return index > 0 && computesValues(ir.syntax.extSetOf(inst)) ? Value : Anything;
  const listed = listedReferents(ir.literal(inst, OpSpecConstantOp.Opcode));
  return listed[Math.min(index, listed.length) - 1];
}

function isExtended(op: Op): boolean {
  return op === Op.ExtInst || op === Op.ExtInstWithForwardRefsKHR;
}

function computesValues(set: ExtSet): boolean {
  return set === ExtSet.Glsl || set === ExtSet.OpenCl || set === ExtSet.OtherKnown;
}

/** The aliasing lists of SPV_INTEL_memory_access_aliasing are memory operands without a type. */
export function isUntypedOperand(op: Op): boolean {
  return op === Op.AliasScopeListDeclINTEL;
}

export function isNonSemantic(ir: ReadonlyIr, inst: Inst): boolean {
  const set = ir.syntax.extSetOf(inst);
  return set === ExtSet.ShaderDebugInfo || set === ExtSet.OtherNonSemantic;
}
