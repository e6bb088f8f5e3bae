import { callGraphOf } from "../../analysis/call-graph.js";
import { cfgOf } from "../../analysis/cfg.js";
import type { Fn, Inst } from "../../ir/handles.js";
import { Section } from "../../ir/handles.js";
import { borrowSet, withTables } from "../../ir/tables.js";
import { ExecutionMode, LoopControl, Op, OperandKind } from "../../spirv/enums.js";
import { enumerantName } from "../../spirv/grammar.js";
import { OpBranchConditional, OpExecutionMode, OpLoopMerge, OpSwitch } from "../../spirv/operand-names.js";
import { Version } from "../../spirv/version.js";
import type { RuleFamily, Validation } from "../context.js";
import { typeText } from "../types/type-text.js";

/** The operands of branches and merge instructions, and what maximal reconvergence asks of them. */
export const branchRules: RuleFamily = {
  instructions(on) {
    on(Op.BranchConditional, checkConditionalBranch);
    on(Op.Switch, checkSwitch);
    on(Op.LoopMerge, checkLoopControl);
  },
  module(v) {
    const { ir } = v;
    const modes = ir.children(Section.ExecutionModes);
    const roots = modes.filter(
      (mode) => ir.literal(mode, OpExecutionMode.Mode) === ExecutionMode.MaximallyReconvergesKHR,
    );
    if (roots.length === 0) return;
    for (const fn of callGraphOf(ir).reachableFrom(
      roots.map((mode) => ir.operand(mode, OpExecutionMode.EntryPoint) as Fn),
    )) {
      withTables(() => checkMaximalReconvergence(v, fn));
    }
  },
};

function checkConditionalBranch(v: Validation, inst: Inst): void {
  const { ir } = v;
  const type = ir.typeOf(ir.operand(inst, OpBranchConditional.Condition));
  const weights = ir.operandCount(inst) - 3;
  if (!ir.types.isBool(type)) {
    v.fault(inst, "cfg/condition", `the condition of a branch must be a Boolean scalar, not ${typeText(v, type)}`);
  }
  if (weights !== 0 && weights !== 2) {
    v.fault(inst, "cfg/branch-weights", `a conditional branch takes two weights or none, not ${weights}`);
  }
  if (ir.header.version >= Version.V1_6) requireDistinctTargets(v, inst, "from SPIR-V 1.6");
}

function requireDistinctTargets(v: Validation, branch: Inst, when: string): void {
  const target = v.ir.blockOperand(branch, OpBranchConditional.TrueLabel);
  if (target !== v.ir.blockOperand(branch, OpBranchConditional.FalseLabel)) return;
  const message = `${when}, the targets of a conditional branch must differ, but both are ${v.name(target)}`;
  v.fault(branch, "cfg/same-targets", message, { blocks: [target] });
}

function checkSwitch(v: Validation, inst: Inst): void {
  const { ir } = v;
  const selector = ir.operand(inst, OpSwitch.Selector);
  if (!ir.types.isInt(ir.typeOf(selector))) {
    const found = typeText(v, ir.typeOf(selector));
    v.fault(inst, "cfg/selector", `the selector of a switch must be an integer scalar, not ${found}`);
  }
  const cases = (ir.operandCount(inst) - 2) / (ir.syntax.caseWords(selector) + 1);
  if (cases > v.limits.switchBranches) {
    v.fault(inst, "limit/switch-branches", `a switch can have ${v.limits.switchBranches} cases, not ${cases}`);
  }
}

function checkLoopControl(v: Validation, inst: Inst): void {
  const control = v.ir.literal(inst, OpLoopMerge.LoopControl);
  const unrolling = control & (LoopControl.Unroll | LoopControl.PeelCount | LoopControl.PartialCount);
  if (control & LoopControl.DontUnroll && unrolling) {
    v.fault(
      inst,
      "cfg/loop-control",
      `DontUnroll cannot be combined with ${enumerantName(OperandKind.LoopControl, unrolling & -unrolling)}`,
    );
  }
  if (!(control & LoopControl.IterationMultiple)) return;
  const earlier = [LoopControl.DependencyLength, LoopControl.MinIterations, LoopControl.MaxIterations];
  if (v.ir.literal(inst, 3 + earlier.filter((bit) => control & bit).length) === 0) {
    v.fault(inst, "cfg/loop-control", "IterationMultiple must be greater than 0");
  }
}

/** SPV_KHR_maximal_reconvergence. */
function checkMaximalReconvergence(v: Validation, fn: Fn): void {
  const { ir } = v;
  const cfg = cfgOf(ir, fn);
  const joins = borrowSet();
  for (const block of cfg.blocks) {
    const branch = ir.terminator(block);
    joins.add(ir.flow.mergeBlock(block));
    joins.add(ir.flow.continueTarget(block));
    if (ir.flow.isLoopHeader(block)) joins.add(block);
    if (ir.op(branch) === Op.Switch) for (const target of cfg.successors(block)) joins.add(target);
    if (ir.op(branch) === Op.BranchConditional && ir.header.version < Version.V1_6) {
      requireDistinctTargets(v, branch, "under MaximallyReconvergesKHR");
    }
  }
  for (const block of cfg.blocks) {
    if (cfg.predecessors(block).length < 2 || joins.has(block)) continue;
    const rule = "under MaximallyReconvergesKHR only loop headers, merge blocks, continue targets and cases can";
    const message = `block ${v.name(block)} has several predecessors, but ${rule}`;
    v.fault(block, "cfg/maximal-reconvergence", message, { blocks: [block, ...cfg.predecessors(block)] });
  }
}
