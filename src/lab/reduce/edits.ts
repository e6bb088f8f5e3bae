import { Builder } from "../../ir/builder.js";
import { eraseGlobalVariables } from "../../ir/entry-points.js";
import { type Block, type Fn, type Inst, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { forEachWithin } from "../../ir/traversal.js";
import { isRemovable } from "../../legality/effects.js";
import { removeUnreachableBlocks } from "../../passes/rewrite/unreachable.js";
import { Op } from "../../spirv/enums.js";
import { isBranch, isMerge, isTerminator } from "../../spirv/opcodes.js";
import { OpEntryPoint, OpExecutionMode } from "../../spirv/operand-names.js";

/** A small change, found on one module and applied to a clone of it. It may do nothing, or leave the module invalid. */
export type Edit = (ir: Ir) => void;

/** Finds the edits of one kind. */
export type EditFinder = (ir: Ir) => Edit[];

function within(ir: Ir, ...sections: Section[]): Inst[] {
  const all: Inst[] = [];
  for (const section of sections) forEachWithin(ir, section, (inst) => all.push(inst));
  return all;
}

/** The instructions of function bodies, last first, so that users go before what they use. */
function computations(ir: Ir): Inst[] {
  const isComputation = (inst: Inst): boolean =>
    ir.blockOf(inst) !== 0 && !isTerminator(ir.op(inst)) && !isMerge(ir.op(inst));
  return within(ir, Section.Functions).filter(isComputation).reverse();
}

function isUnused(ir: Ir, inst: Inst): boolean {
  return !ir.isErased(inst) && !ir.hasUses(inst) && !ir.uses.isResultType(inst);
}

function erasing(insts: readonly Inst[]): Edit[] {
  return insts.map((inst) => (ir) => void (isUnused(ir, inst) && ir.erase(inst)));
}

/** Erases an instruction's operands too, as far as nothing else needs them. */
function eraseWithOperands(ir: Ir, root: Inst): void {
  const pending = [root];
  for (const inst of pending) {
    if (!isUnused(ir, inst) || !ir.blockOf(inst) || (inst !== root && !isRemovable(ir, inst))) continue;
    ir.forEachOperand(inst, (def) => pending.push(def));
    ir.erase(inst);
  }
}

function replacing(inst: Inst, replacementOf: (ir: Ir) => Inst): Edit {
  return (ir) => {
    const replacement = ir.isErased(inst) ? undefined : replacementOf(ir);
    if (!replacement || ir.isErased(replacement)) return;
    ir.replaceAllUses(inst, replacement);
    eraseWithOperands(ir, inst);
  };
}

const entryPoints: EditFinder = (module) =>
  module.children(Section.EntryPoints).map((entry) => (ir) => {
    if (ir.children(Section.EntryPoints).length === 1) return;
    for (const mode of ir.children(Section.ExecutionModes)) {
      if (ir.operand(mode, OpExecutionMode.EntryPoint) === ir.operand(entry, OpEntryPoint.EntryPoint)) ir.erase(mode);
    }
    ir.erase(entry);
  });

const declarations: EditFinder = (ir) =>
  erasing(within(ir, Section.Sources, Section.Names, Section.Processed).reverse());

const annotations: EditFinder = (ir) =>
  erasing(
    within(ir, Section.Annotations, Section.ExecutionModes, Section.Imports, Section.Extensions, Section.Capabilities),
  );

/** Functions and globals that nothing uses, together with those that only they use. */
const unusedDefinitions: EditFinder = (module) => {
  const trial = module.clone();
  const dead: Inst[] = [];
  for (let count = -1; count < dead.length; ) {
    count = dead.length;
    for (const inst of [...trial.children(Section.Globals), ...trial.functions()].reverse()) {
      if (!isUnused(trial, inst)) continue;
      trial.erase(inst);
      dead.push(inst);
    }
  }
  trial.dispose();
  return erasing(dead);
};

const interfaceVariables: EditFinder = (module) =>
  module
    .children(Section.Globals)
    .filter((inst) => module.op(inst) === Op.Variable && module.hasUses(inst))
    .filter((variable) => module.uses.users(variable).every((user) => module.op(user) === Op.EntryPoint))
    .map((variable) => (ir) => eraseGlobalVariables(ir, [variable]));

/** Ends a block another way, and drops what can then no longer be reached. */
function rerouting(block: Block, keepsMerge: boolean, end: (builder: Builder, fn: Fn) => void): Edit {
  return (ir) => {
    if (ir.isErased(block) || !isBranch(ir.op(ir.terminator(block)))) return;
    const [fn, branch, merge] = [ir.functionOf(block), ir.terminator(block), ir.mergeInst(block)];
    if (merge && !keepsMerge) ir.erase(merge);
    ir.erase(branch);
    end(Builder.atEnd(ir, block), fn);
    const stranded = ir.blocks(fn).flatMap((each) => ir.children(each));
    removeUnreachableBlocks(ir, fn);
    for (const inst of stranded) {
      if (ir.isErased(inst) && ir.hasUses(inst)) ir.replaceAllUses(inst, ir.constants.null(ir.typeOf(inst)));
    }
    for (const inst of stranded) if (ir.op(inst) === Op.Phi && !ir.isErased(inst)) completePhi(ir, inst, block);
  };
}

/** A new edge brings zero. */
function completePhi(ir: Ir, phi: Inst, from: Block): void {
  if (!ir.flow.targets(from).includes(ir.blockOf(phi))) return;
  const index = ir.operands(phi).indexOf(from) - 1;
  if (index >= 0 && ir.op(ir.operand(phi, index)) === Op.Undef)
    ir.setOperand(phi, index, ir.constants.null(ir.typeOf(phi)));
}

function branchingBlocks(ir: Ir): Block[] {
  return ir.bodies().flatMap((fn) => ir.blocks(fn).filter((block) => ir.flow.targets(block).length > 0));
}

function jumping(block: Block, target: Block, keepsMerge: boolean): Edit {
  const edit = rerouting(block, keepsMerge, (builder) => builder.branch(target));
  return (ir) => void (ir.isErased(target) || edit(ir));
}

const wholeConstructs: EditFinder = (ir) =>
  branchingBlocks(ir).flatMap((block) =>
    ir.flow.mergeBlock(block) ? [jumping(block, ir.flow.mergeBlock(block), false)] : [],
  );

const earlyReturns: EditFinder = (module) =>
  branchingBlocks(module).map((block) =>
    rerouting(block, false, (builder, fn) => {
      const { ir } = builder;
      builder.return(ir.types.isVoid(ir.typeOf(fn)) ? undefined : ir.constants.null(ir.typeOf(fn)));
    }),
  );

function oneWayBranches(which: number): EditFinder {
  return (ir) =>
    branchingBlocks(ir).flatMap((block) => {
      const targets = ir.flow.targets(block);
      return targets.length > 1 ? [jumping(block, targets.at(which) ?? targets[0], ir.flow.isLoopHeader(block))] : [];
    });
}

const unusedInstructions: EditFinder = (module) =>
  computations(module)
    .filter((inst) => isUnused(module, inst))
    .map((inst) => (ir) => eraseWithOperands(ir, inst));

function usedValues(ir: Ir): Inst[] {
  return computations(ir).filter((inst) => ir.hasUses(inst) && !ir.types.isPointer(ir.typeOf(inst)));
}

function constantValues(value: 0 | 1): EditFinder {
  return (module) =>
    usedValues(module)
      .filter((inst) => value === 0 || module.types.isScalar(module.typeOf(inst)))
      .map((inst) =>
        replacing(inst, ({ constants }) =>
          value === 0 ? constants.null(module.typeOf(inst)) : constants.scalar(module.typeOf(inst), 1n),
        ),
      );
}

/** A value gives way to its first or last operand of the same type. */
function operandValues(which: number): EditFinder {
  const candidates = (ir: Ir, inst: Inst): Inst[] =>
    ir
      .operands(inst)
      .filter(
        (def, i) =>
          ir.isIdOperand(inst, i) && def !== inst && ir.typeOf(def) === ir.typeOf(inst) && ir.op(def) !== Op.Function,
      );
  return (module) =>
    usedValues(module)
      .filter((inst) => candidates(module, inst).length > (which === 0 ? 0 : 1))
      .map((inst) => replacing(inst, (ir) => candidates(ir, inst).at(which) ?? inst));
}

/** Every kind of edit, those that can remove the most first. */
export const EDIT_FINDERS: readonly EditFinder[] = [
  declarations,
  entryPoints,
  unusedDefinitions,
  wholeConstructs,
  unusedInstructions,
  earlyReturns,
  oneWayBranches(0),
  oneWayBranches(-1),
  constantValues(0),
  operandValues(0),
  operandValues(-1),
  constantValues(1),
  interfaceVariables,
  unusedDefinitions,
  annotations,
];
