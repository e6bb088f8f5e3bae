import { addPhi, Builder } from "../../ir/builder.js";
import { type Block, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { basePointer } from "../../ir/pointers.js";
import { borrowMap, withTables } from "../../ir/tables.js";
import { isStorageOnly } from "../../legality/placement.js";
import { Decoration, Op, StorageClass } from "../../spirv/enums.js";
import { isAccessChain, isTerminator } from "../../spirv/opcodes.js";
import { OpAccessChain, OpUntypedAccessChainKHR } from "../../spirv/operand-names.js";
import { refuse } from "../refusal.js";
import { addBlockAfter, splitBlock, splitLoopHeader } from "../rewrite/blocks.js";
import { cloneInst } from "../rewrite/clone.js";
import { wholeModulePass } from "../rewrite/whole-module.js";
import { makeGradientsExplicit, needsDerivatives } from "./explicit-gradients.js";
import { exposeAccesses } from "./expose.js";
import {
  describeDescriptor,
  descriptorVariables,
  heldType,
  inheritQualifiers,
  isArrayType,
  pointsToArray,
} from "./variables.js";

/** The limit on the cases of one OpSwitch (§2.17). */
const MAX_CASES = 16383;

export const replaceVariableDescriptorIndex = wholeModulePass(
  {
    name: "replace-desc-array-access-using-var-index",
    summary:
      "Replaces each access to a descriptor array at a variable index with a switch over its elements, so that " +
      "--descriptor-scalar-replacement can split it. An index out of range gives zero.",
    guarantees: true,
    changesMeaning: true,
  },
  (ir) => {
    for (const variable of descriptorVariables(ir)) {
      if (!isArrayType(ir, heldType(ir, variable))) continue;
      exposeAccesses(ir, variable, (pointer) => pointsToArray(ir, pointer) || isVarying(ir, pointer));
      // An instruction that takes two elements of the array leaves copies of the second access in the cases of the first.
      for (let chains = varyingChains(ir, variable); chains.length > 0; chains = varyingChains(ir, variable)) {
        // The newest use comes first, which keeps short the part of a block that each split moves.
        for (const chain of chains) if (!ir.isErased(chain)) replaceChain(ir, variable, chain);
      }
    }
  },
);

function isVarying(ir: Ir, inst: Inst): boolean {
  const indices = ir.operands(
    inst,
    isAccessChain(ir.op(inst)) ? OpAccessChain.Indexes : OpUntypedAccessChainKHR.Indexes,
  );
  const isChain = ir.op(inst) !== Op.CopyObject && basePointer(ir, inst) !== NONE;
  return isChain && indices.length > 0 && ir.constants.index(indices[0]) === undefined;
}

function varyingChains(ir: Ir, variable: Inst): Inst[] {
  return ir.uses.users(variable).filter((user) => isVarying(ir, user));
}

function replaceChain(ir: Ir, variable: Inst, chain: Inst): void {
  const keep = (reason: string, place: Inst): never =>
    refuse(ir, `${describeDescriptor(ir, variable)} must keep a variable index: ${reason}`, place);
  const count = ir.types.partCount(heldType(ir, variable));
  if (!isAccessChain(ir.op(chain))) keep("its pointer is untyped", chain);
  if (count === 0) keep("its length is not a constant", chain);
  if (count > MAX_CASES) keep(`a switch has at most ${MAX_CASES} cases`, chain);
  if (count === 1) {
    ir.setOperand(chain, OpAccessChain.Indexes, ir.constants.uint(0));
    return;
  }
  for (const consumer of consumersOf(ir, chain)) {
    if (!canSwitchOver(ir, consumer)) keep("no phi may carry what this gives", consumer);
    const diverges = stepsTo(ir, consumer).some((step) => ir.decorations.has(step, Decoration.NonUniform));
    if (diverges && needsDerivatives(ir.op(consumer)) && !makeGradientsExplicit(ir, consumer))
      keep("a switch on a NonUniform index would leave this instruction's derivatives undefined", consumer);
    switchOver(ir, consumer, chain, count);
  }
  for (const step of stepsFrom(ir, chain)) ir.erase(step);
}

/** Whether an instruction only leads to a resource, as a pointer or a handle that no phi may carry. */
function isStep(ir: Ir, inst: Inst): boolean {
  const op = ir.op(inst);
  if (isAccessChain(op) || op === Op.ImageTexelPointer || op === Op.SampledImage || op === Op.Image) return true;
  if (op === Op.CopyObject && ir.types.isPointer(ir.typeOf(inst))) return true;
  return (op === Op.Load || op === Op.CopyObject) && ir.types.isHandle(ir.typeOf(inst));
}

function stepsFrom(ir: Ir, chain: Inst): Set<Inst> {
  const steps = new Set([chain]);
  for (const step of steps) for (const user of ir.uses.users(step)) if (isStep(ir, user)) steps.add(user);
  return steps;
}

/** The instructions that finally use the resource. */
function consumersOf(ir: Ir, chain: Inst): Inst[] {
  const steps = stepsFrom(ir, chain);
  return [...new Set([...steps].flatMap((step) => ir.uses.users(step)))].filter((user) => !steps.has(user));
}

function canSwitchOver(ir: Ir, consumer: Inst): boolean {
  const barsPhi = (type: Inst): boolean =>
    ir.types.isHandle(type) || ir.types.isPointer(type) || isStorageOnly(ir, type);
  const type = ir.typeOf(consumer);
  const isAddress = ir.types.storageClass(type) === StorageClass.PhysicalStorageBuffer;
  return (
    !isTerminator(ir.op(consumer)) && ir.op(consumer) !== Op.Phi && (isAddress || !ir.types.contains(type, barsPhi))
  );
}

function switchOver(ir: Ir, consumer: Inst, chain: Inst, count: number): void {
  if (ir.flow.isLoopHeader(ir.blockOf(consumer))) splitLoopHeader(ir, ir.blockOf(consumer));
  const header = ir.blockOf(consumer);
  const merge = splitBlock(ir, consumer);
  const steps = stepsTo(ir, consumer);
  const selector = ir.operand(chain, OpAccessChain.Indexes);
  const type = ir.typeOf(consumer);
  const hasResult = ir.hasUses(consumer);
  const cases: number[] = [];
  const incoming: Inst[] = [];
  let block: Block = header;
  for (let index = 0; index < count; index++) {
    block = addBlockAfter(ir, block);
    cases.push(...(ir.syntax.caseWords(selector) === 2 ? [index, 0] : [index]), block);
    withTables(() => {
      const copies = borrowMap();
      for (const inst of [...steps, consumer]) ir.append(block, cloneInst(ir, inst, copies));
      ir.setOperand(copies.get(chain), OpAccessChain.Indexes, ir.constants.uint(index));
      incoming.push(copies.get(consumer), block);
    });
    Builder.atEnd(ir, block).branch(merge);
  }
  Builder.before(ir, ir.terminator(header)).selectionMerge(merge);
  ir.rewrite(ir.terminator(header), Op.Switch, [selector, merge, ...cases]);
  if (hasResult) {
    const outOfRange = ir.types.isPointer(type) ? ir.constants.undef(type) : ir.constants.null(type);
    const phi = addPhi(ir, merge, type, [...incoming, outOfRange, header]);
    inheritQualifiers(ir, consumer, phi);
    ir.replaceAllUses(consumer, phi);
  }
  ir.erase(consumer);
  for (const step of steps.reverse()) if (step !== chain && !ir.hasUses(step)) ir.erase(step);
}

/** The steps that lead to an instruction, each after its own. */
function stepsTo(ir: Ir, consumer: Inst): Inst[] {
  const ordered = new Set<Inst>();
  for (const stack = [consumer]; stack.length > 0; ) {
    const top = stack[stack.length - 1];
    const pending = ir.operands(top).find((def, i) => ir.isIdOperand(top, i) && isStep(ir, def) && !ordered.has(def));
    if (pending) stack.push(pending);
    else ordered.add(stack.pop() ?? NONE);
  }
  ordered.delete(consumer);
  return [...ordered];
}
