import { callGraphOf } from "../../analysis/call-graph.js";
import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { entryPoints, findExecutionMode } from "../../ir/entry-points.js";
import { type Block, type Fn, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, ExecutionMode, Op } from "../../spirv/enums.js";
import { REPACKING } from "../../spirv/opcodes.js";
import { OpExecutionMode } from "../../spirv/operand-names.js";
import { quoted } from "../../spirv/strings.js";
import { badArgument, modulePass, type PassContext } from "../pass.js";
import { removeExtensions } from "./extensions.js";

const EXTENSION = "SPV_KHR_maximal_reconvergence";
const MODE = ExecutionMode.MaximallyReconvergesKHR;

export const modifyMaximalReconvergence = modulePass<"add" | "remove">(
  {
    name: "modify-maximal-reconvergence",
    summary: "Adds the MaximallyReconvergesKHR execution mode to every entry point, or removes it.",
    changesMeaning: true,
    argument: {
      syntax: "add|remove",
      required: true,
      example: "add",
      parse: (text) => (text === "add" || text === "remove" ? text : badArgument("add or remove")),
    },
  },
  (ir, context) => (context.argument === "add" ? add(ir, context) : remove(ir)),
);

function add(ir: Ir, context: PassContext): void {
  if (!ir.features.has(Capability.Shader)) return;
  const graph = callGraphOf(ir);
  for (const { fn, name } of entryPoints(ir)) {
    if (findExecutionMode(ir, fn, MODE)) continue;
    const functions = [...graph.reachableFrom([fn])];
    if (functions.every((each) => joinsOnlyWhereDeclared(ir, each) && !repacks(ir, each))) {
      ir.features.requireExtension(EXTENSION);
      ir.append(Section.ExecutionModes, ir.create(Op.ExecutionMode, NONE, [fn, MODE]));
    } else {
      const entry = quoted(name);
      context.warn(
        "pass/skipped",
        `the entry point ${entry} has a branch or a ray instruction that maximal reconvergence forbids`,
      );
    }
  }
}

function remove(ir: Ir): void {
  for (const inst of ir.children(Section.ExecutionModes))
    if (ir.literal(inst, OpExecutionMode.Mode) === MODE) ir.erase(inst);
  removeExtensions(ir, [EXTENSION]);
}

/** VUID-StandaloneSpirv-MaximallyReconvergesKHR-09565. */
function repacks(ir: Ir, fn: Fn): boolean {
  return ir.blocks(fn).some((block) => ir.children(block).some((inst) => REPACKING.includes(ir.op(inst))));
}

/** The extension's rules: two-way branches have two targets, and paths join only where a construct says so. */
function joinsOnlyWhereDeclared(ir: Ir, fn: Fn): boolean {
  if (!ir.entryBlock(fn)) return true;
  const [cfg, constructs] = [cfgOf(ir, fn), constructsOf(ir, fn)];
  const mayJoin = (block: Block): boolean =>
    ir.flow.isLoopHeader(block) ||
    (constructs.mergedAt(block) ?? constructs.continuedAt(block)) !== undefined ||
    cfg.predecessors(block).some((from) => ir.op(ir.terminator(from)) === Op.Switch);
  return cfg.blocks.every(
    (block) =>
      (cfg.predecessors(block).length < 2 || mayJoin(block)) &&
      (ir.op(ir.terminator(block)) !== Op.BranchConditional || cfg.successors(block).length === 2),
  );
}
