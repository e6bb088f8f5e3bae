import { heldDuringPass, moduleAnalysis } from "../analysis/cache.js";
import { type Inst, Section } from "../ir/handles.js";
import type { ReadonlyIr } from "../ir/ir.js";
import { blockTypeOf, storageOf } from "../ir/pointers.js";
import { BuiltIn, Capability, Decoration, Op, StorageClass } from "../spirv/enums.js";
import { isAccessChain } from "../spirv/opcodes.js";
import { OpAccessChain } from "../spirv/operand-names.js";
import { type Slice, Slicer } from "./slice.js";

/** What can affect an Invariant output. */
export const invariantSliceOf = heldDuringPass(
  moduleAnalysis("invariant-slice", (ir): Slice => {
    const slicer = new Slicer(ir);
    addOutputs(ir, slicer, (decoration) => ir.decorations.kindOf(decoration) === Decoration.Invariant);
    return slicer.finish();
  }),
);

const COVERING_BUILT_INS = [BuiltIn.Position, BuiltIn.ClipDistance, BuiltIn.CullDistance, BuiltIn.FragDepth];
const DISCARDS = [Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation];

/** What can affect which pixels are covered, and at what depth. */
export const coverageSliceOf = heldDuringPass(
  moduleAnalysis("coverage-slice", (ir): Slice => {
    const { decorations } = ir;
    const slicer = new Slicer(ir);
    const covers = (decoration: Inst): boolean =>
      decorations.kindOf(decoration) === Decoration.BuiltIn &&
      COVERING_BUILT_INS.includes(decorations.valueOf(decoration) as BuiltIn);
    addOutputs(ir, slicer, covers);
    const mayDemote = ir.features.has(Capability.DemoteToHelperInvocation);
    for (const block of ir.functions().flatMap((fn) => ir.blocks(fn))) {
      const candidates = mayDemote ? ir.children(block) : [ir.terminator(block)];
      for (const inst of candidates) if (DISCARDS.includes(ir.op(inst))) slicer.add(inst);
    }
    return slicer.finish();
  }),
);

/** Adds the writes to the outputs, and members of outputs, that have a certain decoration. */
function addOutputs(ir: ReadonlyIr, slicer: Slicer, isChosen: (decoration: Inst) => boolean): void {
  const { decorations, types } = ir;
  const chosenMembers = (type: Inst) => decorations.ofMembers(type).filter(({ decoration }) => isChosen(decoration));
  const holdsChosen = (type: Inst): boolean => types.contains(type, (part) => chosenMembers(part).length > 0);
  for (const variable of ir.children(Section.Globals)) {
    if (ir.op(variable) !== Op.Variable || storageOf(ir, variable) !== StorageClass.Output) continue;
    const block = blockTypeOf(ir, variable);
    if (decorations.all(variable).some(isChosen)) slicer.addWritesThrough(variable);
    else if (holdsChosen(block)) {
      const members = new Set(chosenMembers(block).map(({ member }) => member));
      for (const [member, type] of ir.operands(block).entries()) if (holdsChosen(type)) members.add(member);
      for (const pointer of pointersToMembers(ir, variable, members)) slicer.addWritesThrough(pointer);
    }
  }
}

/** The access chains into some members of a block, or the variable itself if it is also used in another way. */
function pointersToMembers(ir: ReadonlyIr, variable: Inst, members: ReadonlySet<number>): Inst[] {
  const block = blockTypeOf(ir, variable);
  let position: number = OpAccessChain.Indexes;
  for (let type = ir.types.pointee(ir.typeOf(variable)); type !== block; type = ir.types.partType(type, 0)) position++;
  const users = ir.uses.users(variable).filter((user) => ir.blockOf(user));
  if (!users.every((user) => isAccessChain(ir.op(user)) && ir.operandCount(user) > position)) return [variable];
  return users.filter((chain) => members.has(ir.constants.index(ir.operand(chain, position)) ?? -1));
}
