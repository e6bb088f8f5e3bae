import { Builder } from "../../ir/builder.js";
import type { Inst } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Decoration, Op } from "../../spirv/enums.js";
import { isAccessChain } from "../../spirv/opcodes.js";
import {
  OpAccessChain,
  OpCompositeExtract,
  OpDecorate,
  OpLoad,
  OpMemberName,
  OpTypeArray,
} from "../../spirv/operand-names.js";
import { refuse } from "../refusal.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { exposeAccesses } from "./expose.js";
import {
  codeUsersOf,
  deriveVariable,
  describeDescriptor,
  descriptorVariables,
  heldType,
  inheritQualifiers,
  isArrayType,
  retireVariables,
} from "./variables.js";

const ARRAYS = [Op.TypeArray, Op.TypeRuntimeArray];

export const descriptorScalarReplacement = wholeModulePass(
  {
    name: "descriptor-scalar-replacement",
    summary:
      "Splits each array or struct of descriptors into one variable per element, with bindings that count up from " +
      "its own. It fails unless the length and every index are constants.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => splitDescriptors(ir, [...ARRAYS, Op.TypeStruct]),
);

export const descriptorArrayScalarReplacement = wholeModulePass(
  {
    name: "descriptor-array-scalar-replacement",
    summary: "Like --descriptor-scalar-replacement, for arrays only.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => splitDescriptors(ir, ARRAYS),
);

export const descriptorCompositeScalarReplacement = wholeModulePass(
  {
    name: "descriptor-composite-scalar-replacement",
    summary: "Like --descriptor-scalar-replacement, for structs only.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => splitDescriptors(ir, [Op.TypeStruct]),
);

/** The member decorations that mean the same on a variable. */
const INHERITED_FROM_MEMBER = [
  Decoration.RelaxedPrecision,
  Decoration.NonWritable,
  Decoration.NonReadable,
  Decoration.Coherent,
  Decoration.Volatile,
  Decoration.Restrict,
];

/** SPV_QCOM_image_processing marks an element of an array on the access chain to it. */
const INHERITED_FROM_ACCESS = [
  Decoration.WeightTextureQCOM,
  Decoration.BlockMatchTextureQCOM,
  Decoration.BlockMatchSamplerQCOM,
];

function splitDescriptors(ir: Ir, kinds: readonly Op[]): void {
  const successors = new Map<Inst, Inst[]>();
  const pending = descriptorVariables(ir);
  for (const variable of pending) {
    const type = heldType(ir, variable);
    if (!kinds.includes(ir.op(type)) || !isGroupOfDescriptors(ir, type)) continue;
    exposeAccesses(ir, variable, (pointer) => ir.typeOf(pointer) === ir.typeOf(variable));
    const accesses = codeUsersOf(ir, variable);
    for (const access of accesses) {
      const obstacle = obstacleIn(ir, access, ir.types.partCount(type));
      if (obstacle) refuse(ir, `${describeDescriptor(ir, variable)} cannot be split: ${obstacle}`, access);
    }
    const parts = split(ir, variable, accesses);
    successors.set(variable, parts);
    for (const part of parts) pending.push(part);
  }
  retireVariables(ir, successors);
}

function isGroupOfDescriptors(ir: Ir, type: Inst): boolean {
  if (isArrayType(ir, type)) return true;
  const { decorations } = ir;
  const isBuffer = decorations.has(type, Decoration.Block) || decorations.has(type, Decoration.BufferBlock);
  return ir.op(type) === Op.TypeStruct && !isBuffer;
}

/** Why an access does not pick known parts of a variable that has `count`, if it does not. */
function obstacleIn(ir: Ir, access: Inst, count: number): string | undefined {
  if (count === 0) return "its length is not a constant";
  const isExtract = (user: Inst): boolean => ir.op(user) === Op.CompositeExtract;
  if (ir.op(access) === Op.Load && ir.types.pointee(ir.typeOf(ir.operand(access, OpLoad.Pointer))))
    return ir.uses.users(access).every(isExtract) ? undefined : "it is used whole (--legalize-hlsl removes copies)";
  if (!isAccessChain(ir.op(access)) || ir.operandCount(access) < 2) return "it is not reached by a typed access chain";
  const index = ir.constants.index(ir.operand(access, OpAccessChain.Indexes));
  if (index === undefined) return "this index is not a constant (see --replace-desc-array-access-using-var-index)";
  return index < count ? undefined : "this index is out of range";
}

/** Returns the new variables: one for each part that is used. */
function split(ir: Ir, variable: Inst, accesses: readonly Inst[]): Inst[] {
  const parts = new Map<number, Inst>();
  const partAt = (index: number): Inst => {
    const part = parts.get(index) ?? createPart(ir, variable, index);
    parts.set(index, part);
    return part;
  };
  for (const access of accesses) {
    if (ir.op(access) === Op.Load) {
      for (const extract of ir.uses.users(access)) {
        const value = Builder.before(ir, access).load(partAt(ir.literal(extract, OpCompositeExtract.Indexes)));
        ir.decorations.copy(access, value);
        inheritQualifiers(ir, extract, value);
        descend(ir, extract, value);
      }
      ir.erase(access);
    } else descend(ir, access, partAt(ir.constants.index(ir.operand(access, OpAccessChain.Indexes)) ?? 0));
  }
  return [...parts.values()];
}

/** Makes an access chain or extraction start from the part that its first index picked. */
function descend(ir: Ir, access: Inst, part: Inst): void {
  if (ir.operandCount(access) > 2 || ir.typeOf(access) !== ir.typeOf(part)) {
    ir.setOperands(access, [part, ...ir.operands(access, OpAccessChain.Indexes + 1)]);
    return;
  }
  for (const kind of INHERITED_FROM_ACCESS) if (ir.decorations.has(access, kind)) ir.decorations.add(part, kind);
  ir.replace(access, part);
}

function createPart(ir: Ir, variable: Inst, index: number): Inst {
  const { decorations, types } = ir;
  const type = types.pointee(ir.typeOf(variable));
  const isArray = ir.op(type) === Op.TypeArray;
  const suffix = isArray ? `[${index}]` : `.${memberName(ir, type, index) ?? index}`;
  const part = deriveVariable(ir, variable, types.partType(type, index), suffix);
  const skipped = isArray
    ? index * bindingCount(ir, types.partType(type, 0))
    : ir
        .operands(type)
        .slice(0, index)
        .reduce((sum, member) => sum + bindingCount(ir, member), 0);
  for (const kind of [Decoration.Binding, Decoration.InputAttachmentIndex]) {
    const decoration = decorations.find(part, kind);
    if (decoration)
      ir.setLiteral(decoration, OpDecorate.Decoration + 1, ir.literal(decoration, OpDecorate.Decoration + 1) + skipped);
  }
  for (const kind of INHERITED_FROM_MEMBER)
    if (decorations.findOnMember(type, index, kind)) decorations.add(part, kind);
  return part;
}

/** How many bindings a type takes once it is fully split. */
function bindingCount(ir: Ir, root: Inst): number {
  let total = 0;
  // Each level maps a type to its number of copies, so a type that recurs is expanded once per level.
  for (let level = new Map([[root, 1]]); level.size > 0; ) {
    const next = new Map<Inst, number>();
    const add = (type: Inst, copies: number): unknown => next.set(type, (next.get(type) ?? 0) + copies);
    for (const [type, copies] of level) {
      if (!isGroupOfDescriptors(ir, type) || ir.types.partCount(type) === 0) total += copies;
      else if (ir.op(type) === Op.TypeArray)
        add(ir.operand(type, OpTypeArray.ElementType), copies * ir.types.partCount(type));
      else for (const member of ir.operands(type)) add(member, copies);
    }
    level = next;
  }
  return total;
}

function memberName(ir: Ir, struct: Inst, member: number): string | undefined {
  for (let use = ir.uses.firstWeak(struct); use; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    if (ir.op(user) === Op.MemberName && ir.literal(user, OpMemberName.Member) === member)
      return ir.string(user, OpMemberName.Name);
  }
  return undefined;
}
