import { callGraphOf } from "../../analysis/call-graph.js";
import { cfgOf } from "../../analysis/cfg.js";
import { constructsOf } from "../../analysis/constructs.js";
import { entryPoints, findExecutionMode } from "../../ir/entry-points.js";
import { type Block, type Fn, type Inst, NONE, Section } from "../../ir/handles.js";
import type { Ir } from "../../ir/ir.js";
import { Capability, ExecutionMode, Op } from "../../spirv/enums.js";
import { REPACKING } from "../../spirv/opcodes.js";
import { OpExecutionMode } from "../../spirv/operand-names.js";
import { quoted } from "../../spirv/strings.js";
import { badArgument, modulePass } from "../pass.js";
import { refuse } from "../refusal.js";
import { removeExtensions } from "./extensions.js";

const EXTENSION = "SPV_KHR_maximal_reconvergence";
const MODE = ExecutionMode.MaximallyReconvergesKHR;

export const modifyMaximalReconvergence = modulePass<"add" | "remove">(
  {
    name: "modify-maximal-reconvergence",
    summary: "Adds the MaximallyReconvergesKHR execution mode to every entry point, or removes it.",
    guarantees: true,
    changesMeaning: true,
    argument: {
      syntax: "add|remove",
      required: true,
      example: "add",
      parse: (text) => (text === "add" || text === "remove" ? text : badArgument("add or remove")),
    },
  },
  (ir, { argument }) => (argument === "add" ? add(ir) : remove(ir)),
);

function add(ir: Ir): void {
  if (!ir.features.has(Capability.Shader)) refuse(ir, "only a shader can reconverge maximally");
  const graph = callGraphOf(ir);
  for (const { fn, name } of entryPoints(ir)) {
    if (findExecutionMode(ir, fn, MODE)) continue;
    for (const each of graph.reachableFrom([fn])) {
      const forbidden = undeclaredJoin(ir, each) ?? repacking(ir, each);
      if (forbidden)
        refuse(
          ir,
          `the entry point ${quoted(name)} has a branch or a ray instruction that the mode forbids`,
          forbidden,
        );
    }
    ir.features.requireExtension(EXTENSION);
    ir.append(Section.ExecutionModes, ir.create(Op.ExecutionMode, NONE, [fn, MODE]));
  }
}

function remove(ir: Ir): void {
  for (const inst of ir.children(Section.ExecutionModes))
    if (ir.literal(inst, OpExecutionMode.Mode) === MODE) ir.erase(inst);
  removeExtensions(ir, [EXTENSION]);
}

/** VUID-StandaloneSpirv-MaximallyReconvergesKHR-09565. */
function repacking(ir: Ir, fn: Fn): Inst | undefined {
  return ir
    .blocks(fn)
    .flatMap((block) => ir.children(block))
    .find((inst) => REPACKING.includes(ir.op(inst)));
}

/** The first block that breaks the extension's rules: two-way branches have two targets, and paths join only where a construct says so. */
function undeclaredJoin(ir: Ir, fn: Fn): Block | undefined {
  if (!ir.entryBlock(fn)) return undefined;
  const [cfg, constructs] = [cfgOf(ir, fn), constructsOf(ir, fn)];
  const mayJoin = (block: Block): boolean =>
    ir.flow.isLoopHeader(block) ||
    (constructs.mergedAt(block) ?? constructs.continuedAt(block)) !== undefined ||
    cfg.predecessors(block).some((from) => ir.op(ir.terminator(from)) === Op.Switch);
  return cfg.blocks.find(
    (block) =>
      (cfg.predecessors(block).length > 1 && !mayJoin(block)) ||
      (ir.op(ir.terminator(block)) === Op.BranchConditional && cfg.successors(block).length !== 2),
  );
}
