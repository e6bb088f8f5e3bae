// Forms that are valid SPIR-V, but that SPIRV-Cross, naga, reflection or mobile compilers cannot take. No pass makes one.
import type { Construct, Constructs } from "../analysis/constructs.js";
import type { MemberDecoration } from "../ir/decorations.js";
import { glslOf } from "../ir/glsl.js";
import { type Block, type Inst, NONE } from "../ir/handles.js";
import type { Ir, ReadonlyIr } from "../ir/ir.js";
import { isBlockType } from "../ir/pointers.js";
import { Decoration, Glsl, Op, StorageClass } from "../spirv/enums.js";
import { isAccessChain, isVariable } from "../spirv/opcodes.js";
import { OpExtInst, OpName, OpShiftLeftLogical, OpSwitch, Unary } from "../spirv/operand-names.js";
import { feedsUniformIndex } from "./descriptors.js";

/** HLSL has no value for a whole uniform or storage block. */
export function mayLoadAsOneValue(ir: ReadonlyIr, type: Inst): boolean {
  return !isBlockType(ir, type);
}

/** GLSL and HLSL can give offsets only to a block's own members, so a laid-out struct inside one may have no gaps. */
export function mayLoseMembers(ir: ReadonlyIr, struct: Inst): boolean {
  const { decorations } = ir;
  const isOffset = ({ decoration }: MemberDecoration): boolean => decorations.kindOf(decoration) === Decoration.Offset;
  return isBlockType(ir, struct) || !decorations.ofMembers(struct).some(isOffset);
}

/**
 * Whether a struct may lose members other than its last. ESSL has no offsets at all. A block of plain members can still
 * be flattened for it, and loses them as it does with spirv-opt; one that holds structs stays without gaps.
 */
export function mayHaveGaps(ir: ReadonlyIr, struct: Inst): boolean {
  const holdsStruct = (member: Inst): boolean => ir.types.contains(member, (part) => ir.op(part) === Op.TypeStruct);
  return !isBlockType(ir, struct) || !ir.operands(struct).some(holdsStruct);
}

/**
 * What tells a type from an equal one for consumers; two types may become one only if this is the same. Engines bind
 * by the names of structs and members, SPIRV-Cross declares each buffer reference by its own struct, and in MSL it pads
 * a struct to the stride of its arrays.
 */
export function identityOfType(ir: ReadonlyIr, type: Inst): string {
  if (ir.op(type) !== Op.TypeStruct) return "";
  const isReference = (user: Inst): boolean => ir.types.storageClass(user) === StorageClass.PhysicalStorageBuffer;
  if (ir.uses.users(type).some(isReference)) return `%${type}`;
  const names: string[] = [];
  for (let use = ir.uses.firstWeak(type); use; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    if (ir.op(user) === Op.Name || ir.op(user) === Op.MemberName) names.push(ir.operands(user, OpName.Name).join());
  }
  const strides = ir.uses.users(type).map((user) => ir.decorations.value(user, Decoration.ArrayStride));
  return `${names.sort().join(" ")};${[...new Set(strides)].filter(Boolean).sort()}`;
}

/**
 * Whether a block holds the phis or the test of a loop. With any other work there, SPIRV-Cross writes `for (;;)`,
 * which some GLES and WebGL drivers refuse.
 */
export function isLoopTest(ir: ReadonlyIr, block: Block): boolean {
  if (ir.flow.isLoopHeader(block)) return true;
  if (ir.op(ir.terminator(block)) !== Op.BranchConditional || ir.mergeInst(block)) return false;
  for (let use = ir.uses.first(block); use; use = ir.uses.next(use)) {
    const user = ir.uses.user(use);
    if (ir.op(user) === Op.Branch && ir.op(ir.prev(user)) === Op.LoopMerge) return true;
  }
  return false;
}

/** Whether a block ends in a switch with only a default. SPIRV-Cross writes that as `do … while (false)`, likewise refused. */
export function isOneTripSwitch(ir: ReadonlyIr, block: Block): boolean {
  const branch = ir.terminator(block);
  return ir.op(branch) === Op.Switch && ir.operandCount(branch) === OpSwitch.Target;
}

/** Whether translators must keep a value in the scope where it is made: naga a pointer, and HLSL an array. */
export function isScoped(ir: ReadonlyIr, value: Inst): boolean {
  const type = ir.typeOf(value);
  return ir.op(type) === Op.TypeArray || (ir.types.isPointer(type) && !isVariable(ir.op(value)));
}

/** Whether, written as nested statements, what one block defines is in scope in another that it dominates. */
export function isInScope(constructs: Constructs, home: Block, block: Block): boolean {
  const own = constructs.of(home);
  const scope = own?.header === home && !own.continueTarget ? own.parent : own;
  if (!scope) return true;
  if (!constructs.contains(scope, block)) return false;
  const continuing = constructs.continueConstructOf(block);
  const isInBody = (loop: Construct): boolean =>
    home !== loop.header && constructs.contains(loop, home) && constructs.continueConstructOf(home) !== loop;
  return !continuing || !isInBody(continuing);
}

/** Whether translators read an integer operation the same whatever the signedness of its result. */
export function givesAnySignedness(op: Op): boolean {
  return op === Op.IAdd || op === Op.ISub || op === Op.IMul || (op >= Op.BitwiseOr && op <= Op.BitwiseAnd);
}

