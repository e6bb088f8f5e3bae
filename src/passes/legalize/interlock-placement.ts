import { callGraphOf } from "../../analysis/call-graph.js";
import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { Builder } from "../../ir/builder.js";
import { entryPoints } from "../../ir/entry-points.js";
import { type Block, type Fn, type Inst, NONE } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { ExecutionModel, Op } from "../../spirv/enums.js";
import { isReturn } from "../../spirv/opcodes.js";
import { OpFunctionCall } from "../../spirv/operand-names.js";
import { modulePass } from "../pass.js";

const [BEGIN, END] = [Op.BeginInvocationInterlockEXT, Op.EndInvocationInterlockEXT];

export const placeInterlocks = modulePass(
  {
    name: "dedupe-interlock-invocation",
    summary:
      "Widens a fragment shader's critical sections into one, in its entry point, that begins and ends exactly " +
      "once on every path.",
    guarantees: true,
  },
  (ir) => {
    if (!ir.features.hasExtension("SPV_EXT_fragment_shader_interlock")) return;
    const fragments = entryPoints(ir).filter((entry) => entry.model === ExecutionModel.Fragment);
    const entries = new Set(fragments.map((entry) => entry.fn));
    hoistOutOfCalls(ir, entries);
    for (const fn of entries) mergeSections(ir, fn);
  },
);

function hoistOutOfCalls(ir: Ir, entries: ReadonlySet<Fn>): void {
  const graph = callGraphOf(ir);
  const reached = graph.reachableFrom([...entries]);
  const [beginning, ending] = [new Set<Inst>(), new Set<Inst>()];
  for (const fn of graph.bottomUp.filter((each) => reached.has(each))) {
    ir.forEachInst(fn, (inst) => {
      const op = ir.op(inst);
      const callee = op === Op.FunctionCall ? ir.operand(inst, OpFunctionCall.Function) : NONE;
      if (entries.has(fn)) {
        if (beginning.has(callee)) Builder.before(ir, inst).emit(BEGIN, NONE, []);
        if (ending.has(callee)) Builder.after(ir, inst).emit(END, NONE, []);
        return;
      }
      if (op === BEGIN || beginning.has(callee)) beginning.add(fn);
      if (op === END || ending.has(callee)) ending.add(fn);
      if (op === BEGIN || op === END) ir.erase(inst);
    });
  }
}

/** The blocks outside every construct, headers included. A path visits a prefix of them, in this order. */
function spineOf(ir: Ir, fn: Fn): Block[] {
  const spine = new Set([ir.entryBlock(fn)]);
  for (const block of spine) spine.add(ir.flow.mergeBlock(block) || (ir.flow.targets(block)[0] ?? block));
  return [...spine];
}

function mergeSections(ir: Ir, fn: Fn): void {
  const spine = spineOf(ir, fn);
  const [cfg, constructs] = [cfgOf(ir, fn), constructsOf(ir, fn)];
  // Each marker or return, with the step of the spine that it is in and whether that step runs it exactly once.
  const sites = spine.flatMap((head, step) => {
    const construct = constructs.headedBy(head);
    return (construct ? constructs.blocksOf(construct) : [head])
      .filter((block) => cfg.isReachable(block))
      .flatMap((block) => ir.children(block))
      .filter((inst) => ir.op(inst) === BEGIN || ir.op(inst) === END || isReturn(ir.op(inst)))
      .map((inst) => ({ inst, step, runsOnce: ir.blockOf(inst) === head && !ir.flow.isLoopHeader(head) }));
  });
  const first = sites.find((site) => ir.op(site.inst) === BEGIN);
  const last = sites.filter((site) => ir.op(site.inst) === END).pop();
  if (!first || !last || last.step < first.step) {
    if (first || last)
      coverWholeFunction(
        ir,
        fn,
        sites.map((site) => site.inst),
      );
    return;
  }

  let [from, to] = [first.step, last.runsOnce ? last.step : last.step + 1];
  while (ir.flow.isLoopHeader(spine[from])) from--;
  while (ir.flow.isLoopHeader(spine[to])) to++;
  const kept = new Set([first, last].filter((site) => site.runsOnce).map((site) => site.inst));
  if (!first.runsOnce) Builder.before(ir, ir.flow.blockEnd(spine[from])).emit(BEGIN, NONE, []);
  if (!last.runsOnce && cfg.isReachable(spine[to]))
    Builder.before(ir, ir.flow.blockStart(spine[to])).emit(END, NONE, []);
  for (const { inst, step } of sites) {
    if (!isReturn(ir.op(inst)) || step < from || step >= to) continue;
    if (ir.op(ir.prev(inst)) === END) kept.add(ir.prev(inst));
    else Builder.before(ir, inst).emit(END, NONE, []);
  }
  for (const { inst } of sites) if (!isReturn(ir.op(inst)) && !kept.has(inst)) ir.erase(inst);
}

/** For markers that do not pair up. The widest section is sure to hold whatever they were meant to. */
function coverWholeFunction(ir: Ir, fn: Fn, markersAndReturns: readonly Inst[]): void {
  for (const inst of markersAndReturns) {
    if (isReturn(ir.op(inst))) Builder.before(ir, inst).emit(END, NONE, []);
    else ir.erase(inst);
  }
  Builder.before(ir, ir.flow.blockStart(ir.entryBlock(fn))).emit(BEGIN, NONE, []);
}