/** Likewise for one operand. naga picks the signed or unsigned form of other operations by the operand's type. */
export function takesAnySignedness(ir: ReadonlyIr, user: Inst, index: number): boolean {
  const op = ir.op(user);
  if (givesAnySignedness(op) || op === Op.IEqual || op === Op.INotEqual || isAccessChain(op)) return true;
  if (!isShift(op) || index !== OpShiftLeftLogical.Shift) return false;
  // SPIRV-Cross casts an amount of the other signedness as if it had the width of what is shifted.
  return ir.types.width(ir.typeOf(ir.operand(user, index))) === ir.types.width(ir.typeOf(user));
}

/** Whether the types of a new operation's result and first operand say what its opcode says. */
export function hasPlainSignedness(ir: ReadonlyIr, op: Op, type: Inst, operandType: Inst): boolean {
  const { types } = ir;
  if (!types.isInt(types.scalarOf(operandType))) return true;
  const keepsType = type === operandType || !types.isInt(types.scalarOf(type));
  if (op === Op.Not || op === Op.ShiftLeftLogical || op === Op.BitReverse) return keepsType;
  if (SIGNED.includes(op)) return keepsType && types.isSigned(operandType);
  return !UNSIGNED.includes(op) || (keepsType && !types.isSigned(operandType));
}

/**
 * The type that naga gives a value in place of its own, or NONE if they agree. It types a count of bits, a shift or a
 * complement as its operand, so `int n = bitCount(u)` is right only while a cast follows it.
 */
export function mistakenTypeOf(ir: ReadonlyIr, value: Inst): Inst {
  const op = ir.op(value);
  const isCore = op === Op.BitCount || op === Op.Not || isShift(op);
  if (!isCore && !findsBit(ir, value)) return NONE;
  const [own, given] = [ir.typeOf(value), ir.typeOf(ir.operand(value, isCore ? Unary.Operand : OpExtInst.Operand1))];
  return own !== given && ir.types.width(own) === ir.types.width(given) ? given : NONE;
}

function findsBit(ir: ReadonlyIr, inst: Inst): boolean {
  const instruction = glslOf(ir, inst);
  return instruction === Glsl.FindILsb || instruction === Glsl.FindSMsb || instruction === Glsl.FindUMsb;
}

/**
 * Whether translators need a value to go straight to its user. SPIRV-Cross takes a hint only where it is branched on,
 * and naga holds all that comes through a parameter or a phi to be non-uniform.
 */
export function staysWithItsUser(ir: ReadonlyIr, value: Inst): boolean {
  return ir.op(value) === Op.ExpectKHR || mistakenTypeOf(ir, value) !== NONE || feedsUniformIndex(ir, value);
}

// biome-ignore format: a table
const SIGNED = [
  Op.SNegate, Op.SDiv, Op.SRem, Op.SMod, Op.ShiftRightArithmetic, Op.ConvertSToF,
  Op.SLessThan, Op.SLessThanEqual, Op.SGreaterThan, Op.SGreaterThanEqual,
];
// biome-ignore format: a table
const UNSIGNED = [
  Op.UDiv, Op.UMod, Op.ShiftRightLogical, Op.ConvertUToF,
  Op.ULessThan, Op.ULessThanEqual, Op.UGreaterThan, Op.UGreaterThanEqual,
];

function isShift(op: Op): boolean {
  return op >= Op.ShiftRightLogical && op <= Op.ShiftLeftLogical;
}

/**
 * Gives a phi, parameter or variable that carries some values their relaxed precision. Without it, a mobile compiler
 * converts them to full precision and back.
 */
export function carryPrecision(ir: Ir, carrier: Inst, values: readonly Inst[]): void {
  if (!ir.decorations.mayExist(Decoration.RelaxedPrecision)) return;
  const defined = values.filter((value) => value !== NONE && ir.op(value) !== Op.Undef);
  const isRelaxed = (value: Inst): boolean => ir.decorations.has(value, Decoration.RelaxedPrecision);
  if (defined.length > 0 && defined.every(isRelaxed)) ir.decorations.add(carrier, Decoration.RelaxedPrecision);
}

/**
 * Whether arithmetic takes a parameter of the other precision. For GLSL and ESSL, SPIRV-Cross converts such an operand
 * where it is defined, and fails on a parameter, which has no such place.
 */
export function convertsParameter(ir: ReadonlyIr, user: Inst, operand: Inst): boolean {
  const { decorations, types } = ir;
  if (ir.op(operand) !== Op.FunctionParameter || !decorations.mayExist(Decoration.RelaxedPrecision)) return false;
  const isNumeric = (value: Inst): boolean => types.width(ir.typeOf(value)) === 32;
  const op = ir.op(user);
  const computes = op === Op.ExtInst || (op >= Op.ConvertFToU && op <= Op.FwidthCoarse);
  if (!computes || !isNumeric(user) || !isNumeric(operand)) return false;
  return decorations.has(user, Decoration.RelaxedPrecision) !== decorations.has(operand, Decoration.RelaxedPrecision);
}

/**
 * Whether a part of a constant may be read only through the whole. SPIRV-Cross declares no name for a specializable
 * part of the workgroup size, only `gl_WorkGroupSize`.
 */
export function hidesPart(ir: ReadonlyIr, whole: Inst, part: Inst): boolean {
  return ir.op(part) === Op.SpecConstant && ir.decorations.has(whole, Decoration.BuiltIn);
}
